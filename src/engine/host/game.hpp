// A project brought to life: an Engine with the game's library and scripts in it. The player and
// the editor's back end each put a GameLoop around one.
#pragma once

#include <vitrine/engine/loop.hpp>
#include <vitrine/probe.hpp>
#include <vitrine/status.hpp>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/script/scripts.hpp"

namespace vitrine::host {

struct GameOptions {
  EngineOptions engine;  // `watch_files` also covers scripts, and `editing` reaches them too.
  std::string library;   // Empty for a project with no C++.
  std::function<void(Engine&)> prepare;  // Runs before any of the game's code.
};

struct GameLoop {
  using Due = std::optional<std::chrono::steady_clock::time_point>;

  std::function<const Probe*()> attach_probe;  // Null if the game is to have none.
  std::function<Due()> frame;  // Runs one, and says when the next is due, if the game goes on.
};

class Game {
 public:
  // Runs the library's entry point, then the scripts. What is left is engine().start() or resume().
  // A mistake in a script does not fail it, since saving the file again can mend that.
  static Result<std::unique_ptr<Game>> load(const GameOptions& options);

  [[nodiscard]] Engine& engine() { return engine_; }
  [[nodiscard]] script::Scripts& scripts() { return *scripts_; }
  // Under the project's name, unless `options` has one.
  Probe& attach_probe(ProbeOptions options = {});
  void detach_probe() { probe_.reset(); }

  // Reloads the scripts that were saved, and runs a frame. False once the game has ended.
  bool step();

 private:
  explicit Game(const EngineOptions& options) : engine_(options) {}
  void write_annotations();

  Engine engine_;
  std::string name_;
  std::optional<script::Scripts> scripts_;
  std::optional<Probe> probe_;
};

}  // namespace vitrine::host
