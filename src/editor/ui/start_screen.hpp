#pragma once

#include <QDialog>
#include <QSettings>
#include <functional>

#include "console/ui/widgets/grid.hpp"
#include "project/build/create.hpp"

class QLabel;
class QLineEdit;

namespace vitrine::editor {

void remember_project(QSettings& settings, const QString& folder);

// Makes a project from a template, or opens one.
class StartScreen : public QDialog {
 public:
  // If it fails, the screen stays and says why.
  using Open = std::function<Status(const QString& folder)>;

  StartScreen(QSettings& settings, project::Kit kit, Open open);

  // Opening a project runs its code, so this asks first, unless the project is a recent one.
  void offer_project(const QString& folder);

 private:
  [[nodiscard]] QWidget* make_recent_side();
  [[nodiscard]] QWidget* make_new_side();
  [[nodiscard]] QLayout* make_cards();
  [[nodiscard]] QLayout* make_form();
  [[nodiscard]] QString new_folder() const;
  void choose_folder(const QString& title, const std::function<void(const QString&)>& chosen);
  void create_project();
  void open_project(const QString& folder);

  QSettings& settings_;
  project::Kit kit_;
  Open open_;
  project::NewProject wanted_{.from = "empty", .language = project::Language::lua};
  QStringList recent_;
  app::ListModel recent_rows_{{{.title = "Project", .stretch = true}}};
  QLineEdit* name_ = nullptr;
  QLineEdit* place_ = nullptr;
  QLabel* problem_;
};

}  // namespace vitrine::editor
