#pragma once

#include "game/ecs/storage/allocator.hpp"

#include <vitrine/detail/type_key.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace vitrine::detail::inline ecs {

// An array with holes: a page exists once one of its elements is asked for. Elements never move.
template <class T, unsigned PageBits>
class PagedArray : Immovable {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit PagedArray(Allocator& allocator) : allocator_(&allocator) {}
  ~PagedArray() { clear(); }

  [[nodiscard]] T& operator[](std::uint32_t index) const {
    return pages_[index >> PageBits][index & (rows - 1)];
  }

  [[nodiscard]] T* find(std::uint32_t index) const {
    const std::size_t page = index >> PageBits;
    return page < pages_.size() && pages_[page] != nullptr ? &(*this)[index] : nullptr;
  }

  VITRINE_INLINE T& ensure(std::uint32_t index) {
    if (T* element = find(index)) [[likely]] {
      return *element;
    }
    add_page(index >> PageBits);
    return (*this)[index];
  }

  void clear() {
    for (T* page : pages_) {
      if (page != nullptr) allocator_->free(page, rows * sizeof(T));
    }
    pages_.clear();
  }

 private:
  static constexpr std::size_t rows = std::size_t{1} << PageBits;

  void add_page(std::size_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page] = allocator_->allocate_array<T>(rows);
    std::uninitialized_value_construct_n(pages_[page], rows);
  }

  Allocator* allocator_;
  std::vector<T*> pages_;
};

}  // namespace vitrine::detail::inline ecs
