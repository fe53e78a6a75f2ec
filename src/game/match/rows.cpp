#include "game/match/rows.hpp"

#include <algorithm>
#include <numeric>

namespace vitrine::analysis {
namespace {

constexpr std::size_t words_per_rank = 8;

// A baseline x86-64 build has no instruction for std::popcount and calls a function; this form
// vectorises instead.
constexpr std::uint64_t count_bits(std::uint64_t word) {
  word -= word >> 1 & 0x5555'5555'5555'5555;
  word = (word & 0x3333'3333'3333'3333) + (word >> 2 & 0x3333'3333'3333'3333);
  word = (word + (word >> 4)) & 0x0F0F'0F0F'0F0F'0F0F;
  word += word >> 8;
  word += word >> 16;
  return (word + (word >> 32)) & 0x7F;
}

std::size_t count_bits(std::span<const std::uint64_t> words) {
  std::size_t count = 0;
  for (const std::uint64_t word : words) count += count_bits(word);
  return count;
}

}  // namespace

RowMask::RowMask(std::size_t size, bool filled) : words_((size + 63) / 64), size_(size) {
  if (filled) set_range(0, size);
}

std::size_t RowMask::count() const { return count_bits(words_); }

std::size_t RowMask::count_in(Row first, std::size_t count) const {
  const std::size_t end = first + count;
  std::size_t found = 0;
  for (std::size_t word = first / 64; word * 64 < end; ++word) {
    found += count_bits(words_[word] & bits_within(word, first, end));
  }
  return found;
}

bool RowMask::any_in(Row first, std::size_t count) const {
  const std::size_t end = first + count;
  for (std::size_t word = first / 64; word * 64 < end; ++word) {
    if ((words_[word] & bits_within(word, first, end)) != 0) return true;
  }
  return false;
}

void RowMask::set_range(Row first, std::size_t count) {
  const std::size_t end = first + count;
  for (std::size_t word = first / 64; word * 64 < end; ++word) {
    words_[word] |= bits_within(word, first, end);
  }
}

void RowMask::set_bits(Row first, std::span<const std::uint64_t> bits) {
  const unsigned shift = first % 64;
  std::uint64_t* word = words_.data() + first / 64;
  std::uint64_t carry = 0;
  for (const std::uint64_t next : bits) {
    *word++ |= next << shift | carry;
    carry = next >> 1 >> (63 - shift);
  }
  if (carry != 0) *word |= carry;
}

RowMask& RowMask::operator&=(const RowMask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  return *this;
}

RowMask& RowMask::operator|=(const RowMask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  return *this;
}

RowMask& RowMask::operator-=(const RowMask& other) {
  for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
  return *this;
}

struct RowList::RankedMask {
  RowMask mask;
  std::vector<Row> ranks;  // How many rows come before each group of words.
};

RowList::RowList(RowMask mask) {
  auto ranked = std::make_shared<RankedMask>();
  const std::span<const std::uint64_t> words = mask.words();
  ranked->ranks.reserve(words.size() / words_per_rank + 1);
  for (std::size_t first = 0; first < words.size(); first += words_per_rank) {
    ranked->ranks.push_back(static_cast<Row>(size_));
    size_ += count_bits(words.subspan(first, std::min(words_per_rank, words.size() - first)));
  }
  if (size_ == mask.size() || size_ == 0) return;
  ranked->mask = std::move(mask);
  mask_ = std::move(ranked);
}

RowList::RowList(std::vector<Row> rows) : size_(rows.size()) {
  const auto owner = std::make_shared<const std::vector<Row>>(std::move(rows));
  list_ = std::shared_ptr<const Row[]>(owner, owner->data());
}

RowList::RowList(std::shared_ptr<const Row[]> rows, std::size_t size)
    : list_(std::move(rows)), size_(size) {}

RowList RowList::all(std::size_t count) { return {nullptr, count}; }

Row RowList::operator[](std::size_t position) const {
  if (list_) return list_.get()[position];
  if (!mask_) return static_cast<Row>(position);
  const std::vector<Row>& ranks = mask_->ranks;
  const auto group = std::upper_bound(ranks.begin(), ranks.end(), position) - 1;
  const std::span<const std::uint64_t> words = mask_->mask.words();
  std::size_t word = static_cast<std::size_t>(group - ranks.begin()) * words_per_rank;
  std::size_t left = position - *group;
  for (; left >= count_bits(words[word]); ++word) left -= count_bits(words[word]);
  std::uint64_t bits = words[word];
  for (; left != 0; --left) bits &= bits - 1;
  return static_cast<Row>(word * 64 + static_cast<unsigned>(std::countr_zero(bits)));
}

std::optional<std::size_t> RowList::position_of(Row row) const {
  if (!mask_) {
    const std::size_t position =
        list_ ? static_cast<std::size_t>(std::find(list_.get(), list_.get() + size_, row) -
                                         list_.get())
              : row;
    return position < size_ ? std::optional(position) : std::nullopt;
  }
  if (row >= mask_->mask.size() || !mask_->mask.test(row)) return std::nullopt;
  const std::span<const std::uint64_t> words = mask_->mask.words();
  const std::size_t word = row / 64;
  const std::size_t group = word / words_per_rank;
  return mask_->ranks[group] +
         count_bits(words.subspan(group * words_per_rank, word % words_per_rank)) +
         count_bits(words[word] & bits_within(word, 0, row));
}

void RowList::copy(std::size_t first, std::span<Row> out) const {
  if (out.empty()) return;
  if (list_) {
    std::copy_n(list_.get() + first, out.size(), out.begin());
  } else if (!mask_) {
    std::iota(out.begin(), out.end(), static_cast<Row>(first));
  } else {
    const std::span<const std::uint64_t> words = mask_->mask.words();
    const Row start = (*this)[first];
    std::size_t word = start / 64;
    std::uint64_t bits = words[word] >> start % 64 << start % 64;
    for (Row& row : out) {
      while (bits == 0) bits = words[++word];
      row = static_cast<Row>(word * 64 + static_cast<unsigned>(std::countr_zero(bits)));
      bits &= bits - 1;
    }
  }
}

std::vector<Row> RowList::slice(std::size_t first, std::size_t count) const {
  std::vector<Row> rows(first < size_ ? std::min(count, size_ - first) : 0);
  copy(first, rows);
  return rows;
}

RowMask RowList::to_mask(std::size_t row_count) const {
  if (mask_) return mask_->mask;
  RowMask mask(row_count);
  if (!list_) {
    mask.set_range(0, size_);
  } else {
    for (const Row row : std::span(list_.get(), size_)) mask.set(row);
  }
  return mask;
}

}  // namespace vitrine::analysis
