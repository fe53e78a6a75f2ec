#include <new>
#include <random>

#include "game/snapshot/samples.hpp"

namespace sample {

class Label {
 public:
  explicit Label(std::string text = {}) : text_(std::move(text)) {}
  friend std::string to_string(const Label& label) { return "<" + label.text_ + ">"; }

 private:
  std::string text_;
};

struct Spoken {
  int volume;
  friend std::string to_string(const Spoken&) { return "spoken"; }
};

}  // namespace sample

template <>
inline constexpr bool vitrine::enable_members<sample::Label> = false;

namespace vitrine::test {
namespace {

std::optional<std::string> first_text(const Snapshot& snapshot) {
  const SchemaType& type = snapshot.schema->types[snapshot.schema->components[0].type];
  if (!type.text_offset) return std::nullopt;
  const Column& column = snapshot.tables[0].blocks[0].columns[0];
  const auto range = detail::load_bytes<HeapRange>(&column.records[*type.text_offset]);
  return std::string(reinterpret_cast<const char*>(&column.heap[range.offset]), range.count);
}

std::vector<sample::Padded> padded_over(unsigned char garbage, std::size_t count) {
  std::vector<sample::Padded> values(count);
  std::memset(static_cast<void*>(values.data()), garbage, count * sizeof(sample::Padded));
  for (std::size_t i = 0; i < count; ++i) {
    values[i].letter = 'a';
    values[i].value = static_cast<double>(i);
    values[i].flag = i % 2 == 0;
  }
  return values;
}

TEST(SnapshotWriter, CountsEntitiesComponentsAndBytes) {
  const Snapshot snapshot = sample_snapshot();
  EXPECT_EQ(message_of(validate_snapshot(snapshot)), "no error");
  EXPECT_EQ(snapshot.entity_count(), 6U);
  EXPECT_EQ(snapshot.component_count(), 7U);
  EXPECT_EQ(snapshot_of(std::vector<sample::Position>(10)).byte_count(), 160U);
}

TEST(SnapshotWriter, PlainDataKeepsItsLayoutWithPaddingZeroed) {
  const Snapshot snapshot = snapshot_of(padded_over(0xAB, 1001));
  const std::vector<sample::Padded> clean = padded_over(0, 1001);
  const Column& column = snapshot.tables[0].blocks[0].columns[0];
  EXPECT_TRUE(detail::same_bytes(column.records, std::as_bytes(std::span(clean))));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(column.records.data()) % 64, 0U);
}

TEST(SnapshotWriter, PaddingWithinVectorsIsZeroedToo) {
  using Lists = std::vector<std::vector<sample::Padded>>;
  EXPECT_EQ(encode_snapshot(snapshot_of(Lists{padded_over(0xAB, 5)})),
            encode_snapshot(snapshot_of(Lists{padded_over(0x11, 5)})));
}

TEST(SnapshotWriter, UninitialisedBoolStillGivesAValidSnapshot) {
  std::vector<sample::Padded> values(1);
  std::memset(&values[0].flag, 0xCD, 1);
  EXPECT_EQ(message_of(validate_snapshot(snapshot_of(values))), "no error");
}

TEST(SnapshotWriter, BytesDoNotDependOnHowRowsAreDividedOrOnEarlierSnapshots) {
  const std::size_t count = max_block_rows + 700;
  const std::vector<Entity> entities = first_entities(count);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < count; ++i) names.push_back(std::to_string(i * i));
  const Snapshot whole = snapshot_of(names);
  ASSERT_EQ(whole.tables[0].blocks.size(), 2U);

  SnapshotWriter writer;
  add_table(writer, first_entities(2), std::vector{sample::unit(4), sample::unit(5)});
  (void)writer.finish();
  std::mt19937 random(1);
  for (const std::size_t hint : {std::size_t{0}, std::size_t{100}, count, 3 * count}) {
    const ComponentIndex component = writer.add_component(type_of<std::string>());
    writer.begin_table({&component, 1}, hint);
    for (std::size_t done = 0; done < count;) {
      const std::size_t run = std::min<std::size_t>(random() % 3000, count - done);
      const void* const objects[] = {&names[done]};
      writer.add_rows(std::span(entities).subspan(done, run), objects);
      done += run;
    }
    EXPECT_TRUE(encode_snapshot(*writer.finish()) == encode_snapshot(whole)) << hint;
  }
}

TEST(SnapshotWriter, LargeValuesMakeShorterBlocks) {
  const std::vector<std::string> texts(600, std::string(70'000, 't'));
  const Snapshot snapshot = snapshot_of(texts);
  EXPECT_EQ(snapshot.tables[0].blocks.size(), 3U);
  EXPECT_TRUE(*load_column<std::string>(snapshot) == texts);
}

TEST(SnapshotWriter, SharesTheSchemaWhileTheComponentsStayTheSame) {
  SnapshotWriter writer;
  const auto take = [&](std::initializer_list<const TypeInfo*> types) {
    for (const TypeInfo* type : types) writer.add_component(*type);
    return writer.finish()->schema;
  };
  const auto first = take({&type_of<int>(), &type_of<sample::Position>()});
  EXPECT_EQ(take({&type_of<int>(), &type_of<sample::Position>()}), first);
  EXPECT_EQ(take({&type_of<int>()})->types.size(), 1U);
  EXPECT_EQ(take({&type_of<double>(), &type_of<int>()})->components[0].name, "double");
  EXPECT_EQ(*take({&type_of<int>(), &type_of<sample::Position>()}), *first);
}

TEST(SnapshotWriter, ReusesTheMemoryOfADroppedSnapshotOnly) {
  SnapshotWriter writer;
  const auto take = [&](float x) {
    add_table(writer, first_entities(100), std::vector<sample::Position>(100, {x, 0}));
    return *writer.finish();
  };
  const auto address = [](const Snapshot& of) { return of.tables[0].blocks[0].entities.data(); };
  const Entity* dropped = address(take(1));
  const Snapshot kept = take(2);
  EXPECT_EQ(address(kept), dropped);
  EXPECT_NE(address(take(3)), dropped);
  writer = SnapshotWriter();
  EXPECT_EQ(load_column<sample::Position>(kept)->back().x, 2);
}

TEST(SnapshotWriter, TellsApartComponentsOfOneName) {
  SnapshotWriter writer;
  for (int i = 0; i < 3; ++i) writer.add_component(type_of<int>(), {.name = "Item"});
  writer.add_component(type_of<int>(), {.name = "Item", .role = Role::resource});
  const Snapshot snapshot = *writer.finish();
  std::vector<std::string> names;
  for (const SchemaComponent& component : snapshot.schema->components)
    names.push_back(component.name);
  EXPECT_THAT(names, testing::ElementsAre("Item", "Item (2)", "Item (3)", "Item"));
}

TEST(SnapshotWriter, StoresTextWhereThereAreNoFieldsUnlessToldOtherwise) {
  const std::vector labels{sample::Label("hi")};
  const std::vector spoken{sample::Spoken{3}};
  EXPECT_EQ(first_text(snapshot_of(labels)), "<hi>");
  EXPECT_EQ(first_text(snapshot_of(labels, {.text = SnapshotText::none})), std::nullopt);
  EXPECT_EQ(first_text(snapshot_of(spoken)), std::nullopt);

  const Snapshot both = snapshot_of(spoken, {.text = SnapshotText::always});
  EXPECT_EQ(first_text(both), "spoken");
  EXPECT_EQ(load_column<sample::Spoken>(both)->front().volume, 3);
}

TEST(SnapshotWriter, SaysWhenAValueIsNestedTooDeeply) {
  std::vector<sample::Tree> trees(1);
  sample::Tree* leaf = &trees[0];
  for (std::uint32_t i = 0; i < 128; ++i) leaf = &leaf->children.emplace_back();
  EXPECT_EQ(*load_column<sample::Tree>(snapshot_of(trees)), trees);

  leaf->children.emplace_back();
  const Snapshot snapshot = snapshot_of(trees);
  EXPECT_THAT(snapshot.notes, testing::ElementsAre(HasSubstr("sample::Tree: values over")));
  EXPECT_EQ(message_of(validate_snapshot(snapshot)), "no error");
}

TEST(SnapshotWriterDeathTest, MisuseIsReported) {
  SnapshotWriter writer;
  EXPECT_DEATH(writer.begin_pool(3), "not declared");
  EXPECT_DEATH(writer.add_rows({}, {}), "needs begin_table");
}

}  // namespace
}  // namespace vitrine::test
