// From the screen to the world and back. None of it needs a graphics device, so it gives the same
// answers in a headless run.
#pragma once

#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/spatial_hit.hpp>
#include <vitrine/entity.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace vitrine {

class World;
namespace assets {
class Library;
}

// A camera in its place, and the size of its picture. Pixels count from the top left.
struct Viewpoint {
  Camera camera{};
  Vec3 position{0, 0, 0};
  Quat rotation{1, 0, 0, 0};
  Vec2 size{1280, 720};

  // What lies under a pixel. The direction has length 1.
  [[nodiscard]] Ray ray(Vec2 pixel) const;
  // Where that ray meets the plane through `point`: by default the XY plane of a 2D game.
  [[nodiscard]] std::optional<Vec3> to_world(Vec2 pixel, Vec3 normal = {0, 0, 1},
                                             Vec3 point = {0, 0, 0}) const;
  // Nothing for a point behind a perspective camera.
  [[nodiscard]] std::optional<Vec2> to_screen(Vec3 point) const;
  // To Vulkan's clip space, with depth 1 at the near plane and 0 at the far one.
  [[nodiscard]] Mat4 world_to_clip() const;
};

// That of the World's Camera, as of the last frame. Without a Camera, one that shows the origin.
[[nodiscard]] Viewpoint viewpoint(World& world, Vec2 size);

// Finds what is drawn at a place: meshes by their triangles; sprites, tiles and text by their
// rectangles, less an image's clear pixels. Get it from Engine::picker().
class Picker {
 public:
  Picker(World& world, assets::Library& library);
  Picker(const Picker&) = delete;
  Picker& operator=(const Picker&) = delete;
  ~Picker();

  // The nearest under a pixel.
  [[nodiscard]] std::optional<SpatialHit> at(const Viewpoint& view, Vec2 pixel);
  // All that reach into a rectangle, covered or not, in order of their handles.
  [[nodiscard]] std::vector<Entity> within(const Viewpoint& view, Vec2 corner, Vec2 opposite);
  // The box round all that an entity and its children draw.
  [[nodiscard]] std::optional<Box> bounds(Entity entity);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine
