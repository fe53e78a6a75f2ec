#pragma once

#include <QMainWindow>
#include <QSettings>

#include "console/ui/console.hpp"
#include "console/ui/docks.hpp"
#include "console/ui/workspace.hpp"

class QLabel;
class QToolBar;

namespace vitrine::app {

class Banner;
class MisuseBar;

struct MenuPlan {
  QString title;       // "&File" lists the commands "file.*", unless `starts` says otherwise.
  QStringList starts;  // of the commands' ids. Those in an earlier menu are left out.
};

class Window : public QMainWindow {
 public:
  // Starts listening, and opens the file if there is one. `settings` must outlive the window.
  Window(QSettings& settings, const ConsoleOptions& options);
  ~Window() override;

  [[nodiscard]] Workspace& workspace() { return workspace_; }

 protected:
  // For a window that is the console and more. It adds its own commands, and then calls assemble().
  Window(QSettings& settings, std::string token);
  void assemble(DockPlan plan, const std::vector<MenuPlan>& menus);
  // For panels that must not outlive what the derived window owns.
  void remove_panels() { docks_.reset(); }
  [[nodiscard]] bool assembled() const { return docks_ != nullptr; }

  virtual void add_tools();
  // With `text` beside its icon.
  void add_tool(const char* command, const char* text = nullptr);
  void add_tool_group(std::initializer_list<const char*> commands);
  [[nodiscard]] virtual QString title() const;
  [[nodiscard]] virtual QString run_state() const;
  [[nodiscard]] virtual hub::HistoryState history() const;
  void show_state();
  [[nodiscard]] static QStringList local_files(const QDropEvent& drop);

  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void add_window_commands();
  void build_menus(const std::vector<MenuPlan>& menus);
  void build_tool_bar();
  void close_after_writing();
  void listen(const std::string& address);

  Workspace workspace_;
  std::unique_ptr<Docks> docks_;
  Banner* banner_;
  QToolBar* tools_ = nullptr;
  MisuseBar* misuse_ = nullptr;
  QLabel* run_state_;
  QLabel* past_;
  QAction* past_item_ = nullptr;  // A tool bar shows and hides its widgets through these.
  QAction* live_item_ = nullptr;
  bool close_wanted_ = false;
};

}  // namespace vitrine::app
