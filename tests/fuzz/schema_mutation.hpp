#pragma once

#include <cstddef>
#include <random>
#include <vector>

namespace vitrine::fuzz {

// Changes what an encoded schema means, mostly so that the same records still fit it. Changes of
// single bytes seldom get that far. False if the bytes are no valid schema.
bool mutate_schema(std::vector<std::byte>& encoded, std::minstd_rand& random);

}  // namespace vitrine::fuzz
