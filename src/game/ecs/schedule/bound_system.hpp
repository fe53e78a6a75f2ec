// One system on one World: its query, its parameters, what it touches, and what it costs.
#pragma once

#include "game/ecs/query/query_loops.hpp"
#include "game/ecs/schedule/schedule_state.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace vitrine::detail::inline ecs {

class BoundSystem {
 public:
  BoundSystem(WorldState& world, SystemDefinition& system, Time& time);

  // Works out the flags below from the definition as it is now.
  void classify();
  [[nodiscard]] bool conflicts_with(const BoundSystem& other) const;
  [[nodiscard]] bool follows(const BoundSystem& other) const;

  // Whether it is enabled, and its conditions hold.
  [[nodiscard]] bool is_due(WorldState& world) const {
    return definition->enabled && (definition->conditions.empty() || conditions_hold(world));
  }
  // What must happen on the calling thread before it runs on any.
  void prepare() const {
    if (needs_preparing_) prepare_parameters();
  }
  // On the calling thread.
  void run_alone() const;
  // Its runs; for a system that runs once, a single row.
  [[nodiscard]] RunList runs(RunBuffer& buffer) const {
    return query->per_entity ? all_runs(*query, buffer) : once();
  }

  // Decides for a change filter that it loops over whether a restore puts that back.
  void govern(QueryData& filter) const;
  // Filters that a restore had no record of count removals from now on, as new ones would.
  void resume_after_restore() const;
  // For a system that will not run again, so that no event or removal is kept for it.
  void retire();

  void add_span(unsigned thread, std::int64_t start_ns, std::int64_t end_ns);
  // `tables` has the order of each archetype that has entities, ascending.
  void describe(SystemInfo& info, std::span<const std::uint64_t> tables) const;

  [[nodiscard]] std::span<const Component* const> writes() const { return writes_; }
  // Whether, commands aside, it changes nothing else that a snapshot holds.
  [[nodiscard]] bool keeps_to_its_writes() const;
  [[nodiscard]] bool writes_only_its_matches(const Component& component) const;

  SystemDefinition* definition;
  QueryData* query = nullptr;
  Body body;
  bool exclusive = false;  // It runs whole, on the calling thread.
  bool immediate = false;  // It runs outside any loop, so its changes take effect at once.
  bool has_commands = false;
  bool retired = false;
  bool uses_time = false;
  bool splittable = false;
  bool pure = false;  // It touches only the table components of the row that it is given.

  double last_run_ns = 0;
  double frame_ns = 0;
  std::vector<ThreadSpan> spans;

 private:
  ResolvedTerm bind_term(WorldState& world, const TermSpec& spec, Time& time);
  void note_access(const QueryData& of);
  [[nodiscard]] bool conditions_hold(WorldState& world) const;
  [[nodiscard]] bool parameters_allow_splitting() const;
  void prepare_parameters() const;
  template <class F>
  void for_each_filter(F visit) const;
  [[nodiscard]] RunList once() const { return {once_words_.data(), 1, once_words_.size()}; }

  std::optional<QueryHandle> handle_;
  std::vector<QueryHandle> parameters_;
  std::vector<OwnedCursor> readers_;
  std::vector<const Component*> reads_;
  std::vector<const Component*> writes_;
  std::vector<void*> once_words_;
  bool takes_world_ = false;
  Use use_ = Use::looks;          // Going by its signature.
  bool reaches_further_ = false;  // Than its signature shows, by the look of it.
  bool needs_preparing_ = false;
};

}  // namespace vitrine::detail::inline ecs
