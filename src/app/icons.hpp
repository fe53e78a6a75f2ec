#pragma once

#include <QIcon>
#include <QPixmap>
#include <cstdint>

#include "app/theme.hpp"

namespace vitrine::app {

enum class Icon : std::uint8_t {
  none,
  add,
  archetype,
  ascending,
  back,
  blank,  // Takes the room of an icon.
  bookmark,
  breakpoint,
  bug,
  changed,
  check,
  checked,
  close,
  collapse_all,
  collapsed,
  columns,
  component,
  copy,
  descending,
  destroy,
  diff,
  doctor,
  edit,
  error,
  expanded,
  export_rows,
  file,
  filter,
  fit,
  forward,
  game,
  gone,
  grip,
  hierarchy,
  histogram,
  history,
  info,
  inspector,
  link,
  live,
  lock,
  log,
  logo,
  map,
  open,
  pause,
  plot,
  previous_frame,
  previous_system,
  record,
  redo,
  remove,
  resource,
  resume,
  rewind,
  save,
  search,
  snapshot,
  step_frame,
  step_system,
  system,
  table,
  tag,
  tear_out,
  theme,
  unchecked,
  undo,
  unfilter,

  warning,
  watch,
};

// An icon that follows the theme, and is sharp at any size.
[[nodiscard]] QIcon themed_icon(Icon icon, Tone tone = Tone::normal);
[[nodiscard]] QPixmap icon_pixmap(Icon icon, const QColor& color, int size, qreal pixel_ratio);

}  // namespace vitrine::app
