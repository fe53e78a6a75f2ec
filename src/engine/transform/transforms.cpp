// Keeps GlobalTransform in step with Transform and the hierarchy.
//
// An entity outside any hierarchy is simply worked out again, straight along the columns: that
// needs no copy to compare with. Each member of a hierarchy has a Node, which
// remembers what it was last worked out from; only those that differ, and all below them, are
// multiplied again. Nothing relies on being told of a change, so a restore needs no care.
#include "engine/transform/transforms.hpp"

#include <vitrine/detail/engine_access.hpp>

#include <cstring>
#include <vector>

#include "engine/math/local_matrix.hpp"
#include "engine/transform/interpolation.hpp"

namespace vitrine::runtime {
namespace {

template <class T>
bool same_bytes(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) == 0;
}

}  // namespace

class Placer {
 public:
  explicit Placer(World& world)
      : unplaced_(world.query<>().with<Transform>().without<GlobalTransform>().include_disabled()),
        left_over_(world.query<>().with<GlobalTransform>().without<Transform>().include_disabled()),
        hierarchy_(world),
        placed_(world.query<const Transform, GlobalTransform>().include_disabled()),
        interpolation_(world) {}

  void attach() const {
    if (!unplaced_.empty()) unplaced_.set_all(GlobalTransform{});
    if (!left_over_.empty()) left_over_.remove_all<GlobalTransform>();
  }

  [[nodiscard]] Interpolation& interpolation() { return interpolation_; }

  void place(const World& world, float blend) {
    if (hierarchy_.update()) {
      find_members();
      interpolation_.follow_new_parents(world);
    }
    placed_.without<Interpolated>().par_each(
        [this](Entity entity, const Transform& local, GlobalTransform& global) {
          take(entity, local, global);
        });
    placed_.with<Interpolated>().par_each(
        [this, blend](Entity entity, const Transform& local, GlobalTransform& global) {
          take(entity, interpolation_.shown(entity, local, blend), global);
        });
    settle_members();
  }

 private:
  static constexpr std::uint32_t no_parent = 0xFFFFFFFF;
  static inline const GlobalTransform identity{};

  struct Node {
    const GlobalTransform* handed_down = nullptr;  // to the children
    GlobalTransform* global = nullptr;             // in this pass; null without a Transform
    std::uint32_t parent = no_parent;
    bool had_transform = false;
    bool moved = false;
    bool blank = false;  // It holds the identity, as one does that a restore has brought back.
    bool settled = false;
  };

  // What a Node was last worked out from.
  struct Origin {
    Entity entity;
    std::uint32_t parent = no_parent;
    Transform local;
  };

  // Whether an entity's slot is in a hierarchy.
  enum Membership : std::uint8_t { outside, last_pass, this_pass };

  void enrol(Entity entity) {
    const std::uint32_t index = entity.index();
    if (index >= nodes_.size()) {
      nodes_.resize(std::size_t{index} + 1);
      origins_.resize(nodes_.size());
      membership_.resize(nodes_.size());
    }
    if (membership_[index] == this_pass) return;
    Origin& origin = origins_[index];
    nodes_[index].moved = membership_[index] == outside || origin.entity != entity;
    origin.entity = entity;
    origin.parent = std::exchange(nodes_[index].parent, no_parent);
    membership_[index] = this_pass;
    members_.push_back(index);
  }

  void find_members() {
    old_members_.swap(members_);
    members_.clear();
    for (const std::uint32_t index : old_members_) membership_[index] = last_pass;
    for (const auto [child, parent] : hierarchy_.edges()) {
      enrol(parent);
      enrol(child);
      nodes_[child.index()].parent = parent.index();
    }
    for (const std::uint32_t index : old_members_) {
      if (membership_[index] == last_pass) membership_[index] = outside;
    }
    for (const std::uint32_t index : members_) {
      if (nodes_[index].parent != origins_[index].parent) nodes_[index].moved = true;
    }
  }

  void take(Entity entity, const Transform& local, GlobalTransform& global) {
    const std::uint32_t index = entity.index();
    if (index >= membership_.size() || membership_[index] == outside) {
      global = geometry::local_matrix(local);
      return;
    }
    Node& node = nodes_[index];
    node.global = &global;
    node.blank = global.x.x == 1 && global == identity;
    if (same_bytes(origins_[index].local, local)) return;
    origins_[index].local = local;
    node.moved = true;
  }

  void settle(std::uint32_t index) {
    Node& node = nodes_[index];
    const bool is_root = node.parent == no_parent;
    const GlobalTransform* above = is_root ? &identity : nodes_[node.parent].handed_down;
    node.settled = true;
    node.moved = node.moved || node.had_transform != (node.global != nullptr) ||
                 (!is_root && nodes_[node.parent].moved);
    node.handed_down = node.global != nullptr ? node.global : above;
    if (node.global != nullptr && (node.moved || node.blank)) {
      *node.global = *above * geometry::local_matrix(origins_[index].local);
    }
  }

  // Ancestors first, and without recursion: a chain may be very deep.
  void settle_members() {
    for (const std::uint32_t index : members_) {
      if (nodes_[index].settled) continue;
      for (std::uint32_t up = nodes_[index].parent; up != no_parent && !nodes_[up].settled;
           up = nodes_[up].parent) {
        chain_.push_back(up);
      }
      for (; !chain_.empty(); chain_.pop_back()) settle(chain_.back());
      settle(index);
    }
    for (const std::uint32_t index : members_) {
      Node& node = nodes_[index];
      node.had_transform = std::exchange(node.global, nullptr) != nullptr;
      node.moved = node.settled = false;
    }
  }

  Query<> unplaced_;
  Query<> left_over_;
  detail::HierarchyReader hierarchy_;
  Query<const Transform, GlobalTransform> placed_;
  Interpolation interpolation_;

  // By entity index.
  std::vector<Membership> membership_;
  std::vector<Node> nodes_;
  std::vector<Origin> origins_;

  std::vector<std::uint32_t> members_, old_members_, chain_;
};

struct TransformCache {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};
  std::unique_ptr<Placer> placer;
};

namespace {

Placer& placer_of(World& world) {
  if (world.try_resource<TransformCache>() == nullptr) {
    world.set_resource(TransformCache{std::make_unique<Placer>(world)});
  }
  return *world.resource<TransformCache>().placer;
}

Interpolation& interpolation_of(World& world) {
  Interpolation& interpolation = placer_of(world).interpolation();
  interpolation.note_frame(world.frame());
  return interpolation;
}

class OtherSteps final : public detail::StepWatcher {
  void step_begins(World& world, std::size_t clock) override {
    if (clock != main_clock) interpolation_of(world).other_step_begins();
  }
  void step_ended(World& world, std::size_t clock) override {
    if (clock != main_clock) interpolation_of(world).other_step_ended(clock);
  }
  void steps_ended(World& world, std::size_t clock, float blend) override {
    if (clock != main_clock) interpolation_of(world).set_blend(clock, blend);
  }
};

}  // namespace

void install_transforms(World& world, Schedule& schedule) {
  placer_of(world);
  detail::watch_steps(schedule, std::make_unique<OtherSteps>());
  schedule
      .add("engine.previous_places", [](World& here) { interpolation_of(here).main_step_begins(); })
      .in("fixed_update");
  const auto place = [](World& here, Time time) {
    interpolation_of(here);
    // While time stands still, things are shown where they are.
    update_transforms(here, time.delta > 0 ? time.blend : 1);
  };
  schedule.add("engine.transforms", place).in("render");
}

void update_transforms(World& world, float blend) {
  placer_of(world).attach();
  placer_of(world).place(world, blend);
}

}  // namespace vitrine::runtime

void vitrine::teleport(World& world, Entity entity, Vec3 position) {
  world.get<Transform>(entity).position = position;
  if (auto* cache = world.try_resource<runtime::TransformCache>()) {
    cache->placer->interpolation().forget_place(entity);
  }
}
