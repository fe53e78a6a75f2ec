#include "game/snapshot/row_copier.hpp"

#include <algorithm>
#include <optional>

#include "game/value/types.hpp"

namespace vitrine::detail {
namespace {

// Points the ranges of a copied value at copies of their contents.
class RangeMover {
 public:
  RangeMover(CheckedSchema types, Bytes from, HeapBuilder& to)
      : types_(types), from_(from), to_(to) {}

  bool move_all(TypeIndex index, ValuePlace place) {
    if (!types_.traits[index].has_ranges) return true;
    const SchemaType& type = types_.schema.types[index];
    if (type.kind == Kind::string) return move_range(place, 1).has_value();
    if (type.kind == Kind::array) return move_elements(type.element, place, type.count);
    if (type.form == Form::alternative)
      return place.in(to_)[value::flag_offset(type)] == std::byte{} ||
             move_all(type.element, place);
    if (is_sequence(type.kind)) {
      const std::optional<HeapRange> range =
          move_range(place, types_.schema.types[type.element].size);
      return range && move_elements(type.element, {nullptr, range->offset}, range->count);
    }
    for (const SchemaField& field : type.fields) {
      if (!move_all(field.type, place + field.offset)) return false;
    }
    return !type.text_offset || move_range(place + *type.text_offset, 1);
  }

 private:
  bool move_elements(TypeIndex element, ValuePlace first, std::size_t count) {
    if (!types_.traits[element].has_ranges) return true;
    const std::size_t size = types_.schema.types[element].size;
    for (std::size_t i = 0; i < count; ++i) {
      if (!move_all(element, first + i * size)) return false;
    }
    return true;
  }

  std::optional<HeapRange> move_range(ValuePlace place, std::size_t element_size) {
    const auto old = load_bytes<HeapRange>(place.in(to_));
    const std::size_t size = old.count * std::max<std::size_t>(element_size, 1);
    if (!to_.fits(size)) return std::nullopt;
    HeapRange range;
    if (size != 0) {
      range = {static_cast<std::uint32_t>(to_.extend(size)), old.count};
      if (element_size == 0) {
        std::memset(to_.data() + range.offset, 0, size);
      } else {
        std::memcpy(to_.data() + range.offset, from_.data() + old.offset, size);
      }
    }
    store_bytes(place.in(to_), range);
    return range;
  }

  CheckedSchema types_;
  Bytes from_;
  HeapBuilder& to_;
};

}  // namespace

bool RowCopier::copy(const Column& column, std::size_t row, std::byte* record,
                     HeapBuilder& heap) const {
  copy_bytes(record, column.records.subspan(row * record_size(), record_size()));
  return RangeMover(types_, column.heap, heap).move_all(type_, {record, 0});
}

}  // namespace vitrine::detail
