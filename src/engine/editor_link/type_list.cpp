#include "engine/editor_link/type_list.hpp"

#include <deque>

#include "engine/editor_link/value_check.hpp"
#include "game/reflect/scratch_object.hpp"
#include "game/value/containers.hpp"
#include "project/document/fields.hpp"

namespace vitrine::editing {

void TypeLister::add(const ComponentInfo& info, std::string written) {
  components_.push_back({std::string(info.name), std::move(written),
                         std::string(info.options.renamed_from), info.role, info.options.exclusive,
                         add_type(*info.type), may_refuse_values(*info.type)});
}

TypeIndex TypeLister::add_type(const TypeInfo& type) {
  const TypeIndex index = layouts_.add(type);
  extras_.resize(layouts_.types().size());
  // A type with a proxy is listed with the proxy's parts.
  const TypeInfo& shown = document::written_type(type);
  if (shown.fields.empty() && shown.element != nullptr && entered_.insert(index).second)
    add_type(*shown.element);
  if (extras_[index].size() == shown.fields.size()) return index;

  const TypeInfo& made = type.operations.construct != nullptr ? type : shown;
  std::optional<reflect::ScratchObject> fresh;
  if (made.operations.construct != nullptr) fresh.emplace(made);
  value::Live whole = fresh ? value::Live(made, fresh->get()) : value::Live();
  std::deque<value::Proxy> proxies;
  while (whole && whole.type().proxy != nullptr) whole = proxies.emplace_back(whole).value();
  document::FieldContext none;
  for (const FieldInfo& field : shown.fields) {
    const bool has_text = document::has_text(*field.type);
    extras_[index].push_back({whole && has_text ? value_text(whole.field(field), none) : "",
                              std::string(field.hints.renamed_from), has_text});
  }
  // Only now, since a field may lead back to this type.
  for (const FieldInfo& field : shown.fields) add_type(*field.type);
  return index;
}

}  // namespace vitrine::editing
