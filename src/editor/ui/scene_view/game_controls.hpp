// Passes a widget's keyboard and mouse on to the game that plays.
#pragma once

#include <QPointF>

#include "editor/ui/state.hpp"
#include "engine/editor_link/view_messages.hpp"

class QEvent;
class QKeyEvent;
class QMouseEvent;

namespace vitrine::editor {

class GameControls {
 public:
  GameControls(State& state, QWidget& view) : state_(state), view_(view) {}

  // Whether the event was the game's.
  bool take(QEvent& event);
  // The game's wish. The user gets the pointer back with Esc, and hands it over with a click.
  void want_capture(bool wanted);
  [[nodiscard]] bool captured() const { return captured_; }

 private:
  void take_key(const QKeyEvent& event, bool down);
  void take_pointer(const QMouseEvent& event);
  void update_capture();
  void send(editing::GameInput::Kind kind, Vec2 value, std::string text = {});

  State& state_;
  QWidget& view_;
  QPointF pointer_;
  bool capture_wanted_ = false;
  bool escaped_ = false;
  bool captured_ = false;
};

}  // namespace vitrine::editor
