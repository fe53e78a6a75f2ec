#include "game/recording/replay_state.hpp"

#include "game/recording/limits.hpp"
#include "game/recording/patch_writer.hpp"
#include "game/snapshot/block_builder.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/validation.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::recording {
namespace {

Error malformed_patch() { return {"its values are malformed"}; }

void add_bytes(std::byte* __restrict sums, const std::byte* added, std::size_t size) {
  for (std::size_t at = 0; at < size; ++at) {
    sums[at] =
        static_cast<std::byte>(static_cast<unsigned>(sums[at]) + static_cast<unsigned>(added[at]));
  }
}

Status check_piece_count(const detail::Outline& outline, std::uint64_t backing_bytes) {
  std::uint64_t pieces = outline.snapshot.attachments.size();
  for (std::size_t run = 0; run < outline.block_counts.size() && pieces <= piece_limit.most;
       ++run) {
    const std::uint64_t columns = detail::block_run(outline.snapshot, run).components.size();
    pieces += outline.block_counts[run] * (2 + 2 * columns);
  }
  if (pieces > piece_limit.most) return piece_limit.check(SIZE_MAX);
  if (pieces > max_pieces_without_bytes + max_pieces_per_byte * backing_bytes) {
    return Error{"it has far more pieces than bytes: the limit is 65,536, and 4 for each byte"};
  }
  return {};
}

}  // namespace

// The schema stays, so that snapshots on both sides of a key share it.
void ReplayState::clear() {
  shown_.reset();
  parts_.clear();
}

Status ReplayState::apply(detail::ByteCursor& in) {
  const std::uint64_t flags = in.varint();
  const bool has_schema = (flags & patch_has_schema) != 0;
  const bool has_layout = (flags & patch_has_layout) != 0;
  const bool differences = (flags & patch_has_differences) != 0;
  if ((has_schema && !has_layout) || (!shown_ && !has_schema)) return malformed_patch();
  if (has_schema) {
    if (Status status = read_schema(in.sized()); !status) return status;
  }
  if (has_layout) {
    if (Status status = read_layout(in); !status) return status;
  }
  for (std::uint64_t number = in.varint(); number != 0; number = in.varint()) {
    if (number > parts_.size()) return malformed_patch();
    Part& part = parts_[static_cast<std::size_t>(number - 1)];
    part.rows = in.varint32();
    part.checked = false;
    const std::size_t piece = in.varint32();
    if (piece >= part.pieces.size()) return malformed_patch();
    if (piece == 0) entities_checked_ = false;
    if (Status status = read_piece(part.pieces[piece], in, differences); !status) return status;
  }
  if (!in.ok()) return malformed_patch();
  return {};
}

Status ReplayState::read_schema(Bytes bytes) {
  if (schema_ && detail::same_bytes(bytes, schema_bytes_)) return {};
  if (bytes.size() > max_head_size) return Error{"its schema is over the limit of 64 MiB"};
  Result<Schema> schema = detail::decode_schema(bytes);
  if (!schema) return Error{"in its schema, " + schema.error().message};
  auto traits = detail::check_schema(*schema);
  if (!traits) return traits.error();
  traits_ = std::move(*traits);
  schema_ = std::make_shared<const Schema>(std::move(*schema));
  schema_bytes_.assign(bytes.begin(), bytes.end());
  return {};
}

Status ReplayState::read_layout(detail::ByteCursor& in) {
  const Bytes bytes = in.sized();
  if (bytes.size() > max_head_size) return Error{"its list of tables is over the limit of 64 MiB"};
  Result<detail::Outline> outline = detail::decode_outline(bytes);
  if (!outline) return Error{"in its list of tables, " + outline.error().message};
  Snapshot& layout = outline->snapshot;
  layout.schema = schema_;
  if (Status status = detail::check_outline(layout); !status) return status;

  std::vector<Part> old = std::exchange(parts_, {});
  std::size_t backing = bytes.size() + in.remaining();
  for (const Part& part : old) {
    for (const Piece& piece : part.pieces) backing += piece.size;
  }
  if (Status status = check_piece_count(*outline, backing); !status) return status;
  // A part that has been taken is empty, so that a small patch cannot make a huge state.
  const auto add_parts = [&](std::size_t count, std::size_t pieces) {
    if (count > in.remaining()) return false;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t partner = in.varint32();
      if (partner > old.size()) return false;
      Part& part = parts_.emplace_back(partner != 0 ? std::exchange(old[partner - 1], {}) : Part{});
      part.pieces.resize(pieces);
      part.checked = false;
    }
    return true;
  };
  for (std::size_t run = 0; run < outline->block_counts.size(); ++run) {
    const std::size_t columns = detail::block_run(layout, run).components.size();
    if (!add_parts(outline->block_counts[run], 2 + 2 * columns)) return malformed_patch();
    detail::blocks_of_run(layout, run).resize(outline->block_counts[run]);
  }
  if (!add_parts(layout.attachments.size(), 1)) return malformed_patch();
  shown_ = std::move(layout);
  entities_checked_ = false;
  return {};
}

Status ReplayState::read_piece(Piece& piece, detail::ByteCursor& in, bool differences) {
  const std::uint64_t wanted = in.varint();
  if (wanted > piece.size + in.remaining()) return malformed_patch();
  const auto size = static_cast<std::size_t>(wanted);
  const std::size_t common = std::min(size, piece.size);
  if (piece.handed_out || size > piece.memory.bytes.size()) {
    // A column that grows is likely to grow again.
    detail::Buffer own = pool_.acquire(piece.size != 0 && size > piece.size ? size * 9 / 8 : size);
    if (!own.owner) return Error{no_memory_for_it};
    detail::copy_bytes(own.bytes.data(), piece.memory.bytes.first(common));
    piece = {std::move(own)};
  }
  piece.size = size;
  for (std::size_t at = 0; at < size;) {
    const std::uint64_t kept = in.varint();
    const Bytes added = in.sized();
    if (kept != 0 && (at > common || kept > common - at)) return malformed_patch();
    at += static_cast<std::size_t>(kept);
    if (added.size() > size - at || (kept == 0 && added.empty())) return malformed_patch();
    const std::size_t old = differences && at < common ? std::min(common - at, added.size()) : 0;
    add_bytes(piece.memory.bytes.data() + at, added.data(), old);
    detail::copy_bytes(piece.memory.bytes.data() + at + old, added.subspan(old));
    at += added.size();
  }
  return {};
}

Status ReplayState::show_blocks(std::size_t number, std::size_t& next_part) {
  const detail::BlockRun run = detail::block_run(*shown_, number);
  for (Block& block : detail::blocks_of_run(*shown_, number)) {
    Part& part = parts_[next_part++];
    if (std::exchange(part.checked, true)) continue;
    block = {.rows = part.rows, .columns = std::vector<Column>(run.components.size())};
    std::vector<std::shared_ptr<const void>> owners;
    for (std::size_t index = 0; index < part.pieces.size(); ++index) {
      Piece& piece = part.pieces[index];
      if (index < 2 && piece.size % sizeof(Entity) != 0) return malformed_patch();
      if (piece.size == 0) continue;
      detail::set_block_piece(block, index, piece.memory.bytes.first(piece.size));
      owners.push_back(piece.memory.owner);
      piece.handed_out = true;
    }
    block.storage = detail::join_owners(std::move(owners));
    if (Status status = detail::check_block({*schema_, traits_}, run, block); !status)
      return status;
  }
  return {};
}

Result<Snapshot> ReplayState::snapshot() {
  if (!shown_) return malformed_patch();
  std::size_t next_part = 0;
  for (std::size_t run = 0; run < shown_->tables.size() + shown_->pools.size(); ++run) {
    if (const Status status = show_blocks(run, next_part); !status) return status.error();
  }
  for (Attachment& attachment : shown_->attachments) {
    Piece& piece = parts_[next_part++].pieces.front();
    attachment.bytes = piece.memory.bytes.first(piece.size);
    attachment.storage = piece.memory.owner;
    piece.handed_out = true;
  }
  if (!std::exchange(entities_checked_, true)) {
    if (const Status status = detail::check_entities(*shown_); !status) return status.error();
  }
  pool_.trim(std::chrono::seconds(2));
  return *shown_;
}

}  // namespace vitrine::recording
