// What a script holds when it holds a component, or a part of one: not an address, but the way to
// it ("entity 7's Route, its list `points`, the third element"). Each use follows that way anew, so
// a reference stays right through every move, and fails once its target is gone.
#pragma once

#include "script/context.hpp"

#include <cstddef>

namespace vitrine::script {

enum class Access : bool { read, write };

struct Reference {
  // Into a vector or an optional. The steps follow the Reference in its userdata.
  struct Step {
    std::size_t offset;
    const TypeInfo* container;
    std::size_t index;
  };

  ComponentId component = ComponentId::none;
  std::uint32_t steps = 0;
  const TypeInfo* type = nullptr;
  Entity entity;           // None for a resource.
  Entity target;           // Of a pair.
  std::size_t offset = 0;  // After the last step.
};

// Puts the metatable of references into the table on top of the stack, as `Reference`.
void open_references(Context& context);

void push_reference(lua_State* lua, const Reference& whole);
// Null for any other value.
[[nodiscard]] const Reference* to_reference(lua_State* lua, int index);
[[nodiscard]] void* resolve(Context& context, const Reference& reference, Access access);
// Says why, unless it is.
void require_alive(Context& context, Entity entity);

}  // namespace vitrine::script
