#pragma once

#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/values.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>
#include <vector>

namespace vitrine::detail::inline ecs {

// Raw room for objects of one type, at addresses that never change. Tags all share one address.
class ValuePool : Immovable {
 public:
  ValuePool(Allocator& allocator, const TypeInfo& type)
      : allocator_(&allocator),
        alignment_(type.alignment),
        stride_(stored_size(type) == 0 ? 0 : std::max(type.size, sizeof(void*))) {
    stride_ = (stride_ + alignment_ - 1) / alignment_ * alignment_;
  }
  ~ValuePool() { clear(); }

  [[nodiscard]] void* take() {
    if (stride_ == 0) return tag_column;
    if (free_ != nullptr) {
      void* slot = free_;
      std::memcpy(&free_, slot, sizeof free_);
      return slot;
    }
    if (next_ == end_) [[unlikely]] {
      add_page();
    }
    return std::exchange(next_, next_ + stride_);
  }

  // Takes room and calls construct(room). If that throws, nothing is taken.
  template <class F>
  [[nodiscard]] void* make(F construct) {
    void* slot = take();
    Cleanup undo{[&] { give_back(slot); }};
    construct(slot);
    undo.dismiss();
    return slot;
  }

  void give_back(void* slot) {
    if (stride_ == 0) return;
    std::memcpy(slot, &free_, sizeof free_);
    free_ = slot;
  }

  void clear() {
    for (const Page& page : pages_) allocator_->free(page.memory, page.bytes, alignment_);
    pages_.clear();
    free_ = next_ = end_ = nullptr;
  }

  void swap(ValuePool& other) {
    pages_.swap(other.pages_);
    std::swap(free_, other.free_);
    std::swap(next_, other.next_);
    std::swap(end_, other.end_);
  }

 private:
  struct Page {
    std::byte* memory;
    std::size_t bytes;
  };

  void add_page() {
    const std::size_t wanted = std::size_t{512} << std::min<std::size_t>(pages_.size(), 7);
    const std::size_t bytes = std::max<std::size_t>(wanted / stride_, 1) * stride_;
    next_ = pages_.emplace_back(Page{allocator_->allocate(bytes, alignment_), bytes}).memory;
    end_ = next_ + bytes;
  }

  Allocator* allocator_;
  std::size_t alignment_;
  std::size_t stride_;
  void* free_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* end_ = nullptr;
  std::vector<Page> pages_;
};

}  // namespace vitrine::detail::inline ecs
