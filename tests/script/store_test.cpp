#include "script/scripted.hpp"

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
