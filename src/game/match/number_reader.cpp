#include "game/match/number_reader.hpp"

#include <limits>

namespace vitrine::analysis {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
void widen(const std::byte* first, std::size_t stride, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = static_cast<double>(detail::load_bytes<T>(first + i * stride));
  }
}

}  // namespace

NumberReader::NumberReader(const RowIndex& index, ComponentIndex component, NumberLayout layout,
                           ValuePath path, std::vector<ElementKey> keys)
    : component_(index, component),
      path_(std::move(path)),
      keys_(std::move(keys)),
      layout_(layout),
      strided_(path_.empty() && !index.is_pooled(component)) {}

void NumberReader::read(Row first, std::span<double> out) {
  if (!strided_) {
    for (double& number : out) {
      const Value value = part_at(component_(first++), path_, keys_);
      number = value ? layout_.real(value.record()) : no_number;
    }
    return;
  }
  const Value whole = component_(first);
  if (!whole) return std::fill(out.begin(), out.end(), no_number);
  const std::byte* const records = whole.record();
  const std::size_t stride = whole.type().size;
  if (layout_.form == NumberLayout::Form::real) {
    (layout_.width == 4 ? widen<float> : widen<double>)(records + layout_.offset, stride, out);
  } else if (layout_.form == NumberLayout::Form::integer && layout_.width == 4) {
    widen<std::int32_t>(records + layout_.offset, stride, out);
  } else {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = layout_.real(records + i * stride);
  }
}

}  // namespace vitrine::analysis
