// Turns the World's sprites, tile maps, text, widgets and debug lines into a DrawList.
#pragma once

#include "engine/render/canvas/draw_list.hpp"

#include <functional>
#include <memory>
#include <span>

namespace vitrine {
class Schedule;
class World;
namespace assets {
class Library;
}
}  // namespace vitrine

namespace vitrine::canvas {

struct Viewpoint {
  Mat4 view{1};        // From the world to the camera, which looks along -Z.
  Mat4 projection{1};  // Depth from 0 to 1, either way round. Y may point up or down.
  Vec2 size{0, 0};     // Of the picture, in pixels.
  bool widgets = true;
};

class Canvas {
 public:
  // Returns room for at least that many quads, such as a mapped buffer. It is only written.
  using QuadMemory = std::function<std::span<Quad>(std::size_t count)>;

  explicit Canvas(assets::Library& library);
  ~Canvas();

  // The list lasts until the next call. Without `memory`, the Canvas keeps the quads itself.
  const DrawList& prepare(World& world, const Viewpoint& viewpoint, const QuadMemory& memory = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Adds the resources Interface and DebugDraw, and the systems "engine.debug_draw" and
// "engine.menus" (pre_update) and "engine.sprite_animation" (post_update). They need no renderer.
void install(World& world, Schedule& schedule, assets::Library& library);

}  // namespace vitrine::canvas
