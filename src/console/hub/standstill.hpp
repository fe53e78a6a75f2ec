#pragma once

#include <cstdint>
#include <memory>

#include "base/guards.hpp"
#include "console/hub/connection.hpp"

namespace vitrine::hub {

// Pauses a running game for as long as it lives. Edits go one at a time, so without it systems
// would run on half of a value: on a vector's new length, say, before its elements are set.
class Standstill : detail::Immovable {
 public:
  // It does nothing to a game that is paused already, or that cannot be paused.
  explicit Standstill(const std::shared_ptr<Connection>& game);
  // If a breakpoint was hit meanwhile, the game stays paused.
  ~Standstill();

 private:
  std::weak_ptr<Connection> paused_;
  std::uint64_t hits_ = 0;
};

}  // namespace vitrine::hub
