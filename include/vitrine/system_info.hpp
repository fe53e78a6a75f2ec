// What a Schedule, a World or any other Source says about a system.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vitrine {

// A stretch of time in which one thread worked on a system, counted from the start of the frame.
struct ThreadSpan {
  std::uint32_t thread = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t duration_ns = 0;
};

struct SystemInfo {
  std::string name{};
  std::string phase{};
  std::uint64_t duration_ns = 0;  // In the last timed frame, summed over threads.
  std::uint64_t matches = 0;      // entities
  std::vector<std::string> reads{};
  std::vector<std::string> writes{};
  std::vector<ThreadSpan> spans{};
  bool enabled = true;

  // The rest is for recordings, and so for the doctor.
  bool exclusive = false;               // It is likely to touch more than `reads` and `writes`.
  bool has_query = false;               // If not, it runs once and matches nothing.
  bool may_match_nothing = false;       // Its author says that this is no mistake.
  std::vector<std::string> required{};  // components, by its own query
  std::vector<std::string> excluded{};
  std::vector<std::string> before{};  // systems, as declared
  std::vector<std::string> after{};
  std::vector<std::uint32_t> tables{};  // Those of a snapshot taken now that it matches, ascending.
};

}  // namespace vitrine
