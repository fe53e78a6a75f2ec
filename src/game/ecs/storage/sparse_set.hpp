// Holds a sparse or stable component beside the archetypes. Membership is a bit for each entity
// index, so adding and removing a tag touches nothing else, and nothing is ever swapped.
// Each member has a slot with the address of its value, or with the value itself if that fits.
#pragma once

#include "game/ecs/storage/index_set.hpp"
#include "game/ecs/storage/paged_array.hpp"
#include "game/ecs/storage/value_pool.hpp"

#include <cstddef>
#include <cstdint>

namespace vitrine::detail::inline ecs {

// Indices must be those of living entities. The caller constructs the values.
class SparseSet {
 public:
  SparseSet(Allocator& allocator, const TypeInfo& type, Storage storage)
      : allocator_(&allocator),
        type_(&type),
        is_tag_(stored_size(type) == 0),
        in_slots_(!is_tag_ && storage == Storage::sparse && type.trivial &&
                  type.size <= sizeof(void*)),
        slots_(allocator),
        values_(allocator, type) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const IndexSet& members() const { return members_; }
  [[nodiscard]] bool contains(std::uint32_t index) const { return members_.contains(index); }
  [[nodiscard]] VITRINE_INLINE void* at(std::uint32_t index) const {
    if (is_tag_) return tag_column;
    return in_slots_ ? static_cast<void*>(&slots_[index]) : slots_[index];
  }
  [[nodiscard]] void* find(std::uint32_t index) const {
    return contains(index) ? at(index) : nullptr;
  }

  [[nodiscard]] ValuePool& values() { return values_; }

  // `value` comes from values(). Returns where it is now.
  void* insert(std::uint32_t index, void* value) {
    VITRINE_ASSERT(!contains(index), "an entity joins a sparse set once");
    if (in_slots_) {
      std::memcpy(&slots_.ensure(index), value, type_->size);
      values_.give_back(value);
    } else if (!is_tag_) {
      slots_.ensure(index) = value;
    }
    members_.insert(index);
    ++size_;
    return at(index);
  }

  // The member's value; raw room for one if it was no member.
  VITRINE_INLINE void* ensure(std::uint32_t index) {
    if (contains(index)) return at(index);
    void* room = tag_column;
    if (!is_tag_) {
      void*& slot = slots_.ensure(index);
      room = in_slots_ ? static_cast<void*>(&slot) : slot = values_.take();
    }
    members_.insert(index);
    ++size_;
    return room;
  }

  // With `destroy`, the value's destructor runs once the entity is no longer a member.
  VITRINE_INLINE void erase(std::uint32_t index, bool destroy) {
    VITRINE_ASSERT(contains(index), "only a member leaves a sparse set");
    members_.erase(index);
    --size_;
    void* value = at(index);
    if (destroy) destroy_values(*type_, value);
    if (!in_slots_) values_.give_back(value);
  }

  // Gives back unused memory. With `may_move`, packs the values first.
  void shrink(bool may_move) {
    if (size_ == 0) {
      members_ = {};
      slots_.clear();
      values_.clear();
    } else if (may_move && !is_tag_ && !in_slots_) {
      ValuePool packed{*allocator_, *type_};
      members_.for_each([&](std::uint32_t index) {
        void* slot = packed.take();
        relocate(*type_, slot, std::exchange(slots_[index], slot));
      });
      values_.swap(packed);
    }
  }

 private:
  Allocator* allocator_;
  const TypeInfo* type_;
  bool is_tag_;
  bool in_slots_;
  std::size_t size_ = 0;
  IndexSet members_;
  PagedArray<void*, 9> slots_;
  ValuePool values_;
};

}  // namespace vitrine::detail::inline ecs
