#include "charts.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "table.hpp"

namespace vitrine::bench {
namespace {

constexpr double chart_width = 860;
constexpr double margin = 24;
constexpr double heading_height = 68;
constexpr const char* ink = "#1f2430";
constexpr const char* faint_ink = "#667085";
constexpr const char* grid_ink = "#e4e7ec";
constexpr const char* accent = "#3b5bdb";

struct Point {
  double x, y;
};

struct TextStyle {
  const char* anchor = "start";
  const char* colour = ink;
  int size = 13;
  bool bold = false;
};

// A white card, so that it reads on dark pages too.
class Chart {
 public:
  Chart(double height, std::string_view title, std::string_view subtitle) {
    svg_ << "<svg xmlns='http://www.w3.org/2000/svg' width='" << chart_width << "' height='"
         << height << "' viewBox='0 0 " << chart_width << ' ' << height
         << "' font-family='Inter, Segoe UI, Helvetica, Arial, sans-serif'>\n";
    box({0, 0}, {chart_width, height}, "#fff", 8);
    text({margin, 32}, title, {.size = 17, .bold = true});
    text({margin, 52}, subtitle, {.colour = faint_ink});
  }

  void box(Point corner, Point size, const char* colour, double radius) {
    svg_ << "<rect x='" << corner.x << "' y='" << corner.y << "' width='" << size.x << "' height='"
         << size.y << "' rx='" << radius << "' fill='" << colour << "'/>\n";
  }

  void line(const std::vector<Point>& points, const char* colour, double width) {
    svg_ << "<polyline fill='none' stroke-linejoin='round' stroke='" << colour << "' stroke-width='"
         << width << "' points='";
    for (const Point& point : points) svg_ << point.x << ',' << point.y << ' ';
    svg_ << "'/>\n";
  }

  void text(Point at, std::string_view words, const TextStyle& style) {
    svg_ << "<text x='" << at.x << "' y='" << at.y << "' text-anchor='" << style.anchor
         << "' fill='" << style.colour << "' font-size='" << style.size
         << (style.bold ? "' font-weight='600'>" : "'>");
    for (const char c : words) svg_ << (c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c));
    svg_ << "</text>\n";
  }

  void save(const std::filesystem::path& file) const {
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::path draft = file;
    draft += ".new";
    if (!(std::ofstream(draft) << svg_.str() << "</svg>" << std::endl)) {
      throw std::runtime_error("cannot write " + file.string());
    }
    std::filesystem::rename(draft, file);
  }

 private:
  std::ostringstream svg_;
};

std::vector<Standing> rows_of(const std::vector<Standing>& standings, std::string_view workload) {
  std::vector<Standing> rows;
  std::copy_if(standings.begin(), standings.end(), std::back_inserter(rows),
               [&](const Standing& standing) { return standing.row.workload == workload; });
  return rows;
}

std::vector<std::string> libraries_in(const std::vector<Standing>& standings) {
  std::vector<std::string> names = contenders_in(standings);
  std::erase_if(names, [](const std::string& name) { return name != our_name && !is_peer(name); });
  return names;
}

struct CostRange {
  double lowest = HUGE_VAL;
  double highest = 0;
};

CostRange cost_range(const std::vector<Standing>& rows, const std::vector<std::string>& libraries,
                     CostRange range = {}) {
  for (const Standing& row : rows) {
    for (const std::string& name : libraries) {
      const Sample* best = row.best_of(name);
      if (best != nullptr)
        range = {std::min(range.lowest, best->cost), std::max(range.highest, best->cost)};
    }
  }
  return range;
}

constexpr double bar_pitch = 22;

void draw_bars(Chart& chart, Point corner, const Standing& standing,
               const std::vector<std::string>& libraries) {
  constexpr double label_width = 68;
  constexpr double longest_bar = 140;
  const double scale = longest_bar / cost_range({standing}, libraries).highest;
  chart.text({corner.x, corner.y + 20}, standing.row.title, {.size = 14, .bold = true});
  double y = corner.y + 20;
  for (const std::string& name : libraries) {
    y += bar_pitch;
    const Sample* best = standing.best_of(name);
    if (best == nullptr) continue;
    const bool is_ours = name == our_name;
    const double length = std::max(1.5, best->cost * scale);
    chart.text({corner.x, y}, name, {.bold = is_ours});
    chart.box({corner.x + label_width, y - 12}, {length, 15}, is_ours ? accent : "#b4bccb", 2);
    chart.text({corner.x + label_width + length + 6, y}, format_cost(best->cost),
               {.bold = is_ours});
  }
}

void write_operations(const std::filesystem::path& file, const std::vector<Standing>& standings) {
  std::vector<Standing> panels;
  for (const char* workload :
       {"iterate", "spawn", "get", "add_remove", "add_remove_sparse", "destroy"}) {
    const std::vector<Standing> rows = rows_of(standings, workload);
    if (rows.empty()) return;
    panels.push_back(rows.back());
  }
  const std::vector<std::string> libraries = libraries_in(panels);
  const double panel_height = 42 + bar_pitch * static_cast<double>(libraries.size());
  Chart chart(heading_height + 2 * panel_height + 4,
              format_count(panels.front().row.count) + " entities",
              "Nanoseconds per entity, each library in its fastest form. Shorter is better.");
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const Point corner{margin + 275.0 * static_cast<double>(i % 3),
                       heading_height + (i < 3 ? 0 : panel_height)};
    draw_bars(chart, corner, panels[i], libraries);
  }
  chart.save(file);
}

// Sizes are evenly spaced along x; cost is on a logarithmic y.
class LinePlot {
 public:
  static constexpr double width = 290, height = 240;

  LinePlot(Point corner, std::size_t sizes, CostRange costs)
      : corner_(corner),
        steps_(static_cast<double>(sizes) - 1),
        bottom_(static_cast<int>(std::floor(std::log2(costs.lowest)))),
        top_(static_cast<int>(std::floor(std::log2(costs.highest))) + 1) {}

  [[nodiscard]] Point at(std::size_t size, double cost) const {
    return {corner_.x + width * static_cast<double>(size) / steps_,
            corner_.y + height * (top_ - std::log2(cost)) / (top_ - bottom_)};
  }

  void draw_axes(Chart& chart, const std::vector<Standing>& rows) const {
    chart.text({corner_.x - 30, corner_.y - 18}, rows.front().row.title,
               {.size = 14, .bold = true});
    for (int power = bottom_; power <= top_; ++power) {
      const Point left = at(0, std::exp2(power));
      chart.line({left, {left.x + width, left.y}}, grid_ink, 1);
      chart.text({left.x - 8, left.y + 4}, (std::ostringstream() << std::exp2(power)).str(),
                 {"end", faint_ink, 12});
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Point foot = at(i, std::exp2(bottom_));
      chart.text({foot.x, foot.y + 18}, format_count(rows[i].row.count), {"middle", faint_ink, 12});
    }
  }

 private:
  Point corner_;
  double steps_;
  int bottom_;  // Powers of two.
  int top_;
};

void draw_lines(Chart& chart, const LinePlot& plot, const std::vector<Standing>& rows,
                const std::vector<std::string>& libraries) {
  constexpr const char* colours[] = {accent, "#d9480f", "#2b8a3e", "#862e9c", faint_ink};
  struct Label {
    Point at;
    std::string_view name;
    const char* colour;
  };
  std::vector<Label> labels;
  for (const std::string& name : libraries) {
    std::vector<Point> points;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const Sample* best = rows[i].best_of(name)) points.push_back(plot.at(i, best->cost));
    }
    if (points.empty()) continue;
    const char* colour = colours[labels.size() % std::size(colours)];
    chart.line(points, colour, name == our_name ? 3 : 1.5);
    labels.push_back({points.back(), name, colour});
  }
  // Each line is named at its end, and the names are pushed apart.
  std::sort(labels.begin(), labels.end(),
            [](const Label& a, const Label& b) { return a.at.y < b.at.y; });
  double y = 0;
  for (const Label& label : labels) {
    y = std::max(y + 14, label.at.y + 4);
    chart.text({label.at.x + 8, y}, label.name,
               {.colour = label.colour, .bold = label.name == our_name});
  }
}

void write_seven_systems(const std::filesystem::path& file,
                         const std::vector<Standing>& standings) {
  const std::vector<Standing> full = rows_of(standings, "seven");
  const std::vector<Standing> mixed = rows_of(standings, "seven_mixed");
  if (full.size() < 2 || mixed.size() < 2) return;
  const std::vector<std::string> libraries = libraries_in(full);
  if (libraries.empty()) return;
  const CostRange costs = cost_range(full, libraries, cost_range(mixed, libraries));
  Chart chart(heading_height + LinePlot::height + 80, "A frame of seven systems on one thread",
              "Nanoseconds per entity (logarithmic) by number of entities. Lower is better.");
  double x = margin + 30;
  for (const std::vector<Standing>& rows : {full, mixed}) {
    const LinePlot plot({x, heading_height + 42}, rows.size(), costs);
    plot.draw_axes(chart, rows);
    draw_lines(chart, plot, rows, libraries);
    x += 420;
  }
  chart.save(file);
}

}  // namespace

void write_charts(const std::filesystem::path& folder, const std::vector<Standing>& standings) {
  write_operations(folder / "ecs-operations.svg", standings);
  write_seven_systems(folder / "ecs-seven-systems.svg", standings);
}

}  // namespace vitrine::bench
