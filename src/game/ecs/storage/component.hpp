#pragma once

#include "game/ecs/storage/change_tracker.hpp"
#include "game/ecs/storage/event_queue.hpp"
#include "game/ecs/storage/flat_map.hpp"
#include "game/ecs/storage/namesakes.hpp"
#include "game/ecs/storage/relation_store.hpp"
#include "game/ecs/storage/sparse_set.hpp"
#include "game/snapshot/comeback.hpp"

#include <vitrine/world.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace vitrine::detail::inline ecs {

struct ObserverEntry {
  ObserverId id;
  Moment moment;
  bool removed;
  std::unique_ptr<Observer> observer;
};

// The way that the last add, remove or destroy of a plain row took. The next one most likely takes
// the same, and can then start before its entity's record has arrived from memory.
struct RecentMove {
  const Archetype* key = nullptr;
  Archetype* from = nullptr;  // `key` again: a compiler would use the late value that equals it.
  Archetype* to = nullptr;
  std::uint32_t column = 0;
};

// All that one World keeps for one component, tag, relation, resource or event.
struct Component {
  // What the hot paths read comes first.
  std::uint32_t id = 0;
  std::uint32_t size = 0;  // In a column; 0 for a tag.
  Role role = Role::component;
  bool in_table = false;
  bool plain = false;   // Bytes move it, and it needs no destructor.
  bool hooked = false;  // It has observers or a tracker.
  const TypeInfo* type = nullptr;
  RecentMove recent_add;
  RecentMove recent_remove;

  // For a table component, its column in each chunk by id, or null. Run-time tags and groups can be
  // too many to afford this; their archetype is asked instead.
  std::vector<std::byte*> bases;
  std::unique_ptr<SparseSet> sparse;
  std::unique_ptr<RelationStore> pairs;
  std::unique_ptr<EventQueue> events;
  std::unique_ptr<ChangeTracker> tracker;
  std::vector<ObserverEntry> observers;
  void* resource = nullptr;  // Room for it, at an address that never changes.
  bool has_resource = false;

  std::string name;    // As in a snapshot.
  std::string origin;  // See namesakes.hpp.
  ComponentOptions options;
  std::string renamed_from;
  std::optional<std::uint64_t> tag_number;
  bool holds_entities = false;
  bool holds_refs = false;
  mutable bool checked_for_hidden_entities = false;
  bool written_by_loops = false;  // Some query hands it out for writing.

  // A group is the tag of the entities that a grouped relation relates to one target.
  FlatMap<Component*> groups;
  Component* group_of = nullptr;
  Entity target;

  std::vector<const TypeKey*> keys;  // One for each library that has used the type.
  bool from_save = false;  // The program does not know it; its type was rebuilt from a save.
  bool unlisted = false;   // Such a stand-in, after the real type has taken its place.

  // What its type means for a rollback, worked out when the first one needs it.
  struct Returns {
    Comeback way;
    std::string_view stale;
    bool is_arranged;  // It needs a value::Arrangement.
  };
  std::optional<Returns> returns;
  // What a save would say against its type, worked out when the first snapshot for tools needs it.
  mutable std::optional<std::string> why_not_saved;

  [[nodiscard]] bool is_observed_at(Moment moment) const {
    return std::ranges::any_of(observers, [&](const ObserverEntry& entry) {
      return entry.moment == moment && !entry.removed;
    });
  }
  [[nodiscard]] bool keeps_bases() const { return in_table && role == Role::component; }
  void destroy_resource() {
    if (std::exchange(has_resource, false)) destroy_values(*type, resource);
  }
};

// An order that does not depend on when the program first used each type.
inline bool by_name(const Component* a, const Component* b) {
  const auto place = [](const Component* one) {
    const Component& type = one->group_of != nullptr ? *one->group_of : *one;
    return std::tuple{one->role, without_number(one->name), std::string_view{type.origin},
                      std::string_view{one->name}, one->target};
  };
  return place(a) < place(b);
}

}  // namespace vitrine::detail::inline ecs
