#pragma once

#include "game/probe/state_rows.hpp"
#include "game/wire/breakpoint.hpp"

#include <cstdint>
#include <vector>

namespace vitrine::probing {

using Truths = std::vector<std::uint8_t>;  // one for each row

// The predicate must be valid. A test of a resource holds for all rows or for none.
[[nodiscard]] Truths evaluate(const wire::Predicate& predicate, StateRows& rows);

}  // namespace vitrine::probing
