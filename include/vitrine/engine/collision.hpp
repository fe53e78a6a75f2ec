// Colliders, the contacts between them, and queries by place. See docs/collision.md.
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/math.hpp>
#include <vitrine/engine/spatial_hit.hpp>
#include <vitrine/entity.hpp>
#include <vitrine/reflect.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace vitrine {

class World;

// Circles and rectangles lie in the XY plane and ignore z. They never touch spheres and boxes.
enum class Shape : std::uint8_t { circle, rectangle, sphere, box };

inline constexpr std::uint32_t all_layers = 0xFFFFFFFF;

// Gives an entity with a Transform a shape, which follows its position, rotation, scale and
// parents.
struct Collider {
  Shape shape = Shape::sphere;
  bool trigger = false;    // Makes contacts, but neither pushes nor is pushed.
  bool is_static = false;  // Is never pushed, and has no contacts with other static colliders.
  float radius = 0.5F;     // Of a circle or sphere.
  Vec3 size{1};            // Of a rectangle or box, from side to side.
  Vec3 offset{0};
  // Sets of bits. Two colliders touch if each one's mask has a bit of the other's layer.
  std::uint32_t layer = 1;
  std::uint32_t mask = all_layers;
  // A contact becomes CollidedWith, on both entities, if either one's report has a bit of the
  // other's layer.
  std::uint32_t report = all_layers;
};

inline void vitrine_describe(Description<Collider>& type) {
  type.hints(&Collider::trigger, {.tooltip = "Makes contacts, but neither pushes nor is pushed"});
  type.hints(&Collider::is_static, {.tooltip = "Is never pushed"});
  type.hints(&Collider::radius, {.min = 0, .tooltip = "Of a circle or sphere"});
  type.hints(&Collider::size, {.tooltip = "Of a rectangle or box, from side to side"});
  type.hints(&Collider::layer, {.tooltip = "Bits: the layers that it is on"});
  type.hints(&Collider::mask, {.tooltip = "Bits: the layers that it touches"});
  type.hints(&Collider::report, {.tooltip = "Bits: the layers whose contacts become CollidedWith"});
}

// The relation between two entities that touched in the last fixed step, before any push. Each is
// the source of one pair.
struct CollidedWith {
  Vec3 normal{0};  // Of length 1, away from the target: the way out for the source.
  float depth = 0;
  bool began = false;  // They did not touch in the step before.
};

// The event that two living entities have lost their CollidedWith.
struct ContactEnded {
  Entity first;
  Entity second;
};

// Both find the same contacts. Testing all pairs is there to compare with.
enum class BroadPhase : std::uint8_t { grid, all_pairs };

// A resource.
struct CollisionSettings {
  float push = 0.8F;    // The part of an overlap that one pass removes.
  int passes = 2;       // Each tests the nearby pairs again.
  float cell_size = 0;  // 0 chooses it from the colliders.
  BroadPhase broad_phase = BroadPhase::grid;
};

inline void vitrine_describe(Description<CollisionSettings>& type) {
  type.hints(&CollisionSettings::push,
             {.min = 0, .max = 1, .tooltip = "The part of an overlap that one pass removes"});
  type.hints(&CollisionSettings::passes, {.min = 0, .max = 64});
  type.hints(&CollisionSettings::cell_size, {.min = 0, .tooltip = "0 chooses it by itself"});
}

// A resource: what the last fixed step did.
struct CollisionStats {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  std::uint32_t colliders = 0;
  std::uint32_t ignored = 0;  // Left out, for a place or size that is NaN or beyond 1e15.
  std::uint64_t nearby_pairs = 0;
  std::uint64_t published = 0;
};

// A Query, a DynamicQuery or a function bool(Entity). By default, every entity passes.
class EntityTest {
 public:
  EntityTest() = default;
  template <std::predicate<Entity> F>
  EntityTest(F test) : test_(std::move(test)) {}
  template <class Q>
    requires requires(const Q& query) { query.contains(Entity{}); }
  EntityTest(Q query)
      : test_([kept = std::move(query)](Entity entity) { return kept.contains(entity); }) {}

  bool operator()(Entity entity) const { return !test_ || test_(entity); }

 private:
  std::function<bool(Entity)> test_;
};

struct SpatialFilter {
  EntityTest matching{};
  std::uint32_t layers = all_layers;
  Entity except{};
  bool triggers = true;
  // For nearest and ray queries.
  float max_distance = std::numeric_limits<float>::infinity();
};

// A cell that holds the centre of at least one collider.
struct GridCell {
  Vec3 min{0};
  Vec3 max{0};
  std::uint32_t colliders = 0;
  bool is_static = false;
};

// A resource that finds colliders by place. It sees them where they were when the fixed step, or
// the phase "update", began; those destroyed or disabled since are left out. Any number of threads
// may query it at once.
class SpatialIndex {
 public:
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  SpatialIndex();
  SpatialIndex(SpatialIndex&& other) noexcept;
  SpatialIndex& operator=(SpatialIndex&& other) noexcept;
  ~SpatialIndex();

  // Those that reach into the sphere or box, in the order of their handles.
  [[nodiscard]] std::vector<Entity> within(Vec3 center, float radius,
                                           const SpatialFilter& filter = {}) const;
  [[nodiscard]] std::vector<Entity> within(const Box& box, const SpatialFilter& filter = {}) const;

  // Hits come nearest first, and ties in the order of their handles.
  [[nodiscard]] std::optional<SpatialHit> nearest(Vec3 point,
                                                  const SpatialFilter& filter = {}) const;
  [[nodiscard]] std::vector<SpatialHit> nearest_n(std::size_t count, Vec3 point,
                                                  const SpatialFilter& filter = {}) const;
  [[nodiscard]] std::optional<SpatialHit> cast(const Ray& ray,
                                               const SpatialFilter& filter = {}) const;
  [[nodiscard]] std::vector<SpatialHit> cast_all(const Ray& ray,
                                                 const SpatialFilter& filter = {}) const;

  // For drawing an overlay.
  [[nodiscard]] std::vector<GridCell> cells() const;

  // Looks at the colliders again. The engine does so; call it to find what was only just spawned.
  void refresh(World& world);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine
