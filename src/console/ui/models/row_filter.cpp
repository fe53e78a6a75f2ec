#include "console/ui/models/row_filter.hpp"

#include "console/query/column_order.hpp"

namespace vitrine::app {
namespace {

std::optional<analysis::RowList> rows_in_region(const analysis::View& view,
                                                const analysis::RowList& rows, const Region& region,
                                                const std::stop_token& stop) {
  const auto x = view.find_field(region.x);
  const auto y = view.find_field(region.y);
  if (!x || !y) return analysis::RowList{};
  return analysis::rows_inside(view, rows, {*x, *y}, region.area, stop);
}

std::optional<analysis::RowList> rows_in_order(const analysis::View& view,
                                               const analysis::RowList& rows, const RowOrder& order,
                                               const std::stop_token& stop) {
  if (order.by == RowOrder::By::entity) {
    return analysis::sort_by_entity(view, rows, order.order, stop);
  }
  if (order.by == RowOrder::By::archetype) {
    return analysis::sort_by_archetype(view, rows, order.order, stop);
  }
  const auto field = view.find_field(order.field);
  return field ? analysis::sort_rows(view, rows, *field, order.order, stop) : rows;
}

// Once stopped, the result is thrown away, so it need not be right.
ShownRows choose_rows(ViewPtr snapshot, const RowSettings& settings, const std::stop_token& stop) {
  ShownRows shown{.view = std::move(snapshot)};
  const analysis::View& view = *shown.view;
  auto start = hub::Clock::now();
  if (auto matched = analysis::filter_rows(view, settings.query, settings.picks, stop)) {
    shown.matched = *matched;
    shown.prefabs_passed_over = prefabs_passed_over(view, settings.query, settings.picks, stop);
  } else {
    shown.error = matched.error().message;
  }
  shown.rows = shown.matched;
  if (settings.region) {
    shown.rows = rows_in_region(view, shown.rows, *settings.region, stop).value_or(shown.rows);
  }
  shown.columns = analysis::table_columns(view, shown.rows, settings.query);
  shown.filter_seconds = seconds_since(start);
  if (settings.order) {
    start = hub::Clock::now();
    shown.rows = rows_in_order(view, shown.rows, *settings.order, stop).value_or(shown.rows);
    shown.sort_seconds = seconds_since(start);
  }
  if (settings.long_form && !stop.stop_requested()) {
    shown.long_form =
        std::make_shared<analysis::LongForm>(view, shown.rows, settings.picks.components);
  }
  return shown;
}

}  // namespace

Result<std::vector<Entity>> chosen_entities(const analysis::View& view, const RowSettings& settings,
                                            const std::stop_token& stop) {
  const auto matched = analysis::filter_rows(view, settings.query, settings.picks, stop);
  if (!matched) return Error{matched.error().message};
  if (!settings.region) return view.entities(*matched);
  return view.entities(
      rows_in_region(view, *matched, *settings.region, stop).value_or(analysis::RowList{}));
}

RowFilter::RowFilter(Subjects& subjects) : subjects_(subjects) {
  subjects.switched.listen(this, [this] {
    job_.cancel();
    settings_.region.reset();
    show({});
    settings_changed.notify();
  });
  subjects.view_changed.listen(this, [this] { update(); });
}

void RowFilter::change(const std::function<void(RowSettings&)>& change) {
  change(settings_);
  job_.cancel();
  update();
  settings_changed.notify();
}

void RowFilter::update() {
  const ViewPtr view = subjects_.view();
  if (!view) return;
  job_.queue([view, settings = settings_](
                 const std::stop_token& stop) { return choose_rows(view, settings, stop); },
             [this](ShownRows rows) { show(std::move(rows)); });
}

void RowFilter::show(ShownRows rows) {
  shown_ = freed_in_background(std::make_shared<const ShownRows>(std::move(rows)));
  shown_changed.notify();
}

}  // namespace vitrine::app
