// Sets and lists of a snapshot's rows. A filter's result stays one bit a row, so that ten million
// rows cost about a megabyte; only sorting makes a list of numbers.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::analysis {

// An entity's place in one snapshot: tables in order, and within each its rows in order.
using Row = std::uint32_t;
inline constexpr Row no_row = ~Row{0};

// The bits of word number `word` that stand for the rows from `first` up to `end`.
[[nodiscard]] constexpr std::uint64_t bits_within(std::size_t word, std::size_t first,
                                                  std::size_t end) {
  std::uint64_t bits = ~std::uint64_t{0};
  if (word == first / 64) bits <<= first % 64;
  if (word == end / 64) bits &= (std::uint64_t{1} << end % 64) - 1;
  return bits;
}

class RowMask {
 public:
  RowMask() = default;
  explicit RowMask(std::size_t size, bool filled = false);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t count_in(Row first, std::size_t count) const;
  [[nodiscard]] bool test(Row row) const { return (words_[row / 64] >> (row % 64) & 1) != 0; }
  [[nodiscard]] bool any_in(Row first, std::size_t count) const;
  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_; }

  void set(Row row) { words_[row / 64] |= std::uint64_t{1} << (row % 64); }
  void set_range(Row first, std::size_t count);
  // Sets row `first + i` for each set bit i.
  void set_bits(Row first, std::span<const std::uint64_t> bits);

  // Both masks must have one size.
  RowMask& operator&=(const RowMask& other);
  RowMask& operator|=(const RowMask& other);
  RowMask& operator-=(const RowMask& other);
  bool operator==(const RowMask&) const = default;

  // Visits the set rows among `count` from `first` on, in order.
  template <class Visit>
  void for_each_in(Row first, std::size_t count, Visit&& visit) const {
    const std::size_t end = first + count;
    for (std::size_t word = first / 64; word * 64 < end; ++word) {
      for (std::uint64_t bits = words_[word] & bits_within(word, first, end); bits != 0;
           bits &= bits - 1) {
        visit(static_cast<Row>(word * 64 + static_cast<unsigned>(std::countr_zero(bits))));
      }
    }
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for_each_in(0, size_, visit);
  }

 private:
  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

// The rows that a table shows, in order. Immutable, and cheap to copy.
class RowList {
 public:
  RowList() = default;
  explicit RowList(RowMask mask);
  explicit RowList(std::vector<Row> rows);
  RowList(std::shared_ptr<const Row[]> rows, std::size_t size);
  [[nodiscard]] static RowList all(std::size_t count);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Row operator[](std::size_t position) const;
  // Scans the list if it came from a sort; otherwise immediate.
  [[nodiscard]] std::optional<std::size_t> position_of(Row row) const;

  // Copies the rows from position `first` on; they must all exist.
  void copy(std::size_t first, std::span<Row> out) const;
  // Up to `count` rows from position `first` on.
  [[nodiscard]] std::vector<Row> slice(std::size_t first, std::size_t count) const;
  [[nodiscard]] RowMask to_mask(std::size_t row_count) const;

  template <class Visit>
  void for_each(Visit&& visit) const {
    constexpr std::size_t batch = 4096;
    for (std::size_t first = 0; first < size_; first += batch) {
      for (const Row row : slice(first, batch)) visit(row);
    }
  }

 private:
  struct RankedMask;

  std::shared_ptr<const RankedMask> mask_;
  std::shared_ptr<const Row[]> list_;  // With neither, the rows are 0 to size - 1.
  std::size_t size_ = 0;
};

}  // namespace vitrine::analysis
