// The part of a World that the inlined calls (get, has, spawn) read. The rest is in src/game/ecs.
//
// Finding the Position of entity 7: its record says "chunk 3, row 12"; Position's KeySlot has one
// base pointer for each chunk; the answer is bases[3] + 12. Neither look-up waits for the other.
#pragma once

#include <vitrine/detail/type_key.hpp>
#include <vitrine/entity.hpp>

#include <cstddef>
#include <cstdint>

namespace vitrine::detail::inline ecs {

class Archetype;
struct Component;

inline constexpr std::uint32_t max_chunk_rows = 16384;

// Some rows of one archetype. A chunk never grows or moves, so growth copies nothing.
struct Chunk {
  std::uint32_t count = 0;
  std::uint32_t capacity = 0;
  std::uint32_t id = 0;
  Archetype* archetype = nullptr;  // Null once all its entities have been destroyed together.
  Entity* entities = nullptr;
  std::byte** columns = nullptr;
};

// Where an entity lives: 24 bits of generation, 24 of chunk, 16 of row. All zero for a free slot,
// since chunk 0 belongs to no archetype.
class Record {
 public:
  static constexpr std::uint32_t last_generation = (1U << 24) - 1;
  static constexpr std::uint32_t max_chunks = 1U << 24;

  Record() = default;
  VITRINE_INLINE Record(Entity entity, std::uint32_t chunk, std::uint32_t row)
      : bits_(std::uint64_t{entity.generation()} << 40 | std::uint64_t{chunk} << 16 | row) {}

  // The chunk's id if the generation is the handle's, and at least max_chunks if not, so that one
  // bounds check also rejects stale handles.
  [[nodiscard]] VITRINE_INLINE std::uint64_t chunk_for(Entity entity) const {
    return (bits_ >> 16) ^ (std::uint64_t{entity.generation()} << 24);
  }
  [[nodiscard]] VITRINE_INLINE std::uint32_t row() const {
    return static_cast<std::uint16_t>(bits_);
  }
  [[nodiscard]] std::uint32_t generation() const { return static_cast<std::uint32_t>(bits_ >> 40); }

 private:
  std::uint64_t bits_ = 0;
};

struct EntityTable {
  static constexpr std::uint32_t page_bits = 14;
  static constexpr std::uint32_t page_rows = 1U << page_bits;

  Record** pages = nullptr;
  std::uint32_t capacity = 0;     // Slots that have a record.
  std::uint32_t next_unused = 0;  // The first slot that was never handed out.
  // The top segment of the stack of destroyed handles.
  Entity* free_begin = nullptr;
  Entity* free_top = nullptr;
  Entity* free_end = nullptr;
  // Unused slots below this may be taken: `capacity`, or 0 while deeper segments hold handles.
  std::uint32_t unused_limit = 0;
  std::uint32_t chunk_count = 0;
  Chunk** chunks = nullptr;
  std::size_t alive = 0;

  [[nodiscard]] VITRINE_INLINE Record& record(std::uint32_t index) const {
    return pages[index >> page_bits][index & (page_rows - 1)];
  }

  // A free slot's record for a handle that is out of range.
  [[nodiscard]] VITRINE_INLINE Record record_of(Entity entity) const {
    return entity.index() < capacity ? record(entity.index()) : Record{};
  }

  // Null unless the entity is alive.
  [[nodiscard]] VITRINE_INLINE Chunk* chunk_of(Entity entity, Record place) const {
    const std::uint64_t id = place.chunk_for(entity);
    if (id >= chunk_count) return nullptr;
    return chunks[id]->archetype != nullptr ? chunks[id] : nullptr;
  }

  // The next handle, unless getting it takes more than a few instructions.
  VITRINE_INLINE bool try_take(Entity& entity) {
    if (free_top != free_begin) {
      const Entity last = free_top[-1];
      if (last.generation() == Record::last_generation) [[unlikely]] {
        return false;
      }
      --free_top;
      entity = Entity{last.index(), last.generation() + 1};
      return true;
    }
    if (next_unused >= unused_limit) [[unlikely]] {
      return false;
    }
    entity = Entity{next_unused++, 0};
    return true;
  }
};

struct KeySlot {
  const Key* key = nullptr;
  void* object = nullptr;  // A Component, SpawnPlan or QueryData, by the kind of key.
  // For a table component, its column in each chunk, or null. Writes to a component whose changes
  // are tracked must take the slow path, so there write_chunks is 0.
  std::byte* const* bases = nullptr;
  std::uint32_t read_chunks = 0;
  std::uint32_t write_chunks = 0;
};

struct KeyTable {
  static constexpr std::uint32_t front_size = 256;

  KeySlot* slots = nullptr;
  std::uint32_t mask = 0;
  // A copy of the slot of the first key that hashed to each place. A key's hash is a constant, so
  // the compiler knows where to look.
  KeySlot front[front_size];

  // An empty slot if the key is new.
  [[nodiscard]] VITRINE_INLINE const KeySlot& find(const Key& key) const {
    const KeySlot& first = front[key.hash % front_size];
    if (first.key == &key) [[likely]] {
      return first;
    }
    return probe(key);
  }

  [[nodiscard]] const KeySlot& probe(const Key& key) const {
    const KeySlot* slot = &slots[key.hash & mask];
    while (slot->key != &key) [[unlikely]] {
      if (slot->key == nullptr) break;
      ++slot;  // The table ends in a run of slots that no hash leads to, and the last stays
               // empty.
    }
    return *slot;
  }
};

// Where the components of one Signature go.
struct SpawnPlan {
  // The archetype's last chunk, or a full one while spawning there needs more than a few stores.
  Chunk* const* open_chunk = nullptr;
  const std::uint32_t* columns = nullptr;
};

struct Core {
  EntityTable entities;
  // How many loops, observers and destructors are running. Structural changes wait until none is.
  std::uint32_t depth = 0;
  KeyTable keys;
};

enum class Access : bool { read, write };

// The compiled core. `values` are moved from.
Component& register_component(Core& core, const TypeKey& key);
// A component that nothing has, if the World has not met the type. Reading must not register it:
// several threads may read at once.
const Component& peek_component(Core& core, const TypeKey& key);
void* find_value(Core& core, const TypeKey& key, Entity entity, Access access);
void* require_value(Core& core, const TypeKey& key, Entity entity, Access access);
inline constexpr std::size_t gather_batch = 64;
// Finds the values of the next batch of the `count` entities, and starts fetching what comes after.
void gather_values(Core& core, const TypeKey& key, const Entity* entities, std::size_t count,
                   Access access, void** values);
Entity spawn_values(Core& core, const Signature& signature, void* const* values);
void spawn_copies(Core& core, const Signature& signature, const void* const* values,
                  std::size_t count, Entity* handles);
// With `keep`, the room stays even while it is unused.
void reserve_rows(Core& core, const Signature& signature, std::size_t count, bool keep);
void set_value(Core& core, Component& component, Entity entity, void* value);
void remove_value(Core& core, Component& component, Entity entity);
[[noreturn]] void fail_unbound_ref(const TypeKey& key);

VITRINE_INLINE Component& resolve(Core& core, const TypeKey& key) {
  void* known = core.keys.find(key).object;
  return known != nullptr ? *static_cast<Component*>(known) : register_component(core, key);
}

// The entity's T. If it has none, that is reported when `Required`, and null otherwise.
template <class T, bool Required>
VITRINE_INLINE T* lookup(Core& core, Entity entity) {
  constexpr const TypeKey& key = ComponentKey<T>::key;
  constexpr Access access = std::is_const_v<T> ? Access::read : Access::write;
  if constexpr (in_table<T>) {
    const KeySlot& slot = core.keys.find(key);
    const Record record = core.entities.record_of(entity);
    const std::uint64_t chunk = record.chunk_for(entity);
    if (chunk < (access == Access::read ? slot.read_chunks : slot.write_chunks)) [[likely]] {
      std::byte* base = slot.bases[chunk];
      if (base != nullptr) [[likely]] {
        return static_cast<T*>(static_cast<void*>(base)) + record.row();
      }
      if constexpr (!Required) return nullptr;
    } else if constexpr (!Required) {
      if (slot.key != nullptr && chunk >= slot.read_chunks) return nullptr;
    }
  }
  if constexpr (Required) {
    return static_cast<T*>(require_value(core, key, entity, access));
  } else {
    return static_cast<T*>(find_value(core, key, entity, access));
  }
}

}  // namespace vitrine::detail::inline ecs
