// A file has a component's lines in the order of their names, but a setter may depend on another
// that the type lists before it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "game/value/types.hpp"

namespace vitrine::document {

[[nodiscard]] inline bool has_setters(const TypeInfo& type) {
  return value::holds(value::LiveType(type),
                      [](value::LiveType part) { return part->operations.set != nullptr; });
}

// The position of each field on the way, within its own structure.
[[nodiscard]] inline std::vector<std::ptrdiff_t> listed_place(const TypeInfo& whole,
                                                              std::string_view path) {
  std::vector<std::ptrdiff_t> place;
  for (const TypeInfo* type = &whole; !path.empty();) {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    const FieldInfo* field = value::find_named(type->fields, name);
    if (field == nullptr) break;
    place.push_back(field - type->fields.data());
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    type = field->type;
  }
  return place;
}

// Calls read(line, is_last_try) in the order of the type's fields. A line for which that is false
// is tried once more after the others, as a lower bound that has to wait for the upper one.
template <class Line, class Path, class Read>
void read_in_setter_order(const TypeInfo& type, std::vector<Line> lines, Path Line::*path,
                          Read read) {
  std::stable_sort(lines.begin(), lines.end(), [&](const Line& first, const Line& second) {
    return listed_place(type, first.*path) < listed_place(type, second.*path);
  });
  std::vector<const Line*> refused;
  for (const Line& line : lines) {
    if (!read(line, false)) refused.push_back(&line);
  }
  for (const Line* line : refused) read(*line, true);
}

}  // namespace vitrine::document
