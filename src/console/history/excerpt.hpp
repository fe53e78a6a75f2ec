// One entity of a snapshot, as a snapshot. A View of it needs no index of the others.
#pragma once

#include <vitrine/snapshot.hpp>

namespace vitrine::diagnosis {

// It shares the snapshot's bytes, and has no entity if that one is not alive. With no entity given,
// it holds the resources.
[[nodiscard]] Snapshot excerpt_of(const Snapshot& snapshot, Entity entity);

// False if they may differ.
[[nodiscard]] bool same_excerpt(const Snapshot& a, const Snapshot& b);

}  // namespace vitrine::diagnosis
