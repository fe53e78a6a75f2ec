#include "game/snapshot/assembler.hpp"

#include <utility>

#include "base/assert.hpp"
#include "base/checksum.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/validation.hpp"

namespace vitrine::detail {
namespace {

Error wrong_base_error() {
  return {
      "the delta does not fit: it was made from another snapshot than the one it is applied to"};
}

}  // namespace

SnapshotAssembler::SnapshotAssembler(BufferPool pool, const Snapshot* base, bool is_delta)
    : pool_(std::move(pool)), base_(base), is_delta_(is_delta) {}

Status SnapshotAssembler::add(ChunkKind kind, Buffer payload) {
  if (kind >= ChunkKind::first_skippable) return {};
  if (!snapshot_) {
    if (kind == ChunkKind::schema && !schema_) return add_schema(payload.bytes);
    if (kind == ChunkKind::outline && (schema_ || is_delta_)) return add_outline(payload.bytes);
  } else if (wants_block()) {
    if (kind == ChunkKind::block) return add_block_payload(std::move(payload));
    if (kind == ChunkKind::block_patch && is_delta_) return add_block_patch(payload.bytes);
    if (kind == ChunkKind::kept_blocks && is_delta_) return add_kept_blocks(payload.bytes);
  } else if (kind == ChunkKind::attachment) {
    add_attachment(payload.bytes, std::move(payload.owner));
    return {};
  } else if (kind == ChunkKind::attachment_patch && is_delta_) {
    return add_attachment_patch(payload.bytes);
  }
  return Error{"a chunk of kind " + std::to_string(static_cast<int>(kind)) + " is out of place"};
}

bool SnapshotAssembler::done() const {
  return snapshot_ && !wants_block() && attachment_ == snapshot_->attachments.size();
}

std::string SnapshotAssembler::position() const {
  if (!snapshot_) return schema_ || is_delta_ ? "the list of tables" : "the schema";
  if (!wants_block()) return "attachment " + std::to_string(attachment_);
  const std::size_t tables = snapshot_->tables.size();
  return "block " + std::to_string(open_run().blocks.size()) +
         (run_ < tables ? " of table " + std::to_string(run_)
                        : " of pool " + std::to_string(run_ - tables));
}

Result<Snapshot> SnapshotAssembler::finish() {
  VITRINE_ASSERT(done(), "every chunk has come");
  if (Status status = check_entities(*snapshot_); !status) return status.error();
  return std::move(*snapshot_);
}

Status SnapshotAssembler::add_schema(Bytes payload) {
  Result<Schema> schema = decode_schema(payload);
  if (!schema) return schema.error();
  auto traits = check_schema(*schema);
  if (!traits) return traits.error();
  traits_ = std::move(*traits);
  const bool unchanged = base_ != nullptr && *base_->schema == *schema;
  schema_ = unchanged ? base_->schema : std::make_shared<const Schema>(std::move(*schema));
  return {};
}

Status SnapshotAssembler::load_base() {
  auto traits = check_schema(*base_->schema);
  if (!traits) return traits.error();
  base_traits_ = std::move(*traits);
  base_blocks_ = list_blocks(*base_);
  base_attachment_used_.resize(base_->attachments.size());
  if (!schema_) {
    schema_ = base_->schema;
    traits_ = base_traits_;
  }
  return {};
}

Status SnapshotAssembler::add_outline(Bytes payload) {
  if (is_delta_) {
    if (Status status = load_base(); !status) return status;
  }
  Result<Outline> outline = decode_outline(payload);
  if (!outline) return outline.error();
  outline->snapshot.schema = schema_;
  if (Status status = check_outline(outline->snapshot); !status) return status;
  snapshot_ = std::move(outline->snapshot);
  block_counts_ = std::move(outline->block_counts);
  skip_full_runs();
  return {};
}

void SnapshotAssembler::skip_full_runs() {
  while (wants_block() && open_run().blocks.size() == block_counts_[run_]) ++run_;
}

Status SnapshotAssembler::add_block(Block block) {
  if (Status status = check_block({*schema_, traits_}, open_run(), block); !status) return status;
  content_bytes_ += content_size(block);
  blocks_of_run(*snapshot_, run_).push_back(std::move(block));
  skip_full_runs();
  return {};
}

Status SnapshotAssembler::add_block_payload(Buffer payload) {
  auto block = parse_block_payload(std::move(payload), open_run().components.size());
  if (!block) return Error{"the sizes of its columns do not add up"};
  return add_block(std::move(*block));
}

// Each block of the base serves once, so that a small delta cannot make a huge snapshot.
std::optional<ListedBlock> SnapshotAssembler::claim_base_block(std::uint64_t number) {
  if (number >= base_blocks_.size()) return std::nullopt;
  const ListedBlock claimed = std::exchange(base_blocks_[static_cast<std::size_t>(number)], {});
  return claimed.block != nullptr ? std::optional(claimed) : std::nullopt;
}

Status SnapshotAssembler::add_block_patch(Bytes payload) {
  ByteCursor in(payload);
  const std::optional<ListedBlock> base = claim_base_block(in.varint());
  const auto hash = in.fixed<std::uint64_t>();
  if (!base) return wrong_base_error();
  std::optional<Block> block = patches_.apply({*base_->schema, base_traits_}, *base, in);
  if (!block || content_hash(*block, 0) != hash) return wrong_base_error();
  // Unchanged columns are copied too: sharing them would keep every earlier block alive.
  Buffer memory = pool_.acquire(packed_size(*block));
  if (!memory.owner) return Error{"there is not enough memory for it"};
  return add_block(pack_block(std::move(*block), std::move(memory)));
}

Status SnapshotAssembler::add_kept_blocks(Bytes payload) {
  ByteCursor in(payload);
  const std::uint64_t first = in.varint();
  const auto expected_hash = in.fixed<std::uint64_t>();
  const std::uint64_t count = in.varint();
  std::uint64_t hash = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::optional<ListedBlock> base = claim_base_block(first + i);
    if (!base || !wants_block() || !add_block(*base->block)) return wrong_base_error();
    hash = content_hash(*base->block, hash);
  }
  if (!in.ok() || hash != expected_hash) return wrong_base_error();
  return {};
}

void SnapshotAssembler::add_attachment(Bytes bytes, std::shared_ptr<const void> storage) {
  Attachment& attachment = snapshot_->attachments[attachment_++];
  attachment.bytes = bytes;
  attachment.storage = std::move(storage);
  content_bytes_ += bytes.size();
}

Status SnapshotAssembler::add_attachment_patch(Bytes payload) {
  ByteCursor in(payload);
  const std::size_t index = in.varint32();
  const auto hash = in.fixed<std::uint64_t>();
  if (index >= base_attachment_used_.size() || base_attachment_used_[index])
    return wrong_base_error();
  base_attachment_used_[index] = true;

  ByteSink patched;
  apply_byte_runs(base_->attachments[index].bytes, in, patched);
  if (!in.ok() || hash_bytes(patched.bytes()) != hash) return wrong_base_error();
  Buffer memory = pool_.acquire(patched.size());
  if (!memory.owner) return Error{"there is not enough memory for it"};
  copy_bytes(memory.bytes.data(), patched.bytes());
  add_attachment(memory.bytes, std::move(memory.owner));
  return {};
}

}  // namespace vitrine::detail
