#include "game/snapshot/patch.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "game/snapshot/row_copier.hpp"

namespace vitrine::detail {
namespace {

enum class PatchMethod : std::uint8_t { byte_runs = 0, row_runs = 1 };

// Bytes are compared in words of this size: a shorter gap costs more to describe than to send.
constexpr std::size_t patch_word = 4;

template <class Word>
bool same_word(Bytes a, Bytes b, std::size_t at, std::size_t end) {
  return at + sizeof(Word) <= end && load_bytes<Word>(&a[at]) == load_bytes<Word>(&b[at]);
}

// Writes a column as runs of rows that the base has and runs that it lacks. It makes the column
// again as the decoder will, and gives up where that would not be the same byte for byte.
class RowDiffer {
 public:
  RowDiffer(RowCopier copier, const Column& column)
      : copier_(copier), column_(column), record_(copier.record_size()) {}

  bool write(const Column& base, ByteSink& out) {
    const std::size_t rows = column_.records.size() / record_.size();
    const std::size_t base_rows = std::min(rows, base.records.size() / record_.size());
    ByteSink runs;
    std::size_t kept = 0;
    std::size_t replaced = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      if (row < base_rows && rebuilds(base, row)) {
        if (replaced != 0) end_run(runs, kept, replaced);
        ++kept;
        continue;
      }
      if (!rebuilds(column_, row) || !copier_.copy(column_, row, record_.data(), new_heap_)) {
        return false;
      }
      new_records_.append(record_);
      ++replaced;
    }
    if (rebuilt_heap_.size() != column_.heap.size()) return false;
    end_run(runs, kept, replaced);
    out.sized(new_records_.bytes());
    out.sized(new_heap_.bytes());
    out.append(runs.bytes());
    return true;
  }

 private:
  static void end_run(ByteSink& runs, std::size_t& kept, std::size_t& replaced) {
    runs.varint(std::exchange(kept, 0));
    runs.varint(std::exchange(replaced, 0));
  }

  // Whether copying this row of `source` gives the same row of the column.
  bool rebuilds(const Column& source, std::size_t row) {
    const std::size_t start = rebuilt_heap_.size();
    const bool same =
        copier_.copy(source, row, record_.data(), rebuilt_heap_) &&
        same_bytes(record_, column_.records.subspan(row * record_.size(), record_.size())) &&
        rebuilt_heap_.size() <= column_.heap.size() &&
        same_bytes(rebuilt_heap_.bytes().subspan(start),
                   column_.heap.subspan(start, rebuilt_heap_.size() - start));
    if (!same) rebuilt_heap_.shrink_to(start);
    return same;
  }

  RowCopier copier_;
  const Column& column_;
  std::vector<std::byte> record_;
  HeapBuilder rebuilt_heap_;
  ByteSink new_records_;
  HeapBuilder new_heap_;
};

bool apply_row_runs(CheckedSchema types, TypeIndex type, const Column& base, std::size_t rows,
                    ByteCursor& in, ByteSink& records, HeapBuilder& heap) {
  const RowCopier copier(types, type);
  const std::size_t size = copier.record_size();
  Column replacements;
  replacements.records = in.sized();
  replacements.heap = in.sized();
  if (size == 0 || !check_column(types, type, replacements, replacements.records.size() / size)) {
    return false;
  }

  std::vector<std::byte> record(size);
  const auto copy_run = [&](const Column& from, std::size_t first, std::size_t count) {
    if (count != 0 && first + count > from.records.size() / size) return false;
    for (std::size_t row = first; row < first + count; ++row) {
      if (!copier.copy(from, row, record.data(), heap)) return false;
      records.append(record);
    }
    return true;
  };
  for (std::size_t row = 0, used = 0; row < rows;) {
    const std::size_t kept = in.varint32();
    const std::size_t replaced = in.varint32();
    if (!in.ok() || kept > rows - row || replaced > rows - row - kept ||
        !copy_run(base, row, kept) || !copy_run(replacements, used, replaced)) {
      return false;
    }
    row += kept + replaced;
    used += replaced;
  }
  return true;
}

void begin_piece_patch(ByteSink& out, std::size_t piece, PatchMethod method) {
  out.varint(piece);
  out.fixed(method);
}

}  // namespace

void write_byte_runs(Bytes base, Bytes bytes, ByteSink& out) {
  const std::size_t common = std::min(base.size(), bytes.size());
  for (std::size_t at = 0;;) {
    const std::size_t kept_from = at;
    while (same_word<std::uint64_t>(base, bytes, at, common)) at += 8;
    if (same_word<std::uint32_t>(base, bytes, at, common)) at += patch_word;
    out.varint(at - kept_from);

    const std::size_t new_from = at;
    while (at < common && !same_word<std::uint64_t>(base, bytes, at, common)) at += patch_word;
    if (at >= common) at = bytes.size();
    out.sized(bytes.subspan(new_from, at - new_from));
    if (at == new_from) return;
  }
}

void apply_byte_runs(Bytes base, ByteCursor& in, ByteSink& out) {
  for (std::size_t at = 0;;) {
    const std::uint64_t kept = in.varint();
    if (kept != 0) {
      if (at > base.size() || kept > base.size() - at) return in.fail();
      out.append(base.subspan(at, static_cast<std::size_t>(kept)));
    }
    const Bytes added = in.sized();
    if (added.empty()) return;
    out.append(added);
    at += static_cast<std::size_t>(kept) + added.size();
  }
}

bool same_content(const Block& a, const Block& b) {
  if (a.rows != b.rows || piece_count(a) != piece_count(b)) return false;
  for (std::size_t i = 0; i < piece_count(a); ++i) {
    if (!same_bytes(block_piece(a, i), block_piece(b, i))) return false;
  }
  return true;
}

std::vector<ListedBlock> list_blocks(const Snapshot& snapshot) {
  std::vector<ListedBlock> blocks;
  for (const BlockRun& run : block_runs(snapshot)) {
    for (const Block& block : run.blocks) blocks.push_back({&block, run.components});
  }
  return blocks;
}

void write_block_patch(CheckedSchema base_types, ListedBlock base, const Block& block,
                       const std::vector<bool>& same_type, ByteSink& out) {
  VITRINE_ASSERT(piece_count(*base.block) == piece_count(block), "partners have equal columns");
  const auto write_bytes = [&](std::size_t piece) {
    if (same_bytes(block_piece(*base.block, piece), block_piece(block, piece))) return;
    begin_piece_patch(out, piece, PatchMethod::byte_runs);
    write_byte_runs(block_piece(*base.block, piece), block_piece(block, piece), out);
  };

  out.varint(block.rows);
  write_bytes(0);
  write_bytes(1);
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    const Column& before = base.block->columns[i];
    const Column& after = block.columns[i];
    if (same_bytes(before.records, after.records) && same_bytes(before.heap, after.heap)) continue;
    const TypeIndex type = base_types.schema.components[base.components[i]].type;
    ByteSink rows;
    if (same_type[i] && base_types.traits[type].has_ranges &&
        RowDiffer({base_types, type}, after).write(before, rows)) {
      begin_piece_patch(out, 2 + 2 * i, PatchMethod::row_runs);
      out.append(rows.bytes());
    } else {
      write_bytes(2 + 2 * i);
      write_bytes(3 + 2 * i);
    }
  }
}

std::optional<Block> PatchApplier::apply(CheckedSchema base_types, ListedBlock base,
                                         ByteCursor& in) {
  Block block = *base.block;
  block.rows = in.varint32();
  pieces_.resize(std::max(pieces_.size(), piece_count(block)));
  heaps_.resize(std::max(heaps_.size(), block.columns.size()));

  for (std::size_t first_open = 0; in.remaining() != 0;) {
    const std::size_t piece = in.varint32();
    const auto method = in.fixed<PatchMethod>();
    if (piece < first_open || piece >= piece_count(block)) return std::nullopt;
    ByteSink& bytes = pieces_[piece];
    bytes.clear();
    first_open = piece + 1;
    if (method == PatchMethod::byte_runs) {
      apply_byte_runs(block_piece(*base.block, piece), in, bytes);
    } else if (method == PatchMethod::row_runs && piece >= 2 && piece % 2 == 0) {
      const std::size_t column = piece / 2 - 1;
      const TypeIndex type = base_types.schema.components[base.components[column]].type;
      heaps_[column].clear();
      if (!apply_row_runs(base_types, type, base.block->columns[column], block.rows, in, bytes,
                          heaps_[column])) {
        return std::nullopt;
      }
      set_block_piece(block, first_open++, heaps_[column].bytes());
    } else {
      return std::nullopt;
    }
    set_block_piece(block, piece, bytes.bytes());
  }
  if (!in.ok()) return std::nullopt;
  return block;
}

}  // namespace vitrine::detail
