// Draws entities as points: two numeric fields give the place, and a third the colour. Each call
// streams the columns, so a map keeps nothing for each entity. Rows that lack x or y, or where one
// is not finite, are left out. An empty optional means that the work was stopped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "console/query/view.hpp"

namespace vitrine::analysis {

struct MapAxes {
  Field x;
  Field y;
  std::optional<Field> color;  // Without one, the colour shows how crowded a pixel is.
};

// In the fields' units, edges included.
struct MapRect {
  double min_x = 0, min_y = 0, max_x = 1, max_y = 1;
};

struct MapOptions {
  MapRect area;
  std::uint32_t width = 512;  // pixels, 8192 at most
  std::uint32_t height = 512;
  bool y_up = true;  // Whether the first line of pixels is max_y.
  // Opaque 0xAARRGGBB stops from the lowest value to the highest; empty for the built-in ramp.
  std::vector<std::uint32_t> ramp;
};

struct MapImage {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint32_t> pixels;  // 0xAARRGGBB by lines; 0 where there is no entity
  std::size_t points = 0;             // inside the area
  double color_min = 0;               // What the ends of the ramp stand for.
  double color_max = 0;
};

// Whether a field can be an axis or a colour.
[[nodiscard]] bool is_plottable(const View& view, const Field& field);
// A first guess, such as Position.x and Position.y.
[[nodiscard]] std::optional<MapAxes> suggest_axes(const View& view);

// The smallest rectangle around all points, widened where it would have no width or height.
[[nodiscard]] std::optional<MapRect> map_bounds(const View& view, const RowList& rows,
                                                const MapAxes& axes,
                                                const std::stop_token& stop = {});
// A pixel takes the mean colour value of its entities. Sparse points are drawn larger.
[[nodiscard]] std::optional<MapImage> draw_map(const View& view, const RowList& rows,
                                               const MapAxes& axes, const MapOptions& options,
                                               const std::stop_token& stop = {});
[[nodiscard]] std::optional<RowList> rows_inside(const View& view, const RowList& rows,
                                                 const MapAxes& axes, const MapRect& area,
                                                 const std::stop_token& stop = {});
// The row inside `area` that is nearest its centre, with the area taken as a square; so pass the
// few pixels around a click. Also empty if there is none.
[[nodiscard]] std::optional<Row> nearest_row(const View& view, const RowList& rows,
                                             const MapAxes& axes, const MapRect& area,
                                             const std::stop_token& stop = {});
// The colour at `fraction` (0 to 1) of a ramp, for a legend.
[[nodiscard]] std::uint32_t ramp_color(const std::vector<std::uint32_t>& ramp, double fraction);

}  // namespace vitrine::analysis
