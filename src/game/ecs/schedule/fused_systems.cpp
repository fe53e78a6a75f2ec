#include "game/ecs/schedule/fused_systems.hpp"

#include "game/ecs/deferral.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t fewest_rows = 8192;
constexpr std::size_t fewest_rows_per_run = 256;
constexpr std::size_t slice_bytes = 128 << 10;
// Reading the clock around every slice would cost a few per cent.
constexpr std::size_t slices_per_sample = 8;

}  // namespace

bool FusedSystems::worthwhile() {
  if (systems_.front()->query->world->entities.alive < fewest_rows) return false;
  std::size_t rows = 0;
  std::size_t runs = 0;
  std::uint64_t revision = 0;
  for (const BoundSystem* system : systems_) {
    const RunList list = system->query->chunk_runs();
    runs += list.count;
    revision += system->query->revision();
    if (runs * fewest_rows_per_run > systems_.size() * system->query->world->entities.alive)
      return false;
    rows += list.rows();
  }
  if (rows < 2 * fewest_rows || rows < runs * fewest_rows_per_run) return false;
  if (std::exchange(revision_, revision) != revision) gather_pieces();
  return true;
}

void FusedSystems::gather_pieces() {
  pieces_.clear();
  for (std::size_t system = 0; system < systems_.size(); ++system) {
    const RunList runs = systems_[system]->query->chunk_runs();
    for (std::size_t run = 0; run < runs.count; ++run)
      pieces_.push_back({&chunk_of_run(runs[run]), system, runs[run]});
  }
  // Each system must meet its rows in the usual order, in case it counts them.
  const auto place = [](const Piece& piece) {
    const std::vector<Chunk*>& chunks = piece.chunk->archetype->chunks;
    return std::tuple{piece.chunk->archetype->order,
                      std::find(chunks.begin(), chunks.end(), piece.chunk) - chunks.begin(),
                      piece.system};
  };
  std::ranges::sort(pieces_, {}, place);
}

void FusedSystems::cut_slices() {
  slices_.clear();
  for (std::size_t first = 0, end = 0; first < pieces_.size(); first = end) {
    const Chunk& chunk = *pieces_[first].chunk;
    while (end < pieces_.size() && pieces_[end].chunk == &chunk) ++end;
    std::size_t row_bytes = 1;
    for (const Archetype::Column& column : chunk.archetype->columns) row_bytes += column.size;
    const auto rows = static_cast<std::uint32_t>(
        std::bit_floor(std::clamp<std::size_t>(slice_bytes / row_bytes, 64, max_chunk_rows)));
    for (std::uint32_t row = 0; row < chunk.count; row += rows)
      slices_.push_back({first, end, row, std::min(rows, chunk.count - row)});
  }
}

void FusedSystems::run_slices(std::span<const Slice> slices, std::span<double> sampled_ns) const {
  WorldState& world = *systems_.front()->query->world;
  for (std::size_t number = 0; number < slices.size(); ++number) {
    const Slice& slice = slices[number];
    // A chunk's first slice is always sampled, so that no system goes unseen.
    const bool sampled = number % slices_per_sample == 0 || slice.first_row == 0;
    std::int64_t start = sampled ? now_ns() : 0;
    for (std::size_t at = slice.first_piece; at < slice.end_piece; ++at) {
      const Piece& piece = pieces_[at];
      const BoundSystem& system = *systems_[piece.system];
      if (!system.definition->enabled) continue;
      const auto running = world.sections.parallel() ? world.tasks->work_for(&system)
                                                     : world.trace.work_for(&system);
      run_slice(*system.query, system.body, piece.run, slice.first_row, slice.rows);
      if (!sampled) continue;
      const std::int64_t end = now_ns();
      sampled_ns[piece.system] += static_cast<double>(end - std::exchange(start, end));
    }
  }
}

void FusedSystems::share_out_time(unsigned thread, std::int64_t start_ns, std::int64_t end_ns,
                                  std::span<const double> sampled_ns) {
  const double scale = static_cast<double>(end_ns - start_ns) /
                       std::max(std::accumulate(sampled_ns.begin(), sampled_ns.end(), 0.0), 1.0);
  for (std::size_t system = 0; system < systems_.size(); ++system) {
    if (sampled_ns[system] == 0) continue;
    const auto length = static_cast<std::int64_t>(sampled_ns[system] * scale);
    systems_[system]->add_span(thread, start_ns, start_ns + length);
    systems_[system]->last_run_ns += static_cast<double>(length);
    start_ns += length;
  }
}

void FusedSystems::run(WorldState& world, std::int64_t frame_start_ns) {
  double expected_ns = 0;
  for (BoundSystem* system : systems_) {
    const auto running = world.trace.work_for(system);
    if (system->definition->enabled) system->prepare();
    expected_ns += std::exchange(system->last_run_ns, 0);
  }
  cut_slices();
  const Hold hold{world};
  const auto section = world.sections.allow_threads(false);
  TaskRunner& runner = task_runner(world);
  const bool threaded = runner.concurrency() > 1 && expected_ns > worth_threads_ns;
  const std::size_t tasks = threaded ? std::min(runner.task_count(expected_ns), slices_.size()) : 1;
  // Whole cache lines for each task.
  const std::size_t stride = (systems_.size() + 15) / 8 * 8;
  sampled_ns_.assign(tasks * stride, 0);
  const auto samples_of = [&](std::size_t task) {
    return std::span{sampled_ns_}.subspan(task * stride, systems_.size());
  };
  const auto run_task = [&](std::size_t task) {
    const std::size_t first = slices_.size() * task / tasks;
    run_slices(std::span{slices_}.subspan(first, slices_.size() * (task + 1) / tasks - first),
               samples_of(task));
  };

  if (tasks == 1) {
    const std::int64_t start = now_ns();
    run_task(0);
    return share_out_time(0, start - frame_start_ns, now_ns() - frame_start_ns, samples_of(0));
  }
  for (std::size_t task = 0; task < tasks; ++task) runner.add_task(false);
  runner.run(run_task);
  for (std::size_t number = 0; number < tasks; ++number) {
    const Task& task = runner.task(number);
    share_out_time(task.worker, task.start_ns - frame_start_ns, task.end_ns - frame_start_ns,
                   samples_of(number));
  }
}

}  // namespace vitrine::detail::inline ecs
