// Which types of a schema hold others, so that a walk can pass over the rest.
#pragma once

#include <vitrine/schema.hpp>

#include <vector>

namespace vitrine::value {

// Marks every type that holds a marked one, as a field or an element, however deep.
void mark_holders(const Schema& schema, std::vector<bool>& marked);

// By TypeIndex. Empty if the schema has no shared pointer.
[[nodiscard]] std::vector<bool> holders_of_shared(const Schema& schema);

}  // namespace vitrine::value
