#include "game/ecs/query/query_loops.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/query/run_builder.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

[[noreturn]] void fail_loop_among_moving_rows(WorldState& world) {
  fail_misuse(
      world, {"a component's constructor or destructor cannot loop over a query; use an observer"});
}

VITRINE_INLINE void require_ready(const QueryData& query) {
  if (query.world->sections.moving_rows()) [[unlikely]] {
    fail_loop_among_moving_rows(*query.world);
  }
  if (query.has_resources) query.require_resources();
}

// Returns the time that the threads spent.
std::int64_t run_on_threads(QueryData& query, const Body& body, const RunList& runs,
                            std::size_t parts) {
  TaskRunner& runner = *query.world->tasks;
  std::vector<RunPosition>& cuts = query.world->queries->cuts;
  cuts.clear();
  cut_runs(runs, parts, cuts);
  const std::size_t tasks = cuts.size() - 1;
  for (std::size_t task = 0; task < tasks; ++task) runner.add_task(true);
  runner.run([&](std::size_t task) { run_share(query, body, runs, cuts[task], cuts[task + 1]); });
  std::int64_t spent = 0;
  for (std::size_t task = 0; task < tasks; ++task)
    spent += runner.task(task).end_ns - runner.task(task).start_ns;
  return spent;
}

// A body is timed when that costs nothing beside it, and otherwise now and then.
void run_where_cheapest(QueryData& query, const Body& body, const RunList& runs) {
  constexpr std::uint32_t calls_between_timings = 128;
  WorldState& world = *query.world;
  const std::size_t rows = runs.rows();
  TaskRunner& runner = task_runner(world);
  if (rows < 2 || runner.concurrency() == 1) return body(query, runs);

  const auto key = reinterpret_cast<std::uintptr_t>(body.kernel);
  QueryCache::Cost& known = world.queries->costs[key];
  const bool first_call = known.calls++ == 0;
  const double expected_ns = known.ns_per_row * static_cast<double>(rows);
  std::int64_t spent = 0;
  if ((first_call || expected_ns > worth_threads_ns) && query.splittable()) {
    spent = run_on_threads(query, body, runs, runner.task_count(first_call ? 1e9 : expected_ns));
  } else if (known.calls % calls_between_timings == 0 || expected_ns > worth_threads_ns / 4) {
    const std::int64_t start = now_ns();
    body(query, runs);
    spent = now_ns() - start;
  } else {
    return body(query, runs);
  }
  // Looked up again, since the body may have added entries.
  world.queries->costs[key].ns_per_row = static_cast<double>(spent) / static_cast<double>(rows);
}

}  // namespace

void run_filtered(QueryData& query, const Body& body) {
  const BorrowedBuffer buffer{*query.world};
  RunBuilder{query, *buffer, RunBuilder::Changes::consume}.stream(
      [&](const RunList& runs) { body(query, runs); });
}

RunList all_runs(QueryData& query, RunBuffer& buffer) {
  return query.filtered ? RunBuilder{query, buffer, RunBuilder::Changes::consume}.collect()
                        : query.chunk_runs();
}

void cut_runs(const RunList& runs, std::size_t parts, std::vector<RunPosition>& cuts) {
  std::size_t share = (runs.rows() + parts - 1) / parts;
  // Whole cache lines, and whole vectors.
  if (share > 256) share = (share + 63) / 64 * 64;
  cuts.push_back({0, 0});
  std::size_t left = share;
  for (std::size_t run = 0; run < runs.count && parts > 1; ++run) {
    const std::size_t rows = rows_of(runs[run]);
    // The runs for one entity's pairs or instances write the same components.
    const bool may_cut =
        runs.stride <= max_cut_words && (run == 0 || runs[run][1] != runs[run - 1][1]);
    std::size_t row = 0;
    for (; may_cut && rows - row > left; left = share) {
      row += left;
      cuts.push_back({run, static_cast<std::uint32_t>(row)});
    }
    left -= std::min(left, rows - row);
  }
  cuts.push_back({runs.count, 0});
}

void run_slice(const QueryData& query, const Body& body, void* const* run, std::uint32_t first,
               std::uint32_t rows) {
  VITRINE_ASSERT(query.stride <= max_cut_words && first + rows <= rows_of(run), "a slice fits");
  void* slice[max_cut_words];
  slice[0] = count_word(rows);
  for (std::size_t word = 1; word < query.stride; ++word) {
    slice[word] = run[word] != nullptr
                      ? static_cast<std::byte*>(run[word]) + first * query.steps[word]
                      : nullptr;
  }
  body(query, {slice, 1, query.stride});
}

void run_share(const QueryData& query, const Body& body, const RunList& runs, RunPosition from,
               RunPosition to) {
  if (from.row != 0) {
    const auto end =
        from.run == to.run ? to.row : static_cast<std::uint32_t>(rows_of(runs[from.run]));
    run_slice(query, body, runs[from.run], from.row, end - from.row);
    if (from.run++ == to.run) return;
  }
  if (to.run > from.run) body(query, {runs[from.run], to.run - from.run, runs.stride});
  if (to.row != 0) run_slice(query, body, runs[to.run], 0, to.row);
}

void QueryHandle::run(const Kernels& kernels, void* body) const {
  QueryData& query = data();
  require_ready(query);
  const Hold hold{*query.world};
  run_rows(query, {*query.world, kernels, body});
}

void QueryHandle::run_parallel(const Kernels& kernels, void* function) const {
  QueryData& query = data();
  WorldState& world = *query.world;
  if (world.sections.parallel()) return run(kernels, function);
  require_ready(query);
  const Body body{world, kernels, function};
  const Hold hold{world};
  if (!query.filtered) {
    const auto section = world.sections.allow_threads(true);
    return run_where_cheapest(query, body, query.chunk_runs());
  }
  const BorrowedBuffer buffer{world};
  const RunList runs = all_runs(query, *buffer);
  const auto section = world.sections.allow_threads(true);
  run_where_cheapest(query, body, runs);
}

Pass::Pass(const QueryHandle& query, Shape shape) : query_(query), scope_(*query.data().world) {
  QueryData& data = query.data();
  require_ready(data);
  RunList runs;
  if (data.filtered || shape == Shape::single_rows) {
    buffer_ = borrow_buffer(*data.world);
    runs = RunBuilder{data, *buffer_, RunBuilder::Changes::consume}.collect(shape);
  } else {
    runs = data.chunk_runs();
  }
  begin_ = runs.words;
  end_ = runs[runs.count];
  stride_ = data.stride;
}

Pass::Pass(Pass&& other) noexcept
    : query_(other.query_),
      scope_(std::move(other.scope_)),
      buffer_(std::exchange(other.buffer_, nullptr)),
      begin_(other.begin_),
      end_(std::exchange(other.end_, other.begin_)),
      stride_(other.stride_) {}

Pass::~Pass() noexcept(false) {
  const QueryData& data = query_.data();
  data.note_writes({begin_, static_cast<std::size_t>(end_ - begin_) / stride_, stride_});
  if (buffer_ != nullptr) return_buffer(*data.world, buffer_);
}

void Pass::require_single() const {
  const std::size_t rows =
      RunList{begin_, static_cast<std::size_t>(end_ - begin_) / stride_, stride_}.rows();
  if (rows == 1) {
    for (const ResolvedTerm& term : query_.data().terms) {
      if (term.access == Access::write && term.component != nullptr && term.component->tracker)
        term.component->tracker->lend(static_cast<const Entity*>(begin_[1])->index());
    }
    return;
  }
  std::string names;
  for (const ResolvedTerm& term : query_.data().terms) {
    if (term.component != nullptr)
      names.append(names.empty() ? "" : ", ").append(term.component->name);
  }
  fail_misuse(*query_.data().world, {"single: the query of ", names, " matches ",
                                     std::to_string(rows), " entities, not one"});
}

void Pass::stop_at(void* const* run, std::size_t row) const {
  if (buffer_ == nullptr || !query_.data().follows) return;
  const Entity reached = static_cast<const Entity*>(run[1])[row];
  for (; run != end_; run += stride_, row = 0) {
    for (const Entity entity :
         std::span{static_cast<const Entity*>(run[1]), rows_of(run)}.subspan(row)) {
      if (entity != reached) query_.data().changes->give_back(entity);
    }
  }
}

void Pass::sort(bool (*less)(const void* keys, std::size_t a, std::size_t b),
                bool (*is_ordered)(const void* keys, std::size_t run), const void* keys) {
  const std::size_t count = static_cast<std::size_t>(end_ - begin_) / stride_;
  std::vector<std::size_t> order;
  std::vector<std::size_t> last;
  order.reserve(count);
  for (std::size_t run = 0; run < count; ++run)
    (is_ordered(keys, run) ? order : last).push_back(run);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return less(keys, a, b); });
  order.insert(order.end(), last.begin(), last.end());
  const std::vector<void*> unsorted(begin_, end_);
  void** next = buffer_->words.data();
  for (const std::size_t run : order) next = std::copy_n(&unsorted[run * stride_], stride_, next);
}

}  // namespace vitrine::detail::inline ecs
