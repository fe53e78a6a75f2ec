// The game's component types, rebuilt in the editor from a host's TypeList. They have the names,
// hints and defaults of the originals, so the editor reads and writes fields as the engine does.
// Fields that text cannot hold are left out. So are those by which a type contains itself, and such
// a type is marked with `may_hide_members`.
//
// Sets, maps and variants have only their Form: they are vectors, and structures of optionals. An
// owning pointer is a plain optional, and a type with a proxy is that proxy.
#pragma once

#include <vitrine/runtime_type.hpp>

#include <forward_list>
#include <string_view>
#include <vector>

#include "engine/editor_link/type_list.hpp"

namespace vitrine::editing {

struct ComponentType : ListedComponent {
  const TypeInfo* type = nullptr;  // Fields and hints. A new object has the game's defaults.
};

class Catalog {
 public:
  // Until a host has answered: Transform alone.
  Catalog();
  explicit Catalog(const TypeList& list);

  // All that can be added, sorted by their written names.
  [[nodiscard]] const std::vector<ComponentType>& components() const { return components_; }
  // By any name that a file may use. Null if it is unknown or ambiguous.
  [[nodiscard]] const ComponentType* find(std::string_view name, Role role = Role::component) const;

 private:
  std::forward_list<RuntimeType> types_;  // Newest first: a type ends before its parts.
  std::vector<ComponentType> components_;
};

}  // namespace vitrine::editing
