// The input is a .vsnap stream, and then any deltas, each against the snapshot before it.
#include <algorithm>
#include <cstdint>
#include <optional>

#include "fuzz/console_uses.hpp"
#include "fuzz/game_uses.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/snapshot_chunks.hpp"
#include "game/snapshot/decoder.hpp"
#include "game/snapshot/encoder.hpp"

namespace {

using namespace vitrine;
using namespace vitrine::fuzz;
using detail::Bytes;

// As from a socket: in pieces, and with no word on the size.
Result<Snapshot> decode_streamed(Bytes bytes, const std::optional<Snapshot>& base) {
  detail::SnapshotDecoder decoder({.base = base});
  for (std::size_t step = 1; !bytes.empty(); step = step * 3 + 1) {
    const std::size_t size = std::min(step, bytes.size());
    if (Status status = decoder.feed(bytes.first(size)); !status) return status.error();
    require(decoder.progress() >= 0 && decoder.progress() <= 1, "progress is out of range");
    bytes = bytes.subspan(size);
  }
  return decoder.finish();
}

void require_same(const Result<Snapshot>& snapshot, const ByteVector& encoded) {
  require_success(snapshot);
  require(encode_snapshot(*snapshot) == encoded, "a snapshot comes back changed");
}

std::optional<Snapshot> decode_both_ways(Bytes bytes, const std::optional<Snapshot>& base) {
  const Result<Snapshot> whole = detail::decode_whole(bytes, {.base = base});
  const Result<Snapshot> streamed = decode_streamed(bytes, base);
  if (!whole) {
    require(!streamed && !whole.error().message.empty(), "the two ways to decode disagree");
    return std::nullopt;
  }
  require_success(validate_snapshot(*whole));
  const ByteVector encoded = encode_snapshot(*whole);
  require_same(streamed, encoded);
  require_same(decode_snapshot(encoded), encoded);
  if (base) require_same(decode_delta(*base, encode_delta(*base, *whole)), encoded);
  return in_separate_pieces(*whole);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Budget budget(size);
  std::optional<Snapshot> before;
  std::optional<Snapshot> last;
  for (const ByteVector& stream : sealed_streams(std::as_bytes(std::span(data, size)))) {
    std::optional<Snapshot> next = decode_both_ways(stream, last);
    if (!next) return 0;
    before = std::exchange(last, std::move(next));
  }
  static const Snapshot usual = game_snapshots().at(1);
  show_in_console(*last);
  compare_in_console(before.value_or(usual), *last);
  load_into_game(*last);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const ByteVector changed = mutate_streams(std::as_bytes(std::span(data, size)), random);
  detail::copy_bytes(data, Bytes(changed).first(std::min(changed.size(), most)));
  return std::min(changed.size(), most);
}
