// NaNs of either sign, wherever they stand, change nothing about the other rows.
#include <cmath>
#include <limits>
#include <random>

#include "console/query/fixtures.hpp"
#include "console/query/map.hpp"
#include "console/query/sort.hpp"
#include "console/query/statistics.hpp"

namespace vitrine::analysis {
namespace {

struct Reading {
  float narrow;
  double wide;
  std::optional<float> maybe;
};

Snapshot readings_snapshot(std::size_t count, bool pooled) {
  using Floats = std::numeric_limits<float>;
  const float nans[] = {Floats::quiet_NaN(), -Floats::quiet_NaN(), Floats::signaling_NaN()};
  std::minstd_rand random(7);
  std::vector<Reading> readings;
  for (std::size_t i = 0; i < count; ++i) {
    const float value = i % 4 == 0 ? nans[i % 3] : static_cast<float>(random() % 200) - 100;
    readings.push_back({value, value, value});
  }
  SnapshotBuilder builder;
  if (pooled) {
    builder.table(entity_range(0, count))
        .pool({.storage = Storage::sparse}, readings, entity_range(0, count));
  } else {
    builder.table(entity_range(0, count), readings);
  }
  return builder.finish();
}

void expect_sorted_with_nan_last(const View& view, const RowList& numbers, const Field& field) {
  for (const Order order : {Order::ascending, Order::descending}) {
    const RowList all = *sort_rows(view, view.all_rows(), field, order);
    ASSERT_EQ(all.size(), view.row_count());
    const std::vector<Row> first = all.slice(0, numbers.size());
    EXPECT_EQ(RowList(first).to_mask(view.row_count()), numbers.to_mask(view.row_count()));
    const Field narrow = *view.find_field("Reading.narrow");
    EXPECT_TRUE(std::ranges::is_sorted(first, {}, [&](Row row) {
      return view.value(row, narrow).number().to_double() * (order == Order::ascending ? 1 : -1);
    }));
  }
}

void expect_same_summary(const View& view, const RowList& numbers, const Field& field) {
  const Distribution with = *distribution(view, view.all_rows(), field, 12);
  const Distribution without = *distribution(view, numbers, field, 12);
  EXPECT_EQ(with.nan, view.row_count() - numbers.size());
  const auto figures = [](const Distribution& found) {
    const Moments moments = found.moments.value();
    std::vector<double> list{moments.min, moments.max, moments.mean, moments.deviation};
    for (const Bin& bin : found.bins)
      list.insert(list.end(), {bin.low, static_cast<double>(bin.count)});
    return list;
  };
  EXPECT_EQ(figures(with), figures(without));
}

void expect_same_map(const View& view, const RowList& numbers, const Field& field) {
  const MapAxes axes{field, field, field};
  const auto picture = [&](const RowList& rows) {
    const MapOptions options{.area = *map_bounds(view, rows, axes), .width = 16, .height = 16};
    return draw_map(view, rows, axes, options)->pixels;
  };
  EXPECT_EQ(picture(view.all_rows()), picture(numbers));
}

TEST(Nan, DisordersNoSortSummaryOrMap) {
  for (const std::size_t count : {9, 5000}) {
    for (const bool pooled : {false, true}) {
      const View view(readings_snapshot(count, pooled));
      const RowList numbers = *filter_rows(view, "!isnan(Reading)");
      ASSERT_EQ(numbers.size(), count * 3 / 4);
      for (const char* name : {"Reading", "Reading.narrow", "Reading.wide", "Reading.maybe"}) {
        SCOPED_TRACE(testing::Message() << name << ' ' << count << ' ' << pooled);
        const Field field = *view.find_field(name);
        expect_sorted_with_nan_last(view, numbers, field);
        expect_same_summary(view, numbers, field);
        expect_same_map(view, numbers, field);
      }
    }
  }
}

}  // namespace
}  // namespace vitrine::analysis
