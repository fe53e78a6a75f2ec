// Captures a column of variants of small plain values without a branch on which one each row holds,
// which a processor could not predict.
#pragma once

#include <cstddef>

#include "game/snapshot/copy_plan.hpp"

namespace vitrine::detail {

// For a plan whose fixed parts have been copied. Returns the number of rows that it has done, which
// is 0 unless the plan's only other step is such a variant.
std::size_t copy_plain_variants(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                                std::byte* records, HeapBuilder& heap);

}  // namespace vitrine::detail
