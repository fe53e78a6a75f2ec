find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)

vitrine_add_module(app
  SOURCES
    console.cpp
    docks.cpp
    icons.cpp
    jobs.cpp
    pickers.cpp
    misuse_bar.cpp status_line.cpp
    text.cpp
    theme.cpp
    value_editor.cpp
    window.cpp
    commands/commands.cpp
    commands/entity_commands.cpp
    commands/file_commands.cpp
    commands/game_commands.cpp
    models/color_value.cpp
    models/edits.cpp
    models/entity_table.cpp
    models/hierarchy_tree.cpp
    models/indexed_snapshot.cpp
    models/live_values.cpp
    models/row_filter.cpp
    models/selection.cpp
    models/subjects.cpp
    models/traces.cpp
    models/value_cell.cpp
    models/value_tree.cpp
    models/watch_table.cpp
    panels/archetypes_panel.cpp
    panels/connections_panel.cpp
    panels/entities_panel.cpp
    panels/filter_bar.cpp
    panels/hierarchy_panel.cpp
    panels/histogram_panel.cpp
    panels/inspector_panel.cpp
    panels/live_panel.cpp
    panels/log_panel.cpp
    panels/map_panel.cpp
    panels/panel.cpp
    panels/panels.cpp
    panels/plot_panel.cpp
    panels/resources_panel.cpp
    panels/systems_panel.cpp
    panels/value_tree_view.cpp
    panels/watches_panel.cpp
    widgets/axis.cpp
    widgets/banner.cpp
    widgets/bar_chart.cpp
    widgets/chart.cpp
    widgets/form.cpp
    widgets/grid.cpp
    widgets/grid_input.cpp
    widgets/grid_paint.cpp
    widgets/map_canvas.cpp
    widgets/pick_list.cpp
    widgets/query_box.cpp
    widgets/row_ranges.cpp
    widgets/text_batch.cpp
    widgets/thread_timeline.cpp
    widgets/frame_track.cpp
    widgets/grid_drop.cpp
    commands/shortcuts.cpp
    commands/time_commands.cpp
    models/comparison.cpp
    models/past.cpp
    models/past_series.cpp
    models/timeline.cpp
    panels/breakpoints_panel.cpp
    panels/diff_panel.cpp
    panels/doctor_panel.cpp
    panels/history_panel.cpp
    panels/timeline_panel.cpp
    settings.cpp
  USES vitrine::hub vitrine::analysis vitrine::formats vitrine::diagnosis vitrine::symbols
       Qt6::Widgets Qt6::Svg)
set(icon ${PROJECT_SOURCE_DIR}/packaging/vitrine.svg)
file(READ ${icon} svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${icon})
configure_file(desktop_icon.hpp.in include/console/ui/desktop_icon.hpp @ONLY)
target_include_directories(vitrine_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(vitrine_app PUBLIC QT_NO_KEYWORDS)
# Reading Qt's headers is most of what a file costs, so a unity build takes many at once.
set_target_properties(vitrine_app PROPERTIES UNITY_BUILD_BATCH_SIZE 20)
# The window's time goes to Qt and to vitrine::analysis. Optimising it further only slows the build.
if(NOT MSVC)
  target_compile_options(vitrine_app PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
