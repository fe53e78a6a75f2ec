// What the JSON writer and reader must agree on, beyond the schema (docs/json-format.md).
#pragma once

#include <vitrine/schema.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vitrine::formats {

inline constexpr std::string_view json_format_name = "vitrine-snapshot";
// A file has version 2 only if it has a shared pointer, which version 1 cannot hold.
inline constexpr std::uint64_t json_format_version = 2;

// In the order of the enums.
inline constexpr std::array<std::string_view, 21> kind_names{
    "opaque", "bool",   "char",   "int8",   "int16",   "int32",    "int64",
    "uint8",  "uint16", "uint32", "uint64", "float32", "float64",  "enum",
    "entity", "string", "struct", "array",  "vector",  "optional", "pointer"};
inline constexpr std::array<std::string_view, 9> form_names{
    "plain", "set", "multiset", "map", "multimap", "variant", "alternative", "unique", "shared"};
inline constexpr std::array<std::string_view, 6> role_names{"component", "tag",      "relation",
                                                            "group",     "resource", "event"};
inline constexpr std::array<std::string_view, 3> storage_names{"table", "sparse", "stable"};

// Within an optional, such a value goes in brackets, since null would fit either.
[[nodiscard]] inline bool may_be_null(const SchemaType& type) {
  return type.kind == Kind::optional || type.form == Form::shared;
}

// The JSON object of a structure or an opaque type.
struct ObjectShape {
  std::vector<std::string> keys;  // one for each field
  // The ranges of the record that neither a field nor the text covers, which "$bytes" holds.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> gaps;
  std::size_t gap_size = 0;
};

// By TypeIndex.
[[nodiscard]] std::vector<ObjectShape> object_shapes(const Schema& schema);

}  // namespace vitrine::formats
