// What a Probe needs from an entity store. Implement Source to show any ECS in the console: the
// first four functions give tables, queries, watches and statistics, and the rest add editing and
// systems. docs/probe.md has a whole example.
//
// Unless a comment says otherwise, the Probe calls these on the game's thread, from within
// end_frame(), serve(), before_system() or a Scope. A Probe whose options switch the recorder on
// takes its first snapshot() when it is made.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/schema.hpp>
#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>
#include <vitrine/system_info.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

struct SourceInfo {
  std::string library{};    // What is behind it, such as "Vitrine" or "EnTT".
  std::string world{};      // The default for ProbeOptions::world. May be empty.
  bool editable = false;    // It implements the editing functions.
  bool frames = true;       // The game calls Probe::end_frame(), so it can be paused and stepped.
  bool systems = false;     // It implements systems(), and calls Probe::before_system().
  bool restorable = false;  // It implements restore().
};

// Contiguous objects of one type.
struct ObjectRun {
  const TypeInfo* type = nullptr;
  const void* objects = nullptr;
  std::size_t count = 0;
  std::size_t stands_for = 0;  // Above `count` if these are a sample of that many.
};

struct Census {
  std::uint64_t entities = 0;
  std::uint64_t components = 0;  // instances
  std::uint64_t bytes = 0;       // of the store itself, without what components own on the heap
  // Where the components are. The Probe looks into strings and vectors here for their heap memory,
  // so runs of trivially copyable types can be left out.
  std::vector<ObjectRun> runs{};
};

struct SourceComponent {
  std::uint64_t id = 0;            // The Source's own; it comes back in ComponentSlot.
  const TypeInfo* type = nullptr;  // Null for a tag that has no type.
};

// Where one component is, or would be.
struct ComponentSlot {
  Entity entity{};  // None for a resource.
  std::uint64_t component = 0;
  Entity target{};  // Relations only.
};

class Source {
 public:
  virtual ~Source() = default;

  // Called once, by the Probe's constructor.
  [[nodiscard]] virtual SourceInfo info() = 0;
  // Everything. The game waits meanwhile, so keep one SnapshotWriter and hand it whole columns.
  // The console shows an error, such as that of a writer that ran out of memory.
  virtual Result<Snapshot> snapshot() = 0;
  // The resources, and those of `entities` that are alive. No entity is listed twice, but any 64
  // bits may be among them. Called 30 times a second: it must not visit other entities.
  virtual Result<Snapshot> snapshot_of(std::span<const Entity> entities) = 0;
  // Called a few times a second: it must not visit each entity.
  [[nodiscard]] virtual Census census() = 0;

  // The game's own count of frames. Without one, the Probe counts calls of end_frame().
  [[nodiscard]] virtual std::optional<std::uint64_t> frame() { return std::nullopt; }
  [[nodiscard]] virtual std::vector<SystemInfo> systems() { return {}; }
  // For a scheduler with a switch of its own; others heed what Probe::before_system() returns.
  virtual void set_system_enabled(std::string_view /*name*/, bool /*enabled*/) {}
  // The console has been gone for a while: a good time for SnapshotWriter::release_memory().
  virtual void release_memory() {}
  // Becomes what snapshot() once gave, for a rewind. If it fails, nothing may change.
  virtual Status restore(const Snapshot&) { return cannot("be rewound"); }

  // Editing. alive() may be asked about any 64 bits. The others get only living entities, and ids
  // that find_component() gave; the Probe checks paths, types and ranges.
  [[nodiscard]] virtual bool alive(Entity) { return false; }
  // By the name and role that snapshots give it.
  [[nodiscard]] virtual std::optional<SourceComponent> find_component(std::string_view, Role) {
    return std::nullopt;
  }
  [[nodiscard]] virtual bool has(const ComponentSlot&) { return false; }
  // Null if the slot is empty, or holds a tag.
  [[nodiscard]] virtual void* get(const ComponentSlot&) { return nullptr; }
  // The Probe has written to the object that get() gave.
  virtual void changed(const ComponentSlot&) {}
  // Fills an empty slot by moving from `object`, which is null for a tag.
  virtual Status add(const ComponentSlot&, void* /*object*/) { return cannot("add components"); }
  virtual Status remove(const ComponentSlot&) { return cannot("remove components"); }
  virtual Result<Entity> spawn() { return cannot("spawn entities"); }
  virtual Result<Entity> clone(Entity) { return cannot("clone entities"); }
  virtual Status destroy(Entity) { return cannot("destroy entities"); }

  // For undo. Each list is sorted and may be long.
  // The entities that destroying these would take along, such as their children.
  [[nodiscard]] virtual std::vector<Entity> dependents(std::span<const Entity>) { return {}; }
  // The entities that would lose a pair, because one of these is its target.
  [[nodiscard]] virtual std::vector<Entity> referrers(std::span<const Entity>) { return {}; }
  // Brings destroyed entities back with no components. Those that it leaves dead, as when their
  // slots are in use again, come back as new entities.
  virtual void revive(std::span<const Entity>) {}
  // If siblings have an order: each one's place in it, from 0. Undo moves them back there.
  [[nodiscard]] virtual std::vector<std::size_t> places(std::span<const Entity>) { return {}; }
  virtual void move_to_places(std::span<const Entity>, std::span<const std::size_t> /*places*/) {}

  // For programs that have no frames and may sit idle. All three are called on the Probe's thread.
  // When a request has waited 20 ms for Probe::serve(), the Probe calls try_lock_idle(), and if
  // that returns true, it uses this Source from its own thread until unlock_idle().
  virtual void console_attached(bool /*attached*/) {}
  [[nodiscard]] virtual bool try_lock_idle() { return false; }
  virtual void unlock_idle() {}

 private:
  static Error cannot(std::string_view job) { return {"this game cannot " + std::string(job)}; }
};

}  // namespace vitrine
