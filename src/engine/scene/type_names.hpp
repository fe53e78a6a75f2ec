// What files call a World's types: a namespace may be left out where that is unambiguous.
#pragma once

#include <vitrine/world.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace vitrine::scene {

// All that the program has, whether or not the World has met them. Sorted.
[[nodiscard]] std::vector<std::string> type_names(World& world, Role role);

// Refuses one of several types of one name: which is "State (2)" can differ in the next run.
Result<ComponentId> unless_ambiguous(World& world, ComponentId id);

// The error says why there is none.
Result<ComponentId> find_type(World& world, std::string_view written, Role role);

// The engine's types go without "vitrine::", unless the game has one of that name too.
[[nodiscard]] std::string written_name(World& world, ComponentId id);

// False for derived state, and for what an object has apart from its components, such as its name.
[[nodiscard]] bool belongs_in_files(const ComponentInfo& info);

}  // namespace vitrine::scene
