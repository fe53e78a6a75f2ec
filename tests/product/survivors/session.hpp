// Survivors without a window. A frame is one step of 0.016 s.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "support/files.hpp"
#include "survivors/src/game.hpp"

VITRINE_GAME(game);

namespace survivors {

class Session {
 public:
  explicit Session(EngineOptions options = {}) : engine(with_project(std::move(options))) {
    engine.log().listen([](const LogMessage& message) {
      EXPECT_LT(message.level, LogLevel::warning) << message.text;
    });
    vitrine_game(engine);
    const Status started = engine.start();
    EXPECT_TRUE(started) << started.error().message;
  }

  void steps(int count) {
    for (int step = 0; step < count; ++step) engine.step();
  }
  void tap(std::initializer_list<std::string_view> controls) {
    for (const std::string_view control : controls) {
      for (const float value : {1.0F, 0.0F}) {
        EXPECT_TRUE(engine.input().inject(control, value));
        engine.step();
      }
    }
  }
  [[nodiscard]] Run& run() { return world.resource<Run>(); }

  Engine engine;
  World& world = engine.world();

 private:
  static EngineOptions with_project(EngineOptions options) {
    options.display = Display::headless;
    options.project = test::source_file("examples/survivors");
    return options;
  }
};

}  // namespace survivors
