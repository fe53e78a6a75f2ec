// Whether live objects would be stored as they were before, found out without storing them.
#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "game/snapshot/copy_plan.hpp"

namespace vitrine::detail {

// Both take `count` records that copy_records() wrote with the same plan.

// All that is in the records themselves, apart from their ranges.
[[nodiscard]] bool same_fixed_parts(const CopyPlan& plan, const std::byte* objects,
                                    std::size_t count, const std::byte* records);
// All that their ranges lead to.
[[nodiscard]] bool same_heap_parts(const CopyPlan& plan, const std::byte* objects,
                                   std::size_t count, const std::byte* records, Bytes heap);

}  // namespace vitrine::detail
