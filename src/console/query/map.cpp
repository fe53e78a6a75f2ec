#include "console/query/map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text/text.hpp"
#include "console/query/cells.hpp"
#include "console/query/column_scan.hpp"

namespace vitrine::analysis {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr std::uint32_t max_map_side = 8192;
constexpr std::uint32_t no_value_color = 0xFF88'8888;

struct Point {
  Row row;
  double x, y, color;
};

std::optional<NumberReader> reader_for(const View& view, const Field& field) {
  const Field scalar = scalar_field(view.schema(), field);
  auto layout = NumberLayout::measuring(view.schema(), scalar.type);
  if (!layout) return std::nullopt;
  // Only a path follows a link.
  const bool in_place = scalar.offset && view.schema().types[scalar.type].form != Form::shared;
  if (in_place) layout->offset += *scalar.offset;
  return NumberReader(view, scalar.component, *layout, in_place ? ValuePath() : scalar.path,
                      scalar.keys);
}

template <class Visit>
void for_each_point(const View& view, const RowList& rows, const MapAxes& axes, bool colored,
                    const MapRect area, const std::stop_token& stop, const Visit& visit) {
  std::optional<NumberReader> read_x = reader_for(view, axes.x);
  std::optional<NumberReader> read_y = reader_for(view, axes.y);
  std::optional<NumberReader> read_color = colored ? reader_for(view, *axes.color) : std::nullopt;
  if (!read_x || !read_y) return;
  const RowMask mask = rows.to_mask(view.row_count());
  std::array<double, chunk_rows> x, y, color{};
  for_each_chunk(view, mask, stop, [&](Row first, std::size_t count) {
    read_x->read(first, {x.data(), count});
    read_y->read(first, {y.data(), count});
    if (read_color) read_color->read(first, {color.data(), count});
    mask.for_each_in(first, count, [&](Row row) {
      const std::size_t i = row - first;
      const bool inside =
          x[i] >= area.min_x && x[i] <= area.max_x && y[i] >= area.min_y && y[i] <= area.max_y;
      if (inside) visit(Point{row, x[i], y[i], color[i]});
    });
  });
}

MapRect finite_part(const MapRect& area) {
  constexpr double most = std::numeric_limits<double>::max();
  return {std::max(area.min_x, -most), std::max(area.min_y, -most), std::min(area.max_x, most),
          std::min(area.max_y, most)};
}

// Maps [min, max] to [0, size]. Halves keep the widest range finite.
class Scale {
 public:
  Scale(double min, double max, double size)
      : half_min_(min / 2), factor_(size / (max / 2 - min / 2)) {
    if (!std::isfinite(factor_)) factor_ = 0;
  }
  double operator()(double value) const { return (value / 2 - half_min_) * factor_; }

 private:
  double half_min_;
  double factor_;
};

struct Pixel {
  std::uint32_t count = 0;
  std::uint32_t colored = 0;  // of them, with a finite colour value
  double sum = 0;
};

void paint(const std::vector<Pixel>& pixels, bool colored, const MapOptions& options,
           MapImage& image) {
  std::array<std::uint32_t, 256> colors;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    colors[i] = ramp_color(options.ramp, static_cast<double>(i) / 255);
  }
  // Crowding shows on a logarithmic scale, so that one heap does not flatten all the rest.
  const Scale scale = colored ? Scale(image.color_min, image.color_max, 255)
                              : Scale(0, std::log2(image.color_max), 255);
  const auto shade = [&](double value) {
    return colors[static_cast<std::size_t>(std::min(std::max(0.0, scale(value)), 255.0))];
  };
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const Pixel& pixel = pixels[i];
    if (pixel.count == 0) continue;
    image.pixels[i] = !colored             ? shade(std::log2(static_cast<float>(pixel.count)))
                      : pixel.colored != 0 ? shade(pixel.sum / pixel.colored)
                                           : no_value_color;
  }
}

// Grows each point into the empty pixels around it, while points are few enough to stay apart.
void enlarge(const std::vector<Pixel>& pixels, MapImage& image) {
  const auto used = static_cast<std::size_t>(
      std::count_if(pixels.begin(), pixels.end(), [](const Pixel& p) { return p.count != 0; }));
  const std::size_t radius = used * 400 <= pixels.size() ? 2 : used * 40 <= pixels.size() ? 1 : 0;
  for (std::size_t i = 0; radius != 0 && i < pixels.size(); ++i) {
    if (pixels[i].count == 0) continue;
    const std::size_t x = i % image.width;
    const std::size_t y = i / image.width;
    for (std::size_t v = y - std::min(y, radius); v <= y + radius && v < image.height; ++v) {
      for (std::size_t u = x - std::min(x, radius); u <= x + radius && u < image.width; ++u) {
        const bool corner = (u + 2 == x || u == x + 2) && (v + 2 == y || v == y + 2);
        std::uint32_t& target = image.pixels[v * image.width + u];
        if (target == 0 && !corner) target = image.pixels[i];
      }
    }
  }
}

// Higher for the likelier x axis.
int axis_rank(const Field& x, const Field& y) {
  const std::string name = text::lower_case(x.name);
  const bool placed = name.find("pos") != std::string::npos ||
                      name.find("translation") != std::string::npos ||
                      name.find("location") != std::string::npos;
  return (x.component == y.component ? 1 : 0) + (name.ends_with(".x") ? 2 : 0) + (placed ? 4 : 0);
}

// A matrix in the world, stored as rows x, y and z, has its translation in their last elements. A
// child's position beside it is relative to the parent, so this is the better place.
std::optional<MapAxes> world_translation(const View& view) {
  for (const Field& column : view.columns()) {
    const std::string name = text::lower_case(column.name);
    const bool in_world =
        name.find("global") != std::string::npos || name.find("world") != std::string::npos;
    if (column.member != "x.w" || !in_world || view.count(column.component) == 0) continue;
    const auto up = std::ranges::find_if(view.columns(), [&](const Field& other) {
      return other.component == column.component && other.member == "y.w";
    });
    if (up != view.columns().end() && is_plottable(view, column) && is_plottable(view, *up)) {
      return MapAxes{column, *up};
    }
  }
  return std::nullopt;
}

bool is_level(const View& view, const Field& field) {
  std::optional<double> first;
  bool level = true;
  for_each_value(view, field, view.rows_with(field.component), {}, [&](Row, Value value) {
    const double number = value.number().to_double();
    if (!first) first = number;
    level = level && number == *first;
  });
  return level;
}

// Where y is the height and all stand on the ground, x and y would draw a line.
void prefer_ground(const View& view, MapAxes& axes) {
  if (!axes.y.key.ends_with(".y")) return;
  const Result<Field> z = view.find_field(axes.y.key.substr(0, axes.y.key.size() - 1) + 'z');
  if (z && is_number(view.schema().types[z->type].kind) && is_level(view, axes.y) &&
      !is_level(view, *z))
    axes.y = *z;
}

}  // namespace

bool is_plottable(const View& view, const Field& field) {
  const TypeIndex type = scalar_field(view.schema(), field).type;
  return !is_relation_column(view, field) && NumberLayout::measuring(view.schema(), type);
}

std::optional<MapAxes> suggest_axes(const View& view) {
  std::optional<MapAxes> best = world_translation(view);
  if (best) return best;
  const Field* previous = nullptr;
  for (const Field& column : view.columns()) {
    const Kind kind = view.schema().types[column.type].kind;
    if (!(is_floating(kind) || is_integer(kind)) || is_relation_column(view, column)) continue;
    if (previous != nullptr &&
        (!best || axis_rank(*previous, column) > axis_rank(best->x, best->y))) {
      best = MapAxes{*previous, column};
    }
    previous = &column;
  }
  if (best) prefer_ground(view, *best);
  return best;
}

std::optional<MapRect> map_bounds(const View& view, const RowList& rows, const MapAxes& axes,
                                  const std::stop_token& stop) {
  MapRect bounds{endless, endless, -endless, -endless};
  const MapRect everywhere = finite_part({-endless, -endless, endless, endless});
  for_each_point(view, rows, axes, false, everywhere, stop, [&](const Point& point) {
    bounds = {std::min(bounds.min_x, point.x), std::min(bounds.min_y, point.y),
              std::max(bounds.max_x, point.x), std::max(bounds.max_y, point.y)};
  });
  if (stop.stop_requested()) return std::nullopt;
  if (bounds.min_x > bounds.max_x) return MapRect{};
  const auto widen_if_flat = [](double& min, double& max) {
    const double margin = min == max ? std::max(0.5, std::abs(min) * 1e-6) : 0;
    min -= margin;
    max += margin;
  };
  widen_if_flat(bounds.min_x, bounds.max_x);
  widen_if_flat(bounds.min_y, bounds.max_y);
  return finite_part(bounds);
}

std::optional<MapImage> draw_map(const View& view, const RowList& rows, const MapAxes& axes,
                                 const MapOptions& options, const std::stop_token& stop) {
  const std::uint32_t width = std::clamp(options.width, 1U, max_map_side);
  const std::uint32_t height = std::clamp(options.height, 1U, max_map_side);
  const MapRect area = finite_part(options.area);
  const Scale across(area.min_x, area.max_x, width);
  const Scale down =
      options.y_up ? Scale(area.max_y, area.min_y, height) : Scale(area.min_y, area.max_y, height);
  const bool colored = axes.color.has_value();
  std::vector<Pixel> pixels(std::size_t{width} * height);
  double low = endless;
  double high = -endless;
  for_each_point(view, rows, axes, colored, area, stop, [&](const Point& point) {
    const std::uint32_t x = std::min(static_cast<std::uint32_t>(across(point.x)), width - 1);
    const std::uint32_t y = std::min(static_cast<std::uint32_t>(down(point.y)), height - 1);
    Pixel& pixel = pixels[std::size_t{y} * width + x];
    ++pixel.count;
    if (!colored || !std::isfinite(point.color)) return;
    ++pixel.colored;
    pixel.sum += point.color;
    low = std::min(low, point.color);
    high = std::max(high, point.color);
  });
  if (stop.stop_requested()) return std::nullopt;

  MapImage image{width, height, std::vector<std::uint32_t>(pixels.size())};
  std::uint32_t most = 1;
  for (const Pixel& pixel : pixels) {
    image.points += pixel.count;
    most = std::max(most, pixel.count);
  }
  image.color_min = !colored ? 1 : low <= high ? low : 0;
  image.color_max = !colored ? most : low <= high ? high : 0;
  paint(pixels, colored, options, image);
  enlarge(pixels, image);
  return image;
}

std::optional<RowList> rows_inside(const View& view, const RowList& rows, const MapAxes& axes,
                                   const MapRect& area, const std::stop_token& stop) {
  RowMask inside(view.row_count());
  for_each_point(view, rows, axes, false, finite_part(area), stop,
                 [&](const Point& point) { inside.set(point.row); });
  if (stop.stop_requested()) return std::nullopt;
  return RowList(std::move(inside));
}

std::optional<Row> nearest_row(const View& view, const RowList& rows, const MapAxes& axes,
                               const MapRect& area, const std::stop_token& stop) {
  const MapRect near = finite_part(area);
  const Scale across(near.min_x, near.max_x, 2);
  const Scale down(near.min_y, near.max_y, 2);
  std::optional<Row> nearest;
  double least = endless;
  for_each_point(view, rows, axes, false, near, stop, [&](const Point& point) {
    const double dx = across(point.x) - 1;
    const double dy = down(point.y) - 1;
    if (dx * dx + dy * dy >= least) return;
    least = dx * dx + dy * dy;
    nearest = point.row;
  });
  return stop.stop_requested() ? std::nullopt : nearest;
}

std::uint32_t ramp_color(const std::vector<std::uint32_t>& ramp, double fraction) {
  // Blue to yellow: it grows lighter all the way, and shows on dark and on light grounds.
  constexpr std::array<std::uint32_t, 4> built_in{0xFF4A'5FD0, 0xFF22'A0C8, 0xFF46'C078,
                                                  0xFFF0'C030};
  const std::span<const std::uint32_t> stops =
      ramp.empty() ? std::span<const std::uint32_t>(built_in) : ramp;
  const double place =
      std::min(std::max(0.0, fraction), 1.0) * static_cast<double>(stops.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, stops.size() - 1);
  std::uint32_t color = 0xFF00'0000;
  for (const int shift : {0, 8, 16}) {
    const double channel = std::lerp(static_cast<double>(stops[below] >> shift & 0xFF),
                                     static_cast<double>(stops[above] >> shift & 0xFF),
                                     place - static_cast<double>(below));
    color |= static_cast<std::uint32_t>(std::lround(channel)) << shift;
  }
  return color;
}

}  // namespace vitrine::analysis
