// Plays the scene, and makes the game the console's subject for as long as it runs.
#pragma once

#include <QObject>

#include "editor/ui/state.hpp"

namespace vitrine::editor {

class Builds;

class Play : public QObject {
 public:
  // Adds "play.toggle", which Builds' commands follow in the menu.
  explicit Play(State& state);
  // Play waits for a build that is under way.
  void wait_for(Builds& builds);

  // Also while it waits to start, and while a game that failed is still being looked at.
  [[nodiscard]] bool active() const;
  app::Notifier<> changed;

 private:
  void start();
  void stop();
  void follow_hosts();
  void follow_connections();
  void select_same_object();

  State& state_;
  Builds* builds_ = nullptr;
  bool waiting_ = false;
  std::uint64_t followed_ = 0;  // the game's process
  bool recorder_wanted_ = false;
  ObjectId to_select_;
};

}  // namespace vitrine::editor
