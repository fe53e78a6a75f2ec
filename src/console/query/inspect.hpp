// Entities, resources and events as trees, for an inspector.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "console/query/unrecorded.hpp"
#include "console/query/view.hpp"

namespace vitrine::analysis {

struct TreeNode {
  enum class Sort : std::uint8_t {
    component,  // also a tag, a resource or a queue of events
    part,       // a field, an element or an event
    relation,   // Its children are the pairs that start at the entity.
    incoming,   // Its children are the pairs that end at the entity.
    pair,
    omitted,  // Stands for the children past the limit.
  };

  Sort sort = Sort::part;
  std::string label;  // "Health", "hp", "[3]", "#42 turret"; unique among siblings
  std::string text;   // the value, as in a cell
  std::string type_name;
  Value value;                 // Points into the View; absent for a node that holds none.
  std::optional<Field> field;  // Set where an edit can name the value; see Field::read_only.
  Entity link;                 // The entity that the node leads to, if any.
  std::vector<TreeNode> children;
  // Of a map's value, which is labelled by its key.
  Value key{};
  std::optional<Field> key_field{};
  Shortcoming shortcoming{};  // of a component
};

struct TreeLimits {
  std::size_t children = 256;  // of one node
  std::size_t nodes = 8192;    // of the whole tree
  // Whether a map's values are named by key, which stays right while a game adds and removes
  // others.
  bool by_key = false;
};

// A node for each component and tag, then for each relation from and to the entity.
[[nodiscard]] std::vector<TreeNode> inspect_entity(const View& view, Row row,
                                                   const TreeLimits& limits = {});
[[nodiscard]] std::vector<TreeNode> inspect_resources(const View& view,
                                                      const TreeLimits& limits = {});
[[nodiscard]] std::vector<TreeNode> inspect_events(const View& view, const TreeLimits& limits = {});

}  // namespace vitrine::analysis
