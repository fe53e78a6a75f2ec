// A large object behind shared pointers is stored with only its first holder. For reading, the
// other holders are led to it too.
#pragma once

#include <vitrine/snapshot.hpp>

#include <optional>

namespace vitrine::analysis {

// Nothing if no holder lacks its value. The result is only for reading, since its ranges may share
// bytes. A pointer within a shared object stays as it is stored, so no cycle is ever followed; so
// do the rest once the values would be a thousand times the snapshot. See is_stored_elsewhere().
[[nodiscard]] std::optional<Snapshot> with_shared_values(const Snapshot& stored);

}  // namespace vitrine::analysis
