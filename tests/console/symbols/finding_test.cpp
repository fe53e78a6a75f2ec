// Where debug information is looked for, and what the user hears if it is not there.
#include <sys/stat.h>

#include <filesystem>
#include <random>

#include "console/symbols/fixture.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace vitrine::symbols {
namespace {

class Finding : public WithPrograms {
 protected:
  Finding() { std::filesystem::copy_file(original_, game_.path); }

  static void objcopy(std::vector<std::string> words) {
    words.insert(words.begin(), OBJCOPY);
    const test::Outcome outcome = test::run_program(words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  [[nodiscard]] bool shows_fields() const {
    const Snapshot stored = made_by(snapshot_with(zoo::Visitor()), {game_});
    const std::string text = text_of(programs_.with_fields(stored));
    EXPECT_THAT(text, testing::AnyOf("{age_: 9}", text_of(stored)));
    return text == "{age_: 9}";
  }

  void expect_bytes_because(const std::string& cause) {
    notes_.clear();
    programs_.try_again();
    EXPECT_FALSE(shows_fields());
    EXPECT_FALSE(shows_fields());
    EXPECT_THAT(notes_,
                testing::ElementsAre(testing::AllOf(
                    testing::StartsWith("Visitor shows as bytes, because "),
                    testing::HasSubstr(cause), testing::HasSubstr("VITRINE_FIELDS(Visitor"))));
  }

  const test::TempFolder folder_;
  const std::string original_ = library_named("classes_plain");
  const std::string other_build_ = library_named("classes_optimised");
  ProgramFile game_{folder_.file("game"), *read_build_id(original_)};
};

TEST_F(Finding, EachBuildIsReadOnce) {
  EXPECT_TRUE(shows_fields());
  std::filesystem::remove(game_.path);
  EXPECT_EQ(text_of(programs_.with_fields(made_by(snapshot_with(zoo::Lamp{2}), {game_}))),
            "{lit: 2}");
}

TEST_F(Finding, NothingIsLookedForWithoutRawTypesOrWithoutAProgram) {
  std::filesystem::remove(game_.path);
  EXPECT_EQ(text_of(programs_.with_fields(made_by(snapshot_with(zoo::Urge()), {game_}))),
            "{strength: 3}");
  EXPECT_FALSE(analysis::has_debug_fields(programs_.with_fields(snapshot_with(zoo::Lamp{2}))));
  EXPECT_THAT(notes_, testing::IsEmpty());
}

TEST_F(Finding, AMissingProgramIsFoundOnceItIsBack) {
  std::filesystem::remove(game_.path);
  expect_bytes_because(game_.path + " is missing");
  std::filesystem::copy_file(original_, game_.path);
  programs_.try_again();
  EXPECT_TRUE(shows_fields());
}

TEST_F(Finding, AnotherBuildIsNeverUsed) {
  std::filesystem::remove(game_.path);
  std::filesystem::copy_file(other_build_, game_.path);
  expect_bytes_because(game_.path + " is from another build");
}

TEST_F(Finding, AProgramWithoutABuildIdIsNeverUsed) {
  objcopy({"--remove-section=.note.gnu.build-id", game_.path});
  game_.build_id.clear();
  expect_bytes_because("has no build id");
}

TEST_F(Finding, LineNumbersAreNotEnough) {
  game_ = {library_named("classes_lines"), *read_build_id(library_named("classes_lines"))};
  expect_bytes_because("has no types; compile it with -g");
}

TEST_F(Finding, AStrippedProgramNeedsItsOwnDebugFile) {
  std::filesystem::create_directory(folder_.file(".debug"));
  const std::string separate = folder_.file(".debug/symbols");
  objcopy({"--only-keep-debug", original_, separate});
  objcopy({"--strip-debug", "--add-gnu-debuglink=" + separate, game_.path});
  std::filesystem::remove(separate);
  expect_bytes_because("it is stripped");
  objcopy({"--only-keep-debug", other_build_, separate});
  expect_bytes_because("symbols is from another build");
  objcopy({"--only-keep-debug", original_, separate});
  programs_.try_again();
  EXPECT_TRUE(shows_fields());
}

TEST_F(Finding, OnlyARegularFileIsOpened) {
  ASSERT_EQ(mkfifo(folder_.file("pipe").c_str(), 0600), 0);
  for (const std::string& path : {folder_.file("pipe"), folder_.path(), game_.path + '\0' + "x",
                                  folder_.write("text", std::string(100, 'x'))}) {
    game_.path = path;
    expect_bytes_because("is not a program");
  }
  game_.path = "game";
  expect_bytes_because("its file is not known");
}

TEST_F(Finding, AMovedProgramIsFoundByItsPathOrItsFolder) {
  game_.path = folder_.file("gone/game");
  for (const std::string& given : {original_, folder_.path()}) {
    programs_ = Programs();
    programs_.look_first_in({other_build_, given});
    EXPECT_TRUE(shows_fields()) << given;
  }
}

TEST_F(Finding, AnEngineGamesLibraryIsFoundAfterItsRunHasEnded) {
  std::filesystem::create_directory(folder_.file("develop"));
  std::filesystem::rename(game_.path, folder_.file("develop/game.so"));
  game_.path = folder_.file("run-12/game-3.so");
  EXPECT_TRUE(shows_fields());
}

TEST_F(Finding, AGivenProgramMustBeOfTheSnapshotsBuild) {
  programs_.look_first_in({other_build_});
  EXPECT_TRUE(shows_fields());
  EXPECT_FALSE(analysis::has_debug_fields(programs_.with_fields(snapshot_with(zoo::Lamp{2}))));
  EXPECT_THAT(notes_, testing::ElementsAre(testing::HasSubstr("is from another build"),
                                           testing::HasSubstr("does not say which build")));
}

TEST_F(Finding, ADamagedNoteOfTheProgramIsNotUsed) {
  const Snapshot whole = made_by(snapshot_with(zoo::Visitor()), {game_});
  for (std::size_t size = 0; size < whole.attachments[0].bytes.size(); ++size) {
    Snapshot cut = whole;
    cut.attachments[0].bytes = cut.attachments[0].bytes.first(size);
    EXPECT_FALSE(analysis::has_debug_fields(programs_.with_fields(cut)));
  }
  EXPECT_THAT(notes_, testing::ElementsAre(testing::HasSubstr("cannot be read")));
}

TEST_F(Finding, ASchemaThatDoesNotSuitTheProgramStillGivesAValidSnapshot) {
  const Snapshot stored = made_by(
      snapshot_with(zoo::Pen{.herd = {{}, {}}, .inner = {zoo::Pen{.herd = {{}}}}}), {game_});
  std::mt19937 random(5);
  int widened = 0;
  for (int round = 0; round < 3000; ++round) {
    Schema schema = *stored.schema;
    const auto any_type = [&] { return static_cast<TypeIndex>(random() % schema.types.size()); };
    SchemaType& type = schema.types[any_type()];
    const SchemaType other = schema.types[any_type()];
    if (random() % 2 == 0) type.name = other.name;
    if (random() % 2 == 0) type.memory_size = other.memory_size;
    if (random() % 4 == 0) type.raw = !type.raw;
    if (random() % 4 == 0) type.element = any_type();
    if (random() % 2 == 0) {
      type.kind = Kind::structure;
      type.fields.push_back({"extra", static_cast<std::uint32_t>(random() % 32), any_type()});
    }
    Snapshot changed = stored;
    changed.schema = std::make_shared<const Schema>(std::move(schema));
    if (!validate_snapshot(changed)) continue;
    const Snapshot shown = programs_.with_fields(changed);
    ASSERT_EQ(validate_snapshot(shown).error().message, "") << round;
    widened += analysis::has_debug_fields(shown) ? 1 : 0;
  }
  EXPECT_GT(widened, 300);
}

TEST_F(Finding, DamagedDebugInformationStillGivesAValidSnapshot) {
  const std::string section_file = folder_.file("section");
  objcopy({"--dump-section", ".debug_info=" + section_file, game_.path});
  const std::string section = test::read_file(section_file);
  const std::string whole = test::read_file(game_.path);
  const std::size_t start = whole.find(section);
  ASSERT_NE(start, std::string::npos);
  const Snapshot stored = made_by(snapshot_with(zoo::Pen{.herd = {{}}}), {game_});
  std::mt19937 random(17);
  for (int round = 0; round < 200; ++round) {
    std::string damaged = whole;
    for (int i = 0; i < 1 + round % 40; ++i) {
      damaged[start + random() % section.size()] = static_cast<char>(random());
    }
    folder_.write("game", damaged);
    ASSERT_TRUE(validate_snapshot(Programs().with_fields(stored))) << round;
  }
}

}  // namespace
}  // namespace vitrine::symbols
