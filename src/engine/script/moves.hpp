// In Lua, `a.p, a.q = a.q, a.p` swaps two tables. A Reference names a place and not a value, so the
// second assignment would read what the first has just written. Moves keeps what a run of a script
// overwrites, for the references that still mean it:
//
//   - those that wait on the right of the same assignment;
//   - one that completes a swap: `local old = a.p; a.p = a.q; a.q = old`;
//   - those to the elements of a list that is being rearranged, which follow their elements.
//
// A reference whose value is in no component any more is detached, and lasts until the run ends.
#pragma once

#include "engine/script/references.hpp"
#include "engine/script/values.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace vitrine::script {

// A place in a component: a Reference, with its steps beside it.
struct Spot {
  explicit Spot(const Reference& reference)
      : way(reference), steps(steps_of(reference).begin(), steps_of(reference).end()) {}

  Reference way;
  std::vector<Reference::Step> steps;
};

class Moves {
 public:
  // Where a reference's way begins: at `value`, which lies this far along it.
  struct Start {
    void* value = nullptr;
    std::size_t steps = 0;
    std::size_t offset = 0;
  };

  // Says that the reference means what is in its place now.
  void mark(const Reference& reference) const {
    reference.seen = count_ & (~std::uint64_t{0} >> 2);
  }
  // Call it before following a reference.
  void catch_up(const Reference& reference) const {
    if (reference.seen != count_ && reference.detached == 0) follow_changes(reference);
  }
  [[nodiscard]] Start start_of(const Reference& detached) const;

  // These two are for a metamethod, whose new value is at index 3.
  // If that value is a reference that completes a swap, it becomes one to the value that it had.
  // Gives the reference as it was, which stays on the stack; or null for any other value.
  const Reference* take_source(lua_State* lua, const Spot& target);
  // `value` is the target's.
  void before_replacing(lua_State* lua, const Spot& target, const void* value,
                        const Reference* source);
  void before_removing(const Spot& element, const void* value);
  // The element at `from` goes to `to`, and those between make room.
  void note_shift(const Reference& list, std::size_t from, std::size_t to);
  void note_order(const Reference& list, std::vector<std::size_t> new_places);
  // Pushes a reference to a copy of `value`, which is that of `reference`.
  void push_detached(lua_State* lua, const Reference& reference, const void* value);

  void end_run();

 private:
  struct Change {
    enum class Kind : std::uint8_t { detach, forward, shift, reorder };

    std::uint64_t number;
    Kind kind;
    Spot spot;  // For a change to a list, that of an element.
    std::optional<Object> old{};
    std::size_t to = 0;
    std::optional<std::size_t> copied_from{};
    std::vector<std::size_t> new_places{};
  };
  struct Assignment {
    std::uint64_t number;
    Spot target;
    std::optional<Spot> source;  // None for nil, which does not say where it was read.
    std::optional<Object> old;
  };

  void follow_changes(const Reference& reference) const;
  Change& add(Change::Kind kind, Spot spot);
  Change& add_to_list(Change::Kind kind, Spot element);
  Change& displace(const Spot& element, const void* value);
  void detach_waiting(lua_State* lua, const Spot& target, const void* value);

  std::uint64_t count_ = 0;
  std::deque<Change> changes_;
  std::map<std::pair<Entity, ComponentId>, std::vector<const Change*>> list_changes_;
  std::deque<Assignment> recent_;
};

}  // namespace vitrine::script
