// The editor's types are rebuilt from plain data, and so take values that the game's own refuse: a
// setter may say no, a bit-field or a list may be too small, and a set may find two keys equal. So
// the editor has a host try such an edit first.
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/status.hpp>

#include <string>
#include <vector>

#include "project/document/body.hpp"

namespace vitrine::editing {

// A component's lines: first its prefab's and then its own, each ended by one with no path.
struct Trial {
  std::vector<document::Field> before;
  std::vector<document::Field> after;
};

struct ValueCheck {
  std::string component;
  std::string written;
  Role role = Role::component;
  std::vector<Trial> trials;  // by object
};

// Whether it may refuse a value that the editor's copy of it takes.
[[nodiscard]] bool may_refuse_values(const TypeInfo& type);

// Fails if a line is refused that was not refused before the edit, and names its field.
Status check_values(const TypeInfo& type, const ValueCheck& check);

}  // namespace vitrine::editing
