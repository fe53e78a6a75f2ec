// The host's end of editor/model/session.hpp. In the edit role it mirrors the editor's scene, and
// runs a frame only when one is wanted. In the play role it runs the game in real time.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/editor_link/messages.hpp"
#include "engine/host/supervision.hpp"
#include "game/probe/pause_hook.hpp"

namespace vitrine::host {

class EditorHost {
 public:
  EditorHost(Supervision& supervision, Game& game, editing::HostRole role)
      : supervision_(supervision), game_(game), role_(role) {}

  [[nodiscard]] editing::HostRole role() const { return role_; }
  [[nodiscard]] Game& game() { return game_; }

  template <class T>
  void send(const T& message) {
    supervision_.link().send(editing::pack(message));
  }
  // handlers().on<T>([](T&& message) { ... }). They run between frames.
  [[nodiscard]] editing::Handlers<>& handlers() { return supervision_.handlers(); }

  // A change to the scene asks for one by itself.
  void request_frame() { frame_wanted_ = true; }
  // Some sixty times a second, whether or not a frame follows.
  void each_turn(std::function<void()> hook) { turn_hooks_.push_back(std::move(hook)); }
  void after_frame(std::function<void()> hook) { frame_hooks_.push_back(std::move(hook)); }
  // In place of both while the console holds the game. Messages are still delivered.
  void while_paused(probing::PauseHook hook) { pause_hook_ = std::move(hook); }

  // Until the game quits or fails.
  Status run();

 private:
  Status run_editing();
  Status run_game();
  void answer_requests();
  const Probe* attach_game_probe();

  Supervision& supervision_;
  Game& game_;
  editing::HostRole role_;
  std::vector<std::function<void()>> turn_hooks_;
  std::vector<std::function<void()>> frame_hooks_;
  probing::PauseHook pause_hook_;
  bool frame_wanted_ = false;
};

// What `vitrine-host --editor` does.
Status serve_editor(Supervision& supervision, GameOptions options);

}  // namespace vitrine::host
