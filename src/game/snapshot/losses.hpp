// Values that a snapshot could not store as they were, and the notes in which it says so.
#pragma once

#include <vitrine/snapshot.hpp>

#include <array>
#include <cstdint>
#include <string>

#include "base/lists.hpp"
#include "game/snapshot/limits.hpp"

namespace vitrine::detail {

enum class Loss : std::uint8_t { valueless, too_large, aliased };
inline constexpr std::array all_losses{Loss::valueless, Loss::too_large, Loss::aliased};

class Losses {
 public:
  void add(Loss loss) { bits_ |= 1U << static_cast<unsigned>(loss); }
  void operator|=(Losses more) { bits_ |= more.bits_; }
  [[nodiscard]] bool has(Loss loss) const {
    return (bits_ >> static_cast<unsigned>(loss) & 1U) != 0;
  }

 private:
  unsigned bits_ = 0;
};

[[nodiscard]] inline std::string loss_note(const SchemaComponent& component, Loss loss) {
  if (loss == Loss::valueless)
    return component.name + ": a variant has no value, because an exception left it so";
  if (loss == Loss::aliased) {
    return component.name +
           ": a shared_ptr leads to a part or a base of an object that another holds whole";
  }
  return component.name + ": values over 4 GiB, or nested over " + std::to_string(max_value_depth) +
         " deep, were stored empty";
}

[[nodiscard]] inline bool has_loss(const Snapshot& snapshot, ComponentIndex component, Loss loss) {
  return !snapshot.notes.empty() &&
         contains(snapshot.notes, loss_note(snapshot.schema->components[component], loss));
}

}  // namespace vitrine::detail
