#include "game/match/shared_values.hpp"

#include <map>
#include <utility>
#include <vector>

#include "base/lists.hpp"
#include "game/match/value.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/row_copier.hpp"

namespace vitrine::analysis {
namespace {

// The bytes that may be copied, and those that a reader of every value may then have to walk, for
// each byte of the snapshot.
constexpr std::size_t copied_per_byte = 16;
constexpr std::size_t walked_per_byte = 1024;
constexpr std::size_t least_counted_bytes = std::size_t{1} << 20;

class SharedValueFinder {
 public:
  explicit SharedValueFinder(const Snapshot& stored)
      : stored_(stored),
        schema_(*stored.schema),
        holds_shared_(mapped<bool>(
            schema_.types, [](const SchemaType& type) { return type.form == Form::shared; })) {
    mark_holders(schema_, holds_shared_);
  }

  std::optional<Snapshot> run() && {
    survey_all();
    if (lacking_.empty()) return std::nullopt;
    gathers_values_ = true;
    survey_all();
    const auto traits = detail::check_schema(schema_);
    if (!traits) return std::nullopt;
    const std::uint64_t bytes = std::max(stored_.byte_count(), least_counted_bytes);
    may_copy_ = copied_per_byte * bytes;
    may_walk_ = walked_per_byte * bytes;
    Snapshot shown = stored_;
    for (const auto& [place, holders] : lacking_) {
      fill(detail::blocks_of_run(shown, place.run)[place.block], place.column, holders,
           {schema_, *traits});
    }
    return shown;
  }

 private:
  using Object = std::pair<std::uint64_t, TypeIndex>;

  struct ColumnPlace {
    std::size_t run, block, column;
  };
  struct Holder {
    Object object;
    bool in_heap;
    std::size_t offset;
  };
  struct FilledColumn {
    std::vector<std::byte> records;
    detail::HeapBuilder heap;
    std::shared_ptr<const void> rest_of_block;
  };

  void survey_all() {
    for (std::size_t run = 0; run < stored_.tables.size() + stored_.pools.size(); ++run) {
      const detail::BlockRun blocks = detail::block_run(stored_, run);
      for (std::size_t block = 0; block < blocks.blocks.size(); ++block) {
        for (std::size_t column = 0; column < blocks.components.size(); ++column) {
          survey({run, block, column}, schema_.components[blocks.components[column]].type,
                 blocks.blocks[block]);
        }
      }
    }
  }

  void survey(ColumnPlace place, TypeIndex type, const Block& block) {
    if (!holds_shared_[type]) return;
    column_ = &block.columns[place.column];
    const std::size_t size = schema_.types[type].size;
    for (std::size_t at = 0; at < column_->records.size(); at += size)
      survey({schema_, type, column_->records.data() + at, column_->heap}, false, false);
    if (!holders_.empty()) lacking_.emplace_back(place, std::exchange(holders_, {}));
  }

  void survey(Value value, bool in_heap, bool in_shared) {
    if (!holds_shared_[value.type_index()] || value.type().size == 0) return;
    if (const Object object{value.identity(), value.type().element}; object.first != 0) {
      if (value.length() != 0) {
        if (gathers_values_) values_.try_emplace(object, value.child(0));
      } else if (!in_shared && !gathers_values_) {
        const std::byte* const start = (in_heap ? column_->heap : column_->records).data();
        holders_.push_back({object, in_heap, static_cast<std::size_t>(value.record() - start)});
      }
      in_shared = true;
    }
    in_heap = in_heap || (is_sequence(value.kind()) && value.type().form != Form::alternative);
    value.for_each_child([&](Value part) { survey(part, in_heap, in_shared); });
  }

  // Each object is copied once, behind the column's own heap.
  void fill(Block& block, std::size_t index, const std::vector<Holder>& holders,
            detail::CheckedSchema types) {
    Column& column = block.columns[index];
    const auto filled = std::make_shared<FilledColumn>();
    filled->records.assign(column.records.begin(), column.records.end());
    filled->rest_of_block = block.storage;
    detail::HeapBuilder& heap = filled->heap;
    heap.append(column.heap);
    std::map<Object, HeapRange> copies;  // where each starts, and its bytes
    for (const Holder& holder : holders) {
      const auto [copy, is_new] = copies.try_emplace(holder.object);
      if (is_new) copy->second = copy_of(holder.object, heap, types);
      const auto [offset, bytes] = copy->second;
      if (bytes == 0 || bytes > may_walk_) continue;
      may_walk_ -= bytes;
      detail::store_bytes((holder.in_heap ? heap.data() : filled->records.data()) + holder.offset,
                          HeapRange{offset, 1});
    }
    column = {filled->records, heap.bytes()};
    block.storage = filled;
  }

  HeapRange copy_of(Object object, detail::HeapBuilder& heap, detail::CheckedSchema types) {
    const auto found = values_.find(object);
    if (found == values_.end() || may_copy_ == 0) return {};
    const Value value = found->second;
    const std::size_t start = heap.size();
    std::vector<std::byte> record(detail::heap_stride(value.type()));
    if (!heap.fits(record.size())) return {};
    heap.extend(record.size());
    const bool copied =
        detail::RowCopier(types, object.second)
            .copy({{value.record(), value.type().size}, value.heap()}, 0, record.data(), heap);
    detail::copy_bytes(heap.data() + start, record);
    const std::size_t bytes = heap.size() - start;
    may_copy_ -= std::min<std::uint64_t>(may_copy_, bytes);
    return {static_cast<std::uint32_t>(start), copied ? static_cast<std::uint32_t>(bytes) : 0};
  }

  const Snapshot& stored_;
  const Schema& schema_;
  std::vector<bool> holds_shared_;  // by TypeIndex
  bool gathers_values_ = false;     // Only in a second pass, which few snapshots need.
  std::map<Object, Value> values_;
  std::vector<std::pair<ColumnPlace, std::vector<Holder>>> lacking_;
  const Column* column_ = nullptr;  // that is being surveyed
  std::vector<Holder> holders_;     // in it, that lack their values
  std::uint64_t may_copy_ = 0;
  std::uint64_t may_walk_ = 0;
};

}  // namespace

std::optional<Snapshot> with_shared_values(const Snapshot& stored) {
  if (first_with(stored.schema->types, &SchemaType::form, Form::shared) == nullptr)
    return std::nullopt;
  return SharedValueFinder(stored).run();
}

}  // namespace vitrine::analysis
