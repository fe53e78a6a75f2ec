#include "vecs/view.hpp"

#include <algorithm>

namespace vecs::detail {
namespace {

using Use = vitrine::QueryTerm::Use;

// Stands in for the column of a tag or of Handle.
void* no_column() {
  static char nothing;
  return &nothing;
}

// A component may be named more than once, but is one term.
std::size_t add_term(std::vector<vitrine::QueryTerm>& terms, vitrine::ComponentId component,
                     Use use) {
  const auto known = std::ranges::find(terms, component, &vitrine::QueryTerm::component);
  if (known == terms.end()) {
    terms.push_back({component, use, {}});
    return terms.size() - 1;
  }
  if (use == Use::write) known->use = use;
  return static_cast<std::size_t>(known - terms.begin());
}

// False if nothing can match.
bool add_filters(std::vector<vitrine::QueryTerm>& terms, vitrine::World& world,
                 const Selection& selection) {
  for (const std::size_t number : selection.required) {
    if (number != Type<Handle>()) add_term(terms, component_or_tag(world, number), Use::with);
  }
  for (const std::size_t number : selection.excluded) {
    if (number == Type<Handle>()) return false;
    const std::size_t term = add_term(terms, component_or_tag(world, number), Use::without);
    if (terms[term].use != Use::without) return false;
  }
  return true;
}

}  // namespace

Loop::Loop(Store& store, const Selection& selection)
    : store_(store), columns_(selection.columns), row_columns_(columns_.size(), no_column()) {
  const Call call(store, Serving::all);
  if (store.shared_) lock_ = std::unique_lock(Call::mutex_of(store));
  collect_runs(selection);
  store.loops_.push_back(this);
  store.loops_open_.store(true, std::memory_order_relaxed);
  if (!store.held_) store.held_.emplace(store.world.defer());
}

Loop::~Loop() { close(); }

void Loop::collect_runs(const Selection& selection) {
  constexpr std::size_t no_term = ~std::size_t{0};
  std::vector<vitrine::QueryTerm> terms;
  std::vector<std::size_t> term_of_column;
  for (const ViewColumn& column : columns_) {
    components_.push_back(column.component ? column.component(store_.world)
                                           : vitrine::ComponentId::none);
    term_of_column.push_back(column.component ? add_term(terms, components_.back(),
                                                         column.written ? Use::write : Use::read)
                                              : no_term);
  }
  if (!add_filters(terms, store_.world, selection)) return;
  store_.query(terms).each_chunk([&](const vitrine::QueryRun& run) {
    if (run.entities.empty()) return;
    runs_.push_back({run.entities.data(), run.entities.size()});
    for (const std::size_t term : term_of_column) {
      run_columns_.push_back(term != no_term && run.columns[term] ? run.columns[term]
                                                                  : no_column());
    }
  });
}

std::vector<Window> Loop::runs() const {
  std::vector<Window> windows;
  for (std::size_t run = 0; run < runs_.size(); ++run) windows.push_back(whole_run(run));
  return windows;
}

Window Loop::whole_run(std::size_t run) const {
  return {runs_[run].entities, &run_columns_[run * columns_.size()], runs_[run].count,
          store_.epoch};
}

void Loop::save_handles() {
  if (std::exchange(by_handle_, true)) return;
  std::size_t count = 0;
  for (const Run& run : std::span(runs_).subspan(run_)) count += run.count;
  handles_.reserve(count);
  for (const Run& run : std::span(runs_).subspan(run_)) {
    handles_.insert(handles_.end(), run.entities, run.entities + run.count);
  }
}

const Window& Loop::advance(std::size_t visited) {
  if (by_handle_) {
    for (position_ += visited; position_ < handles_.size(); ++position_) {
      if (!find_by_handle(handles_[position_])) continue;
      return window_ = {&handles_[position_], row_columns_.data(), 1, store_.epoch};
    }
  } else {
    if (visited != 0) ++run_;
    if (run_ < runs_.size()) return window_ = whole_run(run_);
  }
  close();
  return window_ = {nullptr, row_columns_.data(), 0, no_epoch};
}

bool Loop::find_by_handle(vitrine::Entity entity) {
  vitrine::World& world = store_.world;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!columns_[i].component) continue;
    const void* found = columns_[i].written ? world.try_get(entity, components_[i])
                                            : std::as_const(world).try_get(entity, components_[i]);
    if (!found) return false;
    row_columns_[i] = const_cast<void*>(found);
  }
  return world.alive(entity);
}

void Loop::close() {
  if (!std::exchange(open_, false)) return;
  {
    const Call call(store_, Serving::no);
    std::erase(store_.loops_, this);
    if (!store_.looping()) {
      const Change last(store_);
      store_.loops_open_.store(false, std::memory_order_release);
    }
  }
  if (lock_) lock_.unlock();
}

Loop* open_loop(Store& store, const Selection& selection) { return new Loop(store, selection); }

Loop* share_loop(Loop* loop) {
  ++loop->iterators;
  return loop;
}

void release_loop(Loop* loop) noexcept {
  if (--loop->iterators == 0) delete loop;
}

}  // namespace vecs::detail
