#pragma once

#include "engine/script/scripts.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <vitrine/ecs.hpp>
#include <vitrine/engine/transform.hpp>

#include <filesystem>
#include <optional>

namespace zoo {

enum class Mood : std::uint8_t { calm, angry };

struct Stop {
  vitrine::Vec3 place{0};
  std::string note;
};

struct Guard {
  std::int16_t health = 10;
  Mood mood = Mood::calm;
  std::vector<Stop> route;
  std::optional<Stop> home;
  std::array<int, 2> pair{};
  vitrine::Entity enemy;
};

enum class Access { read = 1, look = read, run = 512 };
inline void vitrine_describe(vitrine::Description<Access>& type) {
  type.enumerator("look", Access::look);
}

struct Lock {
  Access access{};
};

struct Weather {
  float wind = 2;
};

}  // namespace zoo

namespace vitrine::script {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Scripted : public testing::Test {
 protected:
  explicit Scripted(ScriptOptions options = {.time_limit = 60}) {
    std::filesystem::create_directories(folder.file("mon jeu é/scripts/lib"));
    static_cast<void>(world.id<zoo::Guard>());
    static_cast<void>(world.id<Transform>());
    world.set_resource(zoo::Weather{});
    options.folder = folder.file("mon jeu é");
    options.on_message = [this](const Message& message) {
      (message.level == LogLevel::error ? errors : printed).push_back(to_string(message));
    };
    scripts = std::make_unique<Scripts>(world, schedule, std::move(options));
  }
  ~Scripted() override {
    EXPECT_THAT(errors, IsEmpty());
    EXPECT_TRUE(world.validate());
  }

  void write(std::string_view text, const std::string& name = "main.lua") {
    folder.write("mon jeu é/scripts/" + name, text);
  }
  bool save(std::string_view text, const std::string& name = "main.lua") {
    write(text, name);
    return static_cast<bool>(scripts->load());
  }
  void frames(int count = 1) {
    while (count-- > 0) schedule.run(world, 0.5);
  }
  std::string ask(std::string_view text) {
    const Result<std::string> answer = scripts->evaluate(text);
    return answer ? *answer : "error: " + answer.error().message;
  }
  std::vector<std::string> take_errors() { return std::exchange(errors, {}); }

  test::TempFolder folder;
  World world;
  Schedule schedule;
  std::vector<std::string> errors;
  std::vector<std::string> printed;
  std::unique_ptr<Scripts> scripts;
};

}  // namespace vitrine::script
