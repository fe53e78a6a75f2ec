#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "game/snapshot/patch.hpp"

namespace vitrine::detail {

// Pairs the blocks and attachments of a snapshot with those of the base that they most likely
// resemble: the same place in a table of the same components, and the same name. None is used
// twice.
class DeltaPlan {
 public:
  // Both must be valid, and outlive the plan.
  DeltaPlan(const Snapshot& base, const Snapshot& snapshot);

  // Blocks are numbered through the whole stream.
  [[nodiscard]] std::optional<std::size_t> base_of_block(std::size_t number) const {
    return block_partners_[number];
  }
  [[nodiscard]] std::optional<std::size_t> base_of_attachment(std::size_t index) const {
    return attachment_partners_[index];
  }
  [[nodiscard]] const Block& base_block(std::size_t number) const {
    return *base_blocks_[number].block;
  }
  void write_patch(std::size_t base_number, ListedBlock changed, ByteSink& out) const;

 private:
  void pair_blocks();
  void pair_attachments();
  [[nodiscard]] bool is_same_type(TypeIndex before, TypeIndex after) const;

  const Snapshot& base_;
  const Snapshot& snapshot_;
  std::vector<ListedBlock> base_blocks_;
  std::vector<TypeTraits> base_traits_;
  bool types_agree_ = false;  // An index that both schemas have means the same type in both.
  mutable std::map<std::pair<TypeIndex, TypeIndex>, bool> same_types_;
  std::vector<std::optional<std::size_t>> block_partners_;
  std::vector<std::optional<std::size_t>> attachment_partners_;
};

}  // namespace vitrine::detail
