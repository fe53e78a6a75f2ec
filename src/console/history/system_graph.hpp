#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <vector>

#include "game/recording/frame.hpp"

namespace vitrine::diagnosis {

// How a frame's systems depend on each other, directly or through others. Systems go by their
// place in the list.
class SystemGraph {
 public:
  static constexpr std::size_t most_systems = 1024;
  static constexpr std::size_t most_names = 16384;  // in all their lists
  using Links = std::vector<std::bitset<most_systems>>;

  // The work grows with the square of both.
  [[nodiscard]] static bool can_hold(const recording::SystemList& systems);
  explicit SystemGraph(const recording::SystemList& systems);

  // By their phases, or by a chain of before and after.
  [[nodiscard]] bool ordered(std::size_t a, std::size_t b) const {
    return order_[a][b] || order_[b][a];
  }
  // Whether what `from` writes can affect `to`, in this frame or a later one.
  [[nodiscard]] bool feeds(std::size_t from, std::size_t to) const { return flow_[from][to]; }

 private:
  Links order_;
  Links flow_;
};

// The names that are in both lists.
[[nodiscard]] std::vector<std::string> names_in_both(const std::vector<std::string>& a,
                                                     const std::vector<std::string>& b);

}  // namespace vitrine::diagnosis
