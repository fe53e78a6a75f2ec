#include "editor/ui/editor.hpp"

#include <QApplication>
#include <QFileInfo>
#include <cstdio>

#include "console/ui/console.hpp"
#include "console/ui/jobs.hpp"
#include "editor/ui/start_screen.hpp"
#include "editor/ui/window.hpp"

namespace vitrine::editor {
namespace {

// Goes between the start screen and a project's window.
class Launcher : public QObject {
 public:
  explicit Launcher(project::Kit kit) : kit_(std::move(kit)) {}

  Status open(const QString& folder) {
    auto opened = Window::open(settings_, kit_, folder);
    if (!opened) return opened.error();
    remember_project(settings_, folder);
    settings_.sync();
    window_ = std::move(*opened);
    window_->on_leave = [this] {
      show_start_screen();
      app::call_later(this, [this] { window_.reset(); });
    };
    window_->show();
    return {};
  }

  void show_start_screen() {
    start_ = std::make_unique<StartScreen>(settings_, kit_,
                                           [this](const QString& folder) { return open(folder); });
    start_->show();
  }

 private:
  project::Kit kit_;
  QSettings settings_{QSettings::IniFormat, QSettings::UserScope, "vitrine", "editor"};
  std::unique_ptr<StartScreen> start_;
  std::unique_ptr<Window> window_;
};

int refuse(const Error& error) {
  std::fprintf(stderr, "vitrine: %s\n", error.message.c_str());
  return 1;
}

}  // namespace

int run_editor(const std::string& folder) {
  const Result<project::Kit> kit = project::find_kit();
  if (!kit) return refuse(kit.error());
  return app::run_application([&] {
    Launcher launcher(*kit);
    const QFileInfo named(app::to_qt(folder));
    if (folder.empty()) {
      launcher.show_start_screen();
    } else if (const Status opened = launcher.open(
                   named.isFile() && named.suffix() == "vitrine" ? named.path() : named.filePath());
               !opened) {
      return refuse(opened.error());
    }
    return QApplication::exec();
  });
}

}  // namespace vitrine::editor
