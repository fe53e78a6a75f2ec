#pragma once

#include "base/assert.hpp"

#include <vitrine/detail/type_key.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace vitrine::detail::inline ecs {

// A set of entity indices, one bit each. It is visited in rising order, so the order does not
// depend on the set's history and need not be saved.
class IndexSet {
 public:
  [[nodiscard]] bool contains(std::uint32_t index) const {
    return index / 64 < words_.size() && (words_[index / 64] >> index % 64 & 1) != 0;
  }

  VITRINE_INLINE void insert(std::uint32_t index) {
    if (index / 64 >= words_.size()) [[unlikely]] {
      words_.resize(index / 64 + 1);
    }
    words_[index / 64] |= std::uint64_t{1} << index % 64;
  }

  void erase(std::uint32_t index) {
    VITRINE_ASSERT(index / 64 < words_.size(), "an erased index has been inserted once");
    words_[index / 64] &= ~(std::uint64_t{1} << index % 64);
  }

  void erase_if_member(std::uint32_t index) {
    if (index / 64 < words_.size()) erase(index);
  }

  // Word n has the indices from 64 n on.
  [[nodiscard]] std::size_t word_count() const { return words_.size(); }
  [[nodiscard]] std::uint64_t word(std::size_t number) const {
    return number < words_.size() ? words_[number] : 0;
  }
  void insert_word(std::size_t number, std::uint64_t bits) {
    if (number >= words_.size()) words_.resize(number + 1);
    words_[number] |= bits;
  }
  void insert_all(const IndexSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t at = 0; at < other.words_.size(); ++at) words_[at] |= other.words_[at];
  }

  void clear() { std::fill(words_.begin(), words_.end(), 0); }

  // The lowest member that is at least `index`.
  [[nodiscard]] std::optional<std::uint32_t> first_from(std::uint64_t index) const {
    std::uint64_t wanted = ~std::uint64_t{0} << index % 64;
    for (std::size_t word = index / 64; word < words_.size(); ++word, wanted = ~std::uint64_t{0}) {
      if (const std::uint64_t bits = words_[word] & wanted) {
        return static_cast<std::uint32_t>(word * 64 +
                                          static_cast<unsigned>(std::countr_zero(bits)));
      }
    }
    return std::nullopt;
  }

  // `visit` may erase the index that it is given.
  template <class F>
  void for_each(F visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::uint32_t>(word * 64) +
              static_cast<std::uint32_t>(std::countr_zero(bits)));
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace vitrine::detail::inline ecs
