#include "console/ui/models/traces.hpp"

#include <cmath>

#include "base/lists.hpp"

namespace vitrine::app {
namespace {

constexpr std::size_t most_traces = 12;
constexpr double kept_seconds = 600;

std::optional<double> watched_number(const std::vector<hub::Watch>& watches, Entity entity,
                                     const std::string& key) {
  for (const hub::Watch& watch : watches) {
    if (watch.entity != entity || !watch.now || watch.state == hub::WatchState::destroyed) continue;
    if (const auto value = traced_number(analysis::View(*watch.now), entity, key)) return value;
  }
  return {};
}

}  // namespace

std::optional<double> traced_number(const analysis::View& view, Entity entity,
                                    const std::string& key) {
  const auto row = view.find(entity);
  const auto field = view.find_again(key);
  const analysis::Value value = row && field ? view.value(*row, *field) : analysis::Value{};
  return value ? std::optional(value.number().to_double()) : std::nullopt;
}

Traces::Traces(Subjects& subjects) : subjects_(subjects) {
  subjects.on_game(hub::EventKind::watches, this, [this] { sample(); });
  subjects.switched.listen(this, [this] { listed.notify(); });
}

QString Traces::game_key() const {
  const auto game = subjects_.game();
  if (game) return to_qt(game->info().name + '\n' + game->info().world);
  return subjects_.current() ? subjects_.current()->path : QString();
}

QString Traces::obstacle() const {
  return subjects_.past() ? QString() : subjects_.lacks(hub::Capability::watches);
}

std::vector<std::shared_ptr<Trace>> Traces::current() const {
  std::vector<std::shared_ptr<Trace>> traces = traces_;
  std::erase_if(traces, [key = game_key()](const auto& trace) { return trace->game != key; });
  return traces;
}

Status Traces::add(Entity entity, const analysis::Field& field) {
  const auto shown = current();
  for (const auto& trace : shown) {
    if (trace->entity == entity && trace->key == field.key) return {};
  }
  if (shown.size() >= most_traces) {
    return Error{"At most " + std::to_string(most_traces) + " fields can be plotted: remove one."};
  }
  if (const QString reason = obstacle(); !reason.isEmpty()) return Error{reason.toStdString()};
  if (subjects_.lacks(hub::Capability::watches).isEmpty()) {
    if (Status watched = subjects_.game()->watch({&entity, 1}); !watched) return watched;
  }
  const QString title = to_qt(to_string(entity) + "  " + field.name);
  traces_.push_back(std::make_shared<Trace>(Trace{game_key(), entity, field.key, title}));
  listed.notify();
  sample();
  return {};
}

void Traces::remove(const Trace& trace) {
  std::erase_if(traces_, [&](const auto& other) { return other.get() == &trace; });
  listed.notify();
}

void Traces::sample() {
  const auto traces = current();
  if (traces.empty() || !subjects_.game()) return;
  job_.queue(
      [traces, game = subjects_.game()](const std::stop_token&) {
        const std::vector<hub::Watch> watches = game->watches();
        return mapped(traces, [&](const auto& trace) {
          return watched_number(watches, trace->entity, trace->key);
        });
      },
      [this, traces,
       now = seconds_since(start_)](const std::vector<std::optional<double>>& values) {
        for (std::size_t i = 0; i < traces.size(); ++i) {
          Series& series = traces[i]->series;
          traces[i]->absent = !values[i];
          if (series.empty() && !values[i]) continue;
          series.push_back({now, values[i].value_or(std::nan(""))});
          while (series.front().seconds < now - kept_seconds) series.pop_front();
        }
        sampled.notify();
      });
}

}  // namespace vitrine::app
