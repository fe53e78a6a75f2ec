// Lets the user give any command other keys. The settings hold only those that were changed.
#include <QDialog>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "console/ui/commands/command_sets.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/widgets/grid.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

class ShortcutsDialog : public QDialog {
 public:
  explicit ShortcutsDialog(Workspace& workspace)
      : QDialog(&workspace.window), workspace_(workspace) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Shortcuts");
    resize(620, 560);
    search_->setObjectName("Shortcut search");
    search_->setPlaceholderText("Search commands and keys");
    keys_->setObjectName("Shortcut keys");
    connect(search_, &QLineEdit::textChanged, this, [this] {
      show_commands();
      grid_->set_current(0);
      show_keys();
    });
    grid_->on_current = [this](std::size_t) { show_keys(); };
    grid_->on_activate = [this](GridIndex) { keys_->setFocus(); };
    connect(keys_, &QKeySequenceEdit::keySequenceChanged, this, [this](const QKeySequence& keys) {
      if (keys_->hasFocus() && !keys.isEmpty()) bind(QKeySequence(keys[0]));
    });

    auto* row = new QHBoxLayout;
    row->addWidget(keys_, 1);
    const auto add_button = [&](const char* text, const std::function<void()>& run) {
      auto* button = new QPushButton(text);
      button->setAutoDefault(false);
      connect(button, &QPushButton::clicked, this, run);
      row->addWidget(button);
    };
    add_button("No keys", [this] { bind({}); });
    add_button("Usual keys", [this] {
      if (const Commands::Entry* entry = current()) bind(entry->usual_keys);
    });
    add_button("Close", [this] { accept(); });
    auto* column =
        arrange<QVBoxLayout>(this, {.margins = {16, 16, 16, 14}}, {search_, grid_, note_}, grid_);
    column->addLayout(row);
    show_commands();
    grid_->set_current(0);
    show_keys();
  }

 private:
  [[nodiscard]] const Commands::Entry* current() const {
    const auto index = grid_->current();
    return index ? shown_[index->row] : nullptr;
  }

  void show_commands() {
    shown_.clear();
    for (const Commands::Entry& entry : workspace_.commands.all()) {
      const QString words = entry.command.text + ' ' + entry.command.keys.toString();
      if (words.contains(search_->text().trimmed(), Qt::CaseInsensitive)) shown_.push_back(&entry);
    }
    fill_rows();
  }

  void fill_rows() {
    model_.rows.clear();
    for (const Commands::Entry* entry : shown_) {
      const Command& command = entry->command;
      model_.rows.push_back({{{.text = QString(command.text).remove("…")},
                              {capitalised(command.id.section('.', 0, 0)), Tone::dim},
                              {.text = command.keys.toString(QKeySequence::NativeText),
                               .note = command.keys == entry->usual_keys ? "" : "changed"}}});
    }
    grid_->reload();
  }

  void show_keys() {
    const QSignalBlocker quiet(keys_);
    keys_->setKeySequence(current() ? current()->command.keys : QKeySequence());
    note_->setText("Pick a command, click below, and press the keys.");
  }

  void bind(const QKeySequence& keys) {
    if (!current()) return;
    const QString loser = workspace_.commands.bind(current()->command.id, keys);
    for (const auto& [command, action, usual_keys] : workspace_.commands.all()) {
      const QString key = "shortcuts/" + command.id;
      command.keys == usual_keys ? workspace_.settings.remove(key)
                                 : workspace_.settings.setValue(key, command.keys.toString());
    }
    workspace_.commands.refresh();
    grid_->setFocus();
    fill_rows();
    show_keys();
    if (!loser.isEmpty()) note_->setText("“" + loser + "” had these keys, and no longer does.");
  }

  Workspace& workspace_;
  std::vector<const Commands::Entry*> shown_;
  ListModel model_{{{.title = "Command", .stretch = true},
                    {.title = "Menu", .min_chars = 8},
                    {.title = "Keys", .min_chars = 20}}};
  QLineEdit* search_ = new QLineEdit;
  Grid* grid_ = new Grid(model_, "Shortcuts");
  QKeySequenceEdit* keys_ = new QKeySequenceEdit;
  QLabel* note_ = named_label("Shortcut note", "dim");
};

}  // namespace

void add_shortcut_commands(Workspace& workspace) {
  Commands& commands = workspace.commands;
  commands.add(
      {.id = "view.shortcuts", .text = "Shortcuts…", .icon = Icon::keyboard, .run = [&workspace] {
         (new ShortcutsDialog(workspace))->open();
       }});
  for (const Commands::Entry& entry : commands.all()) {
    const QVariant chosen = workspace.settings.value("shortcuts/" + entry.command.id);
    if (chosen.isValid()) commands.bind(entry.command.id, QKeySequence(chosen.toString()));
  }
}

}  // namespace vitrine::app
