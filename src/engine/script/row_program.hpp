// Rewrites a system's function into a loop that keeps fields in Lua's registers. Reaching a field
// through a metamethod costs ten times what a table's does; a local costs less than either.
//
//   function(entity, body, dt)          while true do
//     body.y = body.y + body.v * dt       local entity, y, v = step(written)
//   end                                   if not entity then break end
//                                         y = y + v * dt
//                                         written = y
//                                       end
//
// That is done wherever a parameter, or a local that names a part of one, is used down to a number,
// a boolean or an entity. Any other use might keep it or pass it on, and gets a Reference; RowLoop
// keeps the two in agreement. Lines and upvalues stay as they were.
#pragma once

#include "engine/script/context.hpp"
#include "engine/script/source.hpp"

#include <span>
#include <string>
#include <vector>

namespace vitrine::script {

struct RowParameter {
  ComponentId component = ComponentId::none;
  const TypeInfo* type = nullptr;
  bool optional = false;
};

struct RowField {
  std::size_t parameter = 0;
  std::size_t offset = 0;
  const TypeInfo* type = nullptr;
  std::string path;    // "Transform.position.x"
  int written_at = 0;  // The first line that assigns to it, or 0.
};

struct RowProgram {
  // loop(step, store, whole, dt). step takes the written fields of the row before, and returns the
  // next entity, its fields and its references. store(value, field) stores now, and returns the
  // value as stored. whole(parameter) makes an occasional reference.
  Held loop;
  std::vector<RowField> fields;  // The written come first.
  std::size_t written = 0;
  std::vector<std::size_t> references;             // Parameters.
  std::vector<std::size_t> occasional_references;  // Those that only some branches need.

  // Its number among the locals of `loop`.
  [[nodiscard]] int local_of(std::size_t field) const {
    return static_cast<int>(6 + written + field);
  }
  // Makes an error message name fields as the script does.
  void restore_names(std::string& message) const;
};

// `source` is the text that the function was compiled from, or null.
[[nodiscard]] RowProgram make_row_program(Context& context, const Held& function,
                                          const Source* source,
                                          std::span<const RowParameter> parameters);

}  // namespace vitrine::script
