// Makes the data breakpoints that a user asks for.
#pragma once

#include <vitrine/status.hpp>

#include <string_view>

#include "console/query/view.hpp"
#include "game/wire/breakpoint.hpp"

namespace vitrine::diagnosis {

// `view` is any snapshot of the game, even one with no entities: only its names are used. `version`
// is the protocol's, as in GameInfo. Each fails with QueryError::describe() if the query is wrong,
// or with the reason why the game cannot evaluate it.

// When an entity starts to match.
Result<wire::Breakpoint> break_on_match(const analysis::View& view, std::string_view query,
                                        std::uint32_t version);
// When a field or a whole component changes, in a resource or in an entity that matches `query`,
// such as "#42".
Result<wire::Breakpoint> break_on_change(const analysis::View& view, std::string_view field,
                                         std::string_view query, std::uint32_t version);
// When an entity that matches is destroyed.
Result<wire::Breakpoint> break_on_death(const analysis::View& view, std::string_view query,
                                        std::uint32_t version);

}  // namespace vitrine::diagnosis
