#include <random>

#include "game/snapshot/samples.hpp"

namespace vitrine::test {
namespace {

// Checks the round trip, and returns the delta's size.
std::size_t delta_size(const Snapshot& base, const Snapshot& next) {
  const std::vector<std::byte> delta = encode_delta(base, next);
  const Result<Snapshot> decoded = decode_delta(base, delta);
  EXPECT_EQ(message_of(decoded), "no error");
  EXPECT_TRUE(decoded && encode_snapshot(*decoded) == encode_snapshot(next));
  return delta.size();
}

TEST(Delta, OnePercentChangedCostsUnderFivePercent) {
  const std::size_t count = 70'000;
  std::vector<int> numbers(count);
  std::vector<double> reals(count);
  std::vector<std::string> names(count);
  std::mt19937 random(3);
  const auto change = [&](std::size_t row) {
    numbers[row] = static_cast<int>(random());
    reals[row] = static_cast<double>(random()) / 7;
    names[row] = std::string(random() % 20, 'n') + std::to_string(row);
  };
  const auto take = [&](bool knows_more = false) {
    SnapshotWriter writer;
    if (knows_more) writer.add_component(type_of<sample::Padded>());
    add_table(writer, first_entities(count), numbers, reals, names);
    return *writer.finish();
  };
  for (std::size_t row = 0; row < count; ++row) change(row);
  const Snapshot base = take();
  for (std::size_t i = 0; i < count / 100; ++i) change(random() % count);
  EXPECT_LT(delta_size(base, take()), base.byte_count() / 50);
  EXPECT_LT(delta_size(base, take(true)), base.byte_count() / 50);
}

TEST(Delta, UnchangedColumnsCostNothingAndUnchangedBlocksAreShared) {
  std::vector<sample::Position> positions(2 * max_block_rows);
  const Snapshot base = snapshot_of(positions);
  EXPECT_EQ(delta_size(base, snapshot_of(positions)),
            delta_size(snapshot_of(std::vector{1}), snapshot_of(std::vector{1})));

  positions.back().x = 1;
  EXPECT_LT(delta_size(base, snapshot_of(positions)), 200U);
  EXPECT_EQ(
      decode_delta(base, encode_delta(base, snapshot_of(positions)))->tables[0].blocks[0].storage,
      base.tables[0].blocks[0].storage);
}

TEST(Delta, FollowsAWorldThroughRandomChanges) {
  std::mt19937 random(4);
  std::vector<sample::Unit> units;
  std::vector<std::int16_t> numbers;
  Snapshot base;
  SnapshotWriter writer;
  for (int frame = 0; frame < 200; ++frame) {
    units.resize(random() % 3 == 0 ? random() % 40 : units.size());
    numbers.resize(random() % 3 == 0 ? random() % 300 : numbers.size());
    for (auto& unit : units) {
      if (random() % 8 == 0) unit = sample::unit(random() % 1000);
    }
    for (auto& number : numbers) {
      if (random() % 8 == 0) number = static_cast<std::int16_t>(random());
    }
    if (random() % 5 == 0) writer.add_component(type_of<sample::Padded>());
    add_table(writer, first_entities(units.size()), units);
    if (random() % 5 != 0) add_table(writer, first_entities(numbers.size(), 100), numbers);
    const std::span<std::byte> state = writer.add_attachment("state", random() % 70);
    for (std::byte& byte : state) byte = static_cast<std::byte>(random() % 20 == 0);
    const Snapshot next = *writer.finish();

    Result<Snapshot> decoded = decode_delta(base, encode_delta(base, next));
    ASSERT_EQ(message_of(decoded), "no error") << frame;
    ASSERT_TRUE(encode_snapshot(*decoded) == encode_snapshot(next)) << frame;
    base = *decoded;
  }
}

TEST(Delta, KeepsAHeapThatAnotherProgramLaidOutDifferently) {
  const Snapshot base = snapshot_of(std::vector<std::string>{"ab", "cd"});
  Snapshot next = base;
  alignas(64) const HeapRange backwards[] = {{3, 2}, {0, 2}};
  next.tables[0].blocks[0].columns[0] = {std::as_bytes(std::span(backwards)),
                                         detail::text_bytes("cd-ab")};
  EXPECT_GT(delta_size(base, next), 0U);
}

TEST(Delta, RefusesAnotherBaseOrNone) {
  const auto with = [](int first, int last) {
    std::vector<int> values(100);
    values.front() = first;
    values.back() = last;
    return snapshot_of(values);
  };
  for (const int last : {0, 1}) {
    const std::vector<std::byte> delta = encode_delta(with(0, 0), with(0, last));
    EXPECT_THAT(message_of(decode_delta(with(9, 0), delta)),
                HasSubstr("made from another snapshot"));
    EXPECT_THAT(message_of(decode_snapshot(delta)), HasSubstr("a delta"));
  }
}

}  // namespace
}  // namespace vitrine::test
