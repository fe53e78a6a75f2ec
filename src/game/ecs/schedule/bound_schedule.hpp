// One Schedule on one World: the stages of each phase, and the clocks.
#pragma once

#include "game/ecs/schedule/phase_clocks.hpp"
#include "game/ecs/schedule/stage.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSchedule : Immovable {
 public:
  BoundSchedule(ScheduleState& schedule, WorldState& world);
  ~BoundSchedule();

  [[nodiscard]] ScheduleState& schedule() const { return *schedule_; }
  // Null once it has ended.
  [[nodiscard]] WorldState* world() const { return world_; }
  void world_ended();
  [[nodiscard]] bool binds(const SystemDefinition& definition) const;

  void run_frame(std::optional<double> delta);
  void run_one_phase(std::string_view name, double delta);
  void set_time(double elapsed);
  [[nodiscard]] float blend(std::string_view phase) const;
  void describe(std::vector<SystemInfo>& systems) const;

  void save_clocks(std::vector<Progress::Clocks>& saved) const;
  // Takes its own from among the World's unclaimed clocks. Without any, it starts again from 0.
  void claim_clocks(bool may_repeat_startup);
  [[nodiscard]] bool has_frame_to_finish();
  [[nodiscard]] bool awaits_first_step() const {
    return clocks_.main_clock() != nullptr && clocks_.main_clock()->elapsed == 0;
  }

 private:
  struct Seat {
    std::size_t phase;
    std::size_t stage;
    std::size_t system;
  };
  // What is left of a frame in the middle of which a snapshot was taken.
  struct Remainder {
    Seat next;
    Progress::Place place;
  };

  template <class F>
  [[nodiscard]] std::optional<Seat> find_seat(F is_wanted) const;
  [[nodiscard]] Progress::Place present_place() const;
  [[nodiscard]] std::optional<Remainder> take_remainder();
  [[nodiscard]] bool get_ready(std::string_view call);
  void resume_after_restore();
  void plan();
  [[nodiscard]] BoundSystem& bound(SystemDefinition& definition);
  [[nodiscard]] double measure_delta();
  [[nodiscard]] FrameMode begin_frame();
  void show_time_of(const PhaseClock& clock);
  void run_stages(std::size_t phase, double delta, FrameMode& mode,
                  const Remainder* rest = nullptr);
  void retire(std::size_t phase);
  void run_steps(std::size_t first, std::size_t end, FrameMode& mode, const Remainder* rest);

  ScheduleState* schedule_;
  WorldState* world_;
  std::uint64_t revision_ = 0;
  std::vector<std::unique_ptr<BoundSystem>> systems_;
  PhaseClocks clocks_;
  std::vector<std::vector<Stage>> stages_;  // For each of the clocks.
  Time time_;
  std::size_t phase_ = 0;  // The last to begin.
  bool needs_delta_ = false;
  float blend_ = 0;                    // Of the main fixed phase, as of its last steps.
  std::optional<double> early_delta_;  // Of a frame that has yet to reach its fixed steps.
  std::optional<double> frame_delta_;  // Of a running frame that could be resumed.
  std::uint32_t step_ = 0;
  bool running_ = false;
  bool starting_up_ = false;
  bool has_run_ = false;
  bool planned_ = false;
  bool restored_ = false;
  std::int64_t last_frame_start_ns_ = 0;
  std::uint32_t untimed_frames_left_ = 0;
  std::size_t entities_when_timed_ = 0;
};

}  // namespace vitrine::detail::inline ecs
