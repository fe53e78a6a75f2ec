#include "game/recording/patch_writer.hpp"

#include "base/assert.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/delta_plan.hpp"
#include "game/snapshot/description_codec.hpp"

#include <algorithm>
#include <numeric>

namespace vitrine::recording {
namespace {

constexpr std::size_t no_partner = SIZE_MAX;
constexpr std::size_t run_word = 8;
constexpr std::size_t max_varint_size = 10;

std::byte* put_varint(std::byte* out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<std::byte>(value | 0x80);
  *out++ = static_cast<std::byte>(value);
  return out;
}

// A run costs at most two bytes for each sixteen that it covers, apart from the first and the last.
std::size_t most_run_bytes(std::size_t size) { return size + size / 4 + 4 * max_varint_size; }

void subtract_bytes(std::byte* __restrict out, const std::byte* after, const std::byte* before,
                    std::size_t size) {
  for (std::size_t at = 0; at < size; ++at) {
    out[at] = static_cast<std::byte>(static_cast<unsigned>(after[at]) -
                                     static_cast<unsigned>(before[at]));
  }
}

std::byte* put_runs(std::byte* out, Bytes base, Bytes bytes) {
  const std::byte* before = base.data();
  const std::byte* after = bytes.data();
  const std::size_t common = std::min(base.size(), bytes.size()) / run_word * run_word;
  const auto same_word = [&](std::size_t at) {
    return detail::load_bytes<std::uint64_t>(before + at) ==
           detail::load_bytes<std::uint64_t>(after + at);
  };
  for (std::size_t at = 0; at < bytes.size();) {
    const std::size_t kept_from = at;
    while (at < common && same_word(at)) at += run_word;
    out = put_varint(out, at - kept_from);

    const std::size_t new_from = at;
    while (at < common && !same_word(at)) at += run_word;
    if (at == common) at = bytes.size();
    out = put_varint(out, at - new_from);
    const std::size_t old_until = std::clamp(base.size(), new_from, at);
    if (old_until > new_from) {
      subtract_bytes(out, after + new_from, before + new_from, old_until - new_from);
    }
    std::memcpy(out + (old_until - new_from), after + old_until, at - old_until);
    out += at - new_from;
  }
  return out;
}

bool same_schema(const Snapshot& a, const Snapshot& b) {
  return a.schema == b.schema || *a.schema == *b.schema;
}

bool same_outline(const Snapshot& a, const Snapshot& b) {
  const auto same_table = [](const Table& x, const Table& y) {
    return x.components == y.components && x.blocks.size() == y.blocks.size();
  };
  const auto same_pool = [](const Pool& x, const Pool& y) {
    return x.component == y.component && x.blocks.size() == y.blocks.size();
  };
  return a.name == b.name && a.notes == b.notes &&
         std::ranges::equal(a.tables, b.tables, same_table) &&
         std::ranges::equal(a.pools, b.pools, same_pool) &&
         std::ranges::equal(a.attachments, b.attachments, {}, &Attachment::name, &Attachment::name);
}

// The blocks, and then the attachments, each of which is a part with one piece.
class Parts {
 public:
  explicit Parts(const Snapshot* snapshot) {
    if (snapshot == nullptr) return;
    blocks_ = detail::list_blocks(*snapshot);
    attachments_ = snapshot->attachments;
  }

  [[nodiscard]] std::size_t blocks() const { return blocks_.size(); }
  [[nodiscard]] std::size_t size() const { return blocks() + attachments_.size(); }
  [[nodiscard]] std::uint32_t rows(std::size_t part) const {
    return part < blocks() ? blocks_[part].block->rows : 0;
  }
  [[nodiscard]] std::size_t pieces(std::size_t part) const {
    if (part == no_partner) return 0;
    return part < blocks() ? detail::piece_count(*blocks_[part].block) : 1;
  }
  [[nodiscard]] Bytes piece(std::size_t part, std::size_t index) const {
    if (index >= pieces(part)) return {};
    return part < blocks() ? detail::block_piece(*blocks_[part].block, index)
                           : attachments_[part - blocks()].bytes;
  }

 private:
  std::vector<detail::ListedBlock> blocks_;
  std::span<const Attachment> attachments_;
};

std::vector<std::size_t> pair_parts(const Snapshot& base, const Snapshot& state) {
  const detail::DeltaPlan plan(base, state);
  const std::size_t base_blocks = Parts(&base).blocks();
  const std::size_t blocks = Parts(&state).blocks();
  std::vector<std::size_t> partners;
  for (std::size_t block = 0; block < blocks; ++block) {
    partners.push_back(plan.base_of_block(block).value_or(no_partner));
  }
  for (std::size_t index = 0; index < state.attachments.size(); ++index) {
    const std::optional<std::size_t> partner = plan.base_of_attachment(index);
    partners.push_back(partner ? base_blocks + *partner : no_partner);
  }
  return partners;
}

}  // namespace

void PatchWriter::add_number(std::uint64_t number) {
  const std::size_t start = out_.extend(max_varint_size);
  out_.shrink_to(static_cast<std::size_t>(put_varint(out_.data() + start, number) - out_.data()));
}

void PatchWriter::add_sized(Bytes bytes) {
  add_number(bytes.size());
  const std::size_t start = out_.extend(bytes.size());
  detail::copy_bytes(out_.data() + start, bytes);
}

void PatchWriter::add_piece(std::size_t part, std::uint32_t rows, std::size_t piece, Bytes before,
                            Bytes after) {
  for (const std::size_t number : {part + 1, std::size_t{rows}, piece, after.size()}) {
    add_number(number);
  }
  const std::size_t start = out_.extend(most_run_bytes(after.size()));
  const std::byte* end = put_runs(out_.data() + start, before, after);
  VITRINE_ASSERT(end <= out_.data() + out_.size(), "the runs fit most_run_bytes");
  out_.shrink_to(static_cast<std::size_t>(end - out_.data()));
}

// A patch that says nothing is only its flags.
bool PatchWriter::finish(std::size_t start) {
  const bool differs = out_.size() > start + 1;
  differs ? add_number(0) : out_.shrink_to(start);
  return differs;
}

void PatchWriter::add_layout(const Snapshot* base, const Snapshot& state,
                             std::vector<std::size_t>& partners) {
  const bool new_schema = base == nullptr || !same_schema(*base, state);
  if (!new_schema && same_outline(*base, state)) {
    std::iota(partners.begin(), partners.end(), 0);
    return add_number(patch_has_differences);
  }
  add_number(patch_has_differences | patch_has_layout | (new_schema ? patch_has_schema : 0U));
  detail::ByteSink description;
  if (new_schema) {
    detail::encode_schema(*state.schema, description);
    add_sized(description.bytes());
    description.clear();
  }
  detail::encode_outline(state, description);
  add_sized(description.bytes());
  if (base != nullptr) partners = pair_parts(*base, state);
  for (const std::size_t partner : partners) add_number(partner == no_partner ? 0 : partner + 1);
}

bool PatchWriter::add(const Snapshot* base, const Snapshot& state) {
  const std::size_t start = out_.size();
  const Parts before(base);
  const Parts after(&state);
  std::vector<std::size_t> partners(after.size(), no_partner);
  add_layout(base, state, partners);
  for (std::size_t part = 0; part < after.size(); ++part) {
    const std::size_t partner = partners[part];
    // A queue of events without data has rows, and no bytes.
    bool must_tell_rows = after.rows(part) != before.rows(partner);
    for (std::size_t piece = 0; piece < after.pieces(part); ++piece) {
      const Bytes old = before.piece(partner, piece);
      const Bytes now = after.piece(part, piece);
      if (std::exchange(must_tell_rows, false) || !detail::same_bytes(old, now)) {
        add_piece(part, after.rows(part), piece, old, now);
      }
    }
  }
  return finish(start);
}

void PatchWriter::amend(const Snapshot& state, std::size_t attachment, Bytes bytes) {
  out_.size() == 0 ? add_number(patch_has_differences) : out_.shrink_to(out_.size() - 1);
  add_piece(Parts(&state).blocks() + attachment, 0, 0, state.attachments[attachment].bytes, bytes);
  add_number(0);
}

bool PatchWriter::add(const Snapshot& base, std::span<const ColumnUpdate> updates) {
  const std::size_t start = out_.size();
  add_number(patch_has_differences);
  const std::vector<detail::BlockRun> runs = detail::block_runs(base);
  std::vector<std::size_t> first_parts{0};
  for (const auto& run : runs) first_parts.push_back(first_parts.back() + run.blocks.size());
  for (const ColumnUpdate& update : updates) {
    std::size_t part = first_parts[update.run];
    Bytes rest = update.records.bytes;
    for (const Block& block : runs[update.run].blocks) {
      const Bytes old = block.columns[update.column].records;
      const Bytes now = rest.first(old.size());
      if (!detail::same_bytes(old, now))
        add_piece(part, block.rows, 2 + 2 * update.column, old, now);
      rest = rest.subspan(old.size());
      ++part;
    }
  }
  return finish(start);
}

}  // namespace vitrine::recording
