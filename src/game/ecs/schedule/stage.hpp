// Consecutive systems that may run at the same time: none writes what another uses, and only the
// last has commands that later systems must see.
#pragma once

#include "game/ecs/schedule/bound_system.hpp"
#include "game/ecs/schedule/fused_systems.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

// How one frame is being run.
struct FrameMode {
  bool timed = false;
  bool followed = false;  // The listener hears of each system.
  std::int64_t start_ns = 0;
  std::int64_t clock_ns = 0;  // When the last timed system ended.
};

class Stage {
 public:
  [[nodiscard]] bool accepts(const BoundSystem& system) const;
  void add(BoundSystem& system);
  [[nodiscard]] std::span<BoundSystem* const> systems() const { return systems_; }

  void run(WorldState& world, FrameMode& mode);
  // Leaves out the systems before `first`.
  void run_from(std::size_t first, WorldState& world, FrameMode& mode);
  // Like run for each, with fewer steps: in a frame too short to time, those are much of its cost.
  static void run_untimed(std::span<Stage> stages, WorldState& world, FrameMode& mode);

  // The systems of this stage and of the next `fused_stages - 1`, if they can be fused.
  std::unique_ptr<FusedSystems> fused;
  std::size_t fused_stages = 0;

 private:
  // One task's part of one system.
  struct Share {
    BoundSystem* system;
    RunList runs;
    RunPosition from;
    RunPosition to;
  };

  [[nodiscard]] bool worth_threads(WorldState& world) const;
  void run_in_turn(WorldState& world, FrameMode& mode, std::size_t first = 0);
  void run_followed_late(WorldState& world, FrameMode& mode);
  void run_on_threads(WorldState& world, FrameMode& mode);

  std::vector<BoundSystem*> systems_;
  bool has_late_commands_ = false;
  const BoundSystem* last_with_commands_ = nullptr;
  std::vector<BoundSystem*> due_;
  std::vector<RunBuffer> buffers_;
  std::vector<RunPosition> cuts_;
  std::vector<Share> shares_;
};

[[nodiscard]] std::vector<Stage> plan_stages(std::span<BoundSystem* const> systems);

}  // namespace vitrine::detail::inline ecs
