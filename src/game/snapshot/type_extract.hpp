#pragma once

#include <vitrine/schema.hpp>

#include <unordered_map>
#include <vector>

#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::detail {

// A schema of just one type, at index 0, and the types that it is made of. Equal types give equal
// schemas, wherever they came from.
[[nodiscard]] inline Schema extract_type(const Schema& schema, TypeIndex root) {
  std::vector<TypeIndex> order{root};
  std::unordered_map<TypeIndex, TypeIndex> new_indices{{root, 0}};
  const auto renumber = [&](TypeIndex index) {
    const auto [entry, is_new] =
        new_indices.try_emplace(index, static_cast<TypeIndex>(order.size()));
    if (is_new) order.push_back(index);
    return entry->second;
  };

  Schema extract;
  while (extract.types.size() < order.size()) {
    SchemaType type = schema.types[order[extract.types.size()]];
    type.element = has_element_type(type.kind) ? renumber(type.element) : 0;
    for (SchemaField& field : type.fields) field.type = renumber(field.type);
    extract.types.push_back(std::move(type));
  }
  return extract;
}

// About the bytes that a rebuilt type and its plans for loading and saving take to describe it.
[[nodiscard]] inline std::size_t cost_of_describing(const Schema& extract) {
  ByteSink encoded;
  encode_schema(extract, encoded);
  return 1024 + 8 * encoded.size();
}

}  // namespace vitrine::detail
