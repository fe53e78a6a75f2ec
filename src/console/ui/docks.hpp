#pragma once

#include <QMainWindow>
#include <QObject>
#include <vector>

#include "console/ui/panels/panels.hpp"

class QDockWidget;
class QLabel;

namespace vitrine::app {

// The first layout. There must be panels at the top left, the centre and the top right.
struct DockPlan {
  std::vector<PanelKind> panels;
  int left = 16;  // per cent of the width
  int right = 24;
  int centre = 60;  // per cent of the height
};

// Puts each panel in a dock, and keeps their arrangement from one run to the next.
class Docks : public QObject {
 public:
  Docks(QMainWindow& window, Workspace& workspace, DockPlan plan);
  // Takes the panels with it, which must not outlive the workspace.
  ~Docks() override;

  void restore();
  void save() const;
  void reset();

 private:
  struct Dock {
    const PanelKind* kind = nullptr;
    QDockWidget* widget = nullptr;
    QLabel* title = nullptr;
  };

  void add_dock(const PanelKind& kind);
  QWidget* make_title_bar(Dock& dock, Panel& panel);
  void add_commands();
  void add_layout_commands();
  void name_layout();
  void pick_layout();
  void show_titles_without_tabs();
  [[nodiscard]] QDockWidget* first_at(Place place) const;
  [[nodiscard]] QDockWidget* focused() const;

  QMainWindow& window_;
  Workspace& workspace_;
  DockPlan plan_;
  std::vector<Dock> docks_;
};

}  // namespace vitrine::app
