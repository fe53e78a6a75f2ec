// One project in the editor: the open scene, its file, and the host processes.
//
// The edit host mirrors the scene, so the console and the scene view have a World to show. It holds
// nothing of its own: if it dies, hangs or gets new code, another takes over. Play is a second
// host, which starts from the scene as it is and never changes it.
//
// For one thread, which must call poll(): that is where events come from. Only `on_wake` is called
// on others.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "editor/model/entity_map.hpp"
#include "editor/model/scene.hpp"
#include "engine/editor_link/messages.hpp"

namespace vitrine::editing {

enum class SessionEvent : std::uint8_t {
  scene_opened,       // scene() is another object.
  scene_changed,      // Also by undo, and when it is saved.
  mirrored,           // The edit host has taken in changes: its World and entities() are new.
  types_changed,      // scene().catalog() is new.
  edit_host_changed,  // Its state or its process. A new process must be sent its camera again.
  play_host_changed,
  // The file changed while there are unsaved edits: ask, then reload() or go on. With none, it is
  // reloaded without asking.
  changed_on_disk,
};

struct SessionOptions {
  std::string folder;
  std::string host_program;     // project::Kit::host
  std::string library;          // The game's C++, if it is built already.
  std::string console = "off";  // Where the hosts' probes dial. The edit host's is read-only.
  bool draws = true;            // Display::off_screen; otherwise headless.
  std::chrono::milliseconds autosave_interval{10'000};
  std::chrono::milliseconds patience{20'000};  // with a host that does not answer, or a frame

  std::function<void(SessionEvent)> on_event;
  std::function<void(const LogLine&)> on_log;
  std::function<void()> on_wake;  // A message has come: call poll() soon.
};

struct HostStatus {
  enum class State : std::uint8_t { stopped, starting, running, failed };

  State state = State::stopped;
  std::uint64_t process = 0;  // hub::GameInfo::pid tells which connection is this host's.
  std::string problem;        // why it failed

  bool operator==(const HostStatus&) const = default;
};

enum class SaveOutcome : std::uint8_t {
  saved,
  changed_on_disk,  // Nothing was written. Ask, and then save with `overwrite`.
};

struct SaveOptions {
  std::string path;  // to save under from now on
  bool overwrite = false;
};

class Session {
 public:
  // Opens `scene`. By default that is one with edits to recover, or else the project's first, or
  // else an empty one. A first scene that cannot be read is no failure: see scene_problem().
  static Result<std::unique_ptr<Session>> open(SessionOptions options, std::string scene = {});
  // Ends the hosts. Unsaved edits stay for recovery, unless discard_edits() was called.
  ~Session();

  // Sends the scene's changes, takes in messages, watches hosts and files, and autosaves. It never
  // waits. Call it after each edit, on `on_wake`, and ten times a second.
  void poll();

  // ---- The scene. Paths are relative to the project's folder.

  [[nodiscard]] Scene& scene();
  // Why the scene's file cannot be read, while an empty scene stands in for it; otherwise empty.
  [[nodiscard]] const std::string& scene_problem() const;
  [[nodiscard]] const EntityMap& entities() const;
  // Whether the edit host has every change.
  [[nodiscard]] bool in_step() const;

  // A scene or a prefab. If it fails, the present one stays. Ask about unsaved edits first.
  Status open_scene(const std::string& path);
  Status new_scene(const std::string& path);
  Result<SaveOutcome> save(const SaveOptions& options = {});
  // Takes what is on disk, as a step that can be undone.
  Status reload();
  // The user has chosen not to save, before closing or opening another scene.
  void discard_edits();

  // Whether an editor ended with unsaved edits to this scene. Ask after each open.
  [[nodiscard]] bool can_recover() const;
  Status recover();  // A step that can be undone.
  void discard_recovery();

  // ---- Hosts

  [[nodiscard]] HostStatus status(HostRole role) const;
  // After a build. Each host goes on until its successor runs, and a game keeps its state.
  // If the new code crashes later, the game goes back to the code and the state before it.
  Status set_library(const std::string& library);
  // After a failure, or a change to the project's file.
  void restart_edit_host();
  // Pause, step and rewind are the console's, over the play host's connection.
  Status play();
  void stop();

  // `done` is called once, from poll().
  using Reply = std::function<void(const Result<std::string>&)>;
  // A line of Lua, in the game if one plays, or else in the edit host.
  void evaluate(std::string lua, Reply done);
  // That host's World, as the text of a scene.
  void describe_world(HostRole role, Reply done);

  // Messages of your own, which the host's Supervision receives and sends. They follow the scene's
  // changes so far. One for a host that is not there is dropped.
  template <class T>
  void send(HostRole role, const T& message) {
    send_packed(role, pack(message));
  }
  // handlers().on<T>([](HostRole from, T&& message) { ... })
  [[nodiscard]] Handlers<HostRole>& handlers();

 private:
  class State;
  explicit Session(std::unique_ptr<State> state);
  void send_packed(HostRole role, Message message);

  std::unique_ptr<State> state_;
};

}  // namespace vitrine::editing
