#include "engine/collision/grid.hpp"

#include "engine/collision/tasks.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <span>

namespace vitrine::collision {
namespace {

constexpr float smallest_cell = 1e-6F;
constexpr std::size_t size_classes = 256;

// Half the radius's exponent: 0.5 to 2 is one class, 2 to 8 the next.
std::size_t size_class(const BodySet& set, const Body& body) {
  return (std::bit_cast<std::uint32_t>(body.radius) >> 24 & 127) +
         (set.traits[body.traits].flat ? 128 : 0);
}

// The cell size that gives each body a cell, if they are spread evenly.
float even_spacing(const Level& level) {
  const glm::dvec3 size{level.centers.size() + 2 * level.radius};
  const double count = level.end - level.begin;
  return static_cast<float>(level.flat ? std::sqrt(size.x * size.y / count)
                                       : std::cbrt(size.x * size.y * size.z / count));
}

void lay_out_cells(Level& level, float cell_size) {
  // A key must fit 64 bits.
  const float limit = level.flat ? 0x1p24F : 0x1p20F;
  level.cell_size = cell_size;
  glm::vec<3, std::uint64_t> cells{0};
  for (int number = 0; number < 3; ++number) {
    Axis& axis = level.axes[number];
    axis.cells_per_unit = 1 / cell_size;
    const auto cell_at = [&](float position) {
      return std::clamp(std::floor(position * axis.cells_per_unit), -limit, limit);
    };
    axis.first = cell_at(level.centers.min[number]);
    axis.last = cell_at(level.centers.max[number]);
    axis.origin = static_cast<int>(axis.first);
    cells[number] = static_cast<std::uint64_t>(static_cast<int>(axis.last) - axis.origin) + 1;
  }
  level.width = cells.x;
  level.height = cells.y;
  const std::uint64_t total = cells.x * cells.y * cells.z;
  const std::uint64_t most_entries = std::uint64_t{level.end - level.begin} * 8 + 1024;
  level.shift = 0;
  while (total >> level.shift > most_entries) ++level.shift;
  level.starts.assign((total >> level.shift) + 3, 0);
}

}  // namespace

void Grid::build(const BodySet& bodies, float cell_size, Executor* executor) {
  set_ = &bodies;
  const std::size_t count = bodies.bodies.size();
  order_.resize(count);
  places_.resize(count);
  levels.resize(std::min(levels.size(), count));
  if (count == 0) return;
  split_into_levels();
  for (Level& level : levels) choose_cells_and_sort(level, cell_size, executor);

  for (std::vector<float>* column : {&x, &y, &z, &radius}) column->resize(count + padding);
  traits_numbers.resize(count);
  frames_.resize(bodies.frames.empty() ? 0 : count);
  for_each_task(executor, blocks(), [this](std::size_t block) { copy_block(block); });
}

void Grid::split_into_levels() {
  struct Tally {
    Vec3 min{farthest};
    Vec3 max{-farthest};
    float radius = 0;
    std::uint32_t count = 0;
  };
  std::array<Tally, size_classes> tallies;
  const std::vector<Body>& bodies = set_->bodies;
  // Neighbours mostly share a class, whose tally can then stay in registers.
  for (std::size_t index = 0; index < bodies.size();) {
    const std::size_t current = size_class(*set_, bodies[index]);
    Tally tally = tallies[current];
    for (; index < bodies.size() && size_class(*set_, bodies[index]) == current; ++index) {
      const Body& body = bodies[index];
      tally.min = {std::min(tally.min.x, body.center.x), std::min(tally.min.y, body.center.y),
                   std::min(tally.min.z, body.center.z)};
      tally.max = {std::max(tally.max.x, body.center.x), std::max(tally.max.y, body.center.y),
                   std::max(tally.max.z, body.center.z)};
      tally.radius = std::max(tally.radius, body.radius);
      ++tally.count;
    }
    tallies[current] = tally;
  }

  std::array<std::uint32_t, size_classes> next{};
  std::size_t used = 0;
  std::uint32_t place = 0;
  for (std::size_t number = 0; number < size_classes; ++number) {
    const Tally& tally = tallies[number];
    if (tally.count == 0) continue;
    if (used == levels.size()) levels.emplace_back();
    Level& level = levels[used++];
    level.flat = number >= size_classes / 2;
    level.begin = next[number] = place;
    level.end = place += tally.count;
    level.radius = tally.radius;
    level.centers = {tally.min, tally.max};
  }
  levels.resize(used);

  members_.resize(bodies.size());
  if (used == 1) return std::iota(members_.begin(), members_.end(), 0U);
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    members_[next[size_class(*set_, bodies[index])]++] = index;
  }
}

void Grid::choose_cells_and_sort(Level& level, float cell_size, Executor* executor) {
  // With cells just wider than any reach, a search seldom spans more than three.
  const float least = std::max(2.001F * level.radius, smallest_cell);
  if (cell_size >= std::max(level.radius / 2, smallest_cell) && cell_size <= farthest) {
    lay_out_cells(level, cell_size);
    return sort(level, executor);
  }
  // Large cells suit scattered bodies, but not a crowd with a few strays far away.
  for (float size = std::max(least, even_spacing(level));; size = std::max(least, size / 32)) {
    lay_out_cells(level, size);
    sort(level, executor);
    if (size <= 2 * least || !crowded(level)) return;
  }
}

inline std::uint64_t Grid::key_of(const Level& level, std::uint32_t index) const {
  return level.key_of(level.cell_of(set_->bodies[index].center));
}

// A counting sort. Bodies in one cell keep the World's order.
void Grid::sort(Level& level, Executor* executor) {
  const std::span<const std::uint32_t> members{members_.data() + level.begin,
                                               level.end - level.begin};
  // Until a body has its place, this holds its entry of `starts`.
  std::uint32_t* const places = places_.data();
  for_each_task(executor, (members.size() + block_size - 1) / block_size, [&](std::size_t block) {
    const std::size_t end = std::min(members.size(), (block + 1) * block_size);
    for (std::size_t at = block * block_size; at < end; ++at) {
      places[members[at]] = static_cast<std::uint32_t>(key_of(level, members[at]) >> level.shift);
    }
  });

  // Counting two entries ahead, and filling one ahead, leaves each entry at its own start.
  std::uint32_t* const starts = level.starts.data();
  for (const std::uint32_t index : members) ++starts[places[index] + 2];
  starts[0] = level.begin;
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  for (const std::uint32_t index : members) places[index] = starts[places[index] + 1]++;
  for (const std::uint32_t index : members) order_[places[index]] = index;

  level.keys.clear();
  if (level.shift != 0) sort_within_entries(level);
}

void Grid::sort_within_entries(Level& level) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed;
  for (std::size_t entry = 0; entry + 1 < level.starts.size(); ++entry) {
    keyed.clear();
    std::uint32_t place = level.starts[entry];
    for (std::uint32_t at = place; at < level.starts[entry + 1]; ++at) {
      keyed.emplace_back(key_of(level, order_[at]), order_[at]);
    }
    if (keyed.size() > 1) std::sort(keyed.begin(), keyed.end());
    for (const auto& [key, index] : keyed) {
      level.keys.push_back(key);
      order_[place] = index;
      places_[index] = place++;
    }
  }
}

// Whether the average body shares its cell with more than two vectors' worth of others.
bool Grid::crowded(const Level& level) const {
  std::uint64_t pairs = 0;
  for (std::size_t entry = 0; level.shift == 0 && entry + 1 < level.starts.size(); ++entry) {
    const std::uint64_t count = level.starts[entry + 1] - level.starts[entry];
    pairs += count * (count - 1) / 2;
  }
  for (std::size_t at = 1, before = 0; at < level.keys.size(); ++at) {
    before = level.keys[at] == level.keys[at - 1] ? before + 1 : 0;
    pairs += before;
  }
  return pairs > std::uint64_t{level.end - level.begin} * 8;
}

void Grid::copy_block(std::size_t block) {
  const std::size_t end = std::min<std::size_t>((block + 1) * block_size, size());
  const Body* const bodies = set_->bodies.data();
  for (std::size_t place = block * block_size; place < end; ++place) {
    prefetch(&bodies[order_[std::min(place + 32, end - 1)]]);
    const Body& body = bodies[order_[place]];
    x[place] = body.center.x;
    y[place] = body.center.y;
    z[place] = body.center.z;
    radius[place] = body.radius;
    traits_numbers[place] = body.traits;
    if (body.frame != no_index) frames_[place] = set_->frames[body.frame];
  }
}

}  // namespace vitrine::collision
