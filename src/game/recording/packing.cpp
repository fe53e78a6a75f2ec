#include "game/recording/packing.hpp"

#include "game/snapshot/encoder.hpp"

#include <algorithm>

namespace vitrine::recording {
namespace {

// The numbers are stored in files.
enum class Packing : std::uint8_t { plain = 0, zstd = 1, zstd_in_planes = 2 };

constexpr std::size_t least_packed_size = 64;
constexpr std::size_t trial_size = 16 << 10;

// Numbers that changed a little differ in their low bytes only. Putting every fourth byte together
// keeps those apart from the zeros.
template <bool Splitting>
void move_planes(const std::byte* __restrict from, std::byte* __restrict to, std::size_t size) {
  const std::size_t words = size / 4;
  for (std::size_t word = 0; word < words; ++word) {
    for (std::size_t plane = 0; plane < 4; ++plane) {
      const std::size_t mixed = 4 * word + plane;
      const std::size_t split = plane * words + word;
      to[Splitting ? split : mixed] = from[Splitting ? mixed : split];
    }
  }
  std::copy(from + 4 * words, from + size, to + 4 * words);
}

}  // namespace

detail::Buffer RecordPacker::compress(Bytes bytes, bool in_planes) {
  detail::Buffer planes;
  if (in_planes) {
    planes = pool_.acquire(bytes.size());
    if (!planes.owner) return {};
    move_planes<true>(bytes.data(), planes.bytes.data(), bytes.size());
    bytes = planes.bytes;
  }
  return compressor_.compress({&bytes, 1}, bytes.size());
}

void RecordPacker::pack_part(Bytes part, detail::ByteSink& out) {
  out.clear();
  detail::Buffer packed;
  bool in_planes = false;
  if (part.size() >= least_packed_size) {
    const std::size_t tried = std::min(part.size(), trial_size);
    const Bytes trial = part.subspan((part.size() - tried) / 2, tried);
    const detail::Buffer whole = compress(trial, false);
    const detail::Buffer split = compress(trial, true);
    in_planes = split.owner && (!whole.owner || split.bytes.size() < whole.bytes.size());
    packed = tried < part.size() ? compress(part, in_planes) : in_planes ? split : whole;
  }
  if (!packed.owner) {
    out.fixed(Packing::plain);
    return out.append(part);
  }
  out.fixed(in_planes ? Packing::zstd_in_planes : Packing::zstd);
  out.varint(part.size());
  out.append(packed.bytes);
}

Record RecordPacker::pack(const Record& record) {
  if (!detail::compression_available()) return record;
  pack_part(record.head().bytes, head_);
  pack_part(record.body().bytes, body_);
  pool_.trim(std::chrono::seconds(1));
  const std::size_t size = RecordHeader::size + head_.bytes().size() + body_.bytes().size();
  if (size >= record.bytes().size()) return record;
  const auto kind =
      static_cast<RecordKind>(static_cast<std::uint32_t>(record.kind()) | packed_kind);
  return Record::make(pool_, kind, head_.bytes(), body_.bytes()).value_or(record);
}

Result<detail::Buffer> unpack_part(Bytes packed, detail::BufferPool& pool) {
  const Error malformed{"its compressed bytes are malformed"};
  detail::ByteCursor in(packed);
  const auto packing = in.fixed<Packing>();
  const std::uint64_t size = packing == Packing::plain ? in.remaining() : in.varint();
  const Bytes stored = in.take(in.remaining());
  if (!in.ok() || packing > Packing::zstd_in_planes || size > max_body_size) return malformed;
  if (stored.size() < detail::least_stored_size(size)) {
    return Error{"it expands beyond the limit of 256 times"};
  }
  const bool in_planes = packing == Packing::zstd_in_planes;
  detail::Buffer part = pool.acquire(static_cast<std::size_t>(size));
  const detail::Buffer target = in_planes ? pool.acquire(part.bytes.size()) : part;
  if (!part.owner || !target.owner) return Error{no_memory_for_it};
  if (packing == Packing::plain) {
    detail::copy_bytes(part.bytes.data(), stored);
  } else if (!detail::decompress(stored, target.bytes)) {
    return malformed;
  }
  if (in_planes) move_planes<false>(target.bytes.data(), part.bytes.data(), part.bytes.size());
  return part;
}

}  // namespace vitrine::recording
