// The types that the files in tests/project/document/samples use.
#pragma once

#include <vitrine/world.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace raid {

struct Point {
  float x = 0, y = 0, z = 0;
};
struct Tint {
  float r = 1, g = 1, b = 1, a = 1;
};
struct Place {
  Point at;
  Point size{1, 1, 1};
  Tint tint;
};
struct Health {
  static constexpr vitrine::ComponentOptions vitrine_options{.renamed_from = "Life"};
  int hp = 10;
  std::uint8_t armour = 0;
};
inline void vitrine_describe(vitrine::Description<Health>& type) {
  type.hints(&Health::armour, {.renamed_from = "shield"});
}
enum class Team { red, blue };
struct Crate {
  std::string kind;
  int count = 1;
};
struct Cargo {
  std::vector<Crate> crates;
  vitrine::Entity escort;
  std::optional<int> limit;
  Team team = Team::red;
  std::array<Crate, 2> spare;
};
struct Shy {};
struct Likes {
  double amount = 1;
};
struct Near {
  static constexpr vitrine::ComponentOptions vitrine_options{.symmetric = true};
};
struct Weather {
  float wind = 0;
};

inline void add_types(vitrine::World& world) {
  using vitrine::Role;
  for ([[maybe_unused]] const auto id :
       {world.id<Place>(), world.id<Health>(), world.id<Cargo>(), world.id<Shy>(), world.id<Team>(),
        world.id<Likes, Role::relation>(), world.id<Near, Role::relation>(),
        world.id<Weather, Role::resource>()}) {
  }
}

}  // namespace raid
