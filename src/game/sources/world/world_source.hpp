#pragma once

#include <vitrine/source.hpp>
#include <vitrine/world.hpp>

#include <set>
#include <string>

namespace vitrine::detail::inline ecs {
struct WorldState;
}

namespace vitrine::probing {

// Shows a World to a Probe.
class WorldSource : public Source {
 public:
  explicit WorldSource(World& world) : world_(&world) {
    // A breakpoint can pass over prefabs that are yet to come only if it knows their tag.
    static_cast<void>(world.id<Prefab>());
  }

  SourceInfo info() override {
    return {.library = "Vitrine", .editable = true, .systems = true, .restorable = true};
  }
  Result<Snapshot> snapshot() override;
  Result<Snapshot> snapshot_of(std::span<const Entity> entities) override;
  Census census() override;
  std::optional<std::uint64_t> frame() override { return world_->frame(); }
  std::vector<SystemInfo> systems() override { return world_->systems(); }
  void set_system_enabled(std::string_view name, bool enabled) override;
  void release_memory() override;
  Status restore(const Snapshot& snapshot) override;

  bool alive(Entity entity) override { return world_->alive(entity); }
  std::optional<SourceComponent> find_component(std::string_view name, Role role) override;
  bool has(const ComponentSlot& slot) override;
  void* get(const ComponentSlot& slot) override;
  void changed(const ComponentSlot& slot) override;
  Status add(const ComponentSlot& slot, void* object) override;
  Status remove(const ComponentSlot& slot) override;
  Result<Entity> spawn() override;
  Result<Entity> clone(Entity original) override;
  Status destroy(Entity entity) override;
  std::vector<Entity> dependents(std::span<const Entity> entities) override;
  std::vector<Entity> referrers(std::span<const Entity> entities) override;
  void revive(std::span<const Entity> entities) override;
  std::vector<std::size_t> places(std::span<const Entity> entities) override;
  void move_to_places(std::span<const Entity> entities,
                      std::span<const std::size_t> places) override;

 protected:
  void switch_all_systems_back();
  detail::WorldState& state();

  World* world_;

 private:
  // Those that were on until the console switched them off.
  std::set<std::string, std::less<>> switched_off_;
};

}  // namespace vitrine::probing
