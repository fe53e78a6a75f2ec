#include <limits>
#include <random>
#include <tuple>

#include "console/query/sort.hpp"
#include "console/types/camp.hpp"

namespace vitrine::diagnosis {
namespace {

using analysis::Order;
using camp::Spot;

struct Sortable {
  std::variant<int, std::string, Spot, std::vector<int>> choice;
  std::tuple<int, std::optional<int>, std::string> tuple;
  std::pair<int, int> pair;
  std::optional<Spot> optional;
  std::unique_ptr<Spot> unique;
  std::shared_ptr<Spot> shared;
};
struct Reading {
  std::variant<float, int> value;
};

std::vector<std::uint32_t> sorted_by(const View& view, const char* field, Order order) {
  std::vector<std::uint32_t> indices;
  for (const Entity entity :
       view.entities(*sort_rows(view, view.all_rows(), *view.find_field(field), order)))
    indices.push_back(entity.index());
  return indices;
}

TEST(SortingWholes, AgreesWithTheStandardLibrary) {
  World world;
  std::mt19937 random(5);
  const auto small = [&] { return static_cast<int>(random() % 4) - 1; };
  std::vector<std::uint32_t> all(300);
  for (std::uint32_t& index : all) {
    Sortable one{small(), {small(), std::nullopt, std::to_string(small())}, {small(), small()}};
    if (small() == 0) one.choice = std::to_string(small());
    if (small() == 0) one.choice = Spot{small(), small()};
    if (small() == 0) one.choice = std::vector<int>(random() % 3, small());
    if (small() != 0) std::get<1>(one.tuple) = small();
    if (small() != 0) one.optional = Spot{small(), small()};
    if (small() != 0) one.unique = std::make_unique<Spot>(Spot{small(), small()});
    if (small() != 0) one.shared = std::make_shared<Spot>(Spot{small(), small()});
    index = world.spawn(std::move(one)).index();
  }
  const View view(world.snapshot());
  // `part` gives null for a value that is missing, which comes last.
  const auto check = [&](const char* field, const auto& part) {
    for (const Order order : {Order::ascending, Order::descending}) {
      std::vector<std::uint32_t> expected = all;
      std::ranges::stable_sort(expected, [&](std::uint32_t i, std::uint32_t j) {
        const auto* a = part(world.get<Sortable>(Entity(i, 0)));
        const auto* b = part(world.get<Sortable>(Entity(j, 0)));
        if (a == nullptr || b == nullptr) return a != nullptr;
        return order == Order::ascending ? *a < *b : *b < *a;
      });
      EXPECT_EQ(sorted_by(view, field, order), expected) << field;
    }
  };
  check("Sortable.choice", [](const Sortable& one) { return &one.choice; });
  check("Sortable.tuple", [](const Sortable& one) { return &one.tuple; });
  check("Sortable.pair", [](const Sortable& one) { return &one.pair; });
  check("Sortable.optional",
        [](const Sortable& one) { return one.optional ? &*one.optional : nullptr; });
  check("Sortable.unique", [](const Sortable& one) { return one.unique.get(); });
  check("Sortable.shared", [](const Sortable& one) { return one.shared.get(); });
}

TEST(SortingWholes, NanIsTheLastOfItsAlternativeInBothDirections) {
  World world;
  world.spawn(Reading{std::numeric_limits<float>::quiet_NaN()});
  world.spawn(Reading{1});
  world.spawn(Reading{2.0F});
  world.spawn(Reading{-2.0F});
  const View view(world.snapshot());
  EXPECT_THAT(sorted_by(view, "Reading.value", Order::ascending), testing::ElementsAre(3, 2, 0, 1));
  EXPECT_THAT(sorted_by(view, "Reading.value", Order::descending),
              testing::ElementsAre(1, 2, 3, 0));
}

TEST(SortingWholes, APointerToItsOwnTypeGoesByWhatItHoldsEvenInACycle) {
  World world;
  world.spawn(camp::Ring{});
  std::vector<std::shared_ptr<camp::Ring>> rings;
  for (const int number : {5, 3, 5, 4}) {
    const auto& ring = rings.emplace_back(std::make_shared<camp::Ring>(camp::Ring{number}));
    ring->next = ring;
    world.spawn(camp::Ring{0, ring});
  }
  const View view(world.snapshot());
  for (const auto& ring : rings) ring->next = nullptr;
  for (const char* field : {"Ring.next", "Ring.next.next"})
    EXPECT_THAT(sorted_by(view, field, Order::ascending), testing::ElementsAre(2, 4, 1, 3, 0));
}

}  // namespace
}  // namespace vitrine::diagnosis
