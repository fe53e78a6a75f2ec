#include "console/ui/models/row_filter.hpp"

#include "console/query/column_order.hpp"
#include "console/query/debug_fields.hpp"
#include "console/query/query.hpp"
#include "console/query/unrecorded.hpp"
#include "game/wire/predicate.hpp"

namespace vitrine::app {
namespace {

// To match, the game copies its World five times a second. Past this size, it would feel that.
constexpr std::size_t most_bytes_matched_live = std::size_t{16} << 20;

std::optional<analysis::RowList> rows_in_region(const analysis::View& view,
                                                const analysis::RowList& rows, const Region& region,
                                                const std::stop_token& stop) {
  const auto x = view.find_again(region.x);
  const auto y = view.find_again(region.y);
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
  const auto field = view.find_again(order.field);
  if (!field || !analysis::check_comparable(view, *field)) return rows;
  return analysis::sort_rows(view, rows, *field, order.order, stop);
}

void use_matches(const std::vector<Entity>& entities, const analysis::Picks& picks,
                 ShownRows& shown) {
  const analysis::View& view = *shown.view;
  analysis::RowMask newer = picked_among(view, entities, picks);
  const analysis::RowList stored = std::exchange(shown.matched, analysis::RowList(newer));
  newer -= stored.to_mask(view.row_count());
  shown.is_behind = newer.count() != 0 || !std::ranges::all_of(entities, [&](Entity entity) {
                      return view.find(entity).has_value();
                    });
}

// Once stopped, the result is thrown away, so it need not be right.
ShownRows choose_rows(ViewPtr snapshot, const RowSettings& settings, const wire::Matches* matches,
                      const std::stop_token& stop) {
  ShownRows shown{.view = std::move(snapshot)};
  const analysis::View& view = *shown.view;
  auto start = hub::Clock::now();
  if (auto matched = analysis::filter_rows(view, settings.query, settings.picks, stop)) {
    shown.matched = *matched;
    const analysis::Query query(view, settings.query);
    if (!stop.stop_requested()) shown.doubt = query.doubt();
    shown.doubts_matches = query.doubts_matches();
    shown.prefabs_passed_over = prefabs_passed_over(view, settings.query, settings.picks, stop);
    if (matches != nullptr) use_matches(matches->entities, settings.picks, shown);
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
  subjects.view_changed.listen(this, [this] {
    forget_matches();
    update();
  });
  subjects.on_game(hub::EventKind::matches, this, [this] { take_matches(); });
}

void RowFilter::change(const std::function<void(RowSettings&)>& change) {
  const RowSettings before = settings_;
  change(settings_);
  ++settings_revision_;
  if (settings_.query != before.query || settings_.picks != before.picks) forget_matches();
  job_.cancel();
  update();
  settings_changed.notify();
}

void RowFilter::set_live(bool live) {
  live_ = live;
  forget_matches();
  update();
}

bool RowFilter::matches_live() const {
  return follows_ && subjects_.lacks(hub::Capability::live_matches).isEmpty();
}

void RowFilter::hold(bool held) {
  if (std::exchange(held_, held) && !held) take_matches();
}

void RowFilter::ask_game() {
  const analysis::View& view = *shown_->view;
  follows_ = false;
  if (!live_ || settings_.query.empty() ||
      !subjects_.lacks(hub::Capability::live_matches).isEmpty() ||
      shown_->matched.size() > wire::max_listed_matches ||
      view.snapshot().byte_count() > most_bytes_matched_live) {
    return;
  }
  const auto condition = filter_condition(view, settings_.query, settings_.picks);
  // What the game cannot match is matched in snapshots alone.
  if (!condition || !check_game_knows(*condition)) return;
  if (auto where = wire::predicate_of(*condition, subjects_.protocol())) {
    follows_ = true;
    asked_ = subjects_.game();
    subjects_.game()->follow_matches(std::move(*where));
  }
}

void RowFilter::take_matches() {
  const auto game = asked_.lock();
  const auto matches = game ? game->matches() : nullptr;
  if (held_ || !matches || matches == matches_) return;
  follows_ = matches->complete;
  if (!follows_) game->follow_matches(std::nullopt);  // until the next snapshot
  matches_ = follows_ ? matches : nullptr;
  update();
}

void RowFilter::forget_matches() {
  if (const auto game = std::exchange(asked_, {}).lock()) game->follow_matches(std::nullopt);
  matches_.reset();
}

void RowFilter::update() {
  const ViewPtr view = subjects_.view();
  if (!view) return;
  job_.queue(
      [view, settings = settings_, matches = matches_](const std::stop_token& stop) {
        return choose_rows(view, settings, matches.get(), stop);
      },
      [this](ShownRows rows) { finish(std::move(rows)); });
}

void RowFilter::finish(ShownRows rows) {
  rows.settings_revision = settings_revision_;
  if (rows.is_behind) subjects_.refresh_soon();
  const std::size_t count = rows.view->row_count();
  const bool only_rematched =
      rows.view == shown_->view && settings_revision_ == shown_->settings_revision;
  if (only_rematched && held_ && matches_) {
    matches_.reset();  // so that they are taken again afterwards
  } else if (!only_rematched || rows.matched.to_mask(count) != shown_->matched.to_mask(count)) {
    show(std::move(rows));
  }
  if (asked_.expired()) ask_game();
  matches_live_changed.notify();
}

void RowFilter::show(ShownRows rows) {
  shown_ = freed_in_background(std::make_shared<const ShownRows>(std::move(rows)));
  shown_changed.notify();
}

}  // namespace vitrine::app
