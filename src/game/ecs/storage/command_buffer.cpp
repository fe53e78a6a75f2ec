#include "game/ecs/storage/command_buffer.hpp"

#include <algorithm>
#include <bit>
#include <memory>

namespace vitrine::detail::inline ecs {

void* CommandBuffer::allocate(std::size_t size, std::size_t alignment) {
  for (;; ++page_, used_ = 0) {
    if (page_ == pages_.size()) {
      const std::size_t usual = std::size_t{2048} << std::min<std::size_t>(page_, 7);
      const std::size_t bytes = std::max(usual, std::bit_ceil(size + alignment));
      pages_.push_back({allocator_->allocate(bytes), bytes});
    }
    const Page& page = pages_[page_];
    void* start = page.memory + used_;
    std::size_t left = page.size - used_;
    if (std::align(alignment, size, start, left) != nullptr) {
      used_ = page.size - left + size;
      return start;
    }
  }
}

void CommandBuffer::take_over(CommandBuffer& other) {
  if (other.empty()) return;
  (first_ == nullptr ? first_ : last_->next) = std::exchange(other.first_, nullptr);
  last_ = other.last_;
  other.foreseen_ = nullptr;
}

void CommandBuffer::rewind() { page_ = used_ = 0; }

void CommandBuffer::release() {
  for (const Page& page : pages_) allocator_->free(page.memory, page.size);
  pages_.clear();
  rewind();
}

}  // namespace vitrine::detail::inline ecs
