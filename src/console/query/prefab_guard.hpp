// A query passes over prefabs, as a game's own queries do, unless it asks for them. `Raider` means
// `Raider, !Prefab`, and `Raider || #3` means `(Raider || #3), (!Prefab || #3)`.
#pragma once

#include <optional>

#include "console/query/view.hpp"
#include "game/match/condition.hpp"

namespace vitrine::analysis {

// What a row must meet besides `query`. Nothing if the query asks for prefabs or matches only
// entities that it names, or if the game knows no prefabs.
[[nodiscard]] std::optional<Condition> prefab_guard(const View& view, const Condition& query);

}  // namespace vitrine::analysis
