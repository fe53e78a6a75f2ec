#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "console/ui/icons.hpp"

namespace vitrine::app {

class Panel;
struct Workspace;

// Where a panel starts. Those of one place share it as tabs.
enum class Place : std::uint8_t {
  top_left,
  bottom_left,
  centre,
  bottom,
  top_right,
  bottom_right,
  foot
};

struct PanelKind {
  const char* id;  // Saved layouts know the panel by it; its command is "view." and the id.
  const char* title;
  Icon icon;
  Place place;
  const char* keys;
  std::function<Panel*(Workspace&)> make;
  bool starts_closed = false;
};

[[nodiscard]] std::vector<PanelKind> panel_kinds();

Panel* make_archetypes_panel(Workspace& workspace);
Panel* make_breakpoints_panel(Workspace& workspace);
Panel* make_connections_panel(Workspace& workspace);
Panel* make_diff_panel(Workspace& workspace);
Panel* make_doctor_panel(Workspace& workspace);
Panel* make_entities_panel(Workspace& workspace);
Panel* make_hierarchy_panel(Workspace& workspace);
Panel* make_histogram_panel(Workspace& workspace);
Panel* make_history_panel(Workspace& workspace);
Panel* make_inspector_panel(Workspace& workspace);
Panel* make_live_panel(Workspace& workspace);
Panel* make_log_panel(Workspace& workspace);
Panel* make_map_panel(Workspace& workspace);
Panel* make_plot_panel(Workspace& workspace);
Panel* make_resources_panel(Workspace& workspace);
Panel* make_systems_panel(Workspace& workspace);
Panel* make_timeline_panel(Workspace& workspace);
Panel* make_watches_panel(Workspace& workspace);

}  // namespace vitrine::app
