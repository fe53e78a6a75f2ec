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

// The last word may overlap the one before. `Size` is that of the record, or 0 for any.
template <std::size_t WordSize, std::size_t Size>
PlainAlternatives::Rows PlainAlternatives::copy_words(const std::byte* variants,
                                                      std::size_t object_stride, std::byte* records,
                                                      std::size_t record_stride,
                                                      std::size_t count) const {
  using Word = std::array<std::uint32_t, WordSize / 4>;
  const std::size_t size = Size != 0 ? Size : record_size_;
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
      auto word = load_bytes<Word>(variants + at);
      const auto mask = load_bytes<Word>(kept + at);
      const auto flag = load_bytes<Word>(kept + size + at);
      for (std::size_t part = 0; part < word.size(); ++part)
        word[part] = (word[part] & mask[part]) | flag[part];
      store_bytes(records + at, word);
    };
    for (std::size_t at = 0; at + WordSize < size; at += WordSize) copy_word(at);
    copy_word(size - WordSize);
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
  const auto copy_all = record_size_ == 4    ? &PlainAlternatives::copy_words<4, 4>
                        : record_size_ < 16  ? &PlainAlternatives::copy_words<8, 0>
                        : record_size_ == 16 ? &PlainAlternatives::copy_words<16, 16>
                        : record_size_ == 20 ? &PlainAlternatives::copy_words<16, 20>
                        : record_size_ == 24 ? &PlainAlternatives::copy_words<16, 24>
                                             : &PlainAlternatives::copy_words<16, 0>;
  Rows left = (this->*copy_all)(variants, object_stride, records, record_stride, safe);
  for (std::size_t row = safe; row < count; ++row) {
    std::memset(records + row * record_stride, 0, record_size_);
    left.indices[left.count++] = static_cast<std::uint8_t>(row);
  }
  return left;
}

}  // namespace vitrine::detail
