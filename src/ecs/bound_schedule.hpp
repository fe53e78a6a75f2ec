// One Schedule on one World: the stages of each phase, and the clocks.
#pragma once

#include "ecs/stage.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSchedule {
 public:
  BoundSchedule(ScheduleState& schedule, WorldState& world);
  BoundSchedule(const BoundSchedule&) = delete;
  BoundSchedule& operator=(const BoundSchedule&) = delete;
  ~BoundSchedule();

  [[nodiscard]] ScheduleState& schedule() const { return *schedule_; }
  // Null once it has ended.
  [[nodiscard]] WorldState* world() const { return world_; }
  void world_ended();
  [[nodiscard]] bool binds(const SystemDefinition& definition) const;

  void run_frame(std::optional<double> delta);
  void run_one_phase(std::string_view name, double delta);
  void set_time(double elapsed);
  void describe(std::vector<SystemInfo>& systems) const;

 private:
  struct Phase {
    std::string name;
    double step = 0;
    int max_steps = 0;
    bool once = false;
    std::vector<Stage> stages;
    bool has_run = false;
    double owed = 0;  // Seconds that have passed but have not been stepped.
    double elapsed = 0;
  };

  [[nodiscard]] bool get_ready(std::string_view call);
  void plan();
  [[nodiscard]] BoundSystem& bound(SystemDefinition& definition);
  [[nodiscard]] double measure_delta();
  [[nodiscard]] FrameMode begin_frame();
  void run_stages(Phase& phase, double delta, FrameMode& mode);
  static void retire(const Phase& phase);
  void run_steps(std::span<Phase> phases, double delta, FrameMode& mode);

  ScheduleState* schedule_;
  WorldState* world_;
  std::uint64_t revision_ = 0;
  std::vector<std::unique_ptr<BoundSystem>> systems_;
  std::vector<Phase> phases_;  // Those that have systems.
  Time time_;
  bool needs_delta_ = false;
  bool running_ = false;
  bool has_run_ = false;
  std::int64_t last_frame_start_ns_ = 0;
  std::uint32_t untimed_frames_left_ = 0;
  std::size_t entities_when_timed_ = 0;
};

}  // namespace vitrine::detail::inline ecs
