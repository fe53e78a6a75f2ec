// Namesakes are types of one name: a `State` in the anonymous namespace of door.cpp, and another in
// lamp.cpp. A World calls them "State" and "State (2)" as it meets them, which can differ from run
// to run. What lasts is each one's origin, "door.cpp|" or "main.cpp|open_door": its source file,
// and the function around it. Where those do not settle it, "|2|9f3a" follows: its place in the
// catalog, which holds only for the build with that hash.
#pragma once

#include <vitrine/detail/type_key.hpp>
#include <vitrine/schema.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

// "State" for "State (2)".
[[nodiscard]] std::string_view without_number(std::string_view name);

// Whether two keys with one name stand for two types.
[[nodiscard]] bool are_namesakes(const TypeKey& first, const TypeKey& second);

// `others` are the keys with its name, in the catalog's order. The key may be among them.
[[nodiscard]] std::string origin_of(const TypeKey& key, std::span<const TypeKey* const> others);

// Stands for the component in a state hash, whenever the World met it.
[[nodiscard]] std::uint64_t identity_hash(const SchemaComponent& component);

// A type in a save or in the program, as far as it can be told from its namesakes.
struct Namesake {
  [[nodiscard]] static Namesake stored(const Schema& schema, const SchemaComponent& component);
  [[nodiscard]] static Namesake stand_in(std::string_view name, std::string_view origin,
                                         const TypeInfo& type);
  [[nodiscard]] static Namesake live(const TypeKey& key, std::span<const TypeKey* const> others);

  std::string name;
  std::string origin;
  std::vector<std::string> fields;  // The innermost ones, sorted: ".pos.x:11".
  const TypeKey* key = nullptr;
};

// Whose the values of one stored type are. With neither member, the program has no such type.
struct NamesakeMatch {
  const TypeKey* key = nullptr;
  std::vector<const TypeKey*> suspects;  // It could be one of these, and there is no telling.
};

// One match for each stored type. No key is given twice.
[[nodiscard]] std::vector<NamesakeMatch> match_namesakes(std::span<const Namesake> stored,
                                                         std::span<const Namesake> live);

// Says what to do about a match that has suspects.
[[nodiscard]] std::string explain_doubt(std::string_view name, std::string_view origin,
                                        const NamesakeMatch& match);

}  // namespace vitrine::detail::inline ecs
