// Everything that the user can ask of the window. Menus, tool bars, shortcuts and the command
// palette are all made from this one list.
#pragma once

#include <QAction>
#include <QKeySequence>
#include <QString>
#include <functional>
#include <vector>

#include "console/ui/icons.hpp"

class QMenu;

namespace vitrine::app {

struct Command {
  QString id;  // "MENU.name": the first part says which menu lists it.
  QString text;
  Icon icon = Icon::none;
  QKeySequence keys;
  std::function<void()> run;
  // Why it cannot run now, or nothing. Then it is greyed out, and its tooltip gives the reason.
  std::function<QString()> obstacle;
  std::function<bool()> checked;  // Makes it a switch.
  bool starts_group = false;      // A line goes above it in the menu.
};

class Commands {
 public:
  struct Entry {
    Command command;
    QAction* action = nullptr;
    QKeySequence usual_keys;  // What it has unless the user chooses otherwise.
  };

  explicit Commands(QWidget& window) : window_(window) {}

  // It takes its keys away from any earlier command, and so does change().
  QAction* add(Command command);
  // Gives a command another text, icon, keys or meaning.
  void change(const QString& id, const std::function<void(Command&)>& alter);
  // The user's own choice of keys. Returns the text of the command that loses them, if one does.
  QString bind(const QString& id, const QKeySequence& keys);
  // The command must have been added.
  [[nodiscard]] QAction* operator[](const QString& id) const;
  [[nodiscard]] const std::vector<Entry>& all() const { return entries_; }

  // Asks every command for its state again.
  void refresh() const;
  void open_palette() const;

 private:
  [[nodiscard]] std::size_t index_of(const QString& id) const;

  QWidget& window_;
  std::vector<Entry> entries_;
};

// An item for a context menu, greyed out with `obstacle` as its reason unless that is empty.
void add_menu_item(QMenu& menu, Icon icon, const QString& text, const QString& obstacle,
                   std::function<void()> run);

}  // namespace vitrine::app
