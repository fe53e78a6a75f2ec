// Each object has a number that places it among its siblings.
#pragma once

#include <unordered_set>
#include <vector>

#include "editor/model/operations.hpp"

namespace vitrine::editing {

using IdSet = std::unordered_set<ObjectId>;

// Gives `parent` the children `wanted`, in which those of `moved` are new or in new places. The
// others keep their numbers while there is room between them, which keeps diffs small.
void arrange(Scene& scene, const ObjectId& parent, const std::vector<ObjectId>& wanted,
             const IdSet& moved);

// The objects may be anywhere so far.
void insert_children(Scene& scene, Ids ids, const ObjectId& parent, const ObjectId& before);

}  // namespace vitrine::editing
