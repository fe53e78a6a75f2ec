// In Lua, `a.p, a.q = a.q, a.p` swaps two tables. A Reference names a place and not a value, so the
// second assignment would read what the first has just written. Moves keeps what a run of a script
// overwrites, for the references that still mean it:
//
//   - those that wait on the right of the same assignment;
//   - one that completes a swap: `local old = a.p; a.p = a.q; a.q = old`;
//   - those to the elements of a list that is being rearranged, which follow their elements;
//   - those into an object (objects.hpp) that is replaced.
//
// A reference whose value is in no component any more is detached, and lasts until the run ends.
// Until then the value that is kept for it behaves like one more component.
#pragma once

#include "engine/script/objects.hpp"
#include "engine/script/references.hpp"
#include "engine/script/values.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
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
    if (reference.seen != count_) follow_changes(reference);
  }
  // For the reference on top of the stack, which is_in_object.
  void watch(lua_State* lua);
  [[nodiscard]] Start start_of(const Reference& detached) const;

  // These two are for a metamethod, whose new value is at index 3.
  // If that value is a reference that completes a swap, it becomes one to the value that it had.
  // Gives the reference as it was, which stays on the stack; or null for any other value.
  const Reference* take_source(lua_State* lua, const Spot& target);
  // `value` is the target's.
  void before_replacing(lua_State* lua, const Spot& target, const void* value,
                        const Reference* source, Replaced replaced = Replaced::all);
  void before_removing(const Spot& element, const void* value);
  // The element at `from` goes to `to`, and those between make room.
  void note_shift(const Reference& list, std::size_t from, std::size_t to);
  void note_order(const Reference& list, std::vector<std::size_t> new_places);
  // Pushes a reference to a copy of the value. A shared object is shared with the copy.
  void push_detached(lua_State* lua, const Reference& reference);

  void end_run(lua_State* lua);

 private:
  // An entity's component, or a value that was kept from it.
  using Home = std::tuple<Entity, ComponentId, std::uint64_t>;

  struct Change {
    enum class Kind : std::uint8_t { detach, forward, shift, reorder, replace };

    std::uint64_t number;
    Kind kind;
    Spot spot;  // For a change to a list, that of an element.
    std::shared_ptr<Object> old{};
    std::size_t to = 0;
    std::optional<std::size_t> copied_from{};
    std::vector<std::size_t> new_places{};
    std::vector<Extent> objects{};  // What a `replace` replaces.
  };
  struct Assignment {
    std::uint64_t number;
    Spot target;
    std::optional<Spot> source;  // None for nil, which does not say where it was read.
    std::shared_ptr<Object> old;
  };

  static Home home_of(const Reference& way) { return {way.entity, way.component, way.detached}; }
  static bool replaces(const Change& change, const Reference& reference);
  void follow_changes(const Reference& reference) const;
  bool follow_until_detached(const Reference& reference) const;
  Change& add(Change::Kind kind, Spot spot);
  Change& add_to_follow(Change::Kind kind, Spot spot);
  Change& displace(const Spot& element, const void* value);
  const Change* replace_objects(lua_State* lua, const Spot& target, const void* value,
                                const Reference* source, Replaced replaced);
  void detach_waiting(lua_State* lua, const Spot& target, const void* value, const Change* kept);
  void settle_watched(lua_State* lua);

  std::uint64_t count_ = 0;
  std::deque<Change> changes_;
  std::map<Home, std::vector<const Change*>> to_follow_;
  // What earlier runs replaced, without the values, until all the watched references know of it.
  std::map<Home, std::vector<Change>> replaced_earlier_;
  std::size_t earlier_count_ = 0;
  std::size_t watched_count_ = 0;  // When they were last counted.
  std::deque<Assignment> recent_;
};

}  // namespace vitrine::script
