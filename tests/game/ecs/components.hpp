// The components and helpers that the ECS tests share.
#pragma once

#include "game/ecs/catching_misuse.hpp"

#include <vitrine/ecs.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

struct Position {
  float x = 0;
  float y = 0;
};
struct Velocity {
  float dx = 0;
  float dy = 0;
};
struct Health {
  int hp = 0;
};
struct Label {
  std::string text;
};
struct Frozen {};
struct Aim {
  vitrine::Entity at;
};

struct Burning {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  int heat = 0;
};
struct Selected {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
};
struct Anchor {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::stable};
  std::string text;
};

struct Likes {
  int amount = 0;
};
struct MarriedTo {
  static constexpr vitrine::ComponentOptions vitrine_options{.exclusive = true, .symmetric = true};
  std::string vow;
};
struct MemberOf {
  static constexpr vitrine::ComponentOptions vitrine_options{.grouped = true};
};

struct Damage {
  int amount = 0;
};
struct Score {
  int points = 0;
};

namespace vitrine {

inline void PrintTo(Entity entity, std::ostream* out) { *out << to_string(entity); }

namespace test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

inline ::testing::AssertionResult succeeded(const Status& status) {
  return status ? ::testing::AssertionSuccess()
                : ::testing::AssertionFailure() << status.error().message;
}

// How many seeds a property test takes.
inline unsigned seed_count(unsigned usual) {
  const char* more = std::getenv("VITRINE_TEST_SEEDS");
  return more != nullptr ? static_cast<unsigned>(std::stoul(more)) : usual;
}

// The entities that one loop visits, in order. Unlike Query::entities, it uses up changes.
template <class Q>
std::vector<Entity> visited(const Q& query) {
  std::vector<Entity> entities;
  for (auto row : query) entities.push_back(std::get<0>(row));
  return entities;
}

}  // namespace test
}  // namespace vitrine
