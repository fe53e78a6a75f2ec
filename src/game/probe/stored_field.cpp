#include "game/probe/stored_field.hpp"

#include "base/checksum.hpp"
#include "game/snapshot/exact_order.hpp"
#include "game/snapshot/stored_number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace vitrine::probing {
namespace {

using detail::load_bytes;

std::string_view stored_text(StoredValue value) {
  const auto range = load_bytes<HeapRange>(value.record);
  return {reinterpret_cast<const char*>(value.heap.data()) + range.offset, range.count};
}

double stored_float(Kind kind, const std::byte* record) {
  return kind == Kind::float32 ? load_bytes<float>(record) : load_bytes<double>(record);
}

struct ScalarComparer {
  template <class A, class B>
  std::partial_ordering operator()(const A& a, const B& b) const {
    if constexpr (std::is_same_v<A, B> && !std::is_same_v<A, std::monostate>) {
      return a <=> b;
    } else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
      return std::cmp_greater(a, b) <=> std::cmp_less(a, b);
    } else if constexpr (std::is_integral_v<A> && std::is_same_v<B, double>) {
      return detail::compare_exactly(a, b);
    } else if constexpr (std::is_same_v<A, double> && std::is_integral_v<B>) {
      return 0 <=> detail::compare_exactly(b, a);  // NOLINT(modernize-use-nullptr)
    } else {
      return std::partial_ordering::unordered;
    }
  }
};

}  // namespace

Scalar scalar_of(const wire::FieldValue& value) {
  return std::visit(
      []<class T>(const T& held) -> Scalar {
        if constexpr (std::is_same_v<T, bool>) {
          return std::uint64_t{held};
        } else if constexpr (std::is_same_v<T, std::string>) {
          return std::string_view(held);
        } else {
          return held;
        }
      },
      value);
}

std::partial_ordering compare_scalars(const Scalar& a, const Scalar& b) {
  // A char is a number, and equals the text of that one byte.
  const auto* text = std::get_if<std::string_view>(&b);
  if (text != nullptr && text->size() == 1 && std::holds_alternative<std::uint64_t>(a)) {
    return compare_scalars(a, std::uint64_t{static_cast<unsigned char>(text->front())});
  }
  return std::visit(ScalarComparer{}, a, b);
}

std::optional<StoredField> StoredField::find(const Schema& schema, const wire::FieldName& name) {
  const auto found = std::find_if(
      schema.components.begin(), schema.components.end(), [&](const SchemaComponent& component) {
        return component.role == name.component.role && component.name == name.component.name &&
               (component.role != Role::group || component.target == name.component.target);
      });
  if (found == schema.components.end()) return std::nullopt;
  StoredField field;
  field.schema_ = &schema;
  field.component_ = static_cast<ComponentIndex>(found - schema.components.begin());
  field.target_ = name.component.target;
  field.is_resource_ = found->role == Role::resource || found->role == Role::event;
  field.type_ = found->type;
  field.record_size_ = schema.types[found->type].size;
  if (!field.follow_path(name.path)) return std::nullopt;
  return field;
}

bool StoredField::follow_path(std::string_view path) {
  while (!path.empty()) {
    if (is_length_) return false;
    if (path.front() == '[') {
      const std::size_t end = path.find(']');
      if (end == path.npos || !enter_list(path.substr(1, end - 1))) return false;
      path.remove_prefix(end + 1);
      continue;
    }
    if (path.front() == '.') path.remove_prefix(1);
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    if (!enter_member(name)) return false;
    path.remove_prefix(name.size());
  }
  return true;
}

bool StoredField::enter_list(std::string_view index) {
  const SchemaType& list = schema_->types[type_];
  if (list.kind != Kind::array && !detail::is_sequence_kind(list.kind)) return false;
  Hop& hop = hops_.emplace_back(Hop{type_});
  type_ = list.element;
  if (index == "*") return true;
  const char* end = index.data() + index.size();
  const auto parsed = std::from_chars(index.data(), end, hop.index.emplace());
  return parsed.ec == std::errc{} && parsed.ptr == end;
}

bool StoredField::enter_member(std::string_view name) {
  const SchemaType& type = schema_->types[type_];
  if (type.kind == Kind::optional) return enter_list("0") && enter_member(name);
  if (type.kind == Kind::string || type.kind == Kind::vector) return is_length_ = name == "size";
  for (const SchemaField& field : type.fields) {
    if (field.name != name) continue;
    (hops_.empty() ? offset_ : hops_.back().offset) += field.offset;
    type_ = field.type;
    return true;
  }
  return false;
}

std::pair<StoredValue, std::uint32_t> StoredField::elements(const SchemaType& list,
                                                            StoredValue value) const {
  if (list.kind == Kind::array) return {value, list.count};
  const auto range = load_bytes<HeapRange>(value.record);
  return {{value.heap.data() + range.offset, value.heap}, range.count};
}

bool StoredField::is_float32() const { return schema_->types[type_].kind == Kind::float32; }

Scalar StoredField::scalar(StoredValue value) const {
  const SchemaType& type = schema_->types[type_];
  const Kind kind = type.kind == Kind::enumeration ? schema_->types[type.element].kind : type.kind;
  if (detail::is_float_kind(kind)) return stored_float(kind, value.record);
  if (is_length_ || detail::is_sequence_kind(kind)) {
    return std::uint64_t{load_bytes<HeapRange>(value.record).count};
  }
  if (detail::is_signed_kind(kind)) {
    return static_cast<std::int64_t>(detail::StoredNumber::read(kind, value.record).bits());
  }
  if (detail::is_integer_kind(kind) || kind == Kind::pointer) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value.record, type.size);
    return bits;
  }
  if (kind == Kind::entity) return load_bytes<Entity>(value.record);
  if (kind == Kind::string) return stored_text(value);
  if (type.text_offset) return stored_text({value.record + *type.text_offset, value.heap});
  return {};
}

// Calls leaf(kind, bytes) for each stretch of the value that holds no range.
template <class Leaf>
void StoredField::for_each_leaf(TypeIndex index, StoredValue value, Leaf& leaf) const {
  const SchemaType& type = schema_->types[index];
  if (type.kind == Kind::string) return leaf(type.kind, detail::text_bytes(stored_text(value)));
  if (type.kind == Kind::array || detail::is_sequence_kind(type.kind)) {
    const auto [first, count] = elements(type, value);
    leaf(Kind::uint32, std::as_bytes(std::span(&count, 1)));
    const std::size_t size = schema_->types[type.element].size;
    for (std::size_t at = 0; at < count; ++at) {
      for_each_leaf(type.element, {first.record + at * size, value.heap}, leaf);
    }
    return;
  }
  if (type.kind != Kind::structure && type.kind != Kind::opaque) {
    return leaf(type.kind, {value.record, type.size});
  }
  if (type.raw) leaf(Kind::opaque, {value.record, type.memory_size});
  for (const SchemaField& field : type.fields) {
    for_each_leaf(field.type, {value.record + field.offset, value.heap}, leaf);
  }
  if (type.text_offset) {
    leaf(Kind::string,
         detail::text_bytes(stored_text({value.record + *type.text_offset, value.heap})));
  }
}

bool StoredField::any_number(StoredValue value, bool (*test)(double)) const {
  bool found = false;
  auto leaf = [&](Kind kind, detail::Bytes bytes) {
    found = found || (detail::is_float_kind(kind) && test(stored_float(kind, bytes.data())));
  };
  for_each_leaf(type_, value, leaf);
  return found;
}

std::uint64_t StoredField::hash(StoredValue value, std::uint64_t seed) const {
  auto leaf = [&](Kind, detail::Bytes bytes) { seed = detail::hash_bytes(bytes, seed); };
  if (is_length_) {
    leaf(Kind::uint32, {value.record + offsetof(HeapRange, count), sizeof(HeapRange::count)});
  } else {
    for_each_leaf(type_, value, leaf);
  }
  return seed;
}

}  // namespace vitrine::probing
