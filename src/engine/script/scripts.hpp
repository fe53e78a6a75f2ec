// A project's Lua scripts, running on a World. docs/lua.md describes what they can do.
#pragma once

#include <vitrine/log_level.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {
class Engine;
class Schedule;
class World;
}  // namespace vitrine

namespace vitrine::script {

struct Message {
  LogLevel level = LogLevel::info;
  std::string text;
  std::string file;  // From the project's folder: "scripts/player.lua". Empty if there is none.
  int line = 0;
};

// "scripts/player.lua:12: text"
[[nodiscard]] std::string to_string(const Message& message);

struct ScriptOptions {
  // The project's folder. Every .lua file under its scripts/ is loaded, in order of name.
  std::string folder;
  // Scripts only declare components: no system or observer is installed.
  bool edit_mode = false;
  // Seconds that one run of a system, an observer or a file may take before it is interrupted.
  double time_limit = 2;
  std::size_t memory_limit = std::size_t{512} << 20;
  // Where `store` keeps its values. By default a game in a window has a file in the user's data
  // folder, and any other keeps them only in memory.
  std::string store_file;
  // Hears errors and what scripts print. By default they go to the engine's log, or to stderr.
  std::function<void(const Message&)> on_message;
};

// It must end before the World and the Schedule do. Call it between frames, on the game's thread.
class Scripts {
 public:
  // With input, sound, collision, scenes and the rest of the engine.
  Scripts(Engine& engine, ScriptOptions options);
  // With the ECS alone.
  Scripts(World& world, Schedule& schedule, ScriptOptions options);
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;
  ~Scripts();

  // Brings the game up to date with the files. Call it once after the game's C++ has registered its
  // types and before a scene or save is loaded. A file that fails keeps its last good version, and
  // the others load. Each mistake is a Message; the Status has the first.
  Status load();
  // Loads again if a file was saved, added or deleted, and says whether it did. Cheap: call it
  // before every frame.
  bool poll();

  // Runs a line of the prompt, an expression or statements. Gives what it printed and returned.
  Result<std::string> evaluate(std::string_view text);

  // The errors that still hold: files that did not load, and stopped systems and observers.
  [[nodiscard]] std::vector<Message> problems() const;

  // LuaLS definitions of the functions, and of every type that the World knows now.
  [[nodiscard]] std::string annotations() const;
  // Puts them in the project's .vitrine/vitrine.lua, and adds a .luarc.json if there is none.
  Status write_annotations() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vitrine::script
