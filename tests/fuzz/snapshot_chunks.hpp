// Takes .vsnap streams apart and puts them together with right checksums, so that a changed byte
// reaches the code behind them.
#pragma once

#include <vitrine/snapshot.hpp>

#include <cstddef>
#include <random>
#include <vector>

#include "game/snapshot/stream_format.hpp"

namespace vitrine::fuzz {

using ByteVector = std::vector<std::byte>;

// Cuts before each stream's header, and makes each checksum match.
[[nodiscard]] std::vector<ByteVector> sealed_streams(detail::Bytes bytes);

// Changes one chunk, or the order of chunks, and keeps the sizes right. It needs libFuzzer.
[[nodiscard]] ByteVector mutate_streams(detail::Bytes bytes, std::minstd_rand& random);

// A copy with each piece in an allocation of its own, so that a sanitizer sees reads past its end.
[[nodiscard]] Snapshot in_separate_pieces(Snapshot snapshot);

// With one of libFuzzer's own mutations. It may grow by `room` bytes.
void mutate_bytes(ByteVector& bytes, std::size_t room);

}  // namespace vitrine::fuzz
