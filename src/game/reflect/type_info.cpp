#include <vitrine/type_info.hpp>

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
           same_fields(first, second) &&
           (!first.element || same(*first.element, *second.element)) &&
           (!first.proxy || same(*first.proxy, *second.proxy));
  }

 private:
  static bool same_outline(const TypeInfo& first, const TypeInfo& second) {
    return first.name == second.name && first.size == second.size &&
           first.alignment == second.alignment && first.kind == second.kind &&
           first.empty == second.empty && first.trivial == second.trivial &&
           first.count == second.count && first.form == second.form &&
           !first.element == !second.element && !first.proxy == !second.proxy;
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

}  // namespace

bool same_layout(const TypeInfo& first, const TypeInfo& second) {
  return LayoutComparison().same(first, second);
}

}  // namespace vitrine
