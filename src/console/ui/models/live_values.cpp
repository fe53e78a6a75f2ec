#include "console/ui/models/live_values.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace vitrine::app {

LiveValues::LiveValues(Subjects& subjects) : subjects_(subjects) {
  subjects.switched.listen(this, [this] {
    readers_.clear();
    forget();
  });
  subjects.view_changed.listen(this, [this] { send_request(); });
  subjects.on_game(hub::EventKind::rows, this, [this] { receive(); });
  subjects.on_game(hub::EventKind::disconnected, this, [this] { forget(); });
}

void LiveValues::follow(const QObject* reader, std::vector<Entity> entities) {
  readers_[reader] = std::move(entities);
  send_request();
}

void LiveValues::unfollow(const QObject* reader) {
  if (readers_.erase(reader) != 0) send_request();
}

void LiveValues::set_enabled(bool enabled) {
  enabled_ = enabled;
  send_request();
  changed.notify();
}

void LiveValues::send_request() {
  if (!enabled_ || readers_.empty() || !subjects_.lacks(hub::Capability::live_rows).isEmpty()) {
    if (!requested_) return;
    subjects_.game()->stop_following_rows();
    return forget();
  }
  std::vector<Entity> entities;
  for (const auto& [reader, followed] : readers_) {
    entities.insert(entities.end(), followed.begin(), followed.end());
  }
  sort_unique(entities);
  entities.resize(std::min(entities.size(), hub::max_followed_entities));
  if (entities == requested_) return;
  requested_ = entities;
  subjects_.game()->follow_rows(std::move(entities));
}

void LiveValues::receive() {
  const auto rows = subjects_.game()->rows();
  if (!rows || !requested_) return;
  job_.queue(
      [rows, programs = subjects_.programs()](const std::stop_token&) {
        return make_view(programs.with_fields(rows->snapshot));
      },
      [this, rows](ViewPtr view) {
        rows_ = rows;
        view_ = std::move(view);
        changed.notify();
      });
}

void LiveValues::forget() {
  job_.cancel();
  requested_.reset();
  rows_.reset();
  view_.reset();
  changed.notify();
}

Reading LiveValues::read(Entity entity, const ViewPtr& snapshot,
                         std::optional<analysis::Row> known_row) const {
  auto state = requested_ ? Reading::State::stale : Reading::State::stored;
  if (rows_ && std::binary_search(rows_->entities.begin(), rows_->entities.end(), entity)) {
    if (const auto row = view_->find(entity)) return {view_, *row, Reading::State::live};
    state = Reading::State::destroyed;
  }
  if (snapshot && !known_row) known_row = snapshot->find(entity);
  return {known_row ? snapshot : nullptr, known_row.value_or(0), state};
}

}  // namespace vitrine::app
