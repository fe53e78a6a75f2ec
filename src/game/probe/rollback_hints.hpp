#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace vitrine::probing {

// What a World needs, besides a snapshot, to go back to a moment. It holds objects of the game's,
// so it must be dropped on the game's thread, while the World lasts.
struct Keepsake {
  std::shared_ptr<const void> values;  // null if the snapshot is enough
  std::size_t bytes = 0;
  bool may_own_more = false;  // on the heap, where reflection cannot count it
};

// What a World knows about the values that its snapshots do not hold whole.
class RollbackHints {
 public:
  [[nodiscard]] virtual Keepsake keepsake() = 0;
  // Before Source::restore(state): it is the World as it was when it gave `keepsake`.
  virtual void vouch_for(const Snapshot& state, const Keepsake& keepsake) = 0;
  // After it: what did not come back, or nothing.
  [[nodiscard]] virtual std::string unrestored() = 0;
  // Why old handles and pointers of a SourceComponent must not come back, or nothing.
  [[nodiscard]] virtual std::string_view why_left_alone(std::uint64_t component) = 0;

 protected:
  ~RollbackHints() = default;
};

}  // namespace vitrine::probing
