// A struct or a list is a place, and a reference to it sees whatever is assigned there. But a
// variant, and what a pointer or an optional holds, is an object: after
// `local old = c.tool; c.tool = {}`, `old` is still the old tool. This finds the objects that a
// reference lies in, and those that an assignment replaces.
#pragma once

#include "engine/script/references.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine::script {

// A value, by its offset after the last step of the way to it.
struct Extent {
  const TypeInfo* type;
  std::size_t offset;
};

enum class Replaced : std::uint8_t {
  all,
  named_parts,  // The fields that a table does not name keep their values.
  alternative,  // The variant itself stays.
};

// Whether a script gets a reference for such a value, and not a copy.
[[nodiscard]] inline bool has_parts(Kind kind) { return kind == Kind::structure || is_list(kind); }
// A script sees through an optional or a proxy, to what is inside.
[[nodiscard]] bool wraps_parts(const TypeInfo& type);
[[nodiscard]] bool has_owning_pointer(const TypeInfo& type);

// Whether its way, after so many steps, enters an object or ends at one.
[[nodiscard]] bool leads_to_object(const Reference& reference, std::size_t steps);
// The parts of the target whose objects are replaced when the value at `index` is assigned to it.
[[nodiscard]] std::vector<Extent> replaced_objects(lua_State* lua, int index, Extent target,
                                                   Replaced replaced);

}  // namespace vitrine::script
