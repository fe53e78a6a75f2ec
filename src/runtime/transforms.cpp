// Keeps GlobalTransform in step with Transform and the hierarchy.
//
// An entity outside any hierarchy is simply worked out again, straight along the columns: that is
// cheaper than finding out whether it has changed. Each member of a hierarchy has a Node, which
// remembers what it was last worked out from; only those that differ, and all below them, are
// multiplied again. Nothing relies on being told of a change, so a restore needs no care.
#include "runtime/transforms.hpp"

#include <cstring>
#include <vector>

#include "runtime/local_matrix.hpp"

namespace vitrine::runtime {
namespace {

template <class T>
bool same_bytes(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;
}

Transform between(const Transform& from, const Transform& to, float blend) {
  Transform result{from.position + (to.position - from.position) * blend, to.rotation,
                   from.scale + (to.scale - from.scale) * blend};
  const Vec3 turn = to.rotation - from.rotation;
  const int axes = (turn.x != 0) + (turn.y != 0) + (turn.z != 0);
  if (axes == 1) {
    result.rotation -= (turn - 360.0F * glm::round(turn / 360.0F)) * (1 - blend);
  } else if (axes > 1) {
    result.rotation = angles_from_quat(glm::slerp(from.orientation(), to.orientation(), blend));
  }
  return result;
}

}  // namespace

class Placer {
 public:
  explicit Placer(World& world)
      : unplaced_(world.query<>().with<Transform>().without<GlobalTransform>().include_disabled()),
        left_over_(world.query<>().with<GlobalTransform>().without<Transform>().include_disabled()),
        links_(world.query<Pair<ChildOf>>().include_disabled()),
        placed_(world.query<const Transform, GlobalTransform>().include_disabled()),
        interpolated_(world.query<const Transform>().with<Interpolated>().include_disabled()) {}

  void attach() const {
    if (!unplaced_.empty()) unplaced_.set_all(GlobalTransform{});
    if (!left_over_.empty()) left_over_.remove_all<GlobalTransform>();
  }

  void remember_places() {
    ++step_;
    interpolated_.each([&](Entity entity, const Transform& transform) {
      if (entity.index() >= places_.size()) places_.resize(entity.index() + 1);
      places_[entity.index()] = {entity, step_, transform};
    });
  }

  void forget_place(Entity entity) {
    if (entity.index() < places_.size()) places_[entity.index()].entity = {};
  }

  // The places of another time are no use after a rewind.
  void note_frame(std::uint64_t frame) {
    if (frame != frame_ && frame != frame_ + 1) ++step_;
    frame_ = frame;
  }

  void place(float blend) {
    find_members();
    placed_.without<Interpolated>().par_each(
        [this](Entity entity, const Transform& local, GlobalTransform& global) {
          take(entity, local, global);
        });
    placed_.with<Interpolated>().par_each(
        [this, blend](Entity entity, const Transform& local, GlobalTransform& global) {
          const Place* before = entity.index() < places_.size() ? &places_[entity.index()] : nullptr;
          const bool known = before != nullptr && before->entity == entity && before->step == step_;
          take(entity, known && blend < 1 ? between(before->transform, local, blend) : local,
               global);
        });
    for (const std::uint32_t index : members_) settle(index);
  }

 private:
  static constexpr std::uint32_t no_parent = 0xFFFFFFFF;
  static inline const GlobalTransform identity{};

  struct Node {
    Entity entity;
    GlobalTransform* global = nullptr;  // in this pass; null without a Transform
    Transform local;
    std::uint32_t parent = no_parent;
    std::uint32_t old_parent = no_parent;
    bool had_transform = false;
    bool moved = false;
    bool settled = false;
  };

  struct Place {
    Entity entity;
    std::uint64_t step = 0;
    Transform transform;
  };

  // Whether an entity's slot is in a hierarchy.
  enum Membership : std::uint8_t { outside, last_pass, this_pass };

  Node& enrol(Entity entity) {
    const std::uint32_t index = entity.index();
    Node& node = nodes_[index];
    if (membership_[index] == this_pass) return node;
    node.moved = membership_[index] == outside || node.entity != entity;
    node.entity = entity;
    node.had_transform = std::exchange(node.global, nullptr) != nullptr;
    node.old_parent = std::exchange(node.parent, no_parent);
    node.settled = false;
    membership_[index] = this_pass;
    members_.push_back(index);
    return node;
  }

  void find_members() {
    old_members_.swap(members_);
    members_.clear();
    for (const std::uint32_t index : old_members_) membership_[index] = last_pass;
    links_.each([&](Entity child, Pair<ChildOf> link) {
      const std::size_t needed = std::size_t{std::max(child.index(), link.target().index())} + 1;
      if (needed > nodes_.size()) {
        nodes_.resize(needed);
        membership_.resize(needed);
        handed_down_.resize(needed);
      }
      enrol(link.target());
      enrol(child).parent = link.target().index();
    });
    for (const std::uint32_t index : old_members_) {
      if (membership_[index] == last_pass) membership_[index] = outside;
    }
  }

  void take(Entity entity, const Transform& local, GlobalTransform& global) {
    if (entity.index() >= membership_.size() || membership_[entity.index()] == outside) {
      global = local_matrix(local);
      return;
    }
    Node& node = nodes_[entity.index()];
    node.global = &global;
    if (same_bytes(node.local, local)) return;
    node.local = local;
    node.moved = true;
  }

  // Settles the ancestors first, without recursion: a chain may be very deep.
  void settle(std::uint32_t index) {
    for (; index != no_parent && !nodes_[index].settled; index = nodes_[index].parent) {
      chain_.push_back(index);
    }
    for (; !chain_.empty(); chain_.pop_back()) {
      Node& node = nodes_[chain_.back()];
      const bool is_root = node.parent == no_parent;
      const GlobalTransform* above = is_root ? &identity : handed_down_[node.parent];
      node.settled = true;
      node.moved = node.moved || node.parent != node.old_parent ||
                   node.had_transform != (node.global != nullptr) ||
                   (!is_root && nodes_[node.parent].moved);
      handed_down_[chain_.back()] = node.global != nullptr ? node.global : above;
      // One that a restore has brought back holds the identity.
      if (node.global != nullptr && (node.moved || same_bytes(*node.global, identity))) {
        *node.global = *above * local_matrix(node.local);
      }
    }
  }

  Query<> unplaced_;
  Query<> left_over_;
  Query<Pair<ChildOf>> links_;
  Query<const Transform, GlobalTransform> placed_;
  Query<const Transform> interpolated_;

  // By entity index.
  std::vector<Membership> membership_;
  std::vector<Node> nodes_;
  std::vector<const GlobalTransform*> handed_down_;  // to the children
  std::vector<Place> places_;                        // before the last fixed step

  std::vector<std::uint32_t> members_, old_members_, chain_;
  std::uint64_t step_ = 0;
  std::uint64_t frame_ = 0;
};

struct TransformCache {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  std::unique_ptr<Placer> placer;
};

namespace {

Placer& placer_of(World& world) {
  if (world.try_resource<TransformCache>() == nullptr) {
    world.set_resource(TransformCache{std::make_unique<Placer>(world)});
  }
  return *world.resource<TransformCache>().placer;
}

}  // namespace

void install_transforms(World& world, Schedule& schedule) {
  placer_of(world);
  schedule
      .add("engine.previous_places",
           [](World& here) {
             placer_of(here).note_frame(here.frame());
             placer_of(here).remember_places();
           })
      .in("fixed_update");
  const auto place = [](World& here, Time time) {
    placer_of(here).note_frame(time.frame);
    // While time stands still, things are shown where they are.
    update_transforms(here, time.delta > 0 ? time.blend : 1);
  };
  schedule.add("engine.transforms", place).in("render");
}

void update_transforms(World& world, float blend) {
  placer_of(world).attach();
  placer_of(world).place(blend);
}

}  // namespace vitrine::runtime

void vitrine::teleport(World& world, Entity entity, Vec3 position) {
  world.get<Transform>(entity).position = position;
  if (auto* cache = world.try_resource<runtime::TransformCache>()) {
    cache->placer->forget_place(entity);
  }
}
