// A hierarchy of sorted flat grids.
//
// Bodies whose radii are within a factor of four share a level, with cells to suit them. A body is
// listed once, in the cell of its centre, and a level's bodies are sorted by cell, row by row. So
// the cells (4..6, 9) are one run of neighbouring array elements, ready for vector instructions,
// and a search only has to be widened by the level's largest radius.
#pragma once

#include "base/prefetch.hpp"
#include "engine/collision/bodies.hpp"

#include <vitrine/executor.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace vitrine::collision {

using Cell = glm::ivec3;

// Numbers the cells along one axis from 0. What lies beyond the outermost counts as in it.
struct Axis {
  float cells_per_unit = 0;
  float first = 0;  // Whole numbers.
  float last = 0;
  int origin = 0;  // `first` again.

  [[nodiscard]] int cell(float position) const {
    float scaled = position * cells_per_unit;
    scaled = scaled > first ? scaled : first;
    scaled = scaled < last ? scaled : last;
    const int whole = static_cast<int>(scaled);
    return whole - static_cast<int>(scaled < static_cast<float>(whole)) - origin;
  }
};

struct Level {
  bool flat = false;
  std::uint32_t begin = 0;  // Its places in the Grid's arrays.
  std::uint32_t end = 0;
  float radius = 0;  // The largest.
  Box centers;

  float cell_size = 0;
  std::array<Axis, 3> axes;
  std::uint64_t width = 0;
  std::uint64_t height = 0;

  // starts[key >> shift] is the place of the first body there. Where bodies are so far apart that
  // one entry for each cell would be too many, shift is above 0, and `keys` is searched too.
  unsigned shift = 0;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint64_t> keys;

  [[nodiscard]] int coordinate(float position, int axis) const { return axes[axis].cell(position); }
  [[nodiscard]] Cell cell_of(Vec3 point) const {
    return {coordinate(point.x, 0), coordinate(point.y, 1), flat ? 0 : coordinate(point.z, 2)};
  }
  [[nodiscard]] std::uint64_t key_of(Cell cell) const {
    return (static_cast<std::uint64_t>(cell.z) * height + static_cast<std::uint64_t>(cell.y)) *
               width +
           static_cast<std::uint64_t>(cell.x);
  }
  // The place of the first body whose cell's key is at least `key`.
  [[nodiscard]] std::uint32_t first_at(std::uint64_t key) const {
    if (shift == 0) [[likely]] {
      return starts[key];
    }
    const std::uint64_t* const sorted = keys.data();
    const std::uint64_t* const found =
        std::lower_bound(sorted + (starts[key >> shift] - begin),
                         sorted + (starts[(key >> shift) + 1] - begin), key);
    return begin + static_cast<std::uint32_t>(found - sorted);
  }

  // Calls visit(begin, end), in rising order, for runs that hold every centre in `box`.
  template <class F>
  void for_each_run(const Box& box, F visit) const {
    if (!Box{flattened(box.min, flat), flattened(box.max, flat)}.overlaps(centers)) return;
    const Cell low = cell_of(box.min);
    const Cell high = cell_of(box.max);
    const std::int64_t rows = std::int64_t{high.y - low.y + 1} * (high.z - low.z + 1);
    if (rows * 8 >= end - begin) return visit(begin, end);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        visit(first_at(key_of({low.x, y, z})), first_at(key_of({high.x + 1, y, z})));
      }
    }
  }
};

// A distance made long enough that rounding cannot lose what is exactly that far away.
[[nodiscard]] inline float generous(float distance) { return distance * 1.0001F + 1e-18F; }

using detail::prefetch;

class Grid {
 public:
  // Work is cut into blocks of this many places, whatever the number of threads.
  static constexpr std::uint32_t block_size = 4096;
  // x, y, z and radius go on for this many elements, so that a vector can be loaded at any place.
  static constexpr std::uint32_t padding = 16;

  // `bodies` must stay as they are while the Grid is used. A `cell_size` that does not suit a
  // level, such as 0, is chosen anew.
  void build(const BodySet& bodies, float cell_size, Executor* executor);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(order_.size()); }
  [[nodiscard]] std::uint32_t blocks() const { return (size() + block_size - 1) / block_size; }
  // Of the body with this index in the BodySet.
  [[nodiscard]] std::uint32_t place_of(std::size_t index) const { return places_[index]; }

  [[nodiscard]] Entity entity(std::uint32_t place) const { return set_->entities[order_[place]]; }
  [[nodiscard]] const Traits& traits(std::uint32_t place) const {
    return set_->traits[traits_numbers[place]];
  }
  [[nodiscard]] Vec3 center(std::uint32_t place) const { return {x[place], y[place], z[place]}; }
  [[nodiscard]] Solid solid(std::uint32_t place) const {
    const Traits& own = traits(place);
    return {center(place), radius[place], own.box ? &frames_[place] : nullptr, own.flat};
  }

  std::vector<Level> levels;  // Those of 3D bodies first; the finest first.
  // By place.
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<float> radius;
  std::vector<std::uint32_t> traits_numbers;

 private:
  void split_into_levels();
  void choose_cells_and_sort(Level& level, float cell_size, Executor* executor);
  void sort(Level& level, Executor* executor);
  void sort_within_entries(Level& level);
  [[nodiscard]] std::uint64_t key_of(const Level& level, std::uint32_t index) const;
  [[nodiscard]] bool crowded(const Level& level) const;
  void copy_block(std::size_t block);

  const BodySet* set_ = nullptr;
  std::vector<Frame> frames_;           // By place, if there is any box.
  std::vector<std::uint32_t> order_;    // For each place, the body's index in set_.
  std::vector<std::uint32_t> places_;   // The reverse.
  std::vector<std::uint32_t> members_;  // The indices, sorted by level only.
};

// A Grid with bodies of its own, which is sorted again only when they change.
class KeptGrid : public Grid {
 public:
  // Leaves anything in `bodies`.
  void update(BodySet& bodies, float cell_size, Executor* executor) {
    if (cell_size == cell_size_ && bodies == kept_) return;
    std::swap(kept_, bodies);
    cell_size_ = cell_size;
    build(kept_, cell_size, executor);
  }

 private:
  BodySet kept_;
  float cell_size_ = 0;
};

}  // namespace vitrine::collision
