#include "game/value/holders.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "game/reflect/kinds.hpp"

namespace vitrine::value {

// A type may hold itself, through a vector.
void mark_holders(const Schema& schema, std::vector<bool>& marked) {
  std::vector<std::vector<TypeIndex>> holders(schema.types.size());
  std::vector<TypeIndex> waiting;
  for (TypeIndex index = 0; index < schema.types.size(); ++index) {
    const SchemaType& type = schema.types[index];
    if (has_elements(type.kind)) holders[type.element].push_back(index);
    for (const SchemaField& field : type.fields) holders[field.type].push_back(index);
    if (marked[index]) waiting.push_back(index);
  }
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    for (const TypeIndex holder : holders[waiting[next]]) {
      if (!marked[holder]) waiting.push_back(holder);
      marked[holder] = true;
    }
  }
}

std::vector<bool> holders_of_shared(const Schema& schema) {
  const auto is_shared = [](const SchemaType& type) { return type.form == Form::shared; };
  if (std::ranges::none_of(schema.types, is_shared)) return {};
  std::vector<bool> holders = mapped<bool>(schema.types, is_shared);
  mark_holders(schema, holders);
  return holders;
}

}  // namespace vitrine::value
