#include "fuzz/schema_mutation.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>

#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::fuzz {
namespace {

class SchemaMutator {
 public:
  SchemaMutator(Schema& schema, std::minstd_rand& random) : schema_(schema), random_(random) {}

  void mutate() {
    SchemaType& type = any(schema_.types);
    if (below(3) == 0) return change(any(schema_.components));
    if (!type.fields.empty() && below(2) == 0) return change(any(type.fields));
    change(type);
  }

 private:
  std::uint32_t below(std::size_t end) { return static_cast<std::uint32_t>(random_() % end); }

  template <class List>
  auto any(List& list) -> decltype(list[0]) {
    return list[below(std::size(list))];
  }

  std::uint32_t edge_number() {
    constexpr std::uint32_t edges[] = {0, 1, 2, 3, 8, 17, 127, 4096, 1 << 24, 1U << 31, ~0U};
    return any(edges);
  }

  double edge_real() {
    using Real = std::numeric_limits<double>;
    constexpr double edges[] = {0, -1, 1, Real::max(), Real::lowest(), Real::quiet_NaN()};
    return any(edges);
  }

  std::string any_name() {
    constexpr const char* names[] = {"",
                                     "47",
                                     "entity",
                                     "a.b",
                                     "`",
                                     "\xff",
                                     "x",
                                     "vitrine::ChildOf",
                                     "vitrine::EntityName",
                                     "vitrine::VariantOf",
                                     "vitrine::Prefab",
                                     "vitrine::Disabled"};
    return below(2) == 0 ? any(names) : any(schema_.components).name;
  }

  // An old one or a new one, which may be made of old ones.
  TypeIndex type_of_size(std::uint32_t size) {
    for (int tries = below(2) == 0 ? 20 : 0; tries != 0; --tries) {
      const TypeIndex index = below(schema_.types.size());
      if (schema_.types[index].size == size) return index;
    }
    const TypeIndex part = below(schema_.types.size());
    const std::uint32_t part_size = schema_.types[part].size;
    SchemaType made{.name = any_name(), .size = size, .memory_size = size, .element = part};
    made.kind = any_kind();
    made.count = part_size != 0 ? size / part_size : edge_number();
    if (made.kind == Kind::structure) made.fields.push_back({.name = any_name(), .type = part});
    schema_.types.push_back(std::move(made));
    return static_cast<TypeIndex>(schema_.types.size() - 1);
  }

  Kind any_kind() {
    constexpr Kind composites[] = {Kind::structure, Kind::array, Kind::optional, Kind::opaque};
    return below(2) == 0 ? any(composites)
                         : static_cast<Kind>(below(static_cast<std::size_t>(Kind::pointer) + 1));
  }

  void change(SchemaComponent& component) {
    switch (below(7)) {
      case 0:
        component.role = static_cast<Role>(below(6));
        break;
      case 1:
        component.storage = static_cast<Storage>(below(3));
        break;
      case 2:
        component.name = any_name();
        break;
      case 3:
        std::swap(component.name, any(schema_.components).name);
        break;
      case 4:
        component.tag_number = edge_number();
        break;
      case 5:
        component.target = below(4) == 0 ? Entity() : Entity(below(6), below(2));
        break;
      default:
        component.type = type_of_size(schema_.types[component.type].size);
    }
  }

  void change(SchemaField& field) {
    switch (below(6)) {
      case 0:
        field.name = any_name();
        break;
      case 1:
        field.offset = below(field.offset + 9);
        break;
      case 2:
        field.min = edge_real();
        field.max = edge_real();
        break;
      case 3:
        field.color = field.hidden = below(2) == 0;
        break;
      case 4:
        field.type = below(schema_.types.size());
        break;
      default:
        field.type = type_of_size(schema_.types[field.type].size);
    }
  }

  void change(SchemaType& type) {
    switch (below(10)) {
      case 0:
        type.name = any_name();
        break;
      case 1:
        type.memory_size = below(2) == 0 ? edge_number() : type.size;
        break;
      case 2:
        type.raw = !type.raw;
        break;
      case 3:
        type.text_offset = below(type.size / 4 + 1) * 4;
        break;
      case 4:
        type.element = below(schema_.types.size());
        break;
      case 5:
        type.size = edge_number();
        break;
      case 6:
        type.fields.resize(below(type.fields.size() + 1));
        break;
      case 7:
        type.fields.push_back({.name = any_name(),
                               .offset = below(type.size + 1),
                               .type = below(schema_.types.size())});
        break;
      case 8:
        type.enumerators.push_back({any_name(), static_cast<std::int32_t>(edge_number())});
        break;
      default:
        type.kind = any_kind();
        type.fields.clear();
        type.enumerators.clear();
    }
  }

  Schema& schema_;
  std::minstd_rand& random_;
};

}  // namespace

bool mutate_schema(std::vector<std::byte>& encoded, std::minstd_rand& random) {
  const Result<Schema> schema = detail::decode_schema(encoded);
  if (!schema || schema->components.empty() || !detail::check_schema(*schema)) return false;
  for (int tries = 0; tries < 8; ++tries) {
    Schema changed = *schema;
    changed.types.reserve(changed.types.size() + 1);  // The mutator holds references into it.
    SchemaMutator(changed, random).mutate();
    if (!detail::check_schema(changed)) continue;
    detail::ByteSink out;
    detail::encode_schema(changed, out);
    encoded.assign(out.bytes().begin(), out.bytes().end());
    return true;
  }
  return false;
}

}  // namespace vitrine::fuzz
