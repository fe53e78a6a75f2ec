#include "engine/collision/bodies.hpp"

#include "engine/collision/tasks.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>
#include <unordered_map>
#include <utility>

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
inline float largest_scale(const Vec3& scale, bool flat) {
  const float y = std::abs(scale.y);
  const float z = flat ? 0 : std::abs(scale.z);
  return std::max(std::max(std::abs(scale.x), y), z) + 0 * (y + z);
}

inline bool is_in_reach(const Vec3& center, float radius) {
  return std::abs(center.x) + std::abs(center.y) + std::abs(center.z) + radius <= farthest;
}

// Shares one of the last few if it can. A repeat further back costs only memory.
std::uint32_t number_of_traits(BodySet& set, Traits traits) {
  traits.plain = !traits.trigger && !traits.box && traits.owner == no_index;
  const auto count = static_cast<std::uint32_t>(set.traits.size());
  for (std::uint32_t back = 1; back <= std::min(count, 16U); ++back) {
    if (set.traits[count - back] == traits) return count - back;
  }
  set.traits.push_back(traits);
  return count;
}

Traits traits_of(const Collider& collider, std::uint32_t owner) {
  return {.layer = collider.layer,
          .mask = collider.mask,
          .report = collider.report,
          .owner = owner,
          .flat = is_flat(collider.shape),
          .trigger = collider.trigger,
          .box = !is_round(collider.shape)};
}

inline bool have_same_traits(const Collider& a, const Collider& b) {
  return a.shape == b.shape && a.trigger == b.trigger && a.is_static == b.is_static &&
         a.layer == b.layer && a.mask == b.mask && a.report == b.report;
}

inline bool is_centered_ball(const Collider& collider) {
  return is_round(collider.shape) && collider.offset == Vec3{0};
}

inline void place_centered_ball(const Transform& transform, const Collider& collider, Body& body) {
  const bool flat = is_flat(collider.shape);
  body.center = flattened(transform.position, flat);
  body.radius = std::abs(collider.radius) * largest_scale(transform.scale, flat);
  body.frame = no_index;
}

bool is_wanted(const Collider& collider, Gather which) {
  return which == Gather::all || (collider.mask != 0 && collider.layer != 0);
}

// Some neighbouring rows of the World.
struct Slice {
  std::span<const Entity> entities;
  const Transform* transforms;
  const Collider* colliders;
  std::uint32_t first_body = no_index;  // If it is to be copied as a crowd.
  std::uint32_t traits = 0;
};

// Most of a large scene is crowds of moving balls with the same traits. A few rows tell.
bool looks_like_crowd(const Slice& slice, Gather which) {
  const std::size_t rows = slice.entities.size();
  const Collider& first = slice.colliders[0];
  if (rows < 256 || first.is_static || !is_wanted(first, which)) return false;
  for (std::size_t part = 0; part < 8; ++part) {
    const Collider& sample = slice.colliders[(rows - 1) * part / 7];
    if (!is_centered_ball(sample) || !have_same_traits(sample, first)) return false;
  }
  return true;
}

// Whether all its rows were as its first, and in reach.
bool copy_crowd(const Slice& slice, BodySet& set) {
  const Collider model = slice.colliders[0];
  Body* const bodies = set.bodies.data() + slice.first_body;
  for (std::size_t row = 0; row < slice.entities.size(); ++row) {
    const Collider& collider = slice.colliders[row];
    place_centered_ball(slice.transforms[row], collider, bodies[row]);
    bodies[row].traits = slice.traits;
    if (!have_same_traits(collider, model) || collider.offset != Vec3{0} ||
        !is_in_reach(bodies[row].center, bodies[row].radius)) {
      return false;
    }
  }
  std::copy(slice.entities.begin(), slice.entities.end(), set.entities.begin() + slice.first_body);
  return true;
}

// It is known beforehand where the crowds' bodies go, so all threads can copy them. False if one
// is no crowd after all.
bool copy_crowds(std::span<const Slice> slices, BodySet& set, Executor* executor) {
  const auto is_crowd = [](const Slice& slice) { return slice.first_body != no_index; };
  if (std::none_of(slices.begin(), slices.end(), is_crowd)) return true;
  std::atomic<bool> all_copied = true;
  for_each_task(executor, slices.size(), [&](std::size_t number) {
    if (!is_crowd(slices[number]) || !all_copied) return;
    if (!copy_crowd(slices[number], set)) all_copied = false;
  });
  return all_copied;
}

// Writes over a BodySet from its start, so that what the last step left need not be cleared.
struct Filler {
  explicit Filler(BodySet& filled) : set(filled) {
    set.traits.clear();
    set.frames.clear();
  }

  // Returns the index of the first.
  std::uint32_t take(std::size_t bodies) {
    if (count + bodies > set.bodies.size()) [[unlikely]] {
      resize(count + std::max<std::size_t>(bodies, 256));
    }
    return std::exchange(count, static_cast<std::uint32_t>(count + bodies));
  }
  void resize(std::size_t size) {
    set.bodies.resize(size);
    set.entities.resize(size);
  }

  BodySet& set;
  std::uint32_t count = 0;
};

// Bodies keep the order of the World's rows. It decides the order of pushes, and unlike the
// borders of chunks it is the same after a restore.
class Gatherer {
 public:
  Gatherer(World& world, Bodies& into)
      : world_(world), into_(into), moving_(into.moving), fixed_(into.fixed) {
    into.owners.clear();
    into.ignored = 0;
  }

  void leave_room_for(Slice& crowd) {
    crowd.first_body = moving_.take(crowd.entities.size());
    crowd.traits = number_of_traits(moving_.set, traits_of(crowd.colliders[0], no_index));
  }

  void add(Entity entity, const Transform& transform, const Collider& collider, bool has_parent) {
    if (has_parent || !is_centered_ball(collider)) [[unlikely]] {
      return add_by_matrix(entity, transform, collider, has_parent);
    }
    Body ball;
    place_centered_ball(transform, collider, ball);
    if (!is_in_reach(ball.center, ball.radius)) [[unlikely]] {
      return ignore(entity);
    }
    Filler& filler = collider.is_static ? fixed_ : moving_;
    if (last_ == nullptr || !have_same_traits(collider, *last_)) [[unlikely]] {
      last_ = &collider;
      last_traits_ = number_of_traits(filler.set, traits_of(collider, no_index));
    }
    const std::uint32_t index = filler.take(1);
    Body& body = filler.set.bodies[index];
    body.center = ball.center;
    body.radius = ball.radius;
    body.traits = last_traits_;
    body.frame = no_index;
    filler.set.entities[index] = entity;
  }

  void finish() {
    moving_.resize(moving_.count);
    fixed_.resize(fixed_.count);
    mark_roots();
  }

 private:
  void ignore(Entity entity) {
    ++into_.ignored;
    into_.last_ignored = entity;
  }

  // A root was added before anyone knew that colliders hang below it.
  void mark_roots() {
    if (owners_.empty()) return;
    for (BodySet* set : {&into_.moving, &into_.fixed}) {
      for (std::size_t index = 0; index < set->bodies.size(); ++index) {
        Traits traits = set->traits[set->bodies[index].traits];
        if (traits.owner != no_index) continue;
        if (const auto found = owners_.find(set->entities[index]); found != owners_.end()) {
          traits.owner = found->second;
          set->bodies[index].traits = number_of_traits(*set, traits);
        }
      }
    }
  }

  void add_by_matrix(Entity entity, const Transform& transform, const Collider& collider,
                     bool has_parent) {
    const bool flat = is_flat(collider.shape);
    const bool round = is_round(collider.shape);
    const GlobalTransform place =
        has_parent ? global_transform(world_, entity) : GlobalTransform::of(transform);
    const Frame frame = round ? Frame{} : frame_of(place, collider.size, flat);
    // The ball around a box is a little generous, so that rounding loses no corner.
    Body body{.center = flattened(place.point(collider.offset), flat),
              .radius = round ? std::abs(collider.radius) * largest_scale(place.scale(), flat)
                              : glm::length(frame.half) * 1.0001F};
    if (!is_in_reach(body.center, body.radius)) return ignore(entity);

    const Entity owner = has_parent ? topmost_collider(entity) : entity;
    const bool is_static =
        collider.is_static || (owner != entity && world_.get<const Collider>(owner).is_static);
    Filler& filler = is_static ? fixed_ : moving_;
    BodySet& set = filler.set;
    body.traits =
        number_of_traits(set, traits_of(collider, has_parent ? number_of_owner(owner) : no_index));
    if (!round) {
      body.frame = static_cast<std::uint32_t>(set.frames.size());
      set.frames.push_back(frame);
    }
    const std::uint32_t index = filler.take(1);
    set.bodies[index] = body;
    set.entities[index] = entity;
  }

  std::uint32_t number_of_owner(Entity owner) {
    const auto [found, is_new] =
        owners_.try_emplace(owner, static_cast<std::uint32_t>(into_.owners.size()));
    if (is_new) into_.owners.push_back(owner);
    return found->second;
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
  Filler moving_;
  Filler fixed_;
  std::unordered_map<Entity, std::uint32_t> owners_;
  const Collider* last_ = nullptr;
  std::uint32_t last_traits_ = 0;
};

}  // namespace

void gather(World& world, Gather which, Bodies& into, Executor* executor) {
  const auto colliders = world.query<const Transform, const Collider>();
  std::vector<Slice> slices;
  colliders.each_chunk([&](std::span<const Entity> entities, std::span<const Transform> transforms,
                           std::span<const Collider> shapes) {
    constexpr std::size_t most = 4096;
    for (std::size_t row = 0; row < entities.size(); row += most) {
      slices.push_back({entities.subspan(row, std::min(most, entities.size() - row)),
                        &transforms[row], &shapes[row]});
    }
  });
  const bool any_children = !slices.empty() && !colliders.related<ChildOf>().empty();

  const auto fill = [&](bool crowds) {
    Gatherer gatherer{world, into};
    for (Slice& slice : slices) {
      if (crowds && looks_like_crowd(slice, which)) {
        gatherer.leave_room_for(slice);
        continue;
      }
      for (std::size_t row = 0; row < slice.entities.size(); ++row) {
        const Entity entity = slice.entities[row];
        if (!is_wanted(slice.colliders[row], which)) continue;
        gatherer.add(entity, slice.transforms[row], slice.colliders[row],
                     any_children && world.parent(entity));
      }
    }
    gatherer.finish();
  };
  fill(!any_children);
  if (!copy_crowds(slices, into.moving, executor)) fill(false);
}

}  // namespace vitrine::collision
