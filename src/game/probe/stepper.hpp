#pragma once

#include "game/wire/reports.hpp"

#include <cstdint>
#include <utility>

namespace vitrine::probing {

// Decides where a game stands still. It can stop at two kinds of place: the end of a frame, and,
// while stepping through systems, before each system. Steps add up, so that three quick clicks
// are three steps.
class Stepper {
 public:
  void command(wire::RunCommand command) {
    using wire::RunCommand;
    if (command > RunCommand::step_system) return;  // from a later version
    if (command == RunCommand::resume) {
      *this = {};
    } else if (command == RunCommand::pause || !holding_) {
      holding_ = true;
      frames_ = systems_ = 0;
    } else if (command == RunCommand::step_frame) {
      ++frames_;
    } else {
      ++systems_;
    }
  }

  [[nodiscard]] bool holding() const { return holding_; }
  [[nodiscard]] bool stops_at_systems() const { return by_system_; }
  [[nodiscard]] bool must_stand() const { return holding_ && frames_ == 0 && systems_ == 0; }

  // At a breakpoint within a frame. A step then leads to the next system, or to this frame's end.
  void stop_within_frame() {
    by_system_ = interrupted_ = holding_;
    ran_system_ = false;
  }

  void reach_frame_end() {
    if (std::exchange(interrupted_, false) && systems_ == 0 && frames_ > 0) --frames_;
    // A frame without systems would otherwise never use up its step.
    if (by_system_ && !ran_system_ && systems_ > 0) --systems_;
  }

  void leave_frame_end() {
    by_system_ = systems_ > 0;
    ran_system_ = false;
    if (!by_system_ && frames_ > 0) --frames_;
  }

  void start_system() {
    ran_system_ = true;
    interrupted_ = false;
    if (systems_ > 0) {
      --systems_;
    } else if (frames_ > 0) {
      --frames_;
      by_system_ = false;
    }
  }

 private:
  bool holding_ = false;
  bool by_system_ = false;
  bool ran_system_ = false;
  bool interrupted_ = false;
  std::uint32_t frames_ = 0;
  std::uint32_t systems_ = 0;
};

}  // namespace vitrine::probing
