#include "engine/script/scripted.hpp"
#include "support/child_process.hpp"

#include <clocale>
#include <cstdlib>
#include <locale>

namespace vitrine::script {
namespace {

class Store : public Scripted {
 protected:
  void start_game(const std::string& file = "störe.lua") {
    scripts = std::make_unique<Scripts>(
        world, schedule,
        ScriptOptions{.folder = folder.path(),
                      .store_file = folder.file(file),
                      .on_message = [this](const Message& one) { printed.push_back(one.text); }});
  }
  [[nodiscard]] std::string stored(const std::string& ending = "") const {
    return test::read_file(folder.file("störe.lua" + ending));
  }
};

TEST_F(Store, KeepsValuesExactlyFromOneRunToTheNext) {
  const std::string values = R"({ 1, 2.0, 1 / 3, -math.huge, math.mininteger, false, [2.5] = "é",
    text = "a\"\\\r\n\0001\255]]", at = vec3(1, 0.1, 3), tint = color("#ff8000"), deep = { {} } })";
  start_game();
  EXPECT_EQ(ask("store.get('best', 0), store.set('best', 12), store.set('gone', true)"),
            "0, true, true");
  ask("store.set('gone', nil); store.set('all', " + values + ")");
  ask("store.set('weather', resources.Weather); store.get('all')[1] = 5");
  EXPECT_THAT(ask("store.set('best', { spawn {} })"), HasSubstr("not an entity"));
  EXPECT_THAT(ask("store.set('best', print)"), HasSubstr("not a function"));
  start_game();
  EXPECT_EQ(ask("store.get('best'), store.get('gone'), store.get('weather').wind"), "12, nil, 2.0");
  EXPECT_EQ(ask("store.get('all')"), ask(values));
  EXPECT_EQ(ask("store.get('all')[3] == 1 / 3, store.get('all')[6]"), "true, false");
  EXPECT_THAT(printed, IsEmpty());
}

TEST_F(Store, ReadsVersion1AsAnEditorMayHaveSavedIt) {
  const std::string sample = test::read_file(VITRINE_SCRIPT_TESTS "/samples/store-1.lua");
  std::string edited = "\xEF\xBB\xBF";
  for (const char letter : sample) edited += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& text : {sample, edited}) {
    folder.write("störe.lua", text);
    start_game();
    EXPECT_EQ(ask("store.get('best'), store.get('settings').home, store.set('new', 1)"),
              "1200, vec2(1, 2.5), true");
    EXPECT_EQ(ask("store.set('new', nil)"), "true");
    EXPECT_EQ(stored(), sample);
  }
}

TEST_F(Store, RefusesAVectorThatItCouldNotRead) {
  start_game();
  EXPECT_THAT(ask("local v = vec2(1); v.x = 'far'; store.set('at', v)"),
              HasSubstr("the x of a vec2 must be a number"));
}

TEST_F(Store, ReadsTheDecimalCommasThatReleaseOneWrote) {
  folder.write("störe.lua", R"(-- vitrine store 1
return {
  ["at"] = vec2(0,5, -1,0),
  ["by hand"] = {1,2},
  ["point"] = vec2(1,2),
  ["table"] = {
    [2,5] = 1,5e-07,
  },
  ["text"] = "1,5",
  ["volume"] = 0,5,
}
)");
  start_game();
  EXPECT_EQ(ask("store.get('at'), store.get('by hand'), store.get('point'), store.get('table'), "
                "store.get('text'), store.get('volume')"),
            R"(vec2(0.5, -1), { 1, 2 }, vec2(1, 2), { [2.5] = 1.5e-07 }, "1,5", 0.5)");
}

#if defined(__GLIBC__)
struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

TEST_F(Store, NeitherItNorLuaDependsOnTheGamesLocale) {
  test::run_program(
      {"/bin/sh", "-c", "localedef -i de_DE -f ISO-8859-1 \"$0\"", folder.file("de")});
  setenv("LOCPATH", folder.path().c_str(), 1);
  const bool german = std::setlocale(LC_ALL, "de") != nullptr;
  unsetenv("LOCPATH");
  if (!german) GTEST_SKIP() << "localedef cannot make a German locale here";
  std::locale::global(std::locale{std::locale::classic(), new DecimalComma});

  ASSERT_TRUE(save("component('Dial', { turn = field(0.5, { max = 1.5 }) }); text = 0.25 .. ''"));
  EXPECT_EQ(ask("text, ('%.1f'):format(1.5), tonumber('1,5'), 'a' < 'B', ('\\xe4'):find('%a')"),
            R"("0.25", "1.5", nil, false, nil)");
  EXPECT_THAT(scripts->annotations(), HasSubstr("At most 1.5."));
  start_game();
  ask("store.set('volume', 0.5)");
  EXPECT_THAT(stored(), HasSubstr("= 0.5,"));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::locale::global(std::locale::classic());
}
#endif

TEST_F(Store, LosesNoFileThatItDoesNotUnderstand) {
  for (const std::string text :
       {"", "-- vitrine store 1\nreturn { best = ", "-- vitrine store 1\nreturn { spawn {} }",
        "-- vitrine store 1\nreturn { best = vec3 }",
        // None of it is ever run.
        "-- vitrine store 1\nreturn { best = ('x'):rep(3) }",
        "-- vitrine store 1\nreturn { best = (function() return 5 end)() }",
        "-- vitrine store 1\nreturn { best = 'x' .. 'y' }",
        "-- vitrine store 1\nlocal a = 1 return { best = a }"}) {
    folder.write("störe.lua", text);
    start_game();
    EXPECT_THAT(ask("store.get('best', 0), store.set('best', 1)"),
                AllOf(HasSubstr("is damaged"), testing::EndsWith("0, true")));
    EXPECT_EQ(stored(".damaged"), text);
  }
  folder.write("störe.lua", "-- vitrine store 2\n");
  start_game();
  EXPECT_THAT(ask("store.set('best', 1), store.get('best')"),
              AllOf(HasSubstr("newer version"), testing::EndsWith("false, 1")));
  EXPECT_EQ(stored(), "-- vitrine store 2\n");
  start_game("no folder/store.lua");
  EXPECT_THAT(ask("store.set('best', 1)"),
              AllOf(HasSubstr("no folder"), testing::EndsWith("false")));
}

TEST_F(Store, WithoutAFileLastsForTheRun) {
  EXPECT_EQ(ask("store.set('best', 3), store.get('best')"), "false, 3");
}

}  // namespace
}  // namespace vitrine::script
