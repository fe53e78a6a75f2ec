#include "editor/model/catalog.hpp"

#include <vitrine/engine/transform.hpp>

#include <algorithm>
#include <deque>
#include <map>

#include "game/reflect/scratch_object.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {
namespace {

// Each function gives null for a type that is left out.
class TypeRebuilder {
 public:
  TypeRebuilder(const TypeList& list, std::forward_list<RuntimeType>& kept)
      : list_(list), kept_(kept) {}

  const TypeInfo* rebuild(TypeIndex index) {
    if (index >= std::min(list_.types.size(), list_.extras.size())) return nullptr;
    if (const auto [known, added] = rebuilt_.emplace(index, nullptr); !added) return known->second;
    const SchemaType& listed = list_.types[index];
    const TypeInfo* type = visit_kind(listed.kind, *this, listed);
    // A container of a type that is still being rebuilt may be wanted again once that is done.
    if (type == nullptr && has_elements(listed.kind)) return rebuilt_.erase(index), nullptr;
    return rebuilt_[index] = type;
  }

  const TypeInfo* scalar(const SchemaType& listed) {
    if (listed.kind == Kind::boolean) return &type_of<bool>();
    if (listed.kind == Kind::character) return &type_of<char>();
    if (listed.kind == Kind::entity) return &type_of<Entity>();
    if (listed.kind != Kind::enumeration)
      return with_number_type(listed.kind, [](auto zero) { return &type_of<decltype(zero)>(); });
    const TypeInfo* integer = rebuild(listed.element);
    if (integer == nullptr) return nullptr;
    std::vector<EnumeratorInfo> enumerators;
    for (const auto& [name, number] : listed.enumerators) enumerators.push_back({name, number});
    return keep(
        RuntimeType::enumeration(listed.name, enumerators, std::max(integer->kind, Kind::int8)));
  }

  const TypeInfo* structure(const SchemaType& listed) {
    const auto& extras = list_.extras[static_cast<std::size_t>(&listed - list_.types.data())];
    std::vector<RuntimeField> fields;
    std::deque<reflect::ScratchObject> initials;
    const bool is_variant = listed.form == Form::variant;
    bool is_partial = false;
    for (std::size_t i = 0; i < std::min(listed.fields.size(), extras.size()); ++i) {
      const SchemaField& field = listed.fields[i];
      if (!extras[i].has_text && !is_variant) continue;
      const TypeInfo* type = extras[i].has_text ? rebuild(field.type) : bare_alternative(field);
      is_partial = is_partial || type == nullptr;
      if (type == nullptr) continue;
      void* initial = initials.emplace_back(*type).get();
      document::FieldContext none;
      if (!is_variant) {
        static_cast<void>(read_field(*type, initial, {}, extras[i].initial, none));
      } else if (fields.empty() && is_sequence(type->kind)) {
        static_cast<void>(value::Live(*type, initial).resize(1));
      }
      fields.push_back({field.name,
                        type,
                        {field.min, field.max, field.unit, field.tooltip, extras[i].renamed_from,
                         field.color, field.hidden, field.read_only},
                        initial});
    }
    const auto is_alternative = [](const RuntimeField& field) {
      return field.type->form == Form::alternative;
    };
    if (is_variant && (is_partial || !std::ranges::all_of(fields, is_alternative))) return nullptr;
    TypeInfo* type =
        keep(RuntimeType::structure(listed.name, fields), is_variant ? Form::variant : Form::plain);
    if (type != nullptr) type->may_hide_members = is_partial;
    return type;
  }

  const TypeInfo* list(const SchemaType& listed) {
    if (is_owning_pointer(listed.form)) return optional(listed);
    const TypeInfo* element = rebuild(listed.element);
    if (element == nullptr || (is_map(listed.form) && element->fields.size() != 2)) return nullptr;
    if (listed.kind == Kind::array) return keep(RuntimeType::array(*element, listed.count));
    return keep(RuntimeType::vector(*element), is_keyed(listed.form) ? listed.form : Form::plain);
  }

  const TypeInfo* optional(const SchemaType& listed) {
    const TypeInfo* element = rebuild(listed.element);
    if (element == nullptr) return nullptr;
    return keep(RuntimeType::optional(*element),
                listed.form == Form::alternative ? listed.form : Form::plain);
  }

  static const TypeInfo* string(const SchemaType&) { return &type_of<std::string>(); }
  static const TypeInfo* opaque(const SchemaType&) { return nullptr; }

 private:
  TypeInfo* keep(Result<RuntimeType> type, Form form = Form::plain) {
    if (!type) return nullptr;
    auto& info = const_cast<TypeInfo&>(kept_.emplace_front(std::move(*type)).info());
    info.form = form;
    return &info;
  }

  // One that a file can choose, but not fill.
  const TypeInfo* bare_alternative(const SchemaField& field) {
    const TypeInfo* tag = keep(RuntimeType::structure(field.name, {}));
    return tag != nullptr ? keep(RuntimeType::optional(*tag), Form::alternative) : nullptr;
  }

  const TypeList& list_;
  std::forward_list<RuntimeType>& kept_;
  std::map<TypeIndex, const TypeInfo*> rebuilt_;
};

}  // namespace

Catalog::Catalog()
    : components_{{{.name = "vitrine::Transform", .written = "Transform"}, &type_of<Transform>()}} {
}

Catalog::Catalog(const TypeList& list) {
  TypeRebuilder types(list, types_);
  for (const ListedComponent& listed : list.components) {
    if (const TypeInfo* type = types.rebuild(listed.type_index))
      components_.push_back({listed, type});
  }
  std::ranges::stable_sort(components_, {}, &ComponentType::written);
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
