#include "engine/editor_link/type_list.hpp"

#include "game/reflect/scratch_object.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {

void TypeLister::add(const ComponentInfo& info, std::string written) {
  const std::uint32_t type = index_of(*info.type);
  if (type == unlisted) return;
  list.components.push_back({std::string(info.name), std::move(written),
                             std::string(info.options.renamed_from), info.role,
                             info.options.exclusive, type});
}

std::uint32_t TypeLister::index_of(const TypeInfo& type) {
  if (const auto [known, added] = indices_.emplace(&type, unlisted); !added) return known->second;
  if (type.kind == Kind::opaque || type.kind == Kind::pointer) return unlisted;
  ListedType listed{.name = std::string(type.name), .kind = type.kind, .count = type.count};
  if (type.element != nullptr) {
    listed.element = index_of(*type.element);
    if (listed.element == unlisted) return indices_.erase(&type), unlisted;
  }
  for (const EnumeratorInfo& enumerator : type.enumerators)
    listed.enumerators.push_back({std::string(enumerator.name), enumerator.value});

  std::optional<reflect::ScratchObject> fresh;
  if (!type.fields.empty() && type.operations.construct != nullptr) fresh.emplace(type);
  for (const FieldInfo& field : type.fields) {
    const std::uint32_t index = index_of(*field.type);
    if (index == unlisted) continue;
    document::FieldContext none;
    const FieldHints& hints = field.hints;
    listed.fields.push_back(
        {std::string(field.name), index,
         fresh ? value_text(value::Live(type, fresh->get()).field(field), none) : "", hints.min,
         hints.max, std::string(hints.unit), std::string(hints.tooltip),
         std::string(hints.renamed_from), hints.color, hints.hidden, hints.read_only});
  }
  list.types.push_back(std::move(listed));
  return indices_[&type] = static_cast<std::uint32_t>(list.types.size() - 1);
}

}  // namespace vitrine::editing
