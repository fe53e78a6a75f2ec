// All that the engine needs from the ECS beyond its API.
#pragma once

#include <vitrine/schedule.hpp>
#include <vitrine/world.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine::detail::inline ecs {

// Of the types that the program uses with any World. A name may come twice.
[[nodiscard]] std::vector<std::string> program_type_names(Role role);

// Takes the World's warnings, in place of stderr and the listener.
void set_warning_handler(World& world, std::function<void(std::string_view)> handler);

// Call it after writing to a value by reflection, which gives a Ref within it only its entity.
void bind_refs(World& world, ComponentId component, void* value);

// A reader that saves know by the name of its system.
[[nodiscard]] EventReader<std::byte> system_reader(World& world, ComponentId event,
                                                   std::string_view system);

// Hears of the steps of fixed phases. Neighbouring phases with the same step share a clock, and
// each clock has a number.
class StepWatcher {
 public:
  static constexpr std::size_t main_clock = 0;  // that of "fixed_update"
  static constexpr std::size_t last_clock = 1 << 20;

  virtual ~StepWatcher() = default;
  virtual void step_begins(World& world, std::size_t clock) = 0;
  virtual void step_ended(World&, std::size_t /*clock*/) {}
  // In every frame, after its steps.
  virtual void steps_ended(World& world, std::size_t clock, float blend) = 0;
};
// Adds to those that the Schedule has.
void watch_steps(Schedule& schedule, std::unique_ptr<StepWatcher> watcher);

// Input that has arrived, and that some system has yet to see. Snapshots hold it, but no hash does.
class PendingInput {
 public:
  virtual ~PendingInput() = default;
  // Empty if there is none.
  [[nodiscard]] virtual std::string save(bool within_frame) = 0;
  // What goes on after a restore.
  enum class Next : std::uint8_t { new_frame, saved_frame, running_frame };
  virtual void restore(std::string_view saved, Next next) = 0;
};
void keep_pending_input(World& world, std::unique_ptr<PendingInput> input);

// Whether the next run will go on with a frame in the middle of which the World was saved.
[[nodiscard]] bool has_frame_to_finish(Schedule& schedule, World& world);

// Reads the pairs of ChildOf in a fraction of the time of a query, and only when they change.
class HierarchyReader {
 public:
  struct Edge {
    Entity child;
    Entity parent;
  };

  explicit HierarchyReader(World& world);

  // Whether a pair has come or gone since the last call. If so, edges() is renewed.
  [[nodiscard]] bool update();
  // By the child's index.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }

 private:
  const RelationStore* pairs_;
  std::uint64_t insertions_ = 0;
  std::vector<Edge> edges_;
};

}  // namespace vitrine::detail::inline ecs
