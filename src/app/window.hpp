#pragma once

#include <QMainWindow>
#include <QSettings>

#include "app/console.hpp"
#include "app/docks.hpp"
#include "app/workspace.hpp"

class QLabel;

namespace vitrine::app {

class Banner;

class Window : public QMainWindow {
 public:
  // Starts listening, and opens the file if there is one. `settings` must outlive the window.
  Window(QSettings& settings, const ConsoleOptions& options);
  ~Window() override;

  [[nodiscard]] Workspace& workspace() { return workspace_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void add_window_commands();
  void build_menus();
  void build_tool_bar();
  void show_state();
  void close_after_writing();
  void listen(const std::string& address);

  Workspace workspace_;
  std::unique_ptr<Docks> docks_;
  Banner* banner_;
  QLabel* run_state_;
  QLabel* past_;
  QAction* past_item_ = nullptr;  // A tool bar shows and hides its widgets through these.
  QAction* live_item_ = nullptr;
  bool close_wanted_ = false;
};

}  // namespace vitrine::app
