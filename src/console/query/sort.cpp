#include "console/query/sort.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/column_scan.hpp"
#include "console/query/overview.hpp"
#include "console/query/text_sort.hpp"
#include "console/query/value_order.hpp"
#include "game/match/radix_sort.hpp"

namespace vitrine::analysis {
namespace {

// Gathers keys in the View's order, sorts them, and appends the rows that were given none.
template <class Key>
class RowSorter {
 public:
  RowSorter(const View& view, const RowList& rows, Order order)
      : rows_(rows.to_mask(view.row_count())),
        size_(rows.size()),
        items_(allocate_array<Keyed<Key>>(size_)),
        end_(items_.get()),
        flip_(order == Order::descending ? ~Key{0} : 0) {}

  [[nodiscard]] const RowMask& rows() const { return rows_; }
  [[nodiscard]] std::span<Keyed<Key>> items() const { return {items_.get(), end_}; }

  void add(Row row, std::uint64_t key) { *end_++ = {static_cast<Key>(key ^ flip_), row}; }
  void add_last(Row row) { *end_++ = {~Key{0}, row}; }

  std::optional<RowList> sort(const std::stop_token& stop) {
    radix_sort(items(), stop);
    return finish(stop);
  }

  std::optional<RowList> finish(const std::stop_token& stop) {
    if (stop.stop_requested()) return std::nullopt;
    const std::shared_ptr<Row[]> list = allocate_array<Row>(size_);
    Row* next = list.get();
    for (const Keyed<Key>& item : items()) *next++ = item.index;
    if (items().size() < size_) {
      RowMask keyed(rows_.size());
      for (const Keyed<Key>& item : items()) keyed.set(item.index);
      rows_ -= keyed;
      rows_.for_each([&](Row row) { *next++ = row; });
    }
    return RowList(list, static_cast<std::size_t>(next - list.get()));
  }

 private:
  RowMask rows_;
  std::size_t size_;
  std::shared_ptr<Keyed<Key>[]> items_;
  Keyed<Key>* end_;
  Key flip_;
};

// As a number, if there are up to 64. More are mixed in, which keeps equal sets together.
std::uint64_t folded_bits(Value bits) {
  std::uint64_t key = 0;
  for (std::uint32_t i = bits.child_count(); i-- != 0;) {
    if (i % 64 == 63) key *= 0x9E37'79B9'7F4A'7C15;
    key ^= bits.child(i).number().bits() << i % 64;
  }
  return key;
}

std::uint64_t entity_key(Entity entity) { return std::rotl(entity.bits(), 32); }

template <class Key, std::uint32_t Width>
std::optional<RowList> sort_numbers(const View& view, const RowList& rows, const Field& field,
                                    NumberLayout layout, Order order, const std::stop_token& stop) {
  RowSorter<Key> sorter(view, rows, order);
  if (Width != 0) layout.width = Width;  // As a constant, it takes the branches out of key().
  const std::uint64_t lowest = layout.lowest_key();
  const std::uint64_t span = layout.highest_key() - lowest;
  const std::uint64_t negative_zero =
      layout.form == NumberLayout::Form::real ? layout.sign_bit() - 1 : ~std::uint64_t{0};
  const std::uint64_t to_zero = layout.form == NumberLayout::Form::real ? 1 : 0;
  for_each_value(view, field, sorter.rows(), stop, [=, &sorter](Row row, Value value) {
    const std::uint64_t key = layout.key(value.record());
    if (key - lowest > span) return sorter.add_last(row);
    sorter.add(row, key + (key == negative_zero ? to_zero : 0));
  });
  return sorter.sort(stop);
}

std::optional<RowList> sort_texts(const View& view, const RowList& rows, const Field& field,
                                  Order order, const std::stop_token& stop) {
  RowSorter<std::uint64_t> sorter(view, rows, order);
  TextColumn texts(view, field, sorter.rows(), rows.size(), stop);
  for (std::uint32_t i = 0; i < texts.size(); ++i) sorter.add(i, 0);
  texts.sort(sorter.items(), order, stop);
  for (Keyed<std::uint64_t>& item : sorter.items()) item.index = texts.row(item.index);
  return sorter.finish(stop);
}

std::optional<RowList> sort_targets(const View& view, const RowList& rows, const Field& field,
                                    Order order, const std::stop_token& stop) {
  RowSorter<std::uint64_t> sorter(view, rows, order);
  RowMask related = view.rows_having(field.component);
  related &= sorter.rows();
  for_each_chunk(view, related, stop, [&](Row first, std::size_t count) {
    related.for_each_in(first, count,
                        [&](Row row) { sorter.add(row, entity_key(cell_link(view, row, field))); });
  });
  return sorter.sort(stop);
}

// Whether the first of its parts, which `scalar` is, is too little to order the field.
bool sorts_by_all_parts(const Schema& schema, const Field& field, const Field& scalar) {
  value::StoredType type(schema, field.type);
  bool is_held = false;
  for (std::size_t step = field.path.size(); step < scalar.path.size(); ++step) {
    const bool is_tuple =
        type->name.starts_with("std::tuple<") || type->name.starts_with("std::pair<");
    const bool has_several = type->kind == Kind::array ? type->count > 1 : type->fields.size() > 1;
    if (has_several && (is_held || is_tuple)) return true;
    is_held |= holds_one_or_none(*type);
    type = type->kind == Kind::structure ? type.of(type->fields[0]) : type.element();
  }
  return type->form == Form::variant || is_owning_pointer(type->form);
}

std::optional<RowList> sort_wholes(const View& view, const RowList& rows, const Field& field,
                                   Order order, const std::stop_token& stop) {
  RowSorter<std::uint32_t> sorter(view, rows, order);
  std::vector<Value> values;
  std::vector<Row> owners;
  for_each_value(view, field, sorter.rows(), stop, [&](Row row, Value value) {
    if (holds_one_or_none(value.type()) && value.length() == 0) return;
    sorter.add(static_cast<Row>(values.size()), 0);
    values.push_back(value);
    owners.push_back(row);
  });
  std::ranges::stable_sort(sorter.items(), [&](const auto& a, const auto& b) {
    return !stop.stop_requested() && std::is_lt(order_of(values[a.index], values[b.index], order));
  });
  for (Keyed<std::uint32_t>& item : sorter.items()) item.index = owners[item.index];
  return sorter.finish(stop);
}

}  // namespace

std::optional<RowList> sort_rows(const View& view, const RowList& rows, const Field& field,
                                 Order order, const std::stop_token& stop) {
  if (is_relation_column(view, field)) return sort_targets(view, rows, field, order, stop);
  const Field scalar = scalar_field(view.schema(), field);
  if (sorts_by_all_parts(view.schema(), field, scalar))
    return sort_wholes(view, rows, field, order, stop);
  if (const auto layout = NumberLayout::measuring(view.schema(), scalar.type)) {
    const auto sort = layout->width == 8   ? sort_numbers<std::uint64_t, 8>
                      : layout->width == 4 ? sort_numbers<std::uint32_t, 4>
                                           : sort_numbers<std::uint32_t, 0>;
    return sort(view, rows, scalar, *layout, order, stop);
  }
  const SchemaType& type = view.schema().types[scalar.type];
  if (has_text({view.schema(), scalar.type}) || type.raw) {
    return sort_texts(view, rows, scalar, order, stop);
  }
  RowSorter<std::uint64_t> sorter(view, rows, order);
  const bool is_bits = is_bit_set(view.schema(), type);
  for_each_value(view, scalar, sorter.rows(), stop, [&](Row row, Value value) {
    sorter.add(row, is_bits ? folded_bits(value) : entity_key(value.entity()));
  });
  return sorter.sort(stop);
}

std::optional<RowList> sort_by_entity(const View& view, const RowList& rows, Order order,
                                      const std::stop_token& stop) {
  RowSorter<std::uint64_t> sorter(view, rows, order);
  for (const Segment& segment : view.segments()) {
    sorter.rows().for_each_in(segment.first_row, segment.block->rows, [&](Row row) {
      sorter.add(row, entity_key(segment.block->entities[row - segment.first_row]));
    });
  }
  return sorter.sort(stop);
}

std::optional<RowList> sort_by_archetype(const View& view, const RowList& rows, Order order,
                                         const std::stop_token& stop) {
  std::vector<std::string> names(view.snapshot().tables.size());
  for (const Segment& segment : view.segments()) {
    std::string& name = names[segment.table];
    if (name.empty()) name = text::lower_case(archetype_name(view, segment.table));
  }
  std::vector<Segment> segments(view.segments().begin(), view.segments().end());
  std::stable_sort(segments.begin(), segments.end(), [&](const Segment& a, const Segment& b) {
    return order == Order::ascending ? names[a.table] < names[b.table]
                                     : names[a.table] > names[b.table];
  });
  const RowMask mask = rows.to_mask(view.row_count());
  std::vector<Row> list;
  list.reserve(rows.size());
  for (const Segment& segment : segments) {
    if (stop.stop_requested()) return std::nullopt;
    mask.for_each_in(segment.first_row, segment.block->rows, [&](Row row) { list.push_back(row); });
  }
  return RowList(std::move(list));
}

}  // namespace vitrine::analysis
