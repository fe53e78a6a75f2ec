#include <gmock/gmock.h>
#include <vitrine/ecs.hpp>

#include "console/formats/files.hpp"
#include "console/query/view.hpp"
#include "game/snapshot/decoder.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/stream_format.hpp"
#include "product/limits/by_hand.hpp"
#include "support/files.hpp"
#include "support/snapshot_builder.hpp"

namespace limited {
struct Ping {};
struct Needs {
  static constexpr vitrine::ComponentOptions vitrine_options{.acyclic = true};
};
}  // namespace limited

namespace vitrine::test {
namespace {

using testing::HasSubstr;

// What is one past a limit can be neither read nor written.
template <class Make>
void expect_limit(std::size_t most, const std::string& message, Make make) {
  SCOPED_TRACE(message);
  EXPECT_EQ(error_of(decode_snapshot(encode_snapshot(make(most)))), "no error");
  const Snapshot over = make(most + 1);
  EXPECT_THAT(error_of(decode_snapshot(detail::encode_whole(over, {}))), HasSubstr(message));
  EXPECT_THAT(error_of(try_encode_snapshot(over)), HasSubstr(message));
  const TempFolder folder;
  EXPECT_THAT(error_of(write_snapshot(over, folder.file("over.vsnap"))), HasSubstr(message));
}

TEST(SnapshotLimits, OfLists) {
  expect_limit(65536, "limit of 65,536 types", [](std::size_t count) {
    return snapshot_with({std::vector(count, empty_struct), {}});
  });
  expect_limit(4096, "limit of 4,096 components in one table",
               [](std::size_t count) { return one_entity_with({empty_struct}, count); });
  expect_limit(65536, "limit of 65,536 notes", [](std::size_t count) {
    return Snapshot{.notes = std::vector<std::string>(count)};
  });
  expect_limit(65536, "limit of 65,536 attachments", [](std::size_t count) {
    return Snapshot{.attachments = std::vector<Attachment>(count)};
  });
  expect_limit(16384, "limit of 16,384 enumerators", [](std::size_t count) {
    return snapshot_with({{{.kind = Kind::uint8, .size = 1},
                           {.kind = Kind::enumeration,
                            .size = 1,
                            .enumerators = std::vector<SchemaEnumerator>(count)}},
                          {}});
  });
}

TEST(SnapshotLimits, ALongListIsRefusedByItsLengthAlone) {
  const auto long_list_after = [](const std::string& start) {
    detail::ByteSink bytes;
    bytes.append(detail::text_bytes(start));
    bytes.varint((1 << 20) + 1);
    return as_string(bytes.bytes()) + std::string(7 << 20, '\xff');
  };
  const auto schema_fault = [&](const std::string& start) {
    return error_of(detail::decode_schema(detail::text_bytes(long_list_after(start))));
  };
  const auto outline_fault = [&](std::size_t zeros) {
    const std::string bytes = long_list_after(std::string(zeros, '\0'));
    return error_of(detail::decode_outline(detail::text_bytes(bytes)));
  };
  EXPECT_THAT(schema_fault({'\0'}), HasSubstr("limit of 1,048,576 components"));
  EXPECT_THAT(schema_fault('\1' + std::string(7, '\0')), HasSubstr("1,048,576 declared fields"));
  EXPECT_THAT(outline_fault(10), HasSubstr("limit of 1,048,576 tables"));
  EXPECT_THAT(outline_fault(11), HasSubstr("limit of 1,048,576 pools"));
}

TEST(SnapshotLimits, OfNames) {
  expect_limit(16384, "name over the limit of 16 KiB", [](std::size_t size) {
    return snapshot_with({{{.name = std::string(size, 'x')}}, {}});
  });
  expect_limit(16384, "name over the limit of 16 KiB", [](std::size_t size) {
    return snapshot_with({{empty_struct}, {{.name = std::string(size, 'x')}}});
  });
  expect_limit(1024, "name is over the limit of 1 KiB", [](std::size_t size) {
    const SchemaType type{.kind = Kind::structure, .fields = {{.name = std::string(size, 'x')}}};
    return snapshot_with({{empty_struct, type}, {}});
  });
}

TEST(SnapshotLimits, OfValuesThatNoBytesBack) {
  expect_limit(127, "more values than bytes", [](std::size_t count) {
    const SchemaType array{.kind = Kind::array, .count = static_cast<std::uint32_t>(count)};
    return snapshot_with({{empty_struct, array}, {}});
  });
  expect_limit(15, "elements with far more values than bytes", [](std::size_t count) {
    const SchemaType array{.kind = Kind::array, .count = static_cast<std::uint32_t>(count)};
    return snapshot_with(
        {{empty_struct, array, {.kind = Kind::vector, .size = 8, .element = 1}}, {}});
  });
  expect_limit(256, "limit of 256 rows", [](std::size_t rows) {
    Snapshot snapshot = snapshot_with({{empty_struct}, {{.name = "Ping", .role = Role::event}}});
    snapshot.pools.push_back({0, {{.rows = static_cast<std::uint32_t>(rows), .columns = {{}}}}});
    return snapshot;
  });
}

TEST(SnapshotLimits, AGameMayStillSendManyEmptyEvents) {
  World world;
  const auto reader = world.reader<limited::Ping>();
  for (int i = 0; i < 1000; ++i) world.send(limited::Ping{});
  const TempFolder folder;
  for (const char* name : {"pings.vsnap", "pings.json"}) {
    ASSERT_TRUE(formats::save_snapshot(world.snapshot(), folder.file(name)));
    const analysis::View view(*formats::open_snapshot(folder.file(name)));
    EXPECT_EQ(view.count(*view.find_component("limited::Ping", Role::event)), 1000U);
  }
}

TEST(SnapshotLimits, EachRoleLivesWhereTheFormatSays) {
  for (const Role role : {Role::relation, Role::resource, Role::event}) {
    Snapshot snapshot = one_entity_with({empty_struct}, 1);
    snapshot.schema = snapshot_with({{empty_struct}, {{.name = "c0", .role = role}}}).schema;
    EXPECT_THAT(error_of(World().restore(snapshot)), HasSubstr("a role that no table can hold"));
  }
  Snapshot snapshot = snapshot_with({{empty_struct}, {{.name = "c0", .role = Role::group}}});
  snapshot.pools.emplace_back();
  EXPECT_THAT(error_of(validate_snapshot(snapshot)), HasSubstr("a role that no pool can hold"));
}

TEST(SnapshotLimits, AHeaderAloneGetsLittleMemory) {
  detail::SnapshotDecoder decoder;
  ASSERT_TRUE(decoder.feed(detail::encode_stream_header({})));
  ASSERT_TRUE(
      decoder.feed(detail::encode_chunk_header({.stored_size = 1 << 30, .size = 1 << 30}, 0)));
  EXPECT_LE(decoder.space().size(), 4U << 20);
}

TEST(SnapshotLimits, AConsoleSplitsOnlySoManyComponentsIntoColumns) {
  const SchemaType wide{.kind = Kind::structure,
                        .fields = std::vector(100, SchemaField{"f", 0, 1})};
  const Snapshot snapshot = one_entity_with({wide, empty_struct}, 4000);
  ASSERT_TRUE(validate_snapshot(snapshot));
  const analysis::View view(snapshot);
  EXPECT_GT(view.columns().size(), 10'000U);
  EXPECT_LT(view.columns().size(), 40'000U);
  EXPECT_EQ(view.columns().back().name, "c3999");
}

TEST(WorldLimits, ASmallSaveCannotBringHugeUnknownTypes) {
  const auto fault_of_size = [](std::uint32_t size) {
    Snapshot snapshot =
        snapshot_with({{{.name = "Blob", .size = size, .memory_size = size, .raw = true}},
                       {{.name = "Blob", .role = Role::resource}}});
    snapshot.pools.emplace_back();
    return error_of(World().restore(snapshot));
  };
  EXPECT_EQ(fault_of_size(1 << 20), "no error");
  EXPECT_THAT(fault_of_size(16 << 20), HasSubstr("does not know are over the limit"));
}

TEST(WorldLimits, ManyUnknownComponentsMayShareALongEnum) {
  SchemaType item{.name = "Item", .kind = Kind::enumeration, .size = 2, .element = 1};
  for (int i = 0; i < 2000; ++i)
    item.enumerators.push_back({"a_rather_long_name_" + std::to_string(i), i});
  Snapshot snapshot = one_entity_with({item, {.kind = Kind::uint16, .size = 2}}, 40);
  const std::uint16_t value = 7;
  for (Column& column : snapshot.tables[0].blocks[0].columns)
    column.records = std::as_bytes(std::span(&value, 1));
  EXPECT_EQ(error_of(World().restore(snapshot)), "no error");
}

TEST(WorldLimits, ARefusedSaveLeavesNoTypeBehind) {
  Snapshot snapshot = one_entity_with({empty_struct}, 2);
  snapshot.schema = snapshot_with({{empty_struct}, {{.name = "Stranger"}, {.name = ""}}}).schema;
  World world;
  EXPECT_THAT(error_of(world.merge(snapshot)), HasSubstr("has no name"));
  EXPECT_EQ(world.find_component("Stranger"), ComponentId::none);
}

TEST(WorldLimits, ACycleIsFoundAmongPairsInAnyOrder) {
  const auto fault_of_pairs =
      [](const std::vector<std::pair<std::uint32_t, std::uint32_t>>& pairs) {
        std::vector<Entity> sources;
        std::vector<Entity> targets;
        for (const auto& [source, target] : pairs) {
          sources.emplace_back(source, 0);
          targets.emplace_back(target, 0);
        }
        World world;
        static_cast<void>(world.id<limited::Needs, Role::relation>());
        const Status status =
            world.restore(SnapshotBuilder()
                              .table(entity_range(0, 5))
                              .pool({.role = Role::relation},
                                    std::vector<limited::Needs>(pairs.size()), sources, targets)
                              .finish());
        EXPECT_TRUE(world.validate());
        if (status) {
          EXPECT_FALSE(world.relate<limited::Needs>(targets[0], sources[0]));
        }
        return error_of(status);
      };
  EXPECT_EQ(fault_of_pairs({{0, 1}, {0, 2}, {2, 3}, {1, 3}, {3, 4}}), "no error");
  EXPECT_THAT(fault_of_pairs({{0, 1}, {3, 3}}), HasSubstr("#3 is part of a cycle"));
  EXPECT_THAT(fault_of_pairs({{0, 1}, {2, 3}, {3, 4}, {3, 1}, {1, 2}}), HasSubstr("cycle"));
}

struct Chain {
  std::vector<Chain> next;
};

TEST(SnapshotLimits, AWorldIsNotSavedWithoutItsDeepestValues) {
  World world;
  Chain* last = &world.get<Chain>(world.spawn(Chain{}));
  for (int depth = 0; depth < 128; ++depth) last = &last->next.emplace_back();
  EXPECT_EQ(error_of(world.save()), "no error");
  last->next.emplace_back();
  EXPECT_THAT(error_of(world.save()), HasSubstr("nested over 128 deep"));
}

}  // namespace
}  // namespace vitrine::test
