// Entities mostly keep their neighbours from one snapshot to the next. So the diff looks for
// stretches of rows that hold the same entities in both, and compares those column by column.
// What lives in pools is compared afterwards, entry by entry.
#include "analysis/diff.hpp"

#include <algorithm>
#include <utility>

#include "analysis/names.hpp"
#include "analysis/record_comparer.hpp"

namespace vitrine::analysis {
namespace {

// Short enough that all of a record's fields are compared while it is in the cache.
constexpr std::uint32_t longest_stretch = 2048;

// An instance of a pooled component, or a pair of a relation.
struct Holding {
  Row row;  // in the later View
  Entity target;
  Value value;

  [[nodiscard]] auto identity() const { return std::pair(row, target); }
};

// Sorted by identity(). Entities that `after` lacks are left out.
std::vector<Holding> holdings_of(const View& view, std::optional<ComponentIndex> component,
                                 const View& after) {
  std::vector<Holding> holdings;
  if (!component) return holdings;
  std::span<const ComponentIndex> parts = view.parts_of(*component);
  if (parts.empty()) parts = {&*component, 1};
  for (const ComponentIndex part : parts) {
    for (const Run& run : view.runs(part)) {
      for (std::uint32_t i = 0; i < run.size(); ++i) {
        if (run.row(i) == no_row) continue;
        const std::optional<Row> row =
            &view == &after ? run.row(i) : after.find(run.block->entities[i]);
        const Entity target = run.block->targets.empty() ? view.schema().components[part].target
                                                         : run.block->targets[i];
        if (row) holdings.push_back({*row, target, view.value(run, i, part)});
      }
    }
  }
  const auto in_order = [](const Holding& a, const Holding& b) {
    return a.identity() < b.identity();
  };
  if (!std::is_sorted(holdings.begin(), holdings.end(), in_order)) {
    std::stable_sort(holdings.begin(), holdings.end(), in_order);
  }
  const auto alike = [](const Holding& a, const Holding& b) {
    return a.identity() == b.identity();
  };
  holdings.erase(std::unique(holdings.begin(), holdings.end(), alike), holdings.end());
  return holdings;
}

class Differ {
 public:
  Differ(const View& before, const View& after, const DiffOptions& options)
      : before_(before),
        after_(after),
        tolerance_(options.tolerance),
        spawned_(after.row_count()),
        changed_(after.row_count()),
        kept_(before.row_count()),
        in_old_tables_(before.schema().components.size()),
        tabled_(after.schema().components.size()) {
    for (const ComponentMatch& match : match_components(before, after)) {
      if (!is_global(match.role)) add_component(match);
    }
  }

  std::optional<Diff> run(const std::stop_token& stop) && {
    for (const Segment& segment : after_.segments()) {
      if (stop.stop_requested()) return std::nullopt;
      compare_segment(segment);
    }
    for (const ComponentMatch& match : pooled_) {
      if (stop.stop_requested()) return std::nullopt;
      compare_holdings(match);
    }
    RowMask destroyed(before_.row_count(), true);
    destroyed -= kept_;
    changed_ -= spawned_;
    return Diff{RowList(std::move(spawned_)), RowList(std::move(destroyed)),
                RowList(std::move(changed_))};
  }

 private:
  // A component of `after` that is compared table against table.
  struct Tabled {
    std::optional<ComponentIndex> before;
    std::optional<RecordComparer> comparer;
  };

  struct ColumnPair {
    ComponentIndex component;  // in `after`
    std::size_t old_column;
    std::size_t new_column;
  };

  // How to compare the rows of two tables.
  struct Plan {
    std::uint32_t old_table = ~0U;
    std::uint32_t new_table = ~0U;
    bool same_components = true;
    std::vector<ColumnPair> columns;
  };

  void add_component(const ComponentMatch& match) {
    if (match.role == Role::relation || (match.before && before_.is_pooled(*match.before)) ||
        (match.after && after_.is_pooled(*match.after))) {
      return pooled_.push_back(match);
    }
    if (match.before) in_old_tables_[*match.before] = true;
    if (!match.after) return;
    Tabled& tabled = tabled_[*match.after].emplace(Tabled{match.before});
    if (!match.before) return;
    tabled.comparer.emplace(before_.schema(), before_.schema().components[*match.before].type,
                            after_.schema(), after_.schema().components[*match.after].type,
                            tolerance_);
  }

  void plan_for(std::uint32_t old_table, std::uint32_t new_table) {
    if (plan_.old_table == old_table && plan_.new_table == new_table) return;
    plan_.old_table = old_table;
    plan_.new_table = new_table;
    plan_.same_components = false;
    plan_.columns.clear();
    const std::vector<ComponentIndex>& old_list = before_.snapshot().tables[old_table].components;
    const std::vector<ComponentIndex>& new_list = after_.snapshot().tables[new_table].components;
    for (std::size_t i = 0; i < new_list.size(); ++i) {
      if (!tabled_[new_list[i]]) continue;
      const auto found = std::find(old_list.begin(), old_list.end(), tabled_[new_list[i]]->before);
      if (found == old_list.end()) return;
      plan_.columns.push_back({new_list[i], static_cast<std::size_t>(found - old_list.begin()), i});
    }
    const auto compared = [&](ComponentIndex component) { return in_old_tables_[component]; };
    plan_.same_components = std::cmp_equal(
        std::count_if(old_list.begin(), old_list.end(), compared), plan_.columns.size());
  }

  void compare_segment(const Segment& segment) {
    const std::span<const Entity> entities = segment.block->entities;
    for (std::uint32_t done = 0; done < entities.size();) {
      // Two snapshots with the same entities in the same order never need an index.
      const bool in_step =
          expected_ < before_.row_count() && before_.entity(expected_) == entities[done];
      const std::optional<Row> old_row = in_step ? expected_ : before_.find(entities[done]);
      if (!old_row) {
        spawned_.set(segment.first_row + done++);
        continue;
      }
      const Segment& old_segment = before_.segment_of(*old_row);
      const std::uint32_t old_index = *old_row - old_segment.first_row;
      const std::span<const Entity> old_rest = old_segment.block->entities.subspan(old_index);
      const std::span<const Entity> rest =
          entities.subspan(done, std::min<std::size_t>(longest_stretch, entities.size() - done));
      const auto count = static_cast<std::uint32_t>(
          std::mismatch(rest.begin(), rest.end(), old_rest.begin(), old_rest.end()).first -
          rest.begin());
      compare_stretch(old_segment, old_index, segment, done, count);
      expected_ = *old_row + count;
      done += count;
    }
  }

  void compare_stretch(const Segment& old_segment, std::uint32_t old_index, const Segment& segment,
                       std::uint32_t index, std::uint32_t count) {
    kept_.set_range(old_segment.first_row + old_index, count);
    plan_for(old_segment.table, segment.table);
    if (!plan_.same_components) return changed_.set_range(segment.first_row + index, count);
    for (const ColumnPair& pair : plan_.columns) {
      const Tabled& tabled = *tabled_[pair.component];
      const Run old_run{old_segment.block, &old_segment.block->columns[pair.old_column]};
      const Run new_run{segment.block, &segment.block->columns[pair.new_column]};
      tabled.comparer->mark_changes(before_.value(old_run, old_index, *tabled.before),
                                    after_.value(new_run, index, pair.component), count,
                                    segment.first_row + index, changed_);
    }
  }

  void compare_holdings(const ComponentMatch& match) {
    const std::vector<Holding> old_list = holdings_of(before_, match.before, after_);
    const std::vector<Holding> new_list = holdings_of(after_, match.after, after_);
    auto old_one = old_list.begin();
    for (const Holding& new_one : new_list) {
      for (; old_one != old_list.end() && old_one->identity() < new_one.identity(); ++old_one) {
        changed_.set(old_one->row);
      }
      const bool paired = old_one != old_list.end() && old_one->identity() == new_one.identity();
      if (!paired || !same_value(old_one->value, new_one.value, tolerance_)) {
        changed_.set(new_one.row);
      }
      if (paired) ++old_one;
    }
    for (; old_one != old_list.end(); ++old_one) changed_.set(old_one->row);
  }

  const View& before_;
  const View& after_;
  double tolerance_;
  RowMask spawned_;
  RowMask changed_;
  RowMask kept_;  // rows of `before`
  std::vector<bool> in_old_tables_;
  std::vector<std::optional<Tabled>> tabled_;
  std::vector<ComponentMatch> pooled_;
  Plan plan_;
  Row expected_ = 0;  // The row of `before` that follows the last stretch.
};

}  // namespace

std::optional<Diff> diff(const View& before, const View& after, const DiffOptions& options,
                         const std::stop_token& stop) {
  return Differ(before, after, options).run(stop);
}

}  // namespace vitrine::analysis
