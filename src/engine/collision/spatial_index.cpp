// A refresh only copies the colliders. The first query after it sorts them, so a game that asks
// nothing pays little, and the answers do not depend on when that query comes.
#include "engine/collision/grid.hpp"

#include <vitrine/engine/collision.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

namespace vitrine {
namespace collision {
namespace {

bool is_in_range(Vec3 point) {
  return glm::all(glm::lessThanEqual(glm::abs(point), Vec3{2 * farthest}));
}

bool is_nearer(const SpatialHit& a, const SpatialHit& b) {
  return std::pair{a.distance, a.entity} < std::pair{b.distance, b.entity};
}

template <class T>
std::optional<T> first_of(const std::vector<T>& all) {
  return all.empty() ? std::nullopt : std::optional{all.front()};
}

// Zero if it has no direction. Its length may be too great or too small to square.
Vec3 unit_direction(Vec3 direction) {
  const glm::dvec3 exact{direction};
  const double length = glm::length(exact);
  return length > 0 && std::isfinite(length) ? Vec3{exact / length} : Vec3{0};
}

// Calls visit(box) for one piece of the ray after another, as far as it is in the level and nearer
// than `limit`, which `visit` may lower. Each box holds the centres of all that its piece can hit.
template <class F>
void walk_ray(const Level& level, const Ray& ray, const float& limit, F visit) {
  const glm::dvec3 origin{flattened(ray.origin, level.flat)};
  const glm::dvec3 direction{flattened(ray.direction, level.flat)};
  // The exact tests round in proportion to the distance from the ray's origin.
  const double furthest = glm::length(glm::dvec3{level.centers.center()} - origin) +
                          glm::length(glm::dvec3{level.centers.size()});
  const double margin = generous(level.radius) + 1e-6 * furthest;
  double enter = 0;
  double leave = limit;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = level.centers.min[axis] - margin - origin[axis];
    const double high = level.centers.max[axis] + margin - origin[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return;
      continue;
    }
    enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
    leave = std::min(leave, std::max(low / direction[axis], high / direction[axis]));
  }
  if (enter > leave) return;
  const double speed = glm::length(direction);
  if (speed == 0) leave = enter;

  double pieces = std::ceil((leave - enter) * speed / std::max(4.0 * level.cell_size, margin));
  if (pieces < 1 || pieces > level.end - level.begin) pieces = 1;
  const double length = (leave - enter) / pieces;
  for (int piece = 0; piece < pieces && enter + piece * length <= limit; ++piece) {
    const glm::dvec3 from = origin + direction * (enter + piece * length);
    const glm::dvec3 to = from + direction * length;
    visit(Box{Vec3{glm::min(from, to) - margin}, Vec3{glm::max(from, to) + margin}});
  }
}

}  // namespace
}  // namespace collision

class SpatialIndex::State {
 public:
  using Grid = collision::Grid;
  using Level = collision::Level;

  void refresh(World& world) {
    const auto* settings = std::as_const(world).try_resource<CollisionSettings>();
    cell_size_ = settings != nullptr ? settings->cell_size : 0;
    present_ = world.query<const Collider>();
    collision::gather(world, collision::Gather::all, bodies_);
    sorted_ = false;
  }

  // Calls visit(grid, level, whether it is static).
  template <class F>
  void for_each_level(F visit) {
    if (!sorted_) sort();
    for (const Level& level : moving_.levels) visit(moving_, level, false);
    for (const Level& level : fixed_.levels) visit(fixed_, level, true);
  }

  // Calls visit(entity, solid) for all that may come within `distance` of `box`.
  template <class F>
  void for_each_near(const Box& box, float distance, const SpatialFilter& filter, F visit) {
    for_each_level([&](const Grid& grid, const Level& level, bool) {
      const float reach = collision::generous(distance + level.radius);
      for_each_centered_in(grid, level, {box.min - reach, box.max + reach}, filter, visit);
    });
  }

  // The part of a filter that asks the World, and so comes after the geometry.
  [[nodiscard]] bool accepts(Entity entity, const SpatialFilter& filter) const {
    return present_ && present_->contains(entity) && filter.matching(entity);
  }

  std::vector<SpatialHit> nearest(std::size_t count, Vec3 point, const SpatialFilter& filter) {
    std::vector<SpatialHit> hits;
    if (count == 0 || !collision::is_in_range(point) || !(filter.max_distance >= 0)) return hits;
    float radius = collision::farthest;
    float everything = 0;
    for_each_level([&](const Grid&, const Level& level, bool) {
      radius = std::min(radius, level.cell_size);
      const Vec3 from = collision::flattened(point, level.flat);
      const Vec3 corner =
          glm::max(glm::abs(level.centers.min - from), glm::abs(level.centers.max - from));
      everything = std::max(everything, collision::generous(glm::length(corner) + level.radius));
    });
    const float limit = std::min(filter.max_distance, everything);
    // Each round adds a ring.
    for (float searched = -1; searched < limit && hits.size() < count; radius *= 2) {
      radius = std::min(radius, limit);
      for_each_near({point, point}, radius, filter, [&](Entity entity, const auto& solid) {
        const auto [distance, normal] = collision::closest(solid, point);
        if (distance > searched && distance <= radius && accepts(entity, filter)) {
          hits.push_back({entity, distance, point - normal * distance, normal});
        }
      });
      searched = radius;
    }
    std::sort(hits.begin(), hits.end(), collision::is_nearer);
    hits.resize(std::min(hits.size(), count));
    return hits;
  }

  // With `first_only`, hits behind the first may be missing.
  std::vector<SpatialHit> cast(const Ray& given, const SpatialFilter& filter, bool first_only) {
    std::vector<SpatialHit> hits;
    const Ray ray{given.origin, collision::unit_direction(given.direction)};
    if (ray.direction == Vec3{0} || !collision::is_in_range(ray.origin)) return hits;
    if (!(filter.max_distance >= 0)) return hits;
    float limit = std::min(filter.max_distance, 8 * collision::farthest);
    const auto test = [&](Entity entity, const collision::Solid& solid) {
      const std::optional<collision::SurfacePoint> hit = collision::first_hit(solid, ray);
      if (!hit || !(hit->distance <= limit) || !accepts(entity, filter)) return;
      hits.push_back({entity, hit->distance, ray.at(hit->distance), hit->normal});
      if (first_only) limit = hit->distance;
    };
    for_each_level([&](const Grid& grid, const Level& level, bool) {
      collision::walk_ray(level, ray, limit, [&](const Box& box) {
        for_each_centered_in(grid, level, box, filter, test);
      });
    });
    std::sort(hits.begin(), hits.end(), collision::is_nearer);
    const auto same = [](const SpatialHit& a, const SpatialHit& b) { return a.entity == b.entity; };
    hits.erase(std::unique(hits.begin(), hits.end(), same), hits.end());
    return hits;
  }

 private:
  template <class F>
  static void for_each_centered_in(const Grid& grid, const Level& level, const Box& box,
                                   const SpatialFilter& filter, F& visit) {
    level.for_each_run(box, [&](std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t place = begin; place < end; ++place) {
        const collision::Traits& traits = grid.traits(place);
        if ((traits.layer & filter.layers) == 0 || (traits.trigger && !filter.triggers)) continue;
        if (!box.contains({grid.x[place], grid.y[place], level.flat ? box.min.z : grid.z[place]}))
          continue;
        if (grid.entity(place) != filter.except) visit(grid.entity(place), grid.solid(place));
      }
    });
  }

  void sort() {
    const std::scoped_lock lock{mutex_};
    if (sorted_) return;
    moving_.update(bodies_.moving, cell_size_, nullptr);
    fixed_.update(bodies_.fixed, cell_size_, nullptr);
    sorted_ = true;
  }

  std::optional<Query<const Collider>> present_;
  collision::Bodies bodies_;
  float cell_size_ = 0;
  std::mutex mutex_;
  std::atomic<bool> sorted_ = true;
  collision::KeptGrid moving_;
  collision::KeptGrid fixed_;
};

SpatialIndex::SpatialIndex() : state_(std::make_unique<State>()) {}
SpatialIndex::SpatialIndex(SpatialIndex&&) noexcept = default;
SpatialIndex& SpatialIndex::operator=(SpatialIndex&&) noexcept = default;
SpatialIndex::~SpatialIndex() = default;

void SpatialIndex::refresh(World& world) { state_->refresh(world); }

std::vector<Entity> SpatialIndex::within(Vec3 center, float radius,
                                         const SpatialFilter& filter) const {
  std::vector<Entity> found;
  if (!collision::is_in_range(center) || !(radius >= 0)) return found;
  state_->for_each_near({center, center}, radius, filter, [&](Entity entity, const auto& solid) {
    if (collision::closest(solid, center).distance <= radius && state_->accepts(entity, filter)) {
      found.push_back(entity);
    }
  });
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<Entity> SpatialIndex::within(const Box& box, const SpatialFilter& filter) const {
  std::vector<Entity> found;
  if (!glm::all(glm::lessThanEqual(box.min, box.max))) return found;
  state_->for_each_near(box, 0, filter, [&](Entity entity, const auto& solid) {
    if (collision::overlaps(solid, box) && state_->accepts(entity, filter)) found.push_back(entity);
  });
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<SpatialHit> SpatialIndex::nearest(Vec3 point, const SpatialFilter& filter) const {
  return collision::first_of(state_->nearest(1, point, filter));
}

std::vector<SpatialHit> SpatialIndex::nearest_n(std::size_t count, Vec3 point,
                                                const SpatialFilter& filter) const {
  return state_->nearest(count, point, filter);
}

std::optional<SpatialHit> SpatialIndex::cast(const Ray& ray, const SpatialFilter& filter) const {
  return collision::first_of(state_->cast(ray, filter, true));
}

std::vector<SpatialHit> SpatialIndex::cast_all(const Ray& ray, const SpatialFilter& filter) const {
  return state_->cast(ray, filter, false);
}

std::vector<GridCell> SpatialIndex::cells() const {
  std::vector<GridCell> cells;
  state_->for_each_level([&](const State::Grid& grid, const State::Level& level, bool is_static) {
    for (std::uint32_t place = level.begin; place < level.end;) {
      const collision::Cell cell = level.cell_of(grid.center(place));
      const std::uint32_t next = level.first_at(level.key_of(cell) + 1);
      const Vec3 min =
          (Vec3{cell} + Vec3{level.axes[0].first, level.axes[1].first, level.axes[2].first}) *
          level.cell_size;
      cells.push_back(
          {min, collision::flattened(min + level.cell_size, level.flat), next - place, is_static});
      place = next;
    }
  });
  return cells;
}

}  // namespace vitrine
