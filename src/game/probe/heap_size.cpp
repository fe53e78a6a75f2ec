#include "game/probe/heap_size.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "game/value/walks.hpp"

namespace vitrine::probing {
namespace {

constexpr std::size_t samples_in_all = 8192;
constexpr std::size_t least_samples_of_a_type = 64;
constexpr std::size_t samples_in_a_container = 64;
// Containers of containers multiply samples, so the total is bounded as well.
constexpr std::size_t visits_before_hurrying = 1 << 16;
constexpr int max_heap_depth = 32;

std::size_t represented(const ObjectRun& run) {
  return run.count == 0 ? 0 : std::max(run.count, run.stands_for);
}

class HeapWalk {
 public:
  // Runs of one type, as if they were one.
  double sample(const TypeInfo& type, std::span<const ObjectRun> runs, std::size_t wanted,
                int depth) {
    std::uint64_t total = 0;
    for (const ObjectRun& run : runs) {
      total += represented(run);
      estimated |= run.stands_for > run.count;
    }
    if (total == 0 || type.trivial) return 0;
    const std::uint64_t samples =
        std::min<std::uint64_t>(total, visits_ > visits_before_hurrying && depth > 0 ? 1 : wanted);
    estimated |= samples < total;

    double bytes = 0;
    std::uint64_t run_start = 0;
    for (std::uint64_t i = 0; i < samples; ++i) {
      // Scattered within its stretch, so that a pattern in the data cannot keep step with it.
      const std::uint64_t first = i * total / samples;
      const std::uint64_t stretch = (i + 1) * total / samples - first;
      const std::uint64_t index = first + (i * 0x9e3779b97f4a7c15 >> 32) % stretch;
      for (; index >= run_start + represented(runs.front()); runs = runs.subspan(1)) {
        run_start += represented(runs.front());
      }
      const auto* objects = static_cast<const std::byte*>(runs.front().objects);
      bytes +=
          owned_by({type, objects + (index - run_start) % runs.front().count * type.size}, depth);
    }
    return bytes * static_cast<double>(total) / static_cast<double>(samples);
  }

  bool estimated = false;

 private:
  double owned_by(value::Live object, int depth) {
    ++visits_;
    if (object.type().trivial || depth > max_heap_depth) return 0;
    auto bytes = static_cast<double>(allocated_bytes(object));
    for (const FieldInfo& field : object.type().fields)
      bytes += owned_by(object.field(field), depth);
    if (!value::has_allocating_elements(object.type())) return bytes;
    const auto elements = object.elements();
    const TypeInfo& element = *elements.type;
    std::vector<ObjectRun> runs;
    if (elements.are_contiguous())
      runs.push_back({&element, elements.items.first, elements.size()});
    for (std::size_t at = 0; !elements.are_contiguous() && at < elements.size(); ++at)
      runs.push_back({&element, elements[at].record(), 1});
    return bytes + sample(element, runs, samples_in_a_container, depth + 1);
  }

  std::size_t visits_ = 0;
};

}  // namespace

HeapSize measure_heap(std::span<const ObjectRun> runs) {
  std::unordered_map<const TypeInfo*, std::vector<ObjectRun>> by_type;
  for (const ObjectRun& run : runs) {
    if (run.type && run.objects && !run.type->trivial) by_type[run.type].push_back(run);
  }
  HeapWalk walk;
  double bytes = 0;
  for (const auto& [type, own_runs] : by_type) {
    const std::size_t share = std::max(samples_in_all / by_type.size(), least_samples_of_a_type);
    bytes += walk.sample(*type, own_runs, share, 0);
  }
  return {static_cast<std::uint64_t>(std::llround(bytes)), walk.estimated};
}

}  // namespace vitrine::probing
