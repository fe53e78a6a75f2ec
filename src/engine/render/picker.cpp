#include <vitrine/engine/picking.hpp>
#include <vitrine/world.hpp>

#include <array>
#include <unordered_set>

#include "base/lists.hpp"
#include "engine/assets/library.hpp"
#include "engine/render/canvas/canvas.hpp"
#include "engine/render/shapes.hpp"

namespace vitrine {
namespace render {
namespace {

using Triangle = std::array<Vec3, 3>;

struct PlaneHit {
  float distance;
  Vec2 weights;  // of the two edges
  bool front;
};

// Where a ray meets the plane that two edges span from a corner.
std::optional<PlaneHit> meet_plane(const Ray& ray, Vec3 corner, Vec3 first, Vec3 second) {
  const Vec3 normal = glm::cross(first, second);
  const float slope = glm::dot(ray.direction, normal);
  if (slope == 0) return std::nullopt;
  const Vec3 offset = ray.origin - corner;
  const Vec3 turn = glm::cross(ray.direction, offset);
  return PlaneHit{-glm::dot(offset, normal) / slope,
                  Vec2{glm::dot(turn, second), -glm::dot(turn, first)} / slope, slope < 0};
}

bool passes_within(const Ray& ray, Vec3 center, float radius) {
  return glm::length(glm::cross(center - ray.origin, ray.direction)) <= radius * 1.001F;
}

// Clips the triangle by each plane in turn, and sees whether any of it is left.
bool reaches_into(const geometry::Frustum& frustum, const Triangle& triangle) {
  using Polygon = std::array<Vec3, 16>;
  Polygon polygon{triangle[0], triangle[1], triangle[2]};
  std::size_t count = 3;
  for (const Vec4& plane : frustum) {
    Polygon kept{};
    std::size_t left = 0;
    for (std::size_t corner = 0; corner < count && left + 2 <= kept.size(); ++corner) {
      const Vec3 from = polygon[corner];
      const Vec3 to = polygon[(corner + 1) % count];
      const float from_side = glm::dot(plane, Vec4{from, 1});
      const float to_side = glm::dot(plane, Vec4{to, 1});
      if (from_side >= 0) kept[left++] = from;
      if ((from_side >= 0) != (to_side >= 0)) {
        kept[left++] = glm::mix(from, to, from_side / (from_side - to_side));
      }
    }
    if (left == 0) return false;
    polygon = kept;
    count = left;
  }
  return true;
}

bool is_clear(const std::uint8_t* pixels, int width, int height, Vec2 texel) {
  const glm::ivec2 at{glm::clamp(texel, Vec2{0}, Vec2{width - 1, height - 1})};
  return pixels[(std::ptrdiff_t{at.y} * width + at.x) * 4 + 3] < 26;
}

// An entity's mesh, where it stands.
struct Placed {
  Entity entity;
  const assets::Model& model;
  const GlobalTransform& transform;
  Vec3 center;
  float radius;

  // Stops when the visitor returns true, and says whether it did.
  template <class Visitor>
  bool any_triangle(const Visitor& visit) const {
    const auto corner = [&](std::uint32_t index) {
      const auto& at = model.vertices[model.indices[index]].position;
      return transform.point({at[0], at[1], at[2]});
    };
    for (const assets::ModelPart& part : model.parts) {
      for (std::uint32_t at = part.first_index; at + 2 < part.first_index + part.index_count;
           at += 3) {
        if (visit(Triangle{corner(at), corner(at + 1), corner(at + 2)}, part)) return true;
      }
    }
    return false;
  }
};

// Keeps the nearest of what a ray meets between the camera's near and far planes.
class NearestHit {
 public:
  NearestHit(const Viewpoint& view, Vec2 pixel) : ray_(view.ray(pixel)) {
    const float slant = glm::dot(ray_.direction, geometry::forward_of(view));
    nearest_ = geometry::is_flat(view) ? 0 : view.camera.near_plane / slant;
    furthest_ = view.camera.far_plane * (geometry::is_flat(view) ? 2 : 1 / slant);
  }

  void offer(const Placed& mesh) {
    if (!passes_within(ray_, mesh.center, mesh.radius)) return;
    if (glm::dot(mesh.center - ray_.origin, ray_.direction) - mesh.radius > furthest_) return;
    const GlobalTransform& m = mesh.transform;
    const bool mirrored = glm::dot(m.axis(0), glm::cross(m.axis(1), m.axis(2))) < 0;
    mesh.any_triangle([&](const Triangle& corners, const assets::ModelPart& part) {
      const Vec3 first = corners[1] - corners[0];
      const Vec3 second = corners[2] - corners[0];
      const auto hit = meet_plane(ray_, corners[0], first, second);
      if (!hit || (hit->front == mirrored && !part.double_sided)) return false;
      constexpr float seam = 1e-4F;
      const Vec2 at = hit->weights;
      if (at.x >= -seam && at.y >= -seam && at.x + at.y <= 1 + seam && in_range(*hit)) {
        furthest_ = hit->distance;
        keep(mesh.entity, *hit, glm::cross(first, second));
      }
      return false;
    });
  }

  // After the meshes, in the order of drawing: a quad covers earlier ones at any depth.
  void offer(const canvas::Quad& quad, const canvas::Texture& texture) {
    const auto hit =
        meet_plane(ray_, quad.center - (quad.across + quad.down) * 0.5F, quad.across, quad.down);
    if (!hit || !in_range(*hit)) return;
    const Vec2 at = hit->weights;
    if (!(at.x >= 0 && at.y >= 0 && at.x <= 1 && at.y <= 1)) return;
    const auto shading = static_cast<canvas::Shading>(quad.style & 0xFF);
    if (shading == canvas::Shading::smooth || shading == canvas::Shading::pixelated) {
      const auto& area = quad.texels;
      const Vec2 texel = glm::mix(Vec2{area[0], area[1]}, Vec2{area[2], area[3]}, at);
      if (is_clear(texture.pixels, texture.width, texture.height, texel)) return;
    }
    keep(quad.entity, *hit, glm::cross(quad.across, quad.down));
  }

  [[nodiscard]] const std::optional<SpatialHit>& result() const { return picked_; }

 private:
  [[nodiscard]] bool in_range(const PlaneHit& hit) const {
    return hit.distance >= nearest_ && hit.distance <= furthest_;
  }
  void keep(Entity entity, const PlaneHit& hit, Vec3 normal) {
    picked_ = SpatialHit{entity, hit.distance, ray_.at(hit.distance),
                         direction_of(hit.front ? normal : -normal)};
  }

  Ray ray_;
  float nearest_;
  float furthest_;
  std::optional<SpatialHit> picked_;
};

}  // namespace
}  // namespace render

struct Picker::State {
  World& world;
  assets::Library& library;
  canvas::Canvas canvas{library};

  template <class Visitor>
  void each_mesh(const Visitor& visit) {
    const std::string* last_name = nullptr;
    const assets::Model* model = nullptr;
    for (auto [entity, mesh, transform] :
         world.query<Entity, const Mesh, const GlobalTransform, Without<Hidden>>()) {
      if (last_name == nullptr || *last_name != mesh.model) {
        model = library.model(mesh.model).value.get();
      }
      last_name = &mesh.model;
      const Box box = geometry::transformed(render::box_of(*model), transform);
      visit(render::Placed{entity, *model, transform, box.center(), glm::length(box.size()) / 2});
    }
  }

  template <class Visitor>
  void each_quad(const Viewpoint& view, const Visitor& visit) {
    const canvas::DrawList& list = canvas.prepare(world, render::canvas_viewpoint(view, false));
    for (const canvas::Batch& batch : list.world) {
      for (std::uint32_t at = batch.first; at < batch.first + batch.count; ++at) {
        const canvas::Quad& quad = list.quads[list.order[at]];
        if (quad.entity) visit(quad, batch.texture);
      }
    }
  }
};

Picker::Picker(World& world, assets::Library& library) : state_(new State{world, library}) {}
Picker::~Picker() = default;

std::optional<SpatialHit> Picker::at(const Viewpoint& view, Vec2 pixel) {
  render::NearestHit nearest{view, pixel};
  state_->each_mesh([&](const render::Placed& mesh) { nearest.offer(mesh); });
  state_->each_quad(view, [&](const auto& quad, const auto& image) { nearest.offer(quad, image); });
  return nearest.result();
}

std::vector<Entity> Picker::within(const Viewpoint& view, Vec2 corner, Vec2 opposite) {
  const Vec2 size = glm::max(view.size, 1.0F);
  const Vec2 low = glm::min(corner, opposite);
  const Vec2 high = glm::max(glm::max(corner, opposite), low + 1.0F);
  const auto frustum = geometry::frustum_of(view.world_to_clip(), {low / size, high / size});

  std::vector<Entity> found;
  state_->each_mesh([&](const render::Placed& mesh) {
    const auto inside = [&](const render::Triangle& triangle, const assets::ModelPart&) {
      return render::reaches_into(frustum, triangle);
    };
    if (geometry::touches(frustum, mesh.center, mesh.radius) && mesh.any_triangle(inside)) {
      found.push_back(mesh.entity);
    }
  });
  state_->each_quad(view, [&](const canvas::Quad& quad, const canvas::Texture&) {
    const Vec3 first = quad.center - (quad.across + quad.down) * 0.5F;
    const Vec3 last = first + quad.across + quad.down;
    if (render::reaches_into(frustum, {first, first + quad.across, last}) ||
        render::reaches_into(frustum, {first, first + quad.down, last})) {
      found.push_back(quad.entity);
    }
  });
  sort_unique(found);
  return found;
}

std::optional<Box> Picker::bounds(Entity entity) {
  const World& world = state_->world;
  if (!world.alive(entity)) return std::nullopt;
  std::vector<Entity> family{entity};
  for (std::size_t at = 0; at < family.size(); ++at) {
    for (const Entity child : world.children(family[at])) family.push_back(child);
  }

  std::optional<Box> box;
  for (const Entity member : family) {
    const Mesh* mesh = world.try_get<Mesh>(member);
    const GlobalTransform* transform = world.try_get<GlobalTransform>(member);
    if (mesh == nullptr || transform == nullptr || world.has<Hidden>(member)) continue;
    const assets::Model& model = *state_->library.model(mesh->model).value;
    geometry::include(box, geometry::transformed(render::box_of(model), *transform));
  }

  constexpr float everything = 1e7F;
  const Viewpoint all{.camera = {.projection = Projection::orthographic,
                                 .height = everything,
                                 .far_plane = everything}};
  const std::unordered_set<Entity> members(family.begin(), family.end());
  state_->each_quad(all, [&](const canvas::Quad& quad, const canvas::Texture&) {
    if (members.contains(quad.entity)) geometry::include(box, render::box_of(quad));
  });
  return box;
}

}  // namespace vitrine
