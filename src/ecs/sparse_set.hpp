// Holds a sparse or stable component beside the archetypes. Membership is a bit for each entity
// index, so adding and removing a tag touches nothing else, and nothing is ever swapped.
#pragma once

#include "ecs/index_set.hpp"
#include "ecs/paged_array.hpp"
#include "ecs/value_pool.hpp"

#include <cstddef>
#include <cstdint>

namespace vitrine::detail::inline ecs {

// Indices must be those of living entities. The caller constructs and destroys the values.
class SparseSet {
 public:
  SparseSet(Allocator& allocator, const TypeInfo& type)
      : allocator_(&allocator),
        type_(&type),
        is_tag_(stored_size(type) == 0),
        addresses_(allocator),
        values_(allocator, type) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const IndexSet& members() const { return members_; }
  [[nodiscard]] bool contains(std::uint32_t index) const { return members_.contains(index); }
  [[nodiscard]] void* at(std::uint32_t index) const {
    return is_tag_ ? tag_column : addresses_[index];
  }
  [[nodiscard]] void* find(std::uint32_t index) const {
    return contains(index) ? at(index) : nullptr;
  }

  [[nodiscard]] ValuePool& values() { return values_; }

  // `value` comes from values().
  void insert(std::uint32_t index, void* value) {
    if (!is_tag_) addresses_.ensure(index) = value;
    members_.insert(index);
    ++size_;
  }

  // Returns the value, to be given back to values().
  void* extract(std::uint32_t index) {
    members_.erase(index);
    --size_;
    return at(index);
  }

  // Gives back unused memory. With `may_move`, packs the values first.
  void shrink(bool may_move) {
    if (size_ == 0) {
      members_ = {};
      addresses_.clear();
      values_.clear();
    } else if (may_move && !is_tag_) {
      ValuePool packed{*allocator_, *type_};
      members_.for_each([&](std::uint32_t index) {
        void* slot = packed.take();
        relocate(*type_, slot, std::exchange(addresses_[index], slot));
      });
      values_.swap(packed);
    }
  }

 private:
  Allocator* allocator_;
  const TypeInfo* type_;
  bool is_tag_;
  std::size_t size_ = 0;
  IndexSet members_;
  PagedArray<void*, 9> addresses_;
  ValuePool values_;
};

}  // namespace vitrine::detail::inline ecs
