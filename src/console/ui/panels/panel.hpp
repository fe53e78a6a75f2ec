// To add a panel: derive from Panel in one file of this folder, and list its maker in panels.hpp
// and panels.cpp. The window gives it a dock, a command and a place in the saved layout.
#pragma once

#include <functional>

#include "console/ui/widgets/assembly.hpp"
#include "console/ui/workspace.hpp"

class QLabel;
class QPushButton;
class QStackedLayout;
class QToolButton;

namespace vitrine::app {

class Panel : public QFrame {
 public:
  explicit Panel(Workspace& workspace);

  // The buttons that go in the dock's title bar, which takes ownership.
  [[nodiscard]] QWidget* tools() const { return tools_; }
  // A panel behind another tab does no work, and asks nothing of the game.
  void set_showing(bool showing);
  [[nodiscard]] bool showing() const { return showing_; }

 protected:
  // Brings the panel up to date. Called only while it is showing, and when it comes into view.
  virtual void refresh() = 0;
  virtual void on_hidden() {}

  // Has refresh() called soon; many calls make one.
  void invalidate();
  void refresh_on(Notifier<>& notifier);
  void refresh_on(hub::EventKind kind);

  void set_content(QWidget* content);
  void show_content();
  // In place of the content: what is missing, and what to do about it. `command` adds a button.
  void show_empty(Icon icon, const QString& title, const QString& hint,
                  const char* command = nullptr);
  // These show an empty state and return false unless the panel has what it needs.
  bool require_snapshot(Icon icon);
  bool require(hub::Capability capability, Icon icon, const QString& title);

  QToolButton* add_tool(const char* command, const QString& text = {});
  QToolButton* add_tool(Icon icon, const QString& text, const QString& tip,
                        std::function<void()> run);
  void add_tool(QWidget* widget, int stretch = 0);
  void add_tool_gap();

  Workspace& workspace_;

 private:
  QWidget* make_empty_state();

  QWidget* tools_;
  QHBoxLayout* tool_row_;
  QStackedLayout* pages_;
  QToolButton* empty_icon_ = nullptr;
  QLabel* empty_title_ = nullptr;
  QLabel* empty_hint_ = nullptr;
  QPushButton* empty_button_ = nullptr;
  QAction* empty_action_ = nullptr;
  bool showing_ = false;
  bool refresh_posted_ = false;
};

// A column of widgets with no gaps; `stretching` takes the spare room.
[[nodiscard]] QWidget* stack_of(std::initializer_list<QWidget*> widgets, QWidget* stretching);
// A row whose first widget takes the spare room.
[[nodiscard]] QWidget* row_of(std::initializer_list<QWidget*> widgets, QMargins margins);
// Two halves with a line to drag between them. The first gets the keyboard.
[[nodiscard]] QWidget* split_of(QWidget* first, QWidget* second, const QList<int>& sizes,
                                Qt::Orientation way = Qt::Horizontal);
// A line of text above a list. `name` is for tests.
[[nodiscard]] QLabel* make_headline(const char* name, const char* role = "title");
[[nodiscard]] QToolButton* make_tool_button(Icon icon, const QString& tip,
                                            std::function<void()> run);

}  // namespace vitrine::app
