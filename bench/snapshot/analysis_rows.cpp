#include <vitrine/reflect.hpp>
#include <vitrine/snapshot_writer.hpp>

#include <cmath>
#include <numeric>
#include <random>

#include "console/query/diff.hpp"
#include "console/query/filter.hpp"
#include "console/query/sort.hpp"
#include "measure.hpp"
#include "rows.hpp"
#include "stress/entities.hpp"

namespace vitrine::bench {
namespace {

// A simple entity. Its string is a view, so that the peer copies no text.
struct RowStruct {
  Entity entity;
  double d;
  int i;
  float f;
  std::string_view text;
};

template <class Ours, class Peer>
Comparison best_of_both(int rounds, Ours ours, Peer peer) {
  Comparison best{HUGE_VAL, HUGE_VAL};
  for (int round = 0; round < rounds; ++round) {
    best.ours = std::min(best.ours, time_ms(ours));
    best.peer = std::min(best.peer, time_ms(peer));
  }
  return best;
}

Snapshot snapshot_of_floats(const std::vector<RowStruct>& rows, const std::vector<float>& values) {
  std::vector<Entity> entities;
  entities.reserve(rows.size());
  for (const RowStruct& row : rows) entities.push_back(row.entity);
  SnapshotWriter writer;
  const ComponentIndex component = writer.add_component(type_of<float>());
  const void* const objects[] = {values.data()};
  writer.begin_table({&component, 1});
  writer.add_rows(entities, objects);
  return *writer.finish();
}

Comparison compare_filters(const analysis::View& view, const std::vector<RowStruct>& rows,
                           int below) {
  const std::string query = "float < " + std::to_string(below);
  std::vector<RowStruct> matches(rows.size());
  std::size_t ours = 0;
  std::ptrdiff_t peers = 0;
  const auto is_match = [limit = static_cast<float>(below)](const RowStruct& row) {
    return row.f < limit;
  };
  const Comparison times = best_of_both(
      9, [&] { ours = analysis::filter_rows(view, query)->size(); },
      [&] {
        peers = std::copy_if(rows.begin(), rows.end(), matches.begin(), is_match) - matches.begin();
      });
  require(ours == static_cast<std::size_t>(peers) && is_match(matches.front()),
          "the filters disagree");
  return times;
}

Comparison compare_sorts(const analysis::View& view, const std::vector<float>& values) {
  const analysis::Field field = *view.find_field("float");
  std::optional<analysis::RowList> sorted;
  std::vector<std::uint32_t> indices(values.size());
  const Comparison times = best_of_both(
      3, [&] { sorted = analysis::sort_rows(view, view.all_rows(), field); },
      [&] {
        std::iota(indices.begin(), indices.end(), 0);
        std::sort(indices.begin(), indices.end(),
                  [&](std::uint32_t a, std::uint32_t b) { return values[a] < values[b]; });
      });
  for (std::size_t i = 0; i < values.size(); ++i) {
    require(values[(*sorted)[i]] == values[indices[i]], "the sorts disagree");
  }
  return times;
}

}  // namespace

AnalysisResult measure_analysis(std::size_t count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> percent(0, 100);
  std::vector<float> values(count);
  std::vector<RowStruct> rows(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    values[i] = percent(random);
    rows[i] = {Entity(i, 0), i * 0.5, static_cast<int>(i), values[i], "entity"};
  }
  const analysis::View view(snapshot_of_floats(rows, values));
  return {compare_filters(view, rows, 1), compare_filters(view, rows, 50),
          compare_sorts(view, values)};
}

double measure_diff(std::size_t count) {
  World world;
  stress::spawn(world, stress::Shape::simple, 0, count);
  const Snapshot before = world.snapshot();
  world.query<float>().each([&](Entity entity, float& value) {
    if (entity.index() % 100 == 0) value = -1 - value;
    if (entity.index() % 100 == 1) world.destroy(entity);
  });
  stress::spawn(world, stress::Shape::simple, count, count / 100);
  const Snapshot after = world.snapshot();
  double best = HUGE_VAL;
  for (int round = 0; round < 3; ++round) {
    analysis::Diff found;
    // Fresh Views, so that building their indices counts.
    best = std::min(best, time_ms([&] {
                      found = *analysis::diff(analysis::View(before), analysis::View(after));
                    }));
    require(found.changed.size() == count / 100 && found.spawned.size() == count / 100 &&
                found.destroyed.size() == count / 100,
            "the diff is wrong");
  }
  return best;
}

}  // namespace vitrine::bench
