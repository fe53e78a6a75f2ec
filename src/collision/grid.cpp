#include "collision/grid.hpp"

#include "collision/tasks.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace vitrine::collision {
namespace {

constexpr float smallest_cell = 1e-6F;
constexpr std::size_t size_classes = 256;

// Half the radius's exponent: 0.5 to 2 is one class, 2 to 8 the next.
std::size_t size_class(const Body& body) {
  return (std::bit_cast<std::uint32_t>(body.radius) >> 24 & 127) + (body.traits.flat ? 128 : 0);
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
  const Vec3 limit{level.flat ? 0x1p24F : 0x1p20F};
  level.cell_size = cell_size;
  level.cells_per_unit = 1 / cell_size;
  level.first_cell =
      glm::clamp(glm::floor(level.centers.min * level.cells_per_unit), -limit, limit);
  level.last_cell = glm::clamp(glm::floor(level.centers.max * level.cells_per_unit), -limit, limit);
  level.origin = Cell{level.first_cell};
  const glm::vec<3, std::uint64_t> cells{Cell{level.last_cell} - level.origin + 1};
  level.width = cells.x;
  level.height = cells.y;
  const std::uint64_t total = cells.x * cells.y * cells.z;
  const std::uint64_t most_entries = std::uint64_t{level.end - level.begin} * 8 + 1024;
  level.shift = 0;
  while (total >> level.shift > most_entries) ++level.shift;
  level.starts.assign((total >> level.shift) + 3, 0);
}

}  // namespace

void Grid::build(BodySet& bodies, float cell_size, Executor* executor) {
  if (cell_size == cell_size_ && bodies == set_) return;
  std::swap(set_, bodies);
  cell_size_ = cell_size;
  const std::size_t count = set_.bodies.size();
  order_.resize(count);
  keys_.resize(count);
  split_into_levels();
  for (Level& level : levels) choose_cells_and_sort(level);

  for (std::vector<float>* column : {&x, &y, &z, &radius}) column->resize(count + padding);
  traits.resize(count);
  entities.resize(count);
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
  const std::vector<Body>& bodies = set_.bodies;
  // Neighbours mostly share a class, whose tally can then stay in registers.
  for (std::size_t index = 0; index < bodies.size();) {
    const std::size_t current = size_class(bodies[index]);
    Tally tally = tallies[current];
    for (; index < bodies.size() && size_class(bodies[index]) == current; ++index) {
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
    members_[next[size_class(bodies[index])]++] = index;
  }
}

void Grid::choose_cells_and_sort(Level& level) {
  const float least = std::max(2 * level.radius, smallest_cell);
  if (cell_size_ >= least / 4 && cell_size_ <= farthest) {
    lay_out_cells(level, cell_size_);
    return sort(level);
  }
  // Large cells suit scattered bodies, but not a crowd with a few strays far away.
  for (float size = std::max(least, even_spacing(level));; size = std::max(least, size / 32)) {
    lay_out_cells(level, size);
    sort(level);
    if (size <= 2 * least || !crowded(level)) return;
  }
}

// A counting sort. Bodies in one cell keep the World's order.
void Grid::sort(Level& level) {
  const unsigned shift = level.shift;
  std::uint32_t* const starts = level.starts.data();
  const std::uint32_t* const first = members_.data() + level.begin;
  const std::uint32_t* const last = members_.data() + level.end;
  for (const std::uint32_t* index = first; index != last; ++index) {
    keys_[*index] = level.key_of(level.cell_of(set_.bodies[*index].center));
  }
  // Counting two entries ahead, and filling one ahead, leaves each entry at its own start.
  for (const std::uint32_t* index = first; index != last; ++index) {
    ++starts[(keys_[*index] >> shift) + 2];
  }
  starts[0] = level.begin;
  std::partial_sum(level.starts.begin(), level.starts.end(), level.starts.begin());
  for (const std::uint32_t* index = first; index != last; ++index) {
    order_[starts[(keys_[*index] >> shift) + 1]++] = *index;
  }

  level.keys.clear();
  if (shift == 0) return;
  const auto by_key = [&](std::uint32_t a, std::uint32_t b) {
    return std::pair{keys_[a], a} < std::pair{keys_[b], b};
  };
  for (std::size_t entry = 0; entry + 1 < level.starts.size(); ++entry) {
    if (starts[entry + 1] - starts[entry] < 2) continue;
    std::sort(order_.begin() + starts[entry], order_.begin() + starts[entry + 1], by_key);
  }
  for (std::uint32_t place = level.begin; place < level.end; ++place) {
    level.keys.push_back(keys_[order_[place]]);
  }
}

// Whether the average body shares its cell with more than a vector's worth of others.
bool Grid::crowded(const Level& level) const {
  std::uint64_t pairs = 0;
  std::uint64_t before = 0;
  for (std::uint32_t place = level.begin + 1; place < level.end; ++place) {
    before = keys_[order_[place]] == keys_[order_[place - 1]] ? before + 1 : 0;
    pairs += before;
  }
  return pairs > std::uint64_t{level.end - level.begin} * 8;
}

void Grid::copy_block(std::size_t block) {
  const std::size_t end = std::min<std::size_t>((block + 1) * block_size, size());
  for (std::size_t place = block * block_size; place < end; ++place) {
    const Body& body = set_.bodies[order_[place]];
    x[place] = body.center.x;
    y[place] = body.center.y;
    z[place] = body.center.z;
    radius[place] = body.radius;
    traits[place] = body.traits;
    entities[place] = body.entity;
  }
}

}  // namespace vitrine::collision
