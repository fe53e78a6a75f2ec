#pragma once

#include <QFrame>
#include <string>
#include <vector>

#include "console/ui/workspace.hpp"

class QLabel;
class QToolButton;

namespace vitrine::app {

class QueryBox;

// Chooses the table's rows: the query with its history and saved queries, and the pick lists. It
// adds a command for each of them.
class FilterBar : public QFrame {
 public:
  // `table` gets the keyboard when the user leaves the query.
  FilterBar(Workspace& workspace, QWidget& table);

  // The buttons of the pick lists, for a row of tools.
  [[nodiscard]] const std::vector<QToolButton*>& pick_buttons() const { return pick_buttons_; }

 private:
  using Names = std::vector<std::string> analysis::Picks::*;
  using Offers = std::vector<analysis::Choice> analysis::Choices::*;

  void add_query_commands();
  void add_pick_commands();
  void open_names(const QToolButton& button, Names names, Offers offers);
  void open_entities(const QToolButton& button);
  void open_history();
  void save_query();
  void remember_query();
  void show_settings();
  void show_error();
  void show_doubt();
  void show_age();
  void show_prefab_count();

  Workspace& workspace_;
  QueryBox* query_;
  QLabel* error_;
  QLabel* doubt_ = nullptr;
  QLabel* age_ = nullptr;
  QToolButton* region_ = nullptr;
  QToolButton* prefabs_ = nullptr;
  std::vector<QToolButton*> pick_buttons_;
  std::string applied_query_;
};

}  // namespace vitrine::app
