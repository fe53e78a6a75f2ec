// Where the values of a snapshot's shared objects are, for the holders that do not store them.
#pragma once

#include <vitrine/snapshot.hpp>

#include "game/value/migration.hpp"

namespace vitrine::detail {

// It reads the snapshot when it is first asked, which must then be valid.
[[nodiscard]] value::FindShared shared_index(const Snapshot& snapshot);

}  // namespace vitrine::detail
