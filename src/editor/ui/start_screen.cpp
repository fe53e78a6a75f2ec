#include "editor/ui/start_screen.hpp"

#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include "console/ui/settings.hpp"
#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "editor/ui/question.hpp"
#include "project/document/project.hpp"

namespace vitrine::editor {
namespace {

constexpr const char* recent_key = "recent_projects";
constexpr QSize card_picture(208, 117);

QPushButton* side_button(const QString& text, const std::function<void()>& run = {}) {
  auto* button = new QPushButton(text);
  button->setObjectName(text);
  button->setAutoDefault(false);
  if (run) QObject::connect(button, &QPushButton::clicked, button, run);
  return button;
}

QString shortened_path(const QString& path) {
  const QString home = QDir::homePath() + '/';
  return QDir::toNativeSeparators(path.startsWith(home) ? "~/" + path.mid(home.size()) : path);
}

}  // namespace

void remember_project(QSettings& settings, const QString& folder) {
  app::remember_recent(settings, recent_key, QDir(folder).absolutePath());
}

StartScreen::StartScreen(QSettings& settings, project::Kit kit, Open open)
    : settings_(settings),
      kit_(std::move(kit)),
      open_(std::move(open)),
      problem_(app::wrapped_label("Start problem", "error")) {
  app::apply_theme(*this,
                   settings.value("theme") == "light" ? app::Theme::light : app::Theme::dark);
  setWindowTitle("Vitrine");
  auto* row = app::arrange<QHBoxLayout>(this, {.gap = 0});
  row->addWidget(make_recent_side());
  row->addWidget(make_new_side(), 1);
  name_->selectAll();
  name_->setFocus();
}

QWidget* StartScreen::make_recent_side() {
  for (const QString& folder : settings_.value(recent_key).toStringList()) {
    if (!QFile::exists(folder + '/' + app::to_qt(document::project_file_name))) continue;
    recent_ << folder;
    recent_rows_.rows.push_back({{{.text = QDir(folder).dirName(),
                                   .icon = app::Icon::open,
                                   .note = shortened_path(QFileInfo(folder).path()),
                                   .tooltip = folder}}});
  }
  auto* list = new app::Grid(recent_rows_, "Recent projects",
                             {.header = false, .stripes = false, .roomy = true});
  list->set_placeholder("Projects that you open are listed here.");
  list->reload();
  list->on_click = list->on_activate = [this](app::GridIndex index) {
    open_project(recent_[static_cast<qsizetype>(index.row)]);
  };
  QPushButton* open = side_button("Open a project…", [this] {
    choose_folder("Open a project", [this](const QString& folder) { offer_project(folder); });
  });

  auto* logo = new QLabel;
  logo->setPixmap(app::icon_pixmap(app::Icon::logo, app::colors().accent, 40, devicePixelRatioF()));
  auto* brand = new QHBoxLayout;
  brand->addWidget(logo);
  brand->addWidget(app::plain_label("Vitrine", "heading"), 1);
  auto* side = new QFrame;
  side->setProperty("role", "content");
  side->setFixedWidth(290);
  auto* column = app::arrange<QVBoxLayout>(side, {.margins = {20, 24, 20, 28}});
  column->addLayout(brand);
  column->addSpacing(18);
  QLabel* heading = app::plain_label("Recent", "dim");
  heading->setIndent(8);
  column->addWidget(heading);
  column->addWidget(list, 1);
  column->addWidget(open);
  return side;
}

QLayout* StartScreen::make_cards() {
  auto* cards = new QGridLayout;
  cards->setHorizontalSpacing(14);
  cards->setVerticalSpacing(3);
  int column = 0;
  for (const project::Template& one : project::templates()) {
    const QString name = app::to_qt(one.name);
    const QString title = name.size() == 2 ? name.toUpper() : name[0].toUpper() + name.mid(1);
    auto* card = new QToolButton;
    app::name_widget(card, title);
    card->setProperty("role", "card");
    card->setIcon(QIcon(app::to_qt(kit_.templates) + '/' + name + "/picture.png"));
    card->setIconSize(card_picture);
    card->setCheckable(true);
    card->setAutoExclusive(true);
    card->setChecked(one.name == wanted_.from);
    connect(card, &QToolButton::toggled, this, [this, from = one.name](bool on) {
      if (on) wanted_.from = from;
    });
    QLabel* summary = app::plain_label(app::to_qt(one.summary), "dim");
    summary->setWordWrap(true);
    summary->setFixedWidth(card_picture.width());
    cards->addWidget(card, 0, column);
    cards->addWidget(app::plain_label(title, "title"), 1, column);
    cards->addWidget(summary, 2, column++, Qt::AlignTop);
  }
  return cards;
}

QLayout* StartScreen::make_form() {
  auto* languages = new QWidget;
  auto* language_row = app::arrange<QHBoxLayout>(languages, {});
  QLabel* advice = app::plain_label({}, "dim");
  for (const project::Language language : {project::Language::lua, project::Language::cpp}) {
    const bool lua = language == project::Language::lua;
    QPushButton* button = side_button(lua ? "Lua" : "C++");
    button->setCheckable(true);
    button->setAutoExclusive(true);
    connect(button, &QPushButton::toggled, this, [this, advice, language, lua](bool on) {
      if (!on) return;
      wanted_.language = language;
      advice->setText(lua ? "Nothing to compile."
                          : "Needs CMake and a compiler. It can have Lua too.");
    });
    button->setChecked(language == wanted_.language);
    language_row->addWidget(button);
  }
  language_row->addSpacing(6);
  language_row->addWidget(advice, 1);

  name_ = new QLineEdit("My Game");
  name_->setObjectName("Project name");
  place_ = new QLineEdit(settings_.value("projects_folder", "~/Games").toString());
  place_->setObjectName("Project place");
  QPushButton* browse = side_button("Browse…", [this] {
    choose_folder("Where the project's folder goes",
                  [this](const QString& folder) { place_->setText(folder); });
  });
  auto* place_row = new QHBoxLayout;
  place_row->setSpacing(6);
  place_row->addWidget(place_, 1);
  place_row->addWidget(browse);

  auto* form = new QFormLayout;
  form->setHorizontalSpacing(16);
  form->setVerticalSpacing(10);
  form->addRow(app::plain_label("Language", "dim"), languages);
  form->addRow(app::plain_label("Name", "dim"), name_);
  form->addRow(app::plain_label("In folder", "dim"), place_row);
  return form;
}

QWidget* StartScreen::make_new_side() {
  auto* create = new QPushButton("Create project");
  create->setObjectName("Create project");
  connect(create, &QPushButton::clicked, this, [this] { create_project(); });
  auto* foot = new QHBoxLayout;
  foot->addWidget(problem_, 1);
  foot->addWidget(create, 0, Qt::AlignBottom);

  auto* side = new QWidget(this);
  auto* column = app::arrange<QVBoxLayout>(side, {.margins = {32, 32, 32, 28}, .gap = 18},
                                           {app::plain_label("New project", "figure")});
  column->addLayout(make_cards());
  column->addSpacing(4);
  column->addLayout(make_form());
  column->addSpacing(10);
  column->addStretch(1);
  column->addLayout(foot);
  create->setDefault(true);
  return side;
}

QString StartScreen::new_folder() const {
  QString place = QDir::fromNativeSeparators(place_->text().trimmed());
  if (place == "~" || place.startsWith("~/")) place.replace(0, 1, QDir::homePath());
  return QDir(place).absoluteFilePath(name_->text().trimmed().replace('/', '-'));
}

void StartScreen::choose_folder(const QString& title,
                                const std::function<void(const QString&)>& chosen) {
  auto* dialog = app::make_transient<QFileDialog>(this, title, QFileInfo(new_folder()).path());
  dialog->setFileMode(QFileDialog::Directory);
  connect(dialog, &QFileDialog::fileSelected, this, chosen, Qt::QueuedConnection);
  dialog->open();
}

void StartScreen::create_project() {
  if (name_->text().trimmed().isEmpty()) return problem_->setText("Give the project a name.");
  wanted_.folder = new_folder().toStdString();
  wanted_.name = name_->text().trimmed().toStdString();
  if (const Status made = project::create_project(kit_, wanted_); !made)
    return problem_->setText(app::printable_text(made.error().message));
  settings_.setValue("projects_folder", place_->text());
  open_project(new_folder());
}

void StartScreen::offer_project(const QString& folder) {
  const bool is_project = QFile::exists(folder + '/' + app::to_qt(document::project_file_name));
  if (!is_project || recent_.contains(QDir(folder).absolutePath())) return open_project(folder);
  ask(*this,
      {.title = "Do you trust this project?",
       .explanation =
           "Opening " + shortened_path(folder) +
           " builds and runs its code, which can do all that you can do on this machine.",
       .answers = {{"Open and run it", [this, folder] { open_project(folder); }}, {"Cancel", {}}}});
}

void StartScreen::open_project(const QString& folder) {
  if (!isVisible()) return;
  const Status opened = open_(folder);
  opened ? accept() : problem_->setText(app::printable_text(opened.error().message));
}

}  // namespace vitrine::editor
