#include "editor/model/catalog.hpp"

#include <vitrine/engine/transform.hpp>

#include <algorithm>
#include <deque>

#include "game/reflect/scratch_object.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {
namespace {

template <class... Ts>
const TypeInfo* type_of_kind(Kind kind) {
  for (const TypeInfo* type : {&type_of<Ts>()...}) {
    if (type->kind == kind) return type;
  }
  return nullptr;
}

const TypeInfo* type_at(const std::vector<const TypeInfo*>& types, std::uint32_t index) {
  return index < types.size() ? types[index] : nullptr;
}

Result<RuntimeType> rebuild_structure(const ListedType& listed,
                                      const std::vector<const TypeInfo*>& earlier) {
  std::vector<RuntimeField> fields;
  std::deque<reflect::ScratchObject> initials;
  for (const ListedField& field : listed.fields) {
    const TypeInfo* type = type_at(earlier, field.type);
    if (type == nullptr) continue;
    void* initial = initials.emplace_back(*type).get();
    document::FieldContext none;
    static_cast<void>(read_field(*type, initial, {}, field.initial, none));
    fields.push_back({field.name,
                      type,
                      {field.min, field.max, field.unit, field.tooltip, field.renamed_from,
                       field.color, field.hidden, field.read_only},
                      initial});
  }
  return RuntimeType::structure(listed.name, fields);
}

}  // namespace

Catalog::Catalog()
    : components_{
          {.name = "vitrine::Transform", .written = "Transform", .type = &type_of<Transform>()}} {}

Catalog::Catalog(const TypeList& list) {
  std::vector<const TypeInfo*> rebuilt;
  for (const ListedType& listed : list.types) rebuilt.push_back(rebuild(listed, rebuilt));
  for (const ListedComponent& c : list.components) {
    if (const TypeInfo* type = type_at(rebuilt, c.type))
      components_.push_back({c.name, c.written, c.renamed_from, c.role, c.exclusive, type});
  }
  std::stable_sort(
      components_.begin(), components_.end(),
      [](const ComponentType& a, const ComponentType& b) { return a.written < b.written; });
}

const TypeInfo* Catalog::rebuild(const ListedType& listed,
                                 const std::vector<const TypeInfo*>& earlier) {
  const auto keep = [&](Result<RuntimeType> type) {
    return type ? &types_.emplace_front(std::move(*type)).info() : nullptr;
  };
  if (listed.kind == Kind::structure) return keep(rebuild_structure(listed, earlier));
  if (const TypeInfo* scalar =
          type_of_kind<bool, char, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
                       std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, float, double,
                       Entity, std::string>(listed.kind)) {
    return scalar;
  }
  const TypeInfo* element = type_at(earlier, listed.element);
  if (element == nullptr) return nullptr;
  if (listed.kind == Kind::array) return keep(RuntimeType::array(*element, listed.count));
  if (listed.kind == Kind::vector) return keep(RuntimeType::vector(*element));
  if (listed.kind == Kind::optional) return keep(RuntimeType::optional(*element));
  std::vector<EnumeratorInfo> enumerators;
  for (const SchemaEnumerator& e : listed.enumerators) enumerators.push_back({e.name, e.value});
  const Kind integer = element->kind < Kind::int8 ? Kind::int8 : element->kind;
  return keep(RuntimeType::enumeration(listed.name, enumerators, integer));
}

const ComponentType* Catalog::find(std::string_view name, Role role) const {
  for (const ComponentType& type : components_) {
    if (type.role == role && (type.written == name || type.name == name)) return &type;
  }
  const ComponentType* found = nullptr;
  for (const ComponentType& type : components_) {
    if (type.role != role || name.empty()) continue;
    if (type.renamed_from == name) return &type;
    if (!document::can_name(name, type.name)) continue;
    if (found != nullptr) return nullptr;
    found = &type;
  }
  return found;
}

}  // namespace vitrine::editing
