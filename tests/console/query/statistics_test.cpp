#include <algorithm>
#include <cmath>

#include "console/query/fixtures.hpp"
#include "console/query/map.hpp"
#include "console/query/random_numbers.hpp"
#include "console/query/statistics.hpp"

namespace placed {
struct Row {
  float x, y, z, w;
};
struct Position {
  float x, y;
};
struct GlobalTransform {
  Row x, y, z;
};
}  // namespace placed

namespace vitrine::analysis {
namespace {

std::string bins_of(const View& view, const char* field, std::size_t most = 64) {
  std::vector<std::string> bins;
  const Distribution found = *distribution(view, view.all_rows(), *view.find_field(field), most);
  for (const Bin& bin : found.bins) bins.push_back(bin.label + ": " + std::to_string(bin.count));
  return text::join(bins, ", ");
}

void expect_bins_match_their_queries(const View& view, const Field& field, std::size_t most) {
  const Distribution found = *distribution(view, view.all_rows(), field, most);
  std::size_t total = found.nan + found.infinite + found.missing;
  for (const Bin& bin : found.bins) {
    total += bin.count;
    if (bin.query.empty()) continue;
    const Result<RowList> rows = filter_rows(view, bin.query);
    ASSERT_TRUE(rows) << bin.query << ": " << rows.error().message;
    EXPECT_EQ(rows->size(), bin.count) << bin.query;
  }
  EXPECT_EQ(total, view.row_count()) << field.name;
  EXPECT_LE(found.bins.size(), most) << field.name;
}

TEST(Distribution, SummarisesTheFiniteNumbers) {
  const Distribution found =
      *distribution(village(), village().all_rows(), *village().find_field("Position.x"));
  EXPECT_EQ(std::tie(found.count, found.missing, found.nan), std::make_tuple(5U, 3U, 1U));
  EXPECT_EQ(found.moments->min, -5);
  EXPECT_EQ(found.moments->max, 20);
  EXPECT_DOUBLE_EQ(found.moments->mean, 6.25);
  EXPECT_DOUBLE_EQ(found.moments->deviation, std::sqrt(92.1875));
}

TEST(Distribution, KeepsASmallSpreadBesideALargeMean) {
  const View view(snapshot_of<double>({1e12 - 1, 1e12 + 1}));
  EXPECT_DOUBLE_EQ(distribution(view, view.all_rows(), view.whole(0))->moments->deviation, 1);
}

TEST(Distribution, HasRoundEdgesOrABinForEachValue) {
  EXPECT_EQ(bins_of(village(), "Health.hp", 4), "0 to 49: 2, 50 to 99: 0, 100 to 149: 1");
  EXPECT_EQ(bins_of(village(), "Inventory.items"), "0: 1, 1: 1, 2: 1");
  EXPECT_EQ(bins_of(View(snapshot_of<float>({0.1F, 0.3F})), "float", 4),
            "0.1 to 0.2: 1, 0.2 to 0.3: 0, 0.3 to 0.4: 1");
  EXPECT_EQ(bins_of(village(), "Team"), "Red: 2, Blue: 1");
  EXPECT_EQ(bins_of(village(), "ChildOf"), "#0: 2, #5: 1");
  EXPECT_EQ(bins_of(View(snapshot_of<std::string>({"a", "c", "b", "c", "c"})), "string", 2),
            "c: 3, (other): 2");
}

TEST(Distribution, EachBinsQueryMatchesItsRows) {
  for (const View* view : {&village(), &oddities()}) {
    for (const Field& column : view->columns()) {
      if (column.name != "Likes") expect_bins_match_their_queries(*view, column, 12);
    }
  }
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::size_t count = seed % 5 + 1;
    const View view(SnapshotBuilder()
                        .table(entity_range(0, count), random_numbers<float>(count, seed),
                               random_numbers<double>(count, seed),
                               random_numbers<int>(count, seed),
                               random_numbers<std::int64_t>(count, seed))
                        .finish());
    for (const Field& column : view.columns())
      expect_bins_match_their_queries(view, column, seed % 9 + 3);
  }
}

MapAxes village_axes() { return suggest_axes(village()).value(); }

TEST(Map, SuggestsThePositionAndFindsItsBounds) {
  EXPECT_EQ(village_axes().x.name + " " + village_axes().y.name, "Position.x Position.y");
  const MapRect bounds = *map_bounds(village(), village().all_rows(), village_axes());
  EXPECT_EQ(std::tie(bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y),
            std::make_tuple(-5.0, 0.0, 20.0, 8.0));
  const MapRect point = *map_bounds(village(), *filter_rows(village(), "#0"), village_axes());
  EXPECT_LT(point.min_x, point.max_x);
  EXPECT_FALSE(is_plottable(village(), *village().find_field("Name.text")));
}

TEST(Map, PrefersThePlaceInTheWorldToTheLocalOne) {
  const View view(
      SnapshotBuilder()
          .table<placed::Position, placed::GlobalTransform>(
              entity_range(0, 2), {{100, 200}, {1, 2}},
              {{{1, 0, 0, 100}, {0, 1, 0, 200}, {}}, {{1, 0, 0, 101}, {0, 1, 0, 202}, {}}})
          .finish());
  const MapRect bounds = *map_bounds(view, view.all_rows(), suggest_axes(view).value());
  EXPECT_EQ(std::tie(bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y),
            std::make_tuple(100.0, 200.0, 101.0, 202.0));

  SnapshotBuilder without;
  (void)without.declare<placed::GlobalTransform>();
  without.table<placed::Position>(entity_range(0, 1), {{1, 2}});
  EXPECT_EQ(suggest_axes(View(without.finish())).value().x.name, "Position.x");
}

TEST(Map, ColoursPixelsByAThirdField) {
  MapAxes axes = village_axes();
  axes.color = *village().find_field("Health.hp");
  constexpr std::uint32_t black = 0xFF00'0000, white = 0xFFFF'FFFF, grey = 0xFF88'8888;
  MapOptions options{.area = {-10, 0, 15, 10}, .width = 3, .height = 2, .ramp = {black, white}};
  const MapImage image = *draw_map(village(), village().all_rows(), axes, options);
  EXPECT_EQ(std::tie(image.points, image.color_min, image.color_max),
            std::make_tuple(3U, 5.0, 100.0));
  EXPECT_THAT(image.pixels, ElementsAre(grey, 0, 0, 0, white, black));
  options.y_up = false;
  EXPECT_THAT(draw_map(village(), village().all_rows(), axes, options)->pixels,
              ElementsAre(0, white, 0, grey, 0, black));
}

TEST(Map, DrawsALonePointLargeEnoughToSee) {
  const MapImage image = *draw_map(village(), *filter_rows(village(), "#1"), village_axes(),
                                   {.area = {0, 0, 20, 20}, .width = 50, .height = 50});
  EXPECT_EQ(std::count(image.pixels.begin(), image.pixels.end(), 0U), 50 * 50 - 21);
}

TEST(Map, SelectsByRectangleAndByClick) {
  const RowList all = village().all_rows();
  EXPECT_EQ(listed(village(), *rows_inside(village(), all, village_axes(), {-5, 5, 10, 8})),
            "#1 #3v2");
  EXPECT_EQ(nearest_row(village(), all, village_axes(), {6, 0, 26, 10}), row_of(village(), "#2"));
  EXPECT_FALSE(nearest_row(village(), all, village_axes(), {100, 100, 101, 101}));
  EXPECT_FALSE(draw_map(village(), all, village_axes(), {}, stopped()));
}

TEST(Map, CopesWithTheWidestNumbers) {
  const View view(snapshot_of(random_numbers<double>(500, 1)));
  const MapAxes axes{view.whole(0), view.whole(0), view.whole(0)};
  const MapOptions options{
      .area = *map_bounds(view, view.all_rows(), axes), .width = 9, .height = 9};
  EXPECT_EQ(draw_map(view, view.all_rows(), axes, options)->points,
            filter_rows(view, "isfinite(double)")->size());
}

}  // namespace
}  // namespace vitrine::analysis
