#include "editor/ui/scene_view/game_controls.hpp"

#include <QCursor>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QWheelEvent>

namespace vitrine::editor {
namespace {

using InputKind = editing::GameInput::Kind;

// A game names keys by their place on a US keyboard, whatever is printed on them.
QString key_by_place(const QKeyEvent& event) {
  static const QStringList main_block =
      QString(
          "Escape 1 2 3 4 5 6 7 8 9 0 Minus Equals Backspace Tab Q W E R T Y U I O P LeftBracket "
          "RightBracket Enter LeftCtrl A S D F G H J K L Semicolon Apostrophe Grave LeftShift "
          "Backslash Z X C V B N M Comma Period Slash RightShift")
          .split(' ');
  const QString platform = QGuiApplication::platformName();
  const bool is_xkb = platform == "xcb" || platform.startsWith("wayland");
  if (!is_xkb && platform != "windows") return {};
  return main_block.value(static_cast<qsizetype>(event.nativeScanCode()) - (is_xkb ? 9 : 1));
}

QString key_by_meaning(const QKeyEvent& event) {
  // clang-format off
  static const std::map<int, const char*> names{
      {Qt::Key_Space, "Space"}, {Qt::Key_Return, "Enter"}, {Qt::Key_Enter, "Enter"},
      {Qt::Key_Escape, "Escape"}, {Qt::Key_Backspace, "Backspace"}, {Qt::Key_Tab, "Tab"},
      {Qt::Key_Backtab, "Tab"}, {Qt::Key_Left, "Left"}, {Qt::Key_Right, "Right"}, {Qt::Key_Up, "Up"},
      {Qt::Key_Down, "Down"}, {Qt::Key_Shift, "LeftShift"}, {Qt::Key_Control, "LeftCtrl"},
      {Qt::Key_Alt, "LeftAlt"}, {Qt::Key_AltGr, "RightAlt"}, {Qt::Key_Meta, "LeftMeta"},
      {Qt::Key_Insert, "Insert"}, {Qt::Key_Delete, "Delete"}, {Qt::Key_Home, "Home"},
      {Qt::Key_End, "End"}, {Qt::Key_PageUp, "PageUp"}, {Qt::Key_PageDown, "PageDown"},
      {Qt::Key_CapsLock, "CapsLock"}, {Qt::Key_Pause, "Pause"}, {Qt::Key_Menu, "Menu"},
      {Qt::Key_Minus, "Minus"}, {Qt::Key_Equal, "Equals"}, {Qt::Key_BracketLeft, "LeftBracket"},
      {Qt::Key_BracketRight, "RightBracket"}, {Qt::Key_Backslash, "Backslash"},
      {Qt::Key_Semicolon, "Semicolon"}, {Qt::Key_Apostrophe, "Apostrophe"},
      {Qt::Key_QuoteLeft, "Grave"}, {Qt::Key_Comma, "Comma"}, {Qt::Key_Period, "Period"},
      {Qt::Key_Slash, "Slash"}};
  static const std::map<int, const char*> keypad{
      {Qt::Key_Enter, "KeypadEnter"}, {Qt::Key_Plus, "KeypadPlus"}, {Qt::Key_Minus, "KeypadMinus"},
      {Qt::Key_Asterisk, "KeypadMultiply"}, {Qt::Key_Slash, "KeypadDivide"},
      {Qt::Key_Period, "KeypadPeriod"}};
  // clang-format on
  const int key = event.key();
  const bool on_keypad = event.modifiers().testFlag(Qt::KeypadModifier);
  if (key >= Qt::Key_A && key <= Qt::Key_Z) return QChar(key);
  if (key >= Qt::Key_0 && key <= Qt::Key_9) return QString(on_keypad ? "Keypad" : "") + QChar(key);
  if (key >= Qt::Key_F1 && key <= Qt::Key_F12) return "F" + QString::number(key - Qt::Key_F1 + 1);
  if (on_keypad && keypad.contains(key)) return keypad.at(key);
  return names.contains(key) ? names.at(key) : "";
}

const char* button_control(Qt::MouseButton button) {
  switch (button) {
    case Qt::LeftButton:
      return "mouse:left";
    case Qt::MiddleButton:
      return "mouse:middle";
    case Qt::RightButton:
      return "mouse:right";
    case Qt::BackButton:
      return "mouse:back";
    case Qt::ForwardButton:
      return "mouse:forward";
    default:
      return nullptr;
  }
}

}  // namespace

void GameControls::send(InputKind kind, Vec2 value, std::string text) {
  state_.session().send(editing::HostRole::play, editing::GameInput{kind, std::move(text), value});
}

bool GameControls::take(QEvent& event) {
  const QEvent::Type type = event.type();
  switch (type) {
    case QEvent::ShortcutOverride: {
      // The window keeps its chords and function keys, which is how a game is paused and stopped.
      const auto& key = static_cast<QKeyEvent&>(event);
      const bool is_chord = key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
      event.setAccepted(!is_chord && (key.key() < Qt::Key_F1 || key.key() > Qt::Key_F35));
      return true;
    }
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
      take_key(static_cast<QKeyEvent&>(event), type == QEvent::KeyPress);
      return true;
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseButtonRelease:
    case QEvent::MouseMove:
      take_pointer(static_cast<QMouseEvent&>(event));
      return true;
    case QEvent::Wheel:
      send(InputKind::wheel,
           {static_cast<float>(static_cast<QWheelEvent&>(event).angleDelta().y()) / 120, 0});
      return true;
    case QEvent::FocusIn:
    case QEvent::FocusOut:
      send(InputKind::focus, {type == QEvent::FocusIn ? 1 : 0, 0});
      update_capture();
      return false;
    default:
      return false;
  }
}

void GameControls::take_key(const QKeyEvent& event, bool down) {
  const QString text = event.text();
  if (down && !text.isEmpty() && text[0] >= u' ' && text[0] != QChar(0x7F))
    send(InputKind::text, {0, 0}, text.toStdString());
  if (event.isAutoRepeat()) return;
  QString name = key_by_place(event);
  if (name.isEmpty()) name = key_by_meaning(event);
  if (!name.isEmpty()) send(InputKind::control, {down ? 1 : 0, 0}, "key:" + name.toStdString());
  if (down && event.key() == Qt::Key_Escape) {
    escaped_ = captured_;
    update_capture();
  }
}

void GameControls::take_pointer(const QMouseEvent& event) {
  const auto in_pixels = [this](QPointF point) {
    return Vec2{point.x(), point.y()} * static_cast<float>(view_.devicePixelRatioF());
  };
  const QPointF motion = event.position() - std::exchange(pointer_, event.position());
  if (!captured_) {
    send(InputKind::pointer, in_pixels(pointer_));
  } else if (const QPoint center = view_.rect().center(); pointer_.toPoint() != center) {
    send(InputKind::motion, in_pixels(motion));
    if ((pointer_ - center).manhattanLength() > 40) QCursor::setPos(view_.mapToGlobal(center));
  }
  const char* control = button_control(event.button());
  if (control == nullptr) return;
  send(InputKind::control, {event.type() == QEvent::MouseButtonRelease ? 0 : 1, 0}, control);
  escaped_ = false;
  update_capture();
}

void GameControls::want_capture(bool wanted) {
  capture_wanted_ = wanted;
  escaped_ = escaped_ && wanted;
  update_capture();
}

void GameControls::update_capture() {
  const bool captures = capture_wanted_ && !escaped_ && view_.hasFocus();
  if (std::exchange(captured_, captures) == captures) return;
  view_.setCursor(captures ? Qt::BlankCursor : Qt::ArrowCursor);
  if (captures) QCursor::setPos(view_.mapToGlobal(view_.rect().center()));
}

}  // namespace vitrine::editor
