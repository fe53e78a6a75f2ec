#pragma once

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;
class QToolButton;

namespace vitrine::app {

struct Workspace;

// The last message, the progress of what is under way, the snapshot's size and the time of each
// phase.
class StatusLine : public QStatusBar {
 public:
  explicit StatusLine(Workspace& workspace);

 private:
  void show_progress();
  void show_figures();

  Workspace& workspace_;
  QLabel* message_;
  QLabel* task_;
  QProgressBar* progress_;
  QToolButton* cancel_;
  QLabel* counts_;
  QLabel* timings_;
  QTimer expiry_;
};

}  // namespace vitrine::app
