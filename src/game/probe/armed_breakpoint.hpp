#pragma once

#include "game/match/row_index.hpp"
#include "game/wire/breakpoint.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace vitrine::probing {

// A valid breakpoint, and what it saw last.
class ArmedBreakpoint {
 public:
  // `version` is that of the link over which it came.
  ArmedBreakpoint(wire::Breakpoint breakpoint, std::uint32_t version)
      : breakpoint_(std::move(breakpoint)), version_(version) {}

  [[nodiscard]] const wire::Breakpoint& breakpoint() const { return breakpoint_; }
  // Whether a change of only this component's values can set it off.
  [[nodiscard]] bool reads(const SchemaComponent& component) const;
  // Looks at the next state. A hit lacks its frame and system. The first look never gives one.
  [[nodiscard]] std::optional<wire::BreakpointHit> look(const analysis::RowIndex& rows);

 private:
  struct Sight {
    std::vector<Entity> entities;       // that match, or that have the field; none for a resource
    std::vector<std::uint64_t> hashes;  // of the field in each
  };

  [[nodiscard]] analysis::RowMask matching(const analysis::RowIndex& rows) const;
  [[nodiscard]] Sight see(const analysis::RowIndex& rows) const;
  [[nodiscard]] std::vector<Entity> culprits(const Sight& before, const Sight& now,
                                             const analysis::RowIndex& rows) const;

  wire::Breakpoint breakpoint_;
  std::uint32_t version_;
  std::optional<Sight> last_;
};

}  // namespace vitrine::probing
