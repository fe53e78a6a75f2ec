#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <string>

#include "game/snapshot/limits.hpp"

namespace vitrine::detail {

// How long a list in a snapshot's description may be. Decoding asks before it allocates, and
// validation asks so that nothing is written that cannot be read.
struct ListLimit {
  std::size_t most;
  const char* items;

  Status check(std::size_t count) const {
    if (count <= most) return {};
    std::string figure = std::to_string(most);
    for (std::size_t at = figure.size(); at > 3; at -= 3) figure.insert(at - 3, ",");
    return Error{"it is over the limit of " + figure + " " + items};
  }
};

inline constexpr ListLimit type_limit{max_types, "types"};
inline constexpr ListLimit component_limit{max_list_size, "components"};
inline constexpr ListLimit member_limit{max_list_size, "declared fields and enumerators"};
inline constexpr ListLimit table_limit{max_list_size, "tables"};
inline constexpr ListLimit pool_limit{max_list_size, "pools"};
inline constexpr ListLimit table_width_limit{max_table_components, "components in one table"};
inline constexpr ListLimit note_limit{max_notes_or_attachments, "notes"};
inline constexpr ListLimit attachment_limit{max_notes_or_attachments, "attachments"};

}  // namespace vitrine::detail
