// One of the doctor's checks. It is shown a recording once, from start to end. doctor.cpp lists
// those that run.
#pragma once

#include <memory>
#include <vector>

#include "console/history/census.hpp"
#include "console/history/finding.hpp"
#include "console/history/walk.hpp"

namespace vitrine::diagnosis {

class Check {
 public:
  virtual ~Check() = default;

  // The Census has the state after the step. With no step in the Moment, nothing led up to it.
  virtual void after_step(const Moment& /*when*/, Census& /*census*/) {}
  virtual void frame_ended(const Moment& /*when*/, Census& /*census*/,
                           const recording::FrameDetail& /*detail*/) {}
  virtual Status conclude(Census& census, std::vector<Finding>& findings) = 0;
};

// Fewer frames than this say nothing about growth.
inline constexpr std::size_t least_growth_frames = 50;

// With no recording, it judges the one frame that it is shown.
[[nodiscard]] std::unique_ptr<Check> make_value_check(SharedRecording recording);
[[nodiscard]] std::unique_ptr<Check> make_growth_check(SharedRecording recording,
                                                       std::stop_token stop);
[[nodiscard]] std::unique_ptr<Check> make_churn_check();
[[nodiscard]] std::unique_ptr<Check> make_unmatched_check();
[[nodiscard]] std::unique_ptr<Check> make_accidental_check();
[[nodiscard]] std::unique_ptr<Check> make_order_check();
[[nodiscard]] std::unique_ptr<Check> make_archetype_check();

// These two need only the last state.
// Structures that another order of their fields would make smaller.
void check_padding(const analysis::View& view, std::vector<Finding>& findings);
Status check_readers(const Snapshot& state, std::vector<Finding>& findings);

}  // namespace vitrine::diagnosis
