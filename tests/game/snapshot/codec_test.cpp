#include <numeric>
#include <random>

#include "base/checksum.hpp"
#include "game/snapshot/decoder.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/samples.hpp"
#include "game/snapshot/stored_types.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::test {
namespace {

using Stream = std::vector<std::byte>;

void append_chunk(Stream& stream, detail::ChunkHeader header, std::uint64_t number,
                  detail::Bytes payload = {}) {
  header.checksum = detail::hash_bytes(payload);
  const detail::HeaderBytes bytes = detail::encode_chunk_header(header, number);
  stream.insert(stream.end(), bytes.begin(), bytes.end());
  stream.insert(stream.end(), payload.begin(), payload.end());
}

// Makes the stream again with right checksums, after `change` has had each payload. That takes
// damage past the checksums to the checks behind them.
template <class Change>
Stream reframe(const Stream& original, Change change) {
  Stream stream(original.begin(), original.begin() + 32);
  for (std::uint64_t at = 32, number = 0; at < original.size(); ++number) {
    const auto header = *detail::decode_chunk_header(
        detail::load_bytes<detail::HeaderBytes>(&original[at]), number);
    Stream payload(original.data() + at + 32, original.data() + at + 32 + header.stored_size);
    change(number, payload);
    append_chunk(stream, header, number, payload);
    at += 32 + header.stored_size;
  }
  return stream;
}

// Reads every value of a snapshot, so that a sanitizer sees whatever validation let through.
void load_everything(const Snapshot& snapshot) {
  detail::StoredTypes types;
  for (const Table& table : snapshot.tables) {
    for (std::size_t i = 0; i < table.components.size(); ++i) {
      const TypeIndex stored = snapshot.schema->components[table.components[i]].type;
      const Result<const TypeInfo*> made = types.make(*snapshot.schema, stored);
      if (!made) continue;
      const TypeInfo& type = **made;
      const auto loader = detail::ValueLoader::make(*snapshot.schema, stored, type);
      for (const Block& block : table.blocks) {
        value::SharedObjects shared;
        if (!loader || !loader->check(block.columns[i], block.rows, shared)) continue;
        std::vector<std::uint64_t> memory(block.rows * type.size / 8 + 1);
        loader->construct(block.columns[i], 0, block.rows, memory.data(), shared);
        if (type.operations.destroy) type.operations.destroy(type, memory.data(), block.rows);
      }
    }
  }
}

TEST(Checksum, IsXxh64) {
  const auto hash = [](std::string_view text) {
    return detail::hash_bytes(detail::text_bytes(text));
  };
  EXPECT_EQ(hash(""), 0xef46db3751d8e999U);
  EXPECT_EQ(hash("abc"), 0x44bc2cf5ad770999U);
  EXPECT_EQ(hash("The quick brown fox jumps over the lazy dog"), 0x0b242d361fda71bcU);
}

TEST(Checksum, DoesNotDependOnThePieces) {
  const Stream bytes = encode_snapshot(sample_snapshot());
  for (std::size_t step = 1; step < 70; ++step) {
    detail::Hasher hasher(5);
    for (std::size_t at = 0; at < bytes.size(); at += step) {
      hasher.add(std::span(bytes).subspan(at, std::min(step, bytes.size() - at)));
    }
    ASSERT_EQ(hasher.finish(), detail::hash_bytes(bytes, 5)) << step;
  }
}

TEST(Codec, GivesBackWhatWentIn) {
  const Snapshot original = sample_snapshot();
  const Snapshot decoded = *decode_snapshot(encode_snapshot(original));
  EXPECT_EQ(*decoded.schema, *original.schema);
  EXPECT_EQ(encode_snapshot(decoded), encode_snapshot(original));
  EXPECT_EQ(decode_snapshot(encode_snapshot({}))->entity_count(), 0U);
}

TEST(Codec, SendsColumnsFromWhereTheyLieAndKeepsThemWhereTheyArrive) {
  const Snapshot original = snapshot_of(std::vector<sample::Position>(100'000, {1, 2}));
  const std::byte* sent = original.tables[0].blocks[1].columns[0].records.data();
  detail::SnapshotEncoder encoder(original);
  detail::SnapshotDecoder decoder;
  const std::byte* received = nullptr;
  double progress = 0;
  while (!encoder.done()) {
    const detail::EncodedPart part = encoder.next(1);
    for (const detail::Bytes piece : part.pieces) {
      if (piece.data() == sent) received = decoder.space().data();
      ASSERT_TRUE(decoder.feed(piece));
      EXPECT_LE(std::exchange(progress, decoder.progress()), decoder.progress());
    }
  }
  EXPECT_EQ(progress, 1);
  EXPECT_EQ(decoder.finish()->tables[0].blocks[1].columns[0].records.data(), received);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(received) % 64, 0U);
}

TEST(Codec, TakesAStreamByteByByteAndSharesAnEqualSchema) {
  const Snapshot earlier = sample_snapshot(1);
  const Stream bytes = encode_snapshot(sample_snapshot());
  detail::SnapshotDecoder decoder({.base = earlier});
  for (const std::byte& byte : bytes) ASSERT_TRUE(decoder.feed({&byte, 1}));
  const Snapshot decoded = *decoder.finish();
  EXPECT_EQ(encode_snapshot(decoded), bytes);
  EXPECT_EQ(decoded.schema, earlier.schema);
}

TEST(Codec, TakesAHugeChunkFromAStreamOfUnknownSize) {
  SnapshotWriter writer;
  const std::span<std::byte> room = writer.add_attachment("big", 25 << 20);
  std::memset(room.data(), 7, room.size());
  const Snapshot original = *writer.finish();
  const detail::EncodedPart all = detail::SnapshotEncoder(original).next(SIZE_MAX);
  detail::SnapshotDecoder decoder;
  for (const detail::Bytes piece : all.pieces) ASSERT_TRUE(decoder.feed(piece));
  EXPECT_TRUE(detail::same_bytes(decoder.finish()->attachments[0].bytes, room));
}

TEST(Codec, CompressesEvenWhatIsAllZeros) {
  if (!detail::compression_available()) GTEST_SKIP() << "built without zstd";
  SnapshotWriter writer;
  add_table(writer, first_entities(50'000), std::vector<sample::Position>(50'000));
  std::memset(writer.add_attachment("zeros", 1 << 20).data(), 0, 1 << 20);
  const Snapshot original = *writer.finish();
  const Stream small = detail::encode_whole(original, {.compress = true});
  EXPECT_LT(small.size(), original.byte_count() / 10);
  EXPECT_TRUE(encode_snapshot(*decode_snapshot(small)) == encode_snapshot(original));
}

TEST(Codec, NamesWhatIsWrongWithTheWholeStream) {
  Stream bytes = encode_snapshot(sample_snapshot());
  EXPECT_THAT(message_of(decode_snapshot({})), HasSubstr("empty"));
  EXPECT_THAT(message_of(decode_snapshot(detail::text_bytes("{}"))),
              HasSubstr("not a Vitrine snapshot"));
  EXPECT_THAT(message_of(detail::decode_whole(bytes, {.max_bytes = 1000})),
              HasSubstr("limit of 1000 bytes"));
  bytes.push_back({});
  EXPECT_THAT(message_of(decode_snapshot(bytes)), HasSubstr("more bytes after"));
  bytes[8] = std::byte{detail::snapshot_format_version + 1};
  detail::store_bytes(&bytes[24], detail::hash_bytes(std::span(bytes).first(24)));
  EXPECT_THAT(message_of(decode_snapshot(bytes)), HasSubstr("newer version"));
}

TEST(Codec, AStreamCutAtAnyByteIsCalledCutOff) {
  const Stream bytes = encode_snapshot(sample_snapshot());
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    ASSERT_THAT(message_of(decode_snapshot(std::span(bytes).first(size))),
                HasSubstr("cut off after " + std::to_string(size) + " bytes"));
  }
}

TEST(Codec, AChangeToAnyByteIsCalledCorrupt) {
  for (const bool compress : {false, true}) {
    Stream bytes = detail::encode_whole(sample_snapshot(), {.compress = compress});
    for (std::size_t at = 8; at < bytes.size(); ++at) {
      const auto bit = static_cast<std::byte>(1 << at % 8);
      bytes[at] ^= bit;
      ASSERT_THAT(message_of(decode_snapshot(bytes)), HasSubstr("corrupt")) << at;
      bytes[at] ^= bit;
    }
  }
}

TEST(Codec, DamageBehindRightChecksumsIsRefusedOrHarmless) {
  const Snapshot base = sample_snapshot(1);
  const Stream streams[] = {encode_snapshot(sample_snapshot()),
                            encode_delta(base, sample_snapshot())};
  std::mt19937 random(2);
  int refused = 0;
  const int rounds = 3000;
  for (int round = 0; round < rounds; ++round) {
    const std::uint64_t victim = random() % 6;
    const Stream damaged =
        reframe(streams[round % 4 / 3], [&](std::uint64_t number, Stream& payload) {
          for (auto changes = 1 + random() % 3; number == victim && changes > 0; --changes) {
            payload[random() % payload.size()] =
                static_cast<std::byte>(random() % 2 ? random() : random() % 24);
          }
        });
    const Result<Snapshot> decoded = decode_delta(base, damaged);
    refused += decoded ? 0 : 1;
    if (!decoded) continue;
    ASSERT_EQ(message_of(validate_snapshot(*decoded)), "no error") << round;
    load_everything(*decoded);
  }
  EXPECT_GT(refused, rounds / 10);
  EXPECT_LT(refused, rounds);
}

TEST(Codec, ATinyFileCannotAskForMuchMemory) {
  const Stream padding(30);
  const std::uint64_t huge = std::uint64_t{3} << 30;
  for (const bool compressed : {false, true}) {
    const detail::HeaderBytes header = detail::encode_stream_header({false, huge});
    Stream bytes(header.begin(), header.end());
    append_chunk(bytes,
                 {detail::ChunkKind::block, compressed, compressed ? padding.size() : huge, huge},
                 0, padding);
    const detail::BufferPool pool;
    EXPECT_FALSE(detail::decode_whole(bytes, {.pool = pool}));
    EXPECT_EQ(pool.idle_bytes(), 0U);
  }
}

TEST(Codec, SkipsChunksThatALaterVersionMayAdd) {
  const Stream plain = encode_snapshot({});
  Stream bytes(plain.begin(), plain.begin() + 32);
  append_chunk(bytes, {detail::ChunkKind::first_skippable, false, 3, 3}, 0, Stream(3));
  reframe(plain, [&](std::uint64_t number, Stream& payload) {
    const auto kind = number == 0 ? detail::ChunkKind::schema : detail::ChunkKind::outline;
    append_chunk(bytes, {kind, false, payload.size(), payload.size()}, number + 1, payload);
  });
  EXPECT_EQ(message_of(decode_snapshot(bytes)), "no error");
}

}  // namespace
}  // namespace vitrine::test
