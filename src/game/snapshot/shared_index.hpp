// Where the values of a snapshot's shared objects are, for the holders that do not store them.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "game/value/migration.hpp"

namespace vitrine::detail {

// An identity and a type, since an object and its first member may have one identity.
using SharedKey = std::pair<std::uint64_t, TypeIndex>;
[[nodiscard]] inline SharedKey shared_key(value::Stored pointer) {
  return {pointer.identity(), pointer.type().element};
}

// Each that is not null, with the column that it lies in.
void for_each_shared_pointer(const Snapshot& snapshot,
                             const std::function<void(const Column&, value::Stored)>& visit);

// For each object, the first pointer that is stored with its value.
using SharedHolders = std::map<SharedKey, value::Stored>;
[[nodiscard]] SharedHolders holders_with_values(const Snapshot& snapshot);

// It reads the snapshot when it is first asked, which must then be valid.
[[nodiscard]] value::FindShared shared_index(const Snapshot& snapshot);

}  // namespace vitrine::detail
