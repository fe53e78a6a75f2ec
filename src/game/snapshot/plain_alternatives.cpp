#include "game/snapshot/plain_alternatives.hpp"

#include <algorithm>
#include <cstring>

namespace vitrine::detail {
namespace {

constexpr std::size_t largest_variant = 128;
// Fewer than the byte of a valueless variant's index.
constexpr std::size_t most_alternatives = 127;

// Every standard library keeps the values at the start and the index as a plain number. Nothing if
// this one does not.
std::optional<std::size_t> index_offset_in(const TypeInfo& variant) {
  alignas(largest_variant) std::array<std::byte, largest_variant> sample{};
  const TypeInfo& first = *variant.fields.front().type;
  const auto index = [&] { return variant.operations.index(variant, sample.data()); };
  if (index() != 0 || first.operations.data(first, sample.data()) != sample.data())
    return std::nullopt;
  for (std::size_t offset = 0; offset < variant.size; ++offset) {
    sample[offset] = std::byte{1};
    if (index() == 1) return offset;
    sample[offset] = std::byte{0};
  }
  return std::nullopt;
}

}  // namespace

std::optional<PlainAlternatives> PlainAlternatives::of(const HeapCopy& variant) {
  const TypeInfo& type = *variant.type;
  const std::vector<HeapCopy>& all = variant.element->heap;
  if (type.operations.index == nullptr || std::max(type.size, variant.size) > largest_variant ||
      all.size() > most_alternatives)
    return std::nullopt;
  const std::optional<std::size_t> index_offset = index_offset_in(type);
  if (!index_offset) return std::nullopt;

  PlainAlternatives plain;
  plain.index_offset_ = *index_offset;
  plain.object_size_ = type.size;
  plain.record_size_ = variant.size;
  plain.patterns_.resize(2 * variant.size * (all.size() + 1));
  plain.is_left_.assign(all.size() + 1, 1);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const CopyPlan& value = *all[index].element;
    if (!value.plain && value.record_size != 0) continue;
    std::byte* const kept = &plain.patterns_[2 * variant.size * index];
    std::memset(kept, 0xff, value.record_size);
    if (!value.mask.empty()) std::memcpy(kept, value.mask.data(), value.record_size);
    kept[variant.size + all[index].to] = std::byte{1};
    plain.is_left_[index] = 0;
  }
  return plain;
}

// The last word may overlap the one before. `Words` is their number, or 0 for any.
template <class Word, std::size_t Words>
PlainAlternatives::Rows PlainAlternatives::copy_words(const std::byte* variants,
                                                      std::size_t object_stride, std::byte* records,
                                                      std::size_t record_stride,
                                                      std::size_t count) const {
  const std::size_t size = record_size_;
  const std::size_t words = Words != 0 ? Words : (size + sizeof(Word) - 1) / sizeof(Word);
  const std::size_t index_offset = index_offset_;
  const std::size_t none = is_left_.size() - 1;
  const std::byte* const patterns = patterns_.data();
  const std::uint8_t* const is_left = is_left_.data();
  Rows left;
  std::size_t left_count = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const std::size_t index = std::min(std::to_integer<std::size_t>(variants[index_offset]), none);
    const std::byte* const kept = patterns + 2 * size * index;
    const auto copy_word = [&](std::size_t at) {
      store_bytes(records + at, static_cast<Word>((load_bytes<Word>(variants + at) &
                                                   load_bytes<Word>(kept + at)) |
                                                  load_bytes<Word>(kept + size + at)));
    };
    for (std::size_t word = 0; word + 1 < words; ++word) copy_word(word * sizeof(Word));
    copy_word(size - sizeof(Word));
    left.indices[left_count] = static_cast<std::uint8_t>(row);
    left_count += is_left[index];
    variants += object_stride;
    records += record_stride;
  }
  left.count = left_count;
  return left;
}

PlainAlternatives::Rows PlainAlternatives::copy(const std::byte* variants,
                                                std::size_t object_stride, std::byte* records,
                                                std::size_t record_stride,
                                                std::size_t count) const {
  // If a record is longer than its object, the words of the last rows would reach past the column.
  const std::size_t excess = record_size_ - std::min(record_size_, object_size_);
  const std::size_t safe = count - std::min(count, (excess + object_stride - 1) / object_stride);
  const auto copy_all = record_size_ < 8     ? &PlainAlternatives::copy_words<std::uint32_t, 1>
                        : record_size_ <= 16 ? &PlainAlternatives::copy_words<std::uint64_t, 2>
                        : record_size_ <= 24 ? &PlainAlternatives::copy_words<std::uint64_t, 3>
                                             : &PlainAlternatives::copy_words<std::uint64_t, 0>;
  Rows left = (this->*copy_all)(variants, object_stride, records, record_stride, safe);
  for (std::size_t row = safe; row < count; ++row)
    left.indices[left.count++] = static_cast<std::uint8_t>(row);
  return left;
}

}  // namespace vitrine::detail
