// Where the values of a snapshot's shared objects are, for the holders that do not store them.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "game/value/migration.hpp"

namespace vitrine::detail {

// Where a chain of shared objects gets too deep for one value, it goes on in a pool of events that
// has such a name.
inline constexpr std::string_view postponed_pool_prefix = "(shared) ";
[[nodiscard]] inline bool is_postponed_pool(const SchemaComponent& stored) {
  return stored.role == Role::event && stored.name.starts_with(postponed_pool_prefix);
}
[[nodiscard]] inline bool is_sent_event(const SchemaComponent& stored) {
  return stored.role == Role::event && !is_postponed_pool(stored);
}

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
