// A host's component types as plain data, so that the editor can do without the game's code.
#pragma once

#include <vitrine/component.hpp>

#include <set>
#include <string>
#include <vector>

#include "game/snapshot/record_layouts.hpp"

namespace vitrine::editing {

// What a SchemaField does not say.
struct FieldExtras {
  std::string initial;  // as a file would write it
  std::string renamed_from;
  bool has_text = true;  // Whether files hold its value.
};

struct ListedComponent {
  std::string name;     // as the console knows it: "vitrine::Transform"
  std::string written;  // as files do, and as a list should show it: "Transform"
  std::string renamed_from;
  Role role = Role::component;  // or relation, or resource
  bool exclusive = false;
  TypeIndex type_index = 0;
  bool may_refuse = false;  // See value_check.hpp.
};

struct TypeList {
  std::vector<SchemaType> types;
  std::vector<std::vector<FieldExtras>> extras;  // by type, and then by field
  std::vector<ListedComponent> components;
};

class TypeLister {
 public:
  void add(const ComponentInfo& info, std::string written);
  [[nodiscard]] TypeList list() const { return {layouts_.types(), extras_, components_}; }

 private:
  TypeIndex add_type(const TypeInfo& type);

  detail::RecordLayouts layouts_{SnapshotText::none};
  std::vector<std::vector<FieldExtras>> extras_;
  std::set<TypeIndex> entered_;  // Containers, which may hold themselves.
  std::vector<ListedComponent> components_;
};

}  // namespace vitrine::editing
