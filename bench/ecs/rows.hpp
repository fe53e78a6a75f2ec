// The rows of the table: each is a workload at one size, with what Vitrine must reach there.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace vitrine::bench {

inline constexpr std::string_view our_name = "Vitrine";
// The fastest of the other ECS libraries: every contender but Vitrine and the references.
inline constexpr std::string_view best_peer = "best peer";
inline constexpr std::string_view references[] = {"Arrays", "Objects", "1 thread"};

struct Unit {
  std::string_view name;
  double scale;  // From nanoseconds or bytes.
  bool per_entity;
};

struct Target {
  enum class Kind {
    faster,  // `against` costs at least `amount` times as much as Vitrine.
    within,  // Vitrine costs at most `amount` times as much as `against`.
    under,   // Vitrine costs at most `amount`, in the row's unit.
  };
  Kind kind;
  double amount;
  std::string_view against = {};
};

struct Method {
  int rounds = 5;   // Fresh processes for each contender.
  int repeats = 1;  // Trials in each of those.
  bool in_quick = true;
  bool counts_entities = true;  // Not so where it counts worlds or files.
};

struct Row {
  std::string_view workload;
  std::string_view title;
  std::size_t count;
  Unit unit;
  std::vector<Target> targets;
  Method method = {};
};

[[nodiscard]] const std::vector<Row>& all_rows();

// The workload's row whose size is nearest to `count`; null if there is no such workload.
[[nodiscard]] const Row* nearest_row(std::string_view workload, std::size_t count);

}  // namespace vitrine::bench
