// The pieces of the window that need no game.
#include <atomic>
#include <random>
#include <set>
#include <thread>

#include "console/ui/console_fixture.hpp"
#include "console/ui/widgets/axis.hpp"
#include "console/ui/widgets/chart.hpp"

namespace vitrine::app {

TEST(RowRanges, AgreesWithASetThroughRandomChanges) {
  std::mt19937 random(11);
  RowRanges ranges;
  std::set<std::size_t> model;
  for (int step = 0; step < 2000; ++step) {
    const std::size_t begin = random() % 60;
    const std::size_t end = begin + random() % 8;
    const bool adding = random() % 2 == 0;
    adding ? ranges.add(begin, end) : ranges.remove(begin, end);
    for (std::size_t row = begin; row < end; ++row) {
      adding ? static_cast<void>(model.insert(row)) : static_cast<void>(model.erase(row));
    }
    ASSERT_EQ(ranges.rows(100), std::vector(model.begin(), model.end()));
    ASSERT_EQ(ranges.count(), model.size());
    ASSERT_EQ(ranges.contains(begin), model.contains(begin));
  }
}

TEST(Grid, AsksOnlyForTheCellsOnScreenOfABillionRows) {
  struct Endless : GridModel {
    std::vector<GridColumn> columns() const override { return {{"Row"}}; }
    std::size_t row_count() const override { return 1'000'000'000; }
    Cell cell(std::size_t row, std::size_t) const override {
      ++asked;
      return {QString::number(row)};
    }
    mutable int asked = 0;
  } model;
  Grid grid(model, "Endless");
  grid.resize(300, 300);
  grid.show();
  grid.reload();
  QTest::keyClick(&grid, Qt::Key_End);
  QTest::keyClick(&grid, Qt::Key_A, Qt::ControlModifier);
  grid.grab();
  EXPECT_EQ(grid.visible_rows().end, 1'000'000'000U);
  EXPECT_EQ(grid.selection().count(), 1'000'000'000U);
  EXPECT_LT(model.asked, 100);
}

TEST(Job, WorksOffTheUiThreadAndDeliversOnlyTheLatest) {
  std::vector<int> delivered;
  const auto deliver = [&](int value) { delivered.push_back(value); };
  const auto ui_thread = std::this_thread::get_id();
  Job job;
  job.start(
      [](const std::stop_token& stop) {
        return test::eventually([&] { return stop.stop_requested(); }) ? 1 : 0;
      },
      deliver);
  job.start([=](const std::stop_token&) { return std::this_thread::get_id() != ui_thread ? 2 : 0; },
            deliver);
  job.queue([](const std::stop_token&) { return 3; }, deliver);
  job.queue([](const std::stop_token&) { return 4; }, deliver);
  ASSERT_TRUE(run_until([&] { return !job.running(); }));
  Job().start([](const std::stop_token&) { return 5; }, deliver);
  finish_jobs();
  QCoreApplication::processEvents();
  EXPECT_EQ(delivered, (std::vector{2, 4}));
}

TEST(Job, LargeObjectsAreFreedOffTheUiThread) {
  std::thread::id freed_on;
  freed_in_background(
      std::shared_ptr<int>(nullptr, [&](int*) { freed_on = std::this_thread::get_id(); }));
  finish_jobs();
  EXPECT_NE(freed_on, std::thread::id());
  EXPECT_NE(freed_on, std::this_thread::get_id());
}

TEST(Selection, BrowsingIsOneStepOfTheHistory) {
  Selection selection;
  selection.select({1, 0});
  for (std::uint32_t index = 2; index < 9; ++index) selection.select({index, 0}, Travel::browse);
  selection.go_back();
  EXPECT_EQ(selection.entity(), Entity(1, 0));
  EXPECT_FALSE(selection.can_go_back());
  selection.go_forward();
  EXPECT_EQ(selection.entity(), Entity(8, 0));
}

TEST(Axis, TicksAreRoundAndSurviveOddRanges) {
  EXPECT_EQ(round_ticks(-3, 47, 5), (std::vector<double>{0, 10, 20, 30, 40}));
  EXPECT_TRUE(round_ticks(1, 1, 5).empty());
  EXPECT_TRUE(round_ticks(-1e308, 1e308, 5).empty());
  EXPECT_TRUE(round_ticks(0, std::nan(""), 5).empty());
}

TEST(Chart, NanLeavesAGapAndTheScaleAsItWas) {
  const auto picture = [](const Series& series) {
    Chart chart(series, "Speed", 0);
    chart.resize(400, 200);
    return chart.grab().toImage();
  };
  const double nan = std::nan("");
  EXPECT_EQ(picture({{10, nan}, {20, -nan}, {30, 5}, {40, 9}}), picture({{30, 5}, {40, 9}}));
  EXPECT_NE(picture({{30, 5}, {35, nan}, {40, 9}}), picture({{30, 5}, {40, 9}}));
}

}  // namespace vitrine::app
