#include "console/symbols/widening.hpp"

#include <algorithm>
#include <cstring>

#include "console/query/debug_fields.hpp"
#include "game/snapshot/block_builder.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::symbols {
namespace {

// In a packed class, 64 bits may lie in nine bytes.
std::uint64_t read_bit_field(const std::byte* record, const WideningStep& step) {
  const std::byte* first = record + step.first_bit / 8;
  const auto shift = static_cast<unsigned>(step.first_bit % 8);
  std::uint64_t value = std::to_integer<std::uint64_t>(*first) >> shift;
  for (unsigned read = 8 - shift; read < step.bits; read += 8) {
    value |= std::to_integer<std::uint64_t>(*++first) << read;
  }
  const unsigned spare = 64 - step.bits;
  value <<= spare;
  return step.is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> spare)
                        : value >> spare;
}

// The new heap is the stored one and then `added`, so ranges that are not widened stay right.
class RecordWidener {
 public:
  RecordWidener(const DerivedSchema& derived, detail::Bytes heap)
      : types_(derived.schema->types), widenings_(derived.widenings), heap_(heap) {}

  void widen_all(TypeIndex index, const std::byte* from, std::byte* to, std::size_t count) {
    const std::size_t stored_size = widenings_[index].stored_size;
    const std::size_t size = types_[index].size;
    for (std::size_t i = 0; i < count; ++i) widen(index, from + i * stored_size, to + i * size);
  }

  detail::ByteSink added;
  bool overflowed = false;

 private:
  void widen(TypeIndex index, const std::byte* from, std::byte* to) {
    const SchemaType& type = types_[index];
    const Widening& widening = widenings_[index];
    if (!widening.needed) return detail::copy_bytes(to, {from, type.size});
    if (type.kind == Kind::array) return widen_all(type.element, from, to, type.count);
    if (widening.flag_offset) {
      return add_range(type.element, from, from[*widening.flag_offset] != std::byte{} ? 1 : 0, to);
    }
    if (type.form == Form::alternative) {
      std::memset(to, 0, type.size);
      to[value::flag_offset(type)] = from[widening.stored_size - 1];
      if (to[value::flag_offset(type)] != std::byte{}) widen(type.element, from, to);
      return;
    }
    if (is_sequence(type.kind)) {
      std::memcpy(to, from, type.size);  // A shared pointer's identity follows its range.
      const auto range = detail::load_bytes<HeapRange>(from);
      return add_range(type.element, heap_.data() + range.offset, range.count, to);
    }
    if (type.kind != Kind::structure) {  // a bool, or an enum of one
      *to = *from & std::byte{1};
      return;
    }
    std::memcpy(to, from, widening.stored_size);
    for (const WideningStep& step : widening.steps) {
      if (step.bits == 0) {
        widen(step.type, from + step.first_bit / 8, to + step.to);
        continue;
      }
      std::uint64_t value = read_bit_field(from, step);
      if (widenings_[step.type].needed) value &= 1;
      std::memcpy(to + step.to, &value, types_[step.type].size);
    }
  }

  void add_range(TypeIndex element, const std::byte* from, std::uint32_t count, std::byte* to) {
    HeapRange range;
    const std::size_t size = count * detail::heap_stride(types_[element]);
    const auto fits = [&] { return heap_.size() + added.size() + size <= detail::max_heap_size; };
    if (count != 0 && !overflowed && fits()) {
      // Apart, since the elements may add ranges of their own.
      std::vector<std::byte> elements(size);
      widen_all(element, from, elements.data(), count);
      if (fits()) range = {static_cast<std::uint32_t>(heap_.size() + added.size()), count};
      added.append(elements);
    }
    overflowed |= range.count != count;
    detail::store_bytes(to, range);
  }

  const std::vector<SchemaType>& types_;
  const std::vector<Widening>& widenings_;
  detail::Bytes heap_;
};

}  // namespace

Result<Widener::WideColumn> Widener::widen_column(TypeIndex type, const Column& column,
                                                  const Block& block) {
  const Error no_memory{"there is not enough memory"};
  const std::size_t size = std::size_t{block.rows} * derived_->schema->types[type].size;
  if (size == 0) return WideColumn{column, block.storage};
  const detail::Buffer records = pool_.acquire(size);
  if (!records.owner) return no_memory;
  RecordWidener widener(*derived_, column.heap);
  widener.widen_all(type, column.records.data(), records.bytes.data(), block.rows);
  if (widener.overflowed) return Error{"a column would be over the limit of 4 GiB"};

  Column wide{records.bytes.first(size), column.heap};
  std::vector<std::shared_ptr<const void>> owners{block.storage, records.owner};
  if (widener.added.size() != 0) {
    const std::size_t heap_size = column.heap.size() + widener.added.size();
    const detail::Buffer heap = pool_.acquire(heap_size);
    if (!heap.owner) return no_memory;
    detail::copy_bytes(heap.bytes.data(), column.heap);
    detail::copy_bytes(heap.bytes.data() + column.heap.size(), widener.added.bytes());
    wide.heap = heap.bytes.first(heap_size);
    owners.push_back(heap.owner);
  }
  return WideColumn{wide, detail::join_owners(std::move(owners))};
}

Result<Snapshot> Widener::widen(const Snapshot& stored,
                                std::shared_ptr<const DerivedSchema> derived) {
  if (derived != derived_) last_.clear();
  derived_ = std::move(derived);
  Snapshot shown = stored;
  shown.schema = derived_->schema;
  std::map<ColumnKey, WideColumn> used;
  for (std::size_t run = 0; run < shown.tables.size() + shown.pools.size(); ++run) {
    const std::span<const ComponentIndex> components = detail::block_run(stored, run).components;
    for (Block& block : detail::blocks_of_run(shown, run)) {
      std::vector<std::shared_ptr<const void>> owners;
      for (std::size_t i = 0; i < components.size(); ++i) {
        const TypeIndex type = shown.schema->components[components[i]].type;
        if (!derived_->widenings[type].needed) continue;
        Column& column = block.columns[i];
        const ColumnKey key{type, column.records.data(), column.records.size(), column.heap.data(),
                            column.heap.size()};
        const auto kept = last_.find(key);
        Result<WideColumn> wide =
            kept != last_.end() ? kept->second : widen_column(type, column, block);
        if (!wide) return wide.error();
        column = wide->column;
        owners.push_back(wide->storage);
        used.emplace(key, std::move(*wide));
      }
      if (owners.empty()) continue;
      owners.push_back(std::move(block.storage));
      block.storage = detail::join_owners(std::move(owners));
    }
  }
  last_ = std::move(used);
  pool_.trim(std::chrono::seconds(2));
  analysis::remember_stored(shown, stored);
  return shown;
}

}  // namespace vitrine::symbols
