#pragma once

#include <vitrine/world.hpp>

#include <span>

#include "project/document/document.hpp"

namespace vitrine::scene {

// The World's entities as plain objects, and those of `resources` that it has.
[[nodiscard]] document::Document capture(World& world, std::span<const ComponentId> resources = {});
// The same, unless a value would not come back, or loading would take one component for another.
Result<document::Document> capture_whole(World& world, std::span<const ComponentId> resources);

}  // namespace vitrine::scene
