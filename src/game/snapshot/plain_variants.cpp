#include "game/snapshot/plain_variants.hpp"

#include <algorithm>
#include <array>

namespace vitrine::detail {
namespace {

constexpr std::size_t most_alternatives = 16;
constexpr std::size_t most_words = 8;
constexpr std::size_t fewest_rows = 16;

// Every alternative is copied as the same number of words, of which the mask keeps its own bits.
struct PlainAlternative {
  std::array<std::uint64_t, most_words> mask{};
  std::uint32_t stride = 1;
  std::uint32_t range_offset = 0;
};

bool is_small_and_plain(const HeapCopy& alternative) {
  const CopyPlan& value = *alternative.element;
  return value.record_size == 0 || (value.plain && value.record_size <= 8 * most_words);
}

}  // namespace

std::size_t copy_plain_variants(const CopyPlan& plan, const std::byte* objects, std::size_t count,
                                std::byte* records, HeapBuilder& heap) {
  const HeapCopy& step = plan.heap.front();
  if (count < fewest_rows || plan.heap.size() != 1 || step.source != HeapCopy::Source::variant)
    return 0;
  const std::vector<HeapCopy>& held = step.element->heap;
  if (held.size() > most_alternatives || !std::ranges::all_of(held, &is_small_and_plain)) return 0;

  std::array<PlainAlternative, most_alternatives> alternatives;
  std::size_t words = 1;
  for (std::size_t index = 0; index < held.size(); ++index) {
    const CopyPlan& value = *held[index].element;
    PlainAlternative& alternative = alternatives[index];
    std::memset(alternative.mask.data(), 0xff, value.record_size);
    if (!value.mask.empty())
      std::memcpy(alternative.mask.data(), value.mask.data(), value.record_size);
    alternative.stride = static_cast<std::uint32_t>(std::max<std::size_t>(value.record_size, 1));
    alternative.range_offset = static_cast<std::uint32_t>(step.to + held[index].to);
    words = std::max(words, (value.record_size + 7) / 8);
  }

  // All alternatives of a std::variant lie at one address.
  const TypeInfo& type = *step.type;
  const auto index_of = type.operations.index;
  const std::byte* variant = objects + step.from;
  const std::size_t first = index_of(type, variant);
  const std::size_t room = count * words * 8;
  if (first >= held.size() || !heap.fits(room) || !heap.reserve(room)) return 0;
  const TypeInfo& view = *held[first].type;
  const auto value_offset =
      static_cast<const std::byte*>(view.operations.data(view, variant)) - variant;

  // The words of the last rows could reach past the column.
  const std::size_t rows = count - 8;
  const std::size_t known = held.size();
  const std::size_t object_size = plan.object_size;
  const std::size_t record_size = plan.record_size;
  std::byte* const bytes = heap.data();
  const std::size_t start = heap.size();
  std::size_t end = start;
  std::size_t row = 0;
  for (; row < rows; ++row, variant += object_size, records += record_size) {
    const std::size_t index = index_of(type, variant);
    if (index >= known) break;
    const PlainAlternative& alternative = alternatives[index];
    for (std::size_t word = 0; word < words; ++word) {
      store_bytes(
          bytes + end + 8 * word,
          load_bytes<std::uint64_t>(variant + value_offset + 8 * word) & alternative.mask[word]);
    }
    store_bytes(records + alternative.range_offset, HeapRange{static_cast<std::uint32_t>(end), 1});
    end += alternative.stride;
  }
  heap.extend(end - start);
  return row;
}

}  // namespace vitrine::detail
