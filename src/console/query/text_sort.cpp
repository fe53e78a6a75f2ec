// Texts are sorted seven bytes at a time, as numbers: only those that still tie are read further.
#include "console/query/text_sort.hpp"

#include <algorithm>
#include <vector>

#include "console/query/column_scan.hpp"

namespace vitrine::analysis {
namespace {

constexpr std::size_t bytes_per_key = 7;
constexpr std::uint64_t goes_on = bytes_per_key + 1;

// The first bytes, then how many there are; so "a" comes before "a\0".
std::uint64_t text_key(std::string_view text) {
  std::uint64_t key = std::min<std::uint64_t>(text.size(), goes_on);
  for (std::size_t i = 0; i < std::min(text.size(), bytes_per_key); ++i) {
    key |= std::uint64_t{static_cast<unsigned char>(text[i])} << (56 - 8 * i);
  }
  return key;
}

}  // namespace

TextColumn::TextColumn(const View& view, const Field& field, const RowMask& rows, std::size_t most,
                       const std::stop_token& stop)
    : entries_(allocate_array<Entry>(most)) {
  for_each_value(view, field, rows, stop, [&](Row row, Value value) {
    std::optional<std::string_view> text = text_of(value);
    if (!text) text.emplace(reinterpret_cast<const char*>(value.raw().data()), value.raw().size());
    entries_[size_++] = {text->data(), static_cast<std::uint32_t>(text->size()), row};
  });
}

void TextColumn::sort(std::span<Keyed<std::uint64_t>> items, Order order,
                      const std::stop_token& stop) const {
  struct Tie {
    std::span<Keyed<std::uint64_t>> items;
    std::size_t depth;  // bytes that they have in common
  };
  const std::uint64_t flip = order == Order::descending ? ~std::uint64_t{0} : 0;
  const auto spare = allocate_array<Keyed<std::uint64_t>>(items.size());
  std::vector<Tie> ties{{items, 0}};
  while (!ties.empty() && !stop.stop_requested()) {
    const Tie tie = ties.back();
    ties.pop_back();
    for (auto& item : tie.items) item.key = text_key(text(item.index).substr(tie.depth)) ^ flip;
    radix_sort(tie.items, spare.get(), stop);
    for (std::size_t first = 0, end = 0; first < tie.items.size(); first = end) {
      const std::uint64_t key = tie.items[first].key;
      while (end < tie.items.size() && tie.items[end].key == key) ++end;
      if (end - first > 1 && ((key ^ flip) & 0xFF) == goes_on) {
        ties.push_back({tie.items.subspan(first, end - first), tie.depth + bytes_per_key});
      }
    }
  }
}

}  // namespace vitrine::analysis
