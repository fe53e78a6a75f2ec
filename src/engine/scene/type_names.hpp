// What files and scripts call a World's types: a namespace may be left out where that is
// unambiguous.
#pragma once

#include <vitrine/world.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace vitrine::scene {

// The types that the World has met, or also those of the program that it has not.
enum class Among : bool { world, program };

// Sorted.
[[nodiscard]] std::vector<std::string> type_names(World& world, Role role,
                                                  Among among = Among::program);

// None if no type has the name, and an error if several do. A tag counts as a component.
Result<ComponentId> match_type(World& world, std::string_view written, Role role, Among among);
// For a file. The error says why there is none.
Result<ComponentId> find_type(World& world, std::string_view written, Role role);
[[nodiscard]] std::string type_suggestion(World& world, std::string_view written, Role role,
                                          Among among);

// Without its namespaces.
[[nodiscard]] std::string_view short_name(std::string_view type_name);

// The engine's types go without "vitrine::", unless the game has one of that name too.
[[nodiscard]] std::string written_name(World& world, ComponentId id);

// False for derived state, and for what an object has apart from its components, such as its name.
[[nodiscard]] bool belongs_in_files(const ComponentInfo& info);

}  // namespace vitrine::scene
