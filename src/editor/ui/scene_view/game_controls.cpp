#include "editor/ui/scene_view/game_controls.hpp"

#include <QCursor>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMetaEnum>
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

// Most are called as in Qt::Key. The host passes over a name that it does not know.
QString key_by_meaning(const QKeyEvent& event) {
  static const QHash<QString, QString> renamed{{"Return", "Enter"},
                                               {"Backtab", "Tab"},
                                               {"Shift", "LeftShift"},
                                               {"Control", "LeftCtrl"},
                                               {"Alt", "LeftAlt"},
                                               {"AltGr", "RightAlt"},
                                               {"Meta", "LeftMeta"},
                                               {"Equal", "Equals"},
                                               {"BracketLeft", "LeftBracket"},
                                               {"BracketRight", "RightBracket"},
                                               {"QuoteLeft", "Grave"}};
  static const QHash<QString, QString> keypad{{"Enter", "Enter"},  {"Plus", "Plus"},
                                              {"Minus", "Minus"},  {"Asterisk", "Multiply"},
                                              {"Slash", "Divide"}, {"Period", "Period"}};
  const QString name =
      QString(QMetaEnum::fromType<Qt::Key>().valueToKey(event.key())).remove("Key_");
  const bool is_digit = event.key() >= Qt::Key_0 && event.key() <= Qt::Key_9;
  if (event.modifiers().testFlag(Qt::KeypadModifier) && (is_digit || keypad.contains(name)))
    return "Keypad" + keypad.value(name, name);
  return renamed.value(name, name);
}

const char* button_control(Qt::MouseButton button) {
  static const QHash<int, const char*> controls{{Qt::LeftButton, "mouse:left"},
                                                {Qt::MiddleButton, "mouse:middle"},
                                                {Qt::RightButton, "mouse:right"},
                                                {Qt::BackButton, "mouse:back"},
                                                {Qt::ForwardButton, "mouse:forward"}};
  return controls.value(button);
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
