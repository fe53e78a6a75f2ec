// First each later row is matched with its earlier one. Then each component is compared down its
// columns, whether it lives in tables or in a pool. Rows known to have changed are not read again.
#include "console/query/diff.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "console/query/names.hpp"
#include "console/query/record_comparer.hpp"
#include "game/match/radix_sort.hpp"

namespace vitrine::analysis {
namespace {

// A relation's pairs, in the order of their sources' later rows and then of their targets.
class SortedPairs {
 public:
  // `later_rows` maps this View's rows, unless it is the later one.
  SortedPairs(const View& view, std::optional<ComponentIndex> relation, const Row* later_rows)
      : view_(view), relation_(relation) {
    if (!relation) return;
    std::size_t count = 0;
    for (const ComponentIndex part : view.parts_of(*relation)) count += view.count(part);
    pairs_ = allocate_array<Pair>(count);
    order_ = allocate_array<Keyed<Row>>(count);
    for (const ComponentIndex part : view.parts_of(*relation)) {
      for (const Run& run : view.runs(part)) add(run, part, later_rows);
    }
    Keyed<Row>* const end = order_.get() + size_;
    radix_sort(std::span(order_.get(), end));
    const auto by_target = [&](Keyed<Row> a, Keyed<Row> b) { return identity(a) < identity(b); };
    for (Keyed<Row>*first = order_.get(), *last = first; first != end; first = last) {
      while (last != end && last->key == first->key) ++last;
      if (last - first > 1) std::sort(first, last, by_target);
    }
  }

  [[nodiscard]] bool done() const { return next_ == size_; }
  [[nodiscard]] std::pair<Row, Entity> identity() const { return identity(order_[next_]); }
  [[nodiscard]] Value data() const {
    const Pair& pair = pairs_[order_[next_].index];
    return view_.value(*pair.run, pair.index, pair.part);
  }
  // A pair may be listed twice, in a pool and by a group. Returns its place in the pool, counted
  // from 1, or 0 if it has none.
  std::uint32_t advance() {
    std::uint32_t rank = 0;
    for (const std::pair<Row, Entity> passed = identity(); !done() && identity() == passed;
         ++next_) {
      if (pairs_[order_[next_].index].part == relation_) rank = order_[next_].index + 1;
    }
    return rank;
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  // In the snapshot's own order. Only for the later View.
  [[nodiscard]] std::pair<Row, Entity> listed(std::uint32_t place) const {
    const Pair& pair = pairs_[place];
    return {pair.run->row(pair.index), Entity::from_bits(pair.target)};
  }

 private:
  struct Pair {
    std::uint64_t target;
    const Run* run;
    std::uint32_t index;
    ComponentIndex part;
  };

  [[nodiscard]] std::pair<Row, Entity> identity(Keyed<Row> item) const {
    return {Row{item.key}, Entity::from_bits(pairs_[item.index].target)};
  }

  void add(const Run& run, ComponentIndex part, const Row* later_rows) {
    for (std::uint32_t i = 0; i < run.size(); ++i) {
      Row row = run.row(i);
      if (row != no_row && later_rows != nullptr) row = later_rows[row];
      if (row == no_row) continue;
      pairs_[size_] = {view_.target(run, i, part).bits(), &run, i, part};
      order_[size_] = {row, size_};
      ++size_;
    }
  }

  const View& view_;
  std::optional<ComponentIndex> relation_;
  std::shared_ptr<Pair[]> pairs_;
  std::shared_ptr<Keyed<Row>[]> order_;
  std::uint32_t size_ = 0;
  std::uint32_t next_ = 0;
};

class Differ {
 public:
  Differ(const View& before, const View& after, const DiffOptions& options)
      : before_(before),
        after_(after),
        tolerance_(options.tolerance),
        pair_order_(options.pair_order),
        earlier_rows_(allocate_array<Row>(after.row_count())),
        later_rows_(allocate_array<Row>(before.row_count())),
        spawned_(after.row_count()),
        destroyed_(before.row_count()),
        changed_(after.row_count()) {}

  std::optional<Diff> run(const std::stop_token& stop) && {
    match_rows();
    for (const ComponentMatch& match : match_components(before_, after_)) {
      if (match.role == Role::relation) {
        compare_pairs(match);
      } else if (!is_global(match.role)) {
        compare_values(match, stop);
        mark_removals(match);
      }
      if (stop.stop_requested()) return std::nullopt;
    }
    changed_ -= spawned_;
    return Diff{RowList(std::move(spawned_)), RowList(std::move(destroyed_)),
                RowList(std::move(changed_))};
  }

 private:
  void match_rows() {
    const std::span<const Segment> old_segments = before_.segments();
    for (const Segment& segment : after_.segments()) {
      const std::span<const Entity> entities = segment.block->entities;
      Row* const rows = earlier_rows_.get() + segment.first_row;
      // Snapshots with the same entities in the same order need no index.
      const auto place = static_cast<std::size_t>(&segment - after_.segments().data());
      const Segment* twin = place < old_segments.size() ? &old_segments[place] : nullptr;
      if (twin != nullptr &&
          std::equal(entities.begin(), entities.end(), twin->block->entities.begin(),
                     twin->block->entities.end())) {
        std::iota(rows, rows + entities.size(), twin->first_row);
      } else {
        before_.find_all(entities, rows);
      }
    }
    std::fill_n(later_rows_.get(), before_.row_count(), no_row);
    for (Row row = 0; row < after_.row_count(); ++row) {
      if (earlier_rows_[row] == no_row) {
        spawned_.set(row);
      } else {
        later_rows_[earlier_rows_[row]] = row;
      }
    }
    for (Row row = 0; row < before_.row_count(); ++row) {
      if (later_rows_[row] == no_row) destroyed_.set(row);
    }
  }

  // Finds the values that were added or that differ.
  void compare_values(const ComponentMatch& match, const std::stop_token& stop) {
    if (!match.after || after_.count(*match.after) == 0) return;
    if (!match.before) {
      changed_ |= after_.rows_with(*match.after);
      return;
    }
    const RecordComparer comparer(before_.schema(), before_.schema().components[*match.before].type,
                                  after_.schema(), after_.schema().components[*match.after].type,
                                  tolerance_);
    ComponentReader earlier(before_, *match.before);
    std::array<Row, 64> old_rows;
    std::array<Stored, 64> old_values;
    for (const Run& run : after_.runs(*match.after)) {
      if (stop.stop_requested()) return;
      for (std::uint32_t first = 0; first < run.size(); first += 64) {
        const std::uint32_t count = std::min(64U, run.size() - first);
        for (std::uint32_t i = 0; i < count; ++i) {
          const Row row = run.row(first + i);
          old_rows[i] = row == no_row || changed_.test(row) ? no_row : earlier_rows_[row];
        }
        earlier.locate({old_rows.data(), count}, old_values.data());
        mark(run, first,
             comparer.differences({old_values.data(), count},
                                  after_.value(run, first, *match.after)));
      }
    }
  }

  void mark(const Run& run, std::uint32_t first, std::uint64_t bits) {
    if (run.rows == nullptr) return changed_.set_bits(run.first_row + first, {&bits, 1});
    for (; bits != 0; bits &= bits - 1) {
      const Row row = run.rows[first + static_cast<unsigned>(std::countr_zero(bits))];
      if (row != no_row) changed_.set(row);
    }
  }

  void mark_removals(const ComponentMatch& match) {
    if (!match.before || before_.count(*match.before) == 0) return;
    RowMask had = before_.rows_with(*match.before);
    had -= destroyed_;
    const RowMask has = match.after ? after_.rows_with(*match.after) : RowMask(after_.row_count());
    had.for_each([&](Row row) {
      if (!has.test(later_rows_[row])) changed_.set(later_rows_[row]);
    });
  }

  void compare_pairs(const ComponentMatch& match) {
    SortedPairs earlier(before_, match.before, later_rows_.get());
    SortedPairs later(after_, match.after, nullptr);
    ValueComparer values(tolerance_);
    std::vector<std::uint32_t> old_ranks(pair_order_ ? later.size() : 0);  // in the later order
    while (!earlier.done() || !later.done()) {
      if (earlier.done() || later.done() || earlier.identity() != later.identity()) {
        SortedPairs& unmatched =
            later.done() || (!earlier.done() && earlier.identity() < later.identity()) ? earlier
                                                                                       : later;
        changed_.set(unmatched.identity().first);
        unmatched.advance();
        continue;
      }
      if (!values.same(earlier.data(), later.data())) changed_.set(later.identity().first);
      const std::uint32_t old_rank = earlier.advance();
      const std::uint32_t rank = later.advance();
      if (pair_order_ && rank != 0) old_ranks[rank - 1] = old_rank;
    }
    compare_pair_order(later, old_ranks);
  }

  // Marks each source or target of whose remaining pairs one has overtaken another.
  void compare_pair_order(const SortedPairs& later, std::span<const std::uint32_t> old_ranks) {
    std::uint32_t last = 0;
    const auto is_overtaken = [&](std::uint32_t rank) {
      return rank != 0 && std::exchange(last, rank) > rank;
    };
    if (std::ranges::none_of(old_ranks, is_overtaken)) return;
    std::vector<std::uint32_t> as_source(after_.row_count());
    std::vector<std::uint32_t> as_target(after_.row_count());
    for (std::uint32_t place = 0; place < old_ranks.size(); ++place) {
      const std::uint32_t rank = old_ranks[place];
      if (rank == 0) continue;
      const auto [source, target] = later.listed(place);
      if (std::exchange(as_source[source], rank) > rank) changed_.set(source);
      const std::optional<Row> row = after_.find(target);
      if (row && std::exchange(as_target[*row], rank) > rank) changed_.set(*row);
    }
  }

  const View& before_;
  const View& after_;
  double tolerance_;
  bool pair_order_;
  std::shared_ptr<Row[]> earlier_rows_;  // by row of `after`
  std::shared_ptr<Row[]> later_rows_;    // by row of `before`
  RowMask spawned_;
  RowMask destroyed_;
  RowMask changed_;
};

}  // namespace

std::optional<Diff> diff(const View& before, const View& after, const DiffOptions& options,
                         const std::stop_token& stop) {
  return Differ(before, after, options).run(stop);
}

}  // namespace vitrine::analysis
