// What the scene view shows of things that a game does not draw.
#pragma once

#include <span>
#include <vector>

#include "engine/editor_link/view_messages.hpp"
#include "engine/render/renderer.hpp"

namespace vitrine::host {

// Those that draw something in the world.
[[nodiscard]] std::vector<Entity> shapes_in(World& world);
// For the others, as far as they are in view. Of very many, the most telling and nearest.
[[nodiscard]] std::vector<editing::Marker> markers_in(World& world, const Viewpoint& view);

// Without the dead.
[[nodiscard]] std::vector<Entity> with_descendants(const World& world,
                                                   std::span<const Entity> entities);
// The outlines of their cameras, lights and colliders. `aspect` is that of the game's window.
[[nodiscard]] std::vector<render::OverlayLine> guides_for(const World& world,
                                                          std::span<const Entity> entities,
                                                          const editing::ViewSettings& settings,
                                                          float aspect);

}  // namespace vitrine::host
