#include <vitrine/type_info.hpp>

#include "game/reflect/composite_operations.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace vitrine {
namespace {

class LayoutComparison {
 public:
  bool same(const TypeInfo& first, const TypeInfo& second) {
    // A pair met before is either still being compared further up, or was found equal.
    const std::pair pair{&first, &second};
    if (&first == &second || std::find(met_.begin(), met_.end(), pair) != met_.end()) return true;
    met_.push_back(pair);
    return same_outline(first, second) && same_enumerators(first, second) &&
           same_fields(first, second) && (!first.element || same(*first.element, *second.element));
  }

 private:
  static bool same_outline(const TypeInfo& first, const TypeInfo& second) {
    return first.name == second.name && first.size == second.size &&
           first.alignment == second.alignment && first.kind == second.kind &&
           first.empty == second.empty && first.trivial == second.trivial &&
           first.count == second.count && !first.element == !second.element;
  }

  static bool same_enumerators(const TypeInfo& first, const TypeInfo& second) {
    return std::equal(first.enumerators.begin(), first.enumerators.end(),
                      second.enumerators.begin(), second.enumerators.end(),
                      [](const EnumeratorInfo& a, const EnumeratorInfo& b) {
                        return a.name == b.name && a.value == b.value;
                      });
  }

  bool same_fields(const TypeInfo& first, const TypeInfo& second) {
    return std::equal(first.fields.begin(), first.fields.end(), second.fields.begin(),
                      second.fields.end(), [&](const FieldInfo& a, const FieldInfo& b) {
                        return a.name == b.name && a.offset == b.offset && same(*a.type, *b.type);
                      });
  }

  std::vector<std::pair<const TypeInfo*, const TypeInfo*>> met_;
};

std::size_t heap_bytes_of_elements(const TypeInfo& element, const void* first, std::size_t count) {
  if (element.trivial) return 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bytes += heap_bytes(element, reflect::byte_at(first, i * element.size));
  }
  return bytes;
}

}  // namespace

bool same_layout(const TypeInfo& first, const TypeInfo& second) {
  return LayoutComparison().same(first, second);
}

std::size_t heap_bytes(const TypeInfo& type, const void* object) {
  if (type.trivial) return 0;
  const TypeOperations& operations = type.operations;
  std::size_t bytes = 0;
  switch (type.kind) {
    case Kind::string: {
      const std::size_t capacity = static_cast<const std::string*>(object)->capacity();
      return capacity > std::string().capacity() ? capacity + 1 : 0;
    }
    case Kind::array:
      return heap_bytes_of_elements(*type.element, object, type.count);
    case Kind::vector:
      bytes = operations.capacity(type, object) * type.element->size;
      [[fallthrough]];
    case Kind::optional:
      return bytes + heap_bytes_of_elements(*type.element, operations.data(type, object),
                                            operations.size(type, object));
    default:
      for (const FieldInfo& field : type.fields) {
        bytes += heap_bytes(*field.type, reflect::byte_at(object, field.offset));
      }
      return bytes;
  }
}

}  // namespace vitrine
