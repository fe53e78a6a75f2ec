#include <algorithm>
#include <cmath>
#include <numeric>

#include "console/query/fixtures.hpp"
#include "console/query/random_numbers.hpp"
#include "console/query/sort.hpp"

namespace vitrine::analysis {
namespace {

template <class T>
void expect_like_stable_sort(const std::vector<T>& values) {
  const View view(snapshot_of(values));
  for (const Order order : {Order::ascending, Order::descending}) {
    std::vector<Row> expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(), [&](Row a, Row b) {
      if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(values[a]) || std::isnan(values[b])) return !std::isnan(values[a]);
      }
      return order == Order::ascending ? values[a] < values[b] : values[b] < values[a];
    });
    EXPECT_EQ(sort_rows(view, view.all_rows(), view.whole(0), order)->slice(0, values.size()),
              expected)
        << view.label(0);
  }
}

TEST(Sort, AgreesWithAStableSortForNumbers) {
  expect_like_stable_sort(random_numbers<std::int8_t>(3000, 1));
  expect_like_stable_sort(random_numbers<std::uint16_t>(3000, 2));
  expect_like_stable_sort(random_numbers<std::int32_t>(3000, 3));
  expect_like_stable_sort(random_numbers<std::int64_t>(3000, 4));
  expect_like_stable_sort(random_numbers<std::uint64_t>(3000, 5));
  expect_like_stable_sort(random_numbers<double>(3000, 6));
  expect_like_stable_sort(random_numbers<float>(max_block_rows + 5000, 7));
}

TEST(Sort, AgreesWithAStableSortForText) {
  std::mt19937 random(6);
  std::vector<std::string> texts(3000);
  for (std::string& text : texts) {
    text.assign(random() % 3 * 7, 'p');
    for (std::size_t count = random() % 9; count > 0; --count) text += "\0a\xFF"[random() % 3];
  }
  expect_like_stable_sort(texts);
}

std::string village_by(const char* field, Order order, const char* query = "") {
  const RowList rows = *filter_rows(village(), query);
  return listed(village(), *sort_rows(village(), rows, *village().find_field(field), order));
}

TEST(Sort, PutsNanAndMissingValuesLastInBothDirections) {
  EXPECT_EQ(village_by("Position.x", Order::ascending), "#3v2 #0 #1 #2 #4 #5 #6 #7");
  EXPECT_EQ(village_by("Position.x", Order::descending), "#2 #1 #0 #3v2 #4 #5 #6 #7");
}

TEST(Sort, SortsEveryKindOfColumn) {
  EXPECT_EQ(village_by("Burning.seconds", Order::ascending, "Position"), "#3v2 #2 #0 #1 #4");
  EXPECT_EQ(village_by("EntityName", Order::ascending, "!Frozen"), "#6 #0 #1 #5 #2 #7");
  EXPECT_EQ(village_by("Inventory.items", Order::ascending, "Health"), "#1 #2 #0");
  EXPECT_EQ(village_by("Aim.at", Order::descending, "Health"), "#2 #1 #0");
  EXPECT_EQ(village_by("ChildOf", Order::descending, "!Position"), "#7 #5 #6");
  EXPECT_EQ(village_by("Frozen", Order::ascending, "Position"), "#3v2 #4 #0 #1 #2");
  for (const Field& column : oddities().columns()) {
    const RowList sorted = *sort_rows(oddities(), oddities().all_rows(), column);
    EXPECT_EQ(sorted.to_mask(oddities().row_count()).count(), oddities().row_count())
        << column.name;
  }
}

TEST(Sort, SortsByEntityAndByArchetype) {
  const RowList rows = *filter_rows(village(), "!#1");
  EXPECT_EQ(listed(village(), *sort_by_entity(village(), rows, Order::descending)),
            "#7 #6 #5 #4 #3v2 #2 #0");
  EXPECT_EQ(listed(village(), *sort_by_archetype(village(), rows)), "#7 #2 #5 #6 #3v2 #4 #0");
}

TEST(Sort, StopsWhenAsked) {
  for (const Field& column : village().columns()) {
    EXPECT_FALSE(sort_rows(village(), village().all_rows(), column, Order::ascending, stopped()));
  }
}

}  // namespace
}  // namespace vitrine::analysis
