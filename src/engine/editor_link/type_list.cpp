#include "engine/editor_link/type_list.hpp"

#include "game/reflect/scratch_object.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {

void TypeLister::add(const ComponentInfo& info, std::string written) {
  components_.push_back({std::string(info.name), std::move(written),
                         std::string(info.options.renamed_from), info.role, info.options.exclusive,
                         add_type(*info.type)});
}

TypeIndex TypeLister::add_type(const TypeInfo& type) {
  const TypeIndex index = layouts_.add(type);
  extras_.resize(layouts_.types().size());
  if (type.element != nullptr) add_type(*type.element);
  if (extras_[index].size() == type.fields.size()) return index;

  std::optional<reflect::ScratchObject> fresh;
  if (type.operations.construct != nullptr) fresh.emplace(type);
  document::FieldContext none;
  for (const FieldInfo& field : type.fields) {
    extras_[index].push_back(
        {fresh ? value_text(value::Live(type, fresh->get()).field(field), none) : "",
         std::string(field.hints.renamed_from)});
  }
  // Only now, since a field may lead back to this type.
  for (const FieldInfo& field : type.fields) add_type(*field.type);
  return index;
}

}  // namespace vitrine::editing
