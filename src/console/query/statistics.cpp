#include "console/query/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/column_scan.hpp"
#include "console/query/sort.hpp"

namespace vitrine::analysis {
namespace {

// Bins of a round width: bin i holds [edges[i], edges[i + 1]).
class BinEdges {
 public:
  BinEdges(double min, double max, std::size_t max_bins, NumberLayout layout) {
    const bool real = layout.form == NumberLayout::Form::real;
    // Halves keep the difference finite. A bin is never narrower than its type can tell apart.
    const double reach = std::max(std::abs(min), std::abs(max));
    const double finest = std::max(reach * (real && layout.width == 4 ? 0x1p-21 : 0x1p-48),
                                   !real               ? 1
                                   : layout.width == 4 ? 1e-37
                                                       : 1e-300);
    const double wanted = (max / 2 - min / 2) / static_cast<double>(max_bins - 1) * 2;
    choose_width(std::clamp(min == max && real ? 1 : wanted, finest, 1e308));
    const bool narrow = real && layout.width == 4;
    double step = std::floor(min / width());
    while (edge(step, narrow) > min) --step;
    while (edge(step + 1, narrow) <= min) ++step;
    do {
      edges_.push_back(edge(step++, narrow));
    } while (edges_.back() <= max);
    // Only the widest range of doubles needs more; its last bin takes the rest.
    while (edges_.size() > max_bins + 1) edges_.erase(edges_.end() - 2);
  }

  [[nodiscard]] double width() const { return scaled(multiple_); }
  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }

  [[nodiscard]] std::size_t bin_of(double value, double per_unit) const {
    const double guess = value * per_unit - edges_[1] * per_unit + 1;
    auto bin = static_cast<std::size_t>(
        std::min(std::max(0.0, guess), static_cast<double>(edges_.size() - 2)));
    while (value < edges_[bin]) --bin;
    while (value >= edges_[bin + 1]) ++bin;
    return bin;
  }

 private:
  void choose_width(double at_least) {
    exponent_ = static_cast<int>(std::floor(std::log10(at_least)));
    for (const double multiple : {1, 2, 5, 10}) {
      multiple_ = multiple;
      if (width() >= at_least) return;
    }
  }

  // Dividing gives 0.3 where multiplying by 0.1 would give 0.30000000000000004.
  [[nodiscard]] double scaled(double units) const {
    const double power = std::pow(10.0, std::abs(exponent_));
    return exponent_ < 0 ? units / power : units * power;
  }

  // As a query would round it, so that a bin's query matches just the bin's rows.
  [[nodiscard]] double edge(double step, bool narrow) const {
    const double exact = scaled(step * multiple_) + 0.0;
    return narrow && std::abs(exact) <= std::numeric_limits<float>::max()
               ? static_cast<float>(exact)
               : exact;
  }

  double multiple_ = 1;
  int exponent_ = 0;
  std::vector<double> edges_;
};

class NumberCensus {
 public:
  NumberCensus(const View& view, const RowMask& rows, const Field& field, NumberLayout layout,
               const std::stop_token& stop)
      : view_(view), rows_(rows), field_(field), layout_(layout), stop_(stop) {}

  void fill(Distribution& result, std::size_t max_bins) const {
    Moments moments{std::numeric_limits<double>::infinity(),
                    -std::numeric_limits<double>::infinity()};
    std::size_t finite = 0;
    for_each_number([&](double value) {
      if (!std::isfinite(value)) {
        ++(std::isnan(value) ? result.nan : result.infinite);
        return;
      }
      ++finite;
      moments.min = std::min(moments.min, value);
      moments.max = std::max(moments.max, value);
    });
    result.count = finite + result.nan + result.infinite;
    if (finite == 0) return;

    // Sums are taken of values scaled to [-1, 1] around the middle, so they neither overflow nor
    // lose a small spread beside a large mean.
    const double middle = moments.min / 2 + moments.max / 2;
    const double scale = std::max(moments.max / 2 - moments.min / 2, 1e-300);
    const BinEdges bins(moments.min, moments.max, max_bins, layout_);
    std::vector<std::size_t> counts(bins.edges().size() - 1);
    double sum = 0;
    double squares = 0;
    for_each_number([&, per_unit = 1 / bins.width(), inverse = 1 / scale](double value) {
      if (!std::isfinite(value)) return;
      const double offset = (value - middle) * inverse;
      sum += offset;
      squares += offset * offset;
      ++counts[bins.bin_of(value, per_unit)];
    });
    const double mean = sum / static_cast<double>(finite);
    moments.mean = middle + mean * scale;
    moments.deviation =
        std::sqrt(std::max(0.0, squares / static_cast<double>(finite) - mean * mean)) * scale;
    result.moments = moments;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      result.bins.push_back(make_bin(bins.edges()[i], bins.edges()[i + 1], counts[i]));
    }
  }

 private:
  template <class Visit>
  void for_each_number(const Visit& visit) const {
    for_each_value(view_, field_, rows_, stop_,
                   [&, layout = layout_](Row, Value value) { visit(layout.real(value.record())); });
  }

  [[nodiscard]] std::string show(double value) const {
    const bool narrow = layout_.form == NumberLayout::Form::real && layout_.width == 4 &&
                        std::abs(value) <= std::numeric_limits<float>::max();
    return narrow ? number_text(static_cast<float>(value)) : number_text(value);
  }

  [[nodiscard]] Bin make_bin(double low, double high, std::size_t count) const {
    const bool sized = view_.schema().types[field_.type].kind == Kind::vector;
    const std::string name = field_.name + (sized ? ".size" : "");
    const bool whole = layout_.form != NumberLayout::Form::real;
    if (whole && high - low == 1) return {show(low), low, high, count, name + " == " + show(low)};
    return {
        show(low) + " to " + show(whole ? high - 1 : high), low, high, count,
        name + (std::isinf(low) ? " > " : " >= ") + show(low) + ", " + name + " < " + show(high)};
  }

  const View& view_;
  const RowMask& rows_;
  const Field& field_;
  NumberLayout layout_;
  const std::stop_token& stop_;
};

// A variant is counted by its alternative, whatever that holds. Empty for any other value.
std::string alternative_name(Value value) {
  const auto index = value.type().form == Form::variant ? alternative_of(value) : std::nullopt;
  return index ? spell_member(value.type().fields[*index].name) : "";
}

// The query that matches the rows whose cell is like this row's.
std::string query_for(const View& view, Row row, const Field& field) {
  if (is_relation_column(view, field)) {
    return field.name + '(' + to_string(cell_link(view, row, field)) + ')';
  }
  if (is_tag_column(view, field)) return field.name;
  const Value value = view.value(row, field);
  if (const auto text = text_of(value)) return field.name + " == " + text::quote(*text);
  if (const std::string name = alternative_name(value); !name.empty())
    return field.name + '.' + name;
  if (!is_numeric(value.kind()) && value.kind() != Kind::entity) return {};
  const bool is_unnamed = value.kind() == Kind::enumeration && enumerator_of(value) == nullptr;
  return field.name + " == " + (is_unnamed ? number_text(value.number()) : value_text(value));
}

// Sorting brings equal values together, with no table that could grow by a node for each row.
void count_values(const View& view, const RowList& sorted, const Field& field, std::size_t max_bins,
                  const std::stop_token& stop, Distribution& result) {
  const bool relation = is_relation_column(view, field);
  ComponentReader read(view, field.component);
  const auto alike = [&](Row a, Row b) {
    if (relation) return cell_link(view, a, field) == cell_link(view, b, field);
    const Value first = field.in(read(a));
    const Value second = field.in(read(b));
    if (second && first.type().form == Form::variant)
      return alternative_of(first) == alternative_of(second);
    return second && text_of(first) ? text_of(first) == text_of(second) : same_value(first, second);
  };
  std::multimap<std::size_t, Row, std::greater<>> commonest;
  for (std::size_t first = 0; first < sorted.size() && !stop.stop_requested();) {
    const Row row = sorted[first];
    if (relation ? !cell_link(view, row, field) : !field.in(read(row))) break;
    std::size_t size = 1;  // Found by doubling and halving steps, since runs may be long.
    for (std::size_t step = 1; step != 0;) {
      const bool fits =
          first + size + step <= sorted.size() && alike(row, sorted[first + size + step - 1]);
      size += fits ? step : 0;
      step = fits ? step * 2 : step / 2;
    }
    if (commonest.size() < max_bins || size > commonest.rbegin()->first)
      commonest.emplace(size, row);
    if (commonest.size() > max_bins) commonest.erase(std::prev(commonest.end()));
    first += size;
    result.count = first;
  }
  std::size_t rest = result.count;
  for (const auto& [count, row] : commonest) {
    if (result.bins.size() + 1 == max_bins && count != rest) break;
    std::string label = relation ? to_string(cell_link(view, row, field))
                                 : alternative_name(view.value(row, field));
    if (label.empty()) label = cell_text(view, row, field);
    result.bins.push_back({.label = label, .count = count, .query = query_for(view, row, field)});
    rest -= count;
  }
  if (rest != 0) result.bins.push_back({.label = "(other)", .count = rest});
}

}  // namespace

std::optional<Distribution> distribution(const View& view, const RowList& rows, const Field& field,
                                         std::size_t max_bins, const std::stop_token& stop) {
  max_bins = std::max<std::size_t>(max_bins, 2);
  const bool relation = is_relation_column(view, field);
  const Field scalar = relation ? field : scalar_field(view.schema(), field);
  const Kind kind = view.schema().types[scalar.type].kind;
  Distribution result;
  if (!relation && (is_integer(kind) || is_floating(kind) || kind == Kind::vector)) {
    const RowMask mask = rows.to_mask(view.row_count());
    NumberCensus(view, mask, scalar, *NumberLayout::measuring(view.schema(), scalar.type), stop)
        .fill(result, max_bins);
  } else if (const auto sorted = sort_rows(view, rows, scalar, Order::ascending, stop)) {
    count_values(view, *sorted, scalar, max_bins, stop, result);
  }
  if (stop.stop_requested()) return std::nullopt;
  result.missing = rows.size() - result.count;
  return result;
}

}  // namespace vitrine::analysis
