// What a tool can learn from a running World. The probe is such a tool.
#pragma once

#include <string_view>

namespace vitrine {

class World;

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

  // The World has printed a warning, such as that of a reader which fell too far behind.
  virtual void warned(World& /*world*/, std::string_view /*message*/) {}
  // A misuse ends the program as soon as this returns. It may come on a worker thread, and the
  // listener must change nothing. Unless `readable`, it must not even read the World.
  virtual void misused(World& /*world*/, std::string_view /*message*/, std::string_view /*system*/,
                       bool /*readable*/) {}
};

namespace detail::inline ecs {

// Called at the end of every World's constructor. This is how debug builds attach themselves.
void set_world_created_hook(void (*hook)(World&));

}  // namespace detail::inline ecs
}  // namespace vitrine
