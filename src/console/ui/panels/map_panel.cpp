#include <QEvent>
#include <QToolButton>
#include <array>

#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/widgets/map_canvas.hpp"

namespace vitrine::app {
namespace {

// Both run from dull to vivid against their own background, and read in order without hue.
std::vector<std::uint32_t> map_ramp(Theme theme) {
  if (theme == Theme::dark) return {0xff2b3f8f, 0xff2f7fd1, 0xff3fc1c0, 0xffb5e07a, 0xfffff1a8};
  return {0xfff2d16b, 0xff6fc08a, 0xff2a9bb5, 0xff1f5fbf, 0xff251a6b};
}

// Two fields of one component with like ranges are most likely a place, where a circle should look
// like one.
void equalise_scales(analysis::MapOptions& options) {
  analysis::MapRect& area = options.area;
  const double across = (area.max_x - area.min_x) / options.width;
  const double up = (area.max_y - area.min_y) / options.height;
  if (!(std::max(across, up) < 4 * std::min(across, up))) return;
  const double x = std::max(0.0, up - across) * options.width / 2;
  const double y = std::max(0.0, across - up) * options.height / 2;
  area = {area.min_x - x, area.min_y - y, area.max_x + x, area.max_y + y};
}

// With `fit`, it draws an area that holds every point.
std::optional<MapPicture> draw_picture(const ShownRows& shown, const analysis::MapAxes& axes,
                                       analysis::MapOptions options, bool fit,
                                       const std::stop_token& stop) {
  if (fit) {
    const auto bounds = analysis::map_bounds(*shown.view, shown.matched, axes, stop);
    if (!bounds) return {};
    const double x = bounds->max_x / 50 - bounds->min_x / 50;
    const double y = bounds->max_y / 50 - bounds->min_y / 50;
    options.area = {bounds->min_x - x, bounds->min_y - y, bounds->max_x + x, bounds->max_y + y};
    if (axes.x.component == axes.y.component) equalise_scales(options);
  }
  const auto map = analysis::draw_map(*shown.view, shown.matched, axes, options, stop);
  if (!map) return {};
  const QImage borrowed(reinterpret_cast<const uchar*>(map->pixels.data()),
                        static_cast<int>(map->width), static_cast<int>(map->height),
                        QImage::Format_ARGB32_Premultiplied);
  return MapPicture{.image = borrowed.copy(),
                    .area = options.area,
                    .ramp = options.ramp,
                    .legend = axes.color ? to_qt(axes.color->name) : "entities a pixel",
                    .color_min = map->color_min,
                    .color_max = map->color_max,
                    .points = map->points};
}

class MapPanel : public Panel {
 public:
  explicit MapPanel(Workspace& workspace) : Panel(workspace) {
    add_tool_gap();
    add_tool(Icon::fit, {}, "Show all (Home)", [this] { fit(); });
    set_content(stack_of({make_axis_bar(), canvas_}, canvas_));
    canvas_->on_move = [this] {
      fitted_ = false;
      invalidate();
    };
    canvas_->on_resize = [this] { invalidate(); };
    canvas_->on_fit = [this] { fit(); };
    canvas_->on_pick = [this](const analysis::MapRect& around) { pick(around); };
    canvas_->on_region = [this](std::optional<analysis::MapRect> area) { select_region(area); };
    refresh_on(workspace.filter.shown_changed);
    workspace.subjects.switched.listen(this, [this] { fitted_ = true; });
    workspace.selection.changed.listen(this, [this] { mark_selection(); });
    workspace.live.changed.listen(this, [this] { mark_selection(); });
  }

 private:
  enum Axis : std::size_t { x_axis, y_axis, color_axis };
  static constexpr const char* axis_titles[] = {"Across", "Up", "Colour"};

  QWidget* make_axis_bar() {
    auto* bar = new QFrame;
    bar->setProperty("role", "bar");
    auto* row = arrange<QHBoxLayout>(bar, {.margins = {4, 0, 4, 3}, .gap = 0});
    for (const Axis axis : {x_axis, y_axis, color_axis}) {
      constexpr Icon icons[] = {Icon::forward, Icon::ascending, Icon::theme};
      QToolButton* button = buttons_[axis] =
          make_tool_button(icons[axis], axis_titles[axis], [this, axis] { choose(axis); });
      button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
      button->setIconSize({13, 13});
      button->setMinimumWidth(30);
      row->addWidget(button);
    }
    row->addStretch();
    return bar;
  }

  void choose(Axis axis) {
    const ViewPtr view = workspace_.filter.shown()->view;
    if (!view) return;
    const auto use = [this, axis](const std::string& key) {
      keys_[axis] = key;
      axis == color_axis ? invalidate() : fit();
    };
    std::vector<analysis::Field> fields;
    for (const analysis::Field& field : view->columns()) {
      if (analysis::is_plottable(*view, field)) fields.push_back(field);
    }
    std::vector<PickItem> first;
    if (axis == color_axis)
      first.push_back({.text = "Density", .choose = [use](bool) { use({}); }});
    pick_field(
        workspace_, below(*buttons_[axis]), axis_titles[axis], fields,
        [use](const analysis::Field& field) { use(field.key); }, std::move(first));
  }

  void fit() {
    fitted_ = true;
    invalidate();
  }

  [[nodiscard]] std::optional<analysis::MapAxes> axes_in(const analysis::View& view) const {
    const auto find = [&](Axis axis) -> std::optional<analysis::Field> {
      const auto field = view.find_again(keys_[axis]);
      return field && analysis::is_plottable(view, *field) ? std::optional(*field) : std::nullopt;
    };
    const auto across = find(x_axis);
    const auto up = find(y_axis);
    if (!across || !up) return {};
    return analysis::MapAxes{*across, *up, find(color_axis)};
  }

  void refresh() override {
    const auto shown = workspace_.filter.shown();
    if (!require_snapshot(Icon::map) || !shown->view) return job_.cancel();
    auto axes = axes_in(*shown->view);
    if (!axes && (axes = analysis::suggest_axes(*shown->view))) {
      keys_ = {axes->x.key, axes->y.key, axes->color ? axes->color->key : ""};
      fitted_ = true;
    }
    if (!axes) {
      job_.cancel();
      return show_empty(Icon::map, "Nothing to map", "A map needs two numeric fields.");
    }
    buttons_[x_axis]->setText(menu_text(to_qt(axes->x.name)));
    buttons_[y_axis]->setText(menu_text(to_qt(axes->y.name)));
    buttons_[color_axis]->setText(axes->color ? menu_text(to_qt(axes->color->name)) : "Density");
    show_content();
    draw(shown, *axes);
    const auto& region = workspace_.filter.settings().region;
    const bool here = region && region->x == keys_[x_axis] && region->y == keys_[y_axis];
    canvas_->set_region(here ? std::optional(region->area) : std::nullopt);
    mark_selection();
  }

  void draw(const std::shared_ptr<const ShownRows>& shown, const analysis::MapAxes& axes) {
    const QSize size = (canvas_->plot_rect().size() * devicePixelRatioF())
                           .expandedTo({1, 1})
                           .boundedTo({8192, 8192});
    const analysis::MapOptions options{.area = canvas_->area(),
                                       .width = static_cast<std::uint32_t>(size.width()),
                                       .height = static_cast<std::uint32_t>(size.height()),
                                       .ramp = map_ramp(current_theme())};
    job_.queue(
        [shown, axes, options, fit = fitted_](const std::stop_token& stop) {
          return draw_picture(*shown, axes, options, fit, stop);
        },
        [this](std::optional<MapPicture> picture) {
          if (!picture) return;
          if (fitted_) canvas_->set_area(picture->area);
          canvas_->show_picture(std::move(*picture));
        });
  }

  void mark_selection() {
    if (!showing()) return;
    const Entity entity = workspace_.selection.entity();
    const Reading at =
        entity ? workspace_.live.read(entity, workspace_.subjects.view()) : Reading{};
    const auto axes = at.view ? axes_in(*at.view) : std::nullopt;
    const analysis::Value across = axes ? at.view->value(at.row, axes->x) : analysis::Value{};
    const analysis::Value up = axes ? at.view->value(at.row, axes->y) : analysis::Value{};
    if (!across || !up) return canvas_->set_marker({});
    canvas_->set_marker(QPointF(across.number().to_double(), up.number().to_double()));
  }

  void pick(const analysis::MapRect& around) {
    const auto shown = workspace_.filter.shown();
    const auto axes = shown->view ? axes_in(*shown->view) : std::nullopt;
    if (!axes) return;
    picking_.start(
        [shown, axes, around](const std::stop_token& stop) {
          const auto row = analysis::nearest_row(*shown->view, shown->matched, *axes, around, stop);
          return row ? shown->view->entity(*row) : Entity{};
        },
        [this](Entity entity) {
          if (entity) workspace_.selection.select(entity);
        });
  }

  void select_region(std::optional<analysis::MapRect> area) {
    canvas_->set_region(area);
    workspace_.filter.change([&](RowSettings& settings) {
      settings.region =
          area ? std::optional(Region{keys_[x_axis], keys_[y_axis], *area}) : std::nullopt;
    });
  }

  void changeEvent(QEvent* event) override {
    if (event->type() == QEvent::StyleChange) invalidate();
    Panel::changeEvent(event);
  }

  MapCanvas* canvas_ = new MapCanvas;
  std::array<QToolButton*, 3> buttons_{};
  std::array<std::string, 3> keys_;
  bool fitted_ = true;  // The map shows every point, until the user zooms or pans.
  Job job_;
  Job picking_;
};

}  // namespace

Panel* make_map_panel(Workspace& workspace) { return new MapPanel(workspace); }

}  // namespace vitrine::app
