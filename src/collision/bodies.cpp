#include "collision/bodies.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace vitrine::collision {
namespace {

bool is_flat(Shape shape) { return shape == Shape::circle || shape == Shape::rectangle; }
bool is_round(Shape shape) { return shape == Shape::circle || shape == Shape::sphere; }

// Any direction at a right angle to `axis`, but `wanted` if that can be made one.
Vec3 square_to(Vec3 axis, Vec3 wanted) {
  const Vec3 rest = wanted - axis * glm::dot(axis, wanted);
  if (glm::dot(rest, rest) > 1e-6F) return glm::normalize(rest);
  return glm::normalize(glm::cross(std::abs(axis.z) < 0.9F ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, axis));
}

// Shear is lost. An axis that is scaled to nothing follows from the others.
Frame frame_of(const GlobalTransform& place, Vec3 size, bool flat) {
  const Vec3 x = flattened(place.axis(0), flat);
  const Vec3 y = flattened(place.axis(1), flat);
  const Vec3 z = flat ? Vec3{0, 0, 1} : place.axis(2);
  Frame frame;
  frame.half =
      flattened(glm::abs(size) * Vec3{glm::length(x), glm::length(y), glm::length(z)} * 0.5F, flat);
  Vec3 first = direction_of(x);
  if (first == Vec3{0}) first = direction_of(glm::cross(direction_of(y), direction_of(z)));
  if (first != Vec3{0}) frame.axes[0] = first;
  const Vec3 wanted = y != Vec3{0} ? y : glm::cross(z, frame.axes[0]);
  frame.axes[1] = square_to(frame.axes[0], direction_of(wanted));
  if (!flat) frame.axes[2] = glm::cross(frame.axes[0], frame.axes[1]);
  return frame;
}

// The largest, or NaN if any is.
float largest_scale(Vec3 scale, bool flat) {
  const Vec3 size = glm::abs(flattened(scale, flat));
  return std::max(std::max(size.x, size.y), size.z) + 0 * (size.y + size.z);
}

class Gatherer {
 public:
  Gatherer(World& world, Bodies& into) : world_(world), into_(into) {}

  void add(Entity entity, const Transform& transform, const Collider& collider, bool has_parent) {
    const bool flat = is_flat(collider.shape);
    if (has_parent || !is_round(collider.shape) || collider.offset != Vec3{0}) [[unlikely]] {
      add_by_matrix(entity, transform, collider, has_parent);
      return;
    }
    keep(collider.is_static ? into_.fixed : into_.moving, entity, collider,
         flattened(transform.position, flat),
         std::abs(collider.radius) * largest_scale(transform.scale, flat));
  }

  // A root was added before anyone knew that colliders hang below it.
  void mark_roots() {
    if (owners_.empty()) return;
    for (BodySet* set : {&into_.moving, &into_.fixed}) {
      for (Body& body : set->bodies) {
        if (body.owner != no_index) continue;
        if (const auto found = owners_.find(body.entity); found != owners_.end()) {
          body.owner = found->second;
          body.traits.plain = false;
        }
      }
    }
  }

 private:
  // Null for a body that is left out.
  Body* keep(BodySet& set, Entity entity, const Collider& collider, Vec3 center, float radius) {
    if (!(std::abs(center.x) + std::abs(center.y) + std::abs(center.z) + radius <= farthest)) {
      ++into_.ignored;
      return nullptr;
    }
    Body& body = set.bodies.emplace_back();
    body.center = center;
    body.radius = radius;
    body.traits.layer = collider.layer;
    body.traits.mask = collider.mask;
    body.traits.report = collider.report;
    body.traits.flat = is_flat(collider.shape);
    body.traits.trigger = collider.trigger;
    body.traits.plain = !collider.trigger;
    body.entity = entity;
    return &body;
  }

  void add_by_matrix(Entity entity, const Transform& transform, const Collider& collider,
                     bool has_parent) {
    const bool flat = is_flat(collider.shape);
    const bool round = is_round(collider.shape);
    const GlobalTransform place =
        has_parent ? global_transform(world_, entity) : GlobalTransform::of(transform);
    const Entity owner = has_parent ? topmost_collider(entity) : entity;
    const bool is_static =
        collider.is_static || (owner != entity && world_.get<const Collider>(owner).is_static);
    BodySet& set = is_static ? into_.fixed : into_.moving;

    const Frame frame = round ? Frame{} : frame_of(place, collider.size, flat);
    // The ball around a box is a little generous, so that rounding loses no corner.
    const float radius = round ? std::abs(collider.radius) * largest_scale(place.scale(), flat)
                               : glm::length(frame.half) * 1.0001F;
    Body* body = keep(set, entity, collider, flattened(place.point(collider.offset), flat), radius);
    if (body == nullptr) return;
    if (!round) {
      body->frame = static_cast<std::uint32_t>(set.frames.size());
      set.frames.push_back(frame);
    }
    if (has_parent) {
      const auto [found, is_new] =
          owners_.try_emplace(owner, static_cast<std::uint32_t>(into_.owners.size()));
      if (is_new) into_.owners.push_back(owner);
      body->owner = found->second;
    }
    if (has_parent || !round) body->traits.plain = false;
  }

  Entity topmost_collider(Entity entity) const {
    Entity topmost = entity;
    for (Entity above = world_.parent(entity); above; above = world_.parent(above)) {
      if (world_.has<Collider, Transform>(above)) topmost = above;
    }
    return topmost;
  }

  World& world_;
  Bodies& into_;
  std::unordered_map<Entity, std::uint32_t> owners_;
};

}  // namespace

void gather(World& world, Gather which, Bodies& into) {
  for (BodySet* set : {&into.moving, &into.fixed}) {
    set->bodies.clear();
    set->frames.clear();
  }
  into.owners.clear();
  into.ignored = 0;

  const auto colliders = world.query<const Transform, const Collider>();
  if (colliders.empty()) return;
  const bool any_children = !colliders.related<ChildOf>().empty();
  Gatherer gatherer{world, into};
  for (const auto [entity, transform, collider] :
       world.query<Entity, const Transform, const Collider>()) {
    if (which == Gather::those_that_touch && (collider.mask == 0 || collider.layer == 0)) continue;
    gatherer.add(entity, transform, collider, any_children && world.parent(entity));
  }
  gatherer.mark_roots();
}

}  // namespace vitrine::collision
