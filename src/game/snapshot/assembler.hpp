#pragma once

#include <vitrine/snapshot.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/buffer_pool.hpp"
#include "game/snapshot/patch.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::detail {

// Puts a snapshot together from the payloads of its chunks, and checks each as it comes.
class SnapshotAssembler {
 public:
  // `base` may be null, except for a delta, and outlives the assembler.
  SnapshotAssembler(BufferPool pool, const Snapshot* base, bool is_delta);

  // The message says what is wrong, but not where.
  Status add(ChunkKind kind, Buffer payload);

  [[nodiscard]] bool done() const;
  [[nodiscard]] std::uint64_t content_bytes() const { return content_bytes_; }
  // What the next chunk should hold: "the schema", "block 2 of table 7".
  [[nodiscard]] std::string position() const;
  Result<Snapshot> finish();

 private:
  Status add_schema(Bytes payload);
  Status add_outline(Bytes payload);
  Status add_block_payload(Buffer payload);
  Status add_block_patch(Bytes payload);
  Status add_kept_blocks(Bytes payload);
  Status add_block(Block block);
  Status add_attachment_patch(Bytes payload);
  void add_attachment(Bytes bytes, std::shared_ptr<const void> storage);

  Status load_base();
  [[nodiscard]] std::optional<ListedBlock> claim_base_block(std::uint64_t number);
  [[nodiscard]] bool wants_block() const { return run_ < block_counts_.size(); }
  [[nodiscard]] BlockRun open_run() const { return block_run(*snapshot_, run_); }
  void skip_full_runs();

  BufferPool pool_;
  const Snapshot* base_;
  bool is_delta_;
  std::vector<ListedBlock> base_blocks_;  // A block is nulled when it has been used.
  std::vector<bool> base_attachment_used_;
  std::vector<TypeTraits> base_traits_;
  PatchApplier patches_;

  std::shared_ptr<const Schema> schema_;
  std::vector<TypeTraits> traits_;
  std::optional<Snapshot> snapshot_;  // from the outline on
  std::vector<std::uint32_t> block_counts_;
  std::size_t run_ = 0;
  std::size_t attachment_ = 0;
  std::uint64_t content_bytes_ = 0;
};

}  // namespace vitrine::detail
