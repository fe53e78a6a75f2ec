#include "game/probe/heap_size.hpp"

#include <vitrine/reflect.hpp>

#include <gtest/gtest.h>

#include <optional>

namespace vitrine::probing {
namespace {

struct Backpack {
  std::string label;
  std::vector<std::string> things;
  std::optional<std::vector<double>> weights;
};

TEST(HeapSize, IsExactForASmallWorld) {
  std::vector<Backpack> packs(3);
  packs[0] = {"short", {std::string(100, 'x'), ""}, std::vector<double>(10)};
  packs[2].label.assign(50, 'y');
  const ObjectRun run{&type_of<Backpack>(), packs.data(), packs.size()};
  const HeapSize heap = measure_heap({&run, 1});
  EXPECT_FALSE(heap.estimated);
  EXPECT_EQ(heap.bytes, 2 * sizeof(std::string) + packs[0].things[0].capacity() + 1 +
                            10 * sizeof(double) + packs[2].label.capacity() + 1);
}

TEST(HeapSize, IsCloseForALargeOneEvenWithAPattern) {
  std::vector<std::string> texts(8192 * 16);
  double exact = 0;
  for (std::size_t i = 0; i < texts.size(); i += 4) {
    exact += static_cast<double>(texts[i].assign(200, 'x').capacity() + 1);
  }
  const TypeInfo* type = &type_of<std::string>();
  const std::vector<ObjectRun> runs{{type, texts.data(), 1001},
                                    {type, texts.data(), 0},
                                    {type, &texts[1001], texts.size() - 1001}};
  const HeapSize heap = measure_heap(runs);
  EXPECT_TRUE(heap.estimated);
  EXPECT_NEAR(static_cast<double>(heap.bytes), exact, exact * 0.05);
}

TEST(HeapSize, ASampleCountsForAllThatItStandsFor) {
  const std::string text(99, 'x');
  const ObjectRun run{&type_of<std::string>(), &text, 1, 1000};
  EXPECT_EQ(measure_heap({&run, 1}).bytes, 1000 * (text.capacity() + 1));
  EXPECT_TRUE(measure_heap({&run, 1}).estimated);
}

}  // namespace
}  // namespace vitrine::probing
