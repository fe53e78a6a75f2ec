#pragma once

#include "game/probe/state_rows.hpp"
#include "game/wire/breakpoint.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::probing {

// A valid breakpoint, and what it saw last.
class ArmedBreakpoint {
 public:
  explicit ArmedBreakpoint(wire::Breakpoint breakpoint) : breakpoint_(std::move(breakpoint)) {}

  [[nodiscard]] const wire::Breakpoint& breakpoint() const { return breakpoint_; }
  // Whether a change of only this component's values can set it off.
  [[nodiscard]] bool reads(const SchemaComponent& component) const;
  // Looks at the next state. A hit lacks its frame and system. The first look never gives one.
  [[nodiscard]] std::optional<wire::BreakpointHit> look(StateRows& rows);

 private:
  struct Sight {
    std::vector<Entity> entities;       // that match, or that have the field
    std::vector<std::uint64_t> hashes;  // of the field in each
  };

  [[nodiscard]] Sight see(StateRows& rows) const;
  [[nodiscard]] std::vector<Entity> culprits(const Sight& before, const Sight& now,
                                             StateRows& rows) const;

  wire::Breakpoint breakpoint_;
  std::optional<Sight> last_;
};

}  // namespace vitrine::probing
