#pragma once

#include <QToolBar>

class QLabel;
class QMainWindow;

namespace vitrine::app {

struct Workspace;

// A strip across the window, for as long as the game that it shows has stopped at a misuse.
class MisuseBar : public QToolBar {
 public:
  // It goes below the window's other tool bars.
  MisuseBar(QMainWindow& window, Workspace& workspace);

  void refresh();

 private:
  QMainWindow& window_;
  Workspace& workspace_;
  QLabel* icon_;
  QLabel* title_;
  QLabel* message_;
  QLabel* last_edit_;
  QWidget* end_;
};

}  // namespace vitrine::app
