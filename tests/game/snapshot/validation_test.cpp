#include "game/snapshot/encoder.hpp"
#include "game/snapshot/samples.hpp"

namespace vitrine::test {
namespace {

std::string fault_of_types(std::vector<SchemaType> types) {
  return message_of(
      validate_snapshot({.schema = std::make_shared<Schema>(Schema{std::move(types), {}})}));
}

SchemaType structure_of(std::uint32_t size, std::vector<SchemaField> fields) {
  return {.kind = Kind::structure, .size = size, .fields = std::move(fields)};
}

template <class T>
std::string fault_of_ranges(const std::vector<HeapRange>& ranges, detail::Bytes heap) {
  Snapshot snapshot = snapshot_of(std::vector<T>(ranges.size()));
  snapshot.tables[0].blocks[0].columns[0] = {std::as_bytes(std::span(ranges)), heap};
  return message_of(validate_snapshot(snapshot));
}

TEST(Validation, RefusesTypesThatPointOutsideThemselves) {
  const SchemaType text{.kind = Kind::string, .size = 8};
  EXPECT_THAT(fault_of_types({{.kind = Kind::int32, .size = 2}}), HasSubstr("wrong size"));
  EXPECT_THAT(fault_of_types({{.kind = static_cast<Kind>(99)}}), HasSubstr("unknown kind"));
  EXPECT_THAT(fault_of_types({structure_of(8, {{"a", 0, 5}})}), HasSubstr("unknown type"));
  EXPECT_THAT(fault_of_types({text, structure_of(8, {{"a", 1, 0}})}),
              HasSubstr("outside its record"));
  EXPECT_THAT(fault_of_types({text, structure_of(12, {{"a", 0, 0}, {"b", 4, 0}})}),
              HasSubstr("overlap"));
  EXPECT_THAT(fault_of_types({{.size = 8, .text_offset = 1}}), HasSubstr("text outside"));
  EXPECT_THAT(fault_of_types({text, {.kind = Kind::enumeration, .size = 8}}),
              HasSubstr("not made of an integer"));
}

TEST(Validation, RefusesTypesWithoutEnd) {
  EXPECT_THAT(fault_of_types({structure_of(8, {{"self", 0, 0}})}), HasSubstr("contains itself"));
  EXPECT_THAT(fault_of_types({{.kind = Kind::optional, .size = 8}}), HasSubstr("contains itself"));
  EXPECT_THAT(fault_of_types({{.kind = Kind::vector, .size = 8}}), HasSubstr("nested"));
  EXPECT_THAT(fault_of_types({structure_of(0, {}), {.kind = Kind::array, .count = 1U << 31}}),
              HasSubstr("more values than bytes"));

  std::vector<SchemaType> chain{structure_of(0, {})};
  std::vector<SchemaType> doubling = chain;
  for (TypeIndex i = 0; i < 70; ++i) {
    chain.push_back(structure_of(0, {{"a", 0, i}}));
    doubling.push_back(structure_of(0, {{"a", 0, i}, {"b", 0, i}}));
  }
  EXPECT_THAT(fault_of_types(chain), HasSubstr("more than 64 types deep"));
  EXPECT_THAT(fault_of_types(doubling), HasSubstr("more values than bytes"));
  EXPECT_THAT(
      fault_of_types({structure_of(0, {}), structure_of(8192, std::vector<SchemaField>(65536))}),
      HasSubstr("more than 65,536 fields"));
}

TEST(Validation, RefusesRangesThatClaimMoreThanTheHeapHas) {
  const detail::Bytes heap = detail::text_bytes("12345678");
  EXPECT_EQ(fault_of_ranges<std::string>({{0, 3}, {3, 5}}, heap), "no error");
  EXPECT_THAT(fault_of_ranges<std::string>({{4, 5}}, heap), HasSubstr("outside the heap"));
  EXPECT_THAT(fault_of_ranges<std::string>({{0xffffffff, 2}}, heap), HasSubstr("outside the heap"));
  EXPECT_THAT(fault_of_ranges<std::string>({{0, 8}, {0, 8}}, heap), HasSubstr("overlap"));
  EXPECT_THAT(fault_of_ranges<std::vector<double>>({{0, 1U << 29}}, heap),
              HasSubstr("outside the heap"));
  EXPECT_THAT(fault_of_ranges<std::vector<sample::Frozen>>({{0, 1U << 30}}, heap),
              HasSubstr("outside the heap"));
  EXPECT_THAT(fault_of_ranges<std::optional<int>>({{0, 2}}, heap), HasSubstr("several values"));
  EXPECT_THAT(fault_of_ranges<std::optional<bool>>({{0, 1}}, heap), HasSubstr("bool"));
}

TEST(Validation, RefusesAVectorThatHoldsItself) {
  const std::uint32_t its_own_child[] = {0, 0, 1};
  const detail::Bytes bytes = std::as_bytes(std::span(its_own_child));
  Snapshot snapshot = snapshot_of(std::vector<sample::Tree>(1));
  snapshot.tables[0].blocks[0].columns[0] = {bytes, bytes};
  EXPECT_THAT(message_of(validate_snapshot(snapshot)), HasSubstr("overlap"));
}

TEST(Validation, RefusesAnEntityThatIsThereTwiceOrIsNone) {
  const auto fault_of_entities = [](const std::vector<Entity>& entities) {
    SnapshotWriter writer;
    for (const Entity entity : entities) add_table(writer, {entity}, std::vector{1});
    return message_of(decode_snapshot(detail::encode_whole(*writer.finish(), {})));
  };
  EXPECT_EQ(fault_of_entities({{5, 0}, {5, 1}, {4'000'000'000U, 0}}), "no error");
  EXPECT_THAT(fault_of_entities({{5, 1}, {6, 0}, {5, 1}}), HasSubstr("#5v1 appears twice"));
  EXPECT_THAT(fault_of_entities({Entity()}), HasSubstr("no entity"));
}

TEST(Validation, NothingIsEncodedThatWouldBeRefused) {
  const Snapshot good = snapshot_of(std::vector{1});
  SnapshotWriter writer;
  add_table(writer, {Entity()}, std::vector{1});
  const Snapshot bad = *writer.finish();
  EXPECT_THAT(message_of(try_encode_snapshot(bad)), HasSubstr("a row with no entity"));
  EXPECT_THAT(message_of(try_encode_delta(good, bad)), HasSubstr("a row with no entity"));
  EXPECT_THAT(message_of(try_encode_delta(bad, good)), HasSubstr("in its base"));
  EXPECT_TRUE(encode_snapshot(bad).empty());
  EXPECT_TRUE(encode_delta(good, bad).empty());
  EXPECT_TRUE(decode_delta(good, *try_encode_delta(good, good)));
}

TEST(Validation, RefusesTablesAndPoolsOfTheWrongShape) {
  const auto fault_after = [](void (*change)(Snapshot&)) {
    Snapshot snapshot = sample_snapshot();
    change(snapshot);
    return message_of(validate_snapshot(snapshot));
  };
  EXPECT_THAT(fault_after([](Snapshot& s) { s.tables[0].components[0] = 99; }),
              HasSubstr("unknown component"));
  EXPECT_THAT(fault_after([](Snapshot& s) { s.tables[0].components[1] = 0; }), HasSubstr("twice"));
  EXPECT_THAT(fault_after([](Snapshot& s) { s.pools.push_back(s.pools[0]); }),
              HasSubstr("two pools"));
  EXPECT_THAT(fault_after([](Snapshot& s) { s.tables[0].blocks[0].rows = 0; }),
              HasSubstr("0 rows"));
  EXPECT_THAT(fault_after([](Snapshot& s) { s.pools[0].blocks[0].targets = {}; }),
              HasSubstr("targets"));
  EXPECT_THAT(fault_after([](Snapshot& s) { s.tables[1].blocks[0].columns[0] = {}; }),
              HasSubstr("size"));
}

}  // namespace
}  // namespace vitrine::test
