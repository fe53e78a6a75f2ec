// The console's window, with a project open in it.
#pragma once

#include <functional>
#include <memory>

#include "console/ui/window.hpp"
#include "editor/ui/builds.hpp"
#include "editor/ui/play.hpp"

namespace vitrine::editor {

class Window : public app::Window {
 public:
  // `settings` must outlive the window.
  static Result<std::unique_ptr<Window>> open(QSettings& settings, const project::Kit& kit,
                                              const QString& folder);
  ~Window() override;

  [[nodiscard]] State& state() { return *state_; }

  // Called as it closes, if the user wants another project.
  std::function<void()> on_leave;

 protected:
  void add_tools() override;
  [[nodiscard]] QString title() const override;
  [[nodiscard]] QString run_state() const override;
  [[nodiscard]] hub::HistoryState history() const override;
  void closeEvent(QCloseEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  explicit Window(QSettings& settings) : app::Window(settings, std::string()) {}
  void furnish(const project::Kit& kit);
  void follow_state();

  QString project_name_;
  std::unique_ptr<State> state_;
  std::unique_ptr<Play> play_;
  std::unique_ptr<Builds> builds_;
  bool may_close_ = false;
  bool leaving_ = false;
};

}  // namespace vitrine::editor
