// What a script holds when it holds a component, or a part of one: not an address, but the way to
// it ("entity 7's Route, its list `points`, the third element"). Each use follows that way anew, so
// a reference stays right through every move, and fails once its target is gone.
#pragma once

#include "engine/script/context.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace vitrine::script {

enum class Access : bool { read, write };

struct Reference {
  // Into a vector, an optional or a proxy; or to the value of a map's key, whose number (keys.hpp)
  // is then the index. A shared pointer's index is the address of its object, or 0 for any. The
  // steps follow the Reference in its userdata.
  struct Step {
    std::size_t offset;
    const TypeInfo* container;
    std::size_t index;

    bool operator==(const Step&) const = default;
  };

  ComponentId component = ComponentId::none;
  std::uint32_t steps = 0;
  const TypeInfo* type = nullptr;
  Entity entity;           // None for a resource.
  Entity target;           // Of a pair.
  std::size_t offset = 0;  // After the last step.
  // If its value is in no component any more, the one of the Moves that keeps it.
  mutable std::uint64_t detached = 0;
  mutable std::uint64_t seen : 62 = 0;  // The last of the Moves that it knows of.
  std::uint64_t is_in_object : 1 = 0;   // See objects.hpp.
  std::uint64_t read_only : 1 = 0;      // It lies within something that is.
};

// Moves change them, so that a reference follows its element.
[[nodiscard]] inline std::span<Reference::Step> steps_of(const Reference& reference) {
  return {reinterpret_cast<Reference::Step*>(const_cast<Reference*>(&reference) + 1),
          reference.steps};
}

void push_reference(lua_State* lua, const Reference& whole);
Reference& push_duplicate(lua_State* lua, const Reference& original);
// Null for any other value.
[[nodiscard]] const Reference* to_reference(lua_State* lua, int index);
// Adds the value on top of the stack to the end of the list, whose object is at `value`.
void append_element(lua_State* lua, const Reference& list, void* value);
// Says why, unless it is.
void require_alive(Context& context, Entity entity);

}  // namespace vitrine::script
