// What edits overwrote, kept in the game under the receipts that the console holds.
#pragma once

#include "game/snapshot/comeback.hpp"
#include "game/snapshot/object_copies.hpp"
#include "game/value/field_path.hpp"
#include "game/wire/edit.hpp"

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace vitrine::probing {

// A snapshot, and what it takes to put back those components whose records are not enough.
struct OldState {
  struct Values {
    detail::Comeback way = detail::Comeback::record;
    std::shared_ptr<const detail::ObjectCopies> copies{};  // in the snapshot's order
    std::string shortfall{};  // For the way `part`: the component's name, and why.
  };

  [[nodiscard]] std::size_t byte_count() const;

  Snapshot snapshot;
  std::map<ComponentIndex, Values> values{};
};

// Old values of a field. They go back in even if they were out of the field's range.
struct OldValues {
  std::vector<Entity> entities;  // For a resource, the one Entity{}.
  wire::ComponentName component;
  std::string path;
  value::FieldValues values;
};

// One component as it was in `state`: put back where it is missing, and overwritten elsewhere.
struct OldComponents {
  std::vector<Entity> entities;  // For a resource, the one Entity{}.
  wire::ComponentName component;
  OldState state;
};

struct OldEntities {
  OldState state;
};

// The pairs in `state` that led to these entities, which were then destroyed.
struct OldPairs {
  std::vector<Entity> entities;
  OldState state;
};

// Where they were among their siblings.
struct OldPlaces {
  std::vector<Entity> entities;
  std::vector<std::size_t> places;
};

using UndoStep = std::variant<OldValues, OldComponents, OldEntities, OldPairs, OldPlaces,
                              wire::RemoveComponent, wire::Destroy>;
using UndoSteps = std::vector<UndoStep>;  // to be taken from last to first

// When it holds too much, the oldest receipts lapse.
class UndoStore {
 public:
  [[nodiscard]] std::uint64_t keep(UndoSteps steps);
  [[nodiscard]] const UndoSteps* find(std::uint64_t receipt) const;
  void forget(std::uint64_t receipt);
  void clear();

  // Notes that a destroyed entity came back under a new handle, which older steps must now use.
  void rename(Entity old_handle, Entity new_handle) { renamed_[old_handle] = new_handle; }
  [[nodiscard]] Entity current(Entity handle) const;

 private:
  struct Entry {
    UndoSteps steps;
    std::size_t bytes = 0;
  };

  std::map<std::uint64_t, Entry> entries_;
  std::unordered_map<Entity, Entity> renamed_;
  std::size_t bytes_ = 0;
  std::uint64_t last_receipt_ = 0;
};

}  // namespace vitrine::probing
