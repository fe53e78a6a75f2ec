#include "console/ui/panels/panels.hpp"

namespace vitrine::app {

std::vector<PanelKind> panel_kinds() {
  return {
      {"connections", "Connections", Icon::game, Place::top_left, "Ctrl+1", make_connections_panel},
      {"hierarchy", "Hierarchy", Icon::hierarchy, Place::bottom_left, "Ctrl+2",
       make_hierarchy_panel},
      {"entities", "Entities", Icon::table, Place::centre, "Ctrl+3", make_entities_panel},
      {"inspector", "Inspector", Icon::inspector, Place::top_right, "Ctrl+4", make_inspector_panel},
      {"resources", "Resources", Icon::resource, Place::top_right, "Ctrl+5", make_resources_panel},
      {"map", "Map", Icon::map, Place::bottom_right, "Ctrl+6", make_map_panel},
      {"live", "Live view", Icon::live, Place::bottom, "Ctrl+7", make_live_panel},
      {"watches", "Watches", Icon::watch, Place::bottom, "Ctrl+8", make_watches_panel},
      {"systems", "Systems", Icon::system, Place::bottom, "Ctrl+9", make_systems_panel},
      {"archetypes", "Archetypes", Icon::archetype, Place::bottom, "Ctrl+0", make_archetypes_panel},
      {"plot", "Plot", Icon::plot, Place::bottom, "Ctrl+Shift+T", make_plot_panel},
      {"histogram", "Histogram", Icon::histogram, Place::bottom, "Ctrl+Shift+H",
       make_histogram_panel},
      {"log", "Log", Icon::log, Place::bottom, "Ctrl+Shift+L", make_log_panel},
      {"timeline", "Timeline", Icon::record, Place::foot, "Ctrl+Shift+M", make_timeline_panel},
      {"history", "History", Icon::history, Place::bottom, "Ctrl+H", make_history_panel},
      {"breakpoints", "Breakpoints", Icon::breakpoint, Place::bottom, "Ctrl+Shift+K",
       make_breakpoints_panel},
      {"diff", "Diff", Icon::diff, Place::bottom, "Ctrl+Shift+I", make_diff_panel},
      {"doctor", "Doctor", Icon::doctor, Place::bottom, "Ctrl+Shift+J", make_doctor_panel},
  };
}

}  // namespace vitrine::app
