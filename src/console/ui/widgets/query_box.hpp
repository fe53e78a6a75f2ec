#pragma once

#include <QLineEdit>
#include <QTimer>
#include <functional>
#include <optional>

#include "console/query/query.hpp"
#include "console/ui/models/indexed_snapshot.hpp"
#include "console/ui/widgets/grid.hpp"

class QFrame;

namespace vitrine::app {

// A line for a query. It checks the text at each key press, underlines what is wrong, and offers
// completions. Neither reads a row.
class QueryBox : public QLineEdit {
 public:
  QueryBox();

  void set_view(ViewPtr view);
  void set_query(const QString& text);
  [[nodiscard]] const std::optional<analysis::QueryError>& error() const { return error_; }
  [[nodiscard]] QRect error_rect() const;
  void accept_suggestion();

  std::function<void()> on_query;    // The text is a good query, and typing has paused.
  std::function<void()> on_checked;  // error() may have changed.
  std::function<void()> on_submit;   // Enter on a good query
  std::function<void()> on_history;  // Up
  std::function<void()> on_leave;    // Down

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  void check();
  void settle();
  void offer_completions(bool asked);
  void complete(std::size_t row);
  void replace_bytes(std::size_t offset, std::size_t length, const std::string& replacement);
  [[nodiscard]] int character_at(std::size_t byte) const;
  [[nodiscard]] int x_of(int character) const;

  ViewPtr view_;
  std::optional<analysis::QueryError> error_;
  QTimer settle_timer_;
  analysis::Completions completions_;
  ListModel offers_;
  QFrame* popup_;
  Grid* list_;
};

}  // namespace vitrine::app
