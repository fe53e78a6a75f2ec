#include "console/ui/models/indexed_snapshot.hpp"

#include "console/ui/jobs.hpp"

namespace vitrine::app {

ViewPtr make_view(Snapshot snapshot) {
  auto view = std::make_shared<const analysis::View>(std::move(snapshot));
  view->build_indices();
  return view;
}

IndexedSnapshot index_snapshot(Snapshot snapshot) {
  const auto start = hub::Clock::now();
  IndexedSnapshot indexed{.view = freed_in_background(make_view(std::move(snapshot)))};
  indexed.totals = analysis::totals(*indexed.view);
  indexed.choices = analysis::pick_choices(*indexed.view);
  indexed.index_seconds = seconds_since(start);
  return indexed;
}

double seconds_since(hub::Clock::time_point start) {
  return std::chrono::duration<double>(hub::Clock::now() - start).count();
}

}  // namespace vitrine::app
