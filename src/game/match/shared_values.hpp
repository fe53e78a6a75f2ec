// A large object behind shared pointers is stored with only its first holder, and no object is
// stored within itself. For reading, the other holders are led to it too.
#pragma once

#include <vitrine/snapshot.hpp>

#include <optional>

namespace vitrine::analysis {

// Gives each pointer that lacks its value a link to it: see game/value/shared_link.hpp. Nothing if
// none needs one. The result is only for reading. A block of it keeps alive all that it links to.
[[nodiscard]] std::optional<Snapshot> with_shared_values(const Snapshot& stored);

}  // namespace vitrine::analysis
