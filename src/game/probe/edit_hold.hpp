#pragma once

#include <cstdint>
#include <utility>

namespace vitrine::probing {

enum class HeldEdits : std::uint8_t { none, removals, all };

// For a game that has to be served at places where some edits would break it. While this lives,
// Probe::serve() on this thread leaves the first held edit waiting, and with it all later ones.
class EditHold {
 public:
  explicit EditHold(HeldEdits held) : outer_(std::exchange(held_, held)) {}
  EditHold(const EditHold&) = delete;
  EditHold& operator=(const EditHold&) = delete;
  ~EditHold() { held_ = outer_; }

  [[nodiscard]] static HeldEdits current() { return held_; }

 private:
  static inline thread_local HeldEdits held_ = HeldEdits::none;
  HeldEdits outer_;
};

}  // namespace vitrine::probing
