// What a tool can learn from a running World. The probe is such a tool.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

class World;

// A stretch of time that one thread spent in one system, counted from the start of the frame.
struct SystemSpan {
  unsigned thread = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
};

struct SystemInfo {
  std::string name;
  std::string phase;
  bool enabled = true;
  bool exclusive = false;  // It runs alone, on the thread that called Schedule::run.
  std::vector<std::string> reads;
  std::vector<std::string> writes;
  std::size_t matches = 0;  // Entities that its query matches now.
  double seconds = 0;       // In the last timed frame, summed over threads.
  std::vector<SystemSpan> spans;

  bool has_query = false;             // If not, it runs once and matches nothing.
  std::vector<std::string> required;  // components, by its own query
  std::vector<std::string> excluded;
  std::vector<std::string> before;  // systems, as declared
  std::vector<std::string> after;
  std::vector<std::uint32_t> tables;  // Those of World::snapshot() whose archetypes it matches now.
};

struct WorldStats {
  std::size_t entities = 0;
  std::size_t components = 0;  // instances
  std::size_t archetypes = 0;  // non-empty ones
  std::size_t empty_archetypes = 0;
  std::size_t pairs = 0;
  std::size_t component_bytes = 0;  // sizeof each instance, without what it points to
  std::size_t reserved_bytes = 0;   // taken from the memory resource
};

// Every call comes on the game's thread, and may block to hold the game still. The listener may
// read and change the World; its changes wait only while a system's late commands do.
class WorldListener {
 public:
  virtual ~WorldListener() = default;

  virtual void frame_ended(World& world) = 0;

  // The World is about to end, or has been given another listener. No call follows.
  virtual void detached(World& /*world*/) {}
  virtual void world_moved(World& /*new_home*/) {}

  // Asked at the start of each Schedule::run. While it is true, systems run one at a time, with
  // the same results, and each is announced.
  [[nodiscard]] virtual bool follows_systems() { return false; }
  virtual void before_system(World& /*world*/, std::string_view /*name*/) {}
  virtual void after_system(World& /*world*/, std::string_view /*name*/) {}
  // Likewise, around all that a system does: its run, and again its late commands.
  virtual void work_begins(World& /*world*/, std::string_view /*system*/) {}
  virtual void work_ended(World& /*world*/) {}

  // Around a Scope. scope_ended is called only after true.
  [[nodiscard]] virtual bool scope_begins(World& /*world*/, std::string_view /*name*/) {
    return false;
  }
  virtual void scope_ended(World& /*world*/) {}
};

namespace detail::inline ecs {

// Called at the end of every World's constructor. This is how debug builds attach themselves.
void set_world_created_hook(void (*hook)(World&));

}  // namespace detail::inline ecs
}  // namespace vitrine
