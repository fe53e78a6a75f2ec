#include "support/sample_snapshots.hpp"

#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <string>

#include "support/snapshot_builder.hpp"

namespace village {

struct Position {
  float x, y;
};
struct Velocity {
  float dx, dy;
};
struct Health {
  int hp, max;
};
enum class Team : std::uint8_t { Red, Blue };
struct Item {
  std::string kind;
  std::uint16_t count;
};
struct Inventory {
  std::vector<Item> items;
};
struct Aim {
  vitrine::Entity at;
};
struct Name {
  std::string text;
};
struct Frozen {};
struct Burning {
  double seconds;
};
struct Likes {
  int amount;
};
struct Clock {
  double time;
};
struct Hit {
  vitrine::Entity victim;
  char damage;
};
struct Mark {};

void vitrine_describe(vitrine::Description<Health>& type) {
  type.hints(&Health::hp, {.min = 0, .max = 1000, .unit = "hp", .tooltip = "Dies at 0"});
  type.hints(&Health::max, {.read_only = true});
}

}  // namespace village

namespace odd {

struct Id {
  std::uint64_t value;
};
struct Point {
  float x, y;
};
struct Tree {
  int value;
  std::vector<Tree> branches;
};
enum class Mode : std::int16_t { Back = -1, Off, On };
struct Nothing {};

class Secret {
 public:
  Secret() = default;
  explicit Secret(std::uint32_t code) : code_(code) {}
  [[nodiscard]] std::uint32_t code() const { return code_; }

 private:
  std::uint32_t code_ = 0;
};

class Label {
 public:
  Label() = default;
  explicit Label(std::string text) : text_(std::move(text)) {}
  [[nodiscard]] std::string to_string() const { return text_; }

 private:
  std::string text_;
};

struct Everything {
  bool flag;
  char letter;
  std::int8_t tiny;
  std::int64_t huge;
  float real;
  Mode mode;
  vitrine::Entity other;
  const int* address;
  std::array<float, 3> triple;
  std::array<std::uint8_t, 20> blob;
  std::optional<int> maybe;
  std::optional<Point> place;
  std::optional<std::optional<int>> twice;
  std::vector<std::string> words;
  std::vector<Nothing> nothings;
  Tree tree;
  Secret secret;
  Label label;
};

}  // namespace odd

namespace vitrine::test {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

void add_village_pools(SnapshotBuilder& builder) {
  const std::vector<Entity> e = entity_range(0, 10);
  builder.pool<village::Burning>({.storage = Storage::sparse}, {{0.5}, {2.5}},
                                 {Entity(3, 2), e[2]});
  builder.pool<village::Mark>({.name = "boss", .role = Role::tag, .storage = Storage::sparse}, {{}},
                              {e[1]});
  builder.pool<village::Name>({.name = "vitrine::EntityName", .storage = Storage::sparse},
                              {{"hero"}, {"orc"}, {"sword"}, {"gem"}}, {e[0], e[1], e[5], e[6]});
  builder.pool<village::Mark>({.name = "vitrine::ChildOf", .role = Role::relation}, {{}, {}, {}},
                              {e[6], e[5], e[7]}, {e[0], e[0], e[5]});
  builder.pool<village::Likes>({.role = Role::relation}, {{3}, {9}, {1}}, {e[1], e[1], e[2]},
                               {e[0], e[2], e[9]});
  builder.pool<village::Clock>({.role = Role::resource}, {{12.5}});
  builder.pool<village::Hit>({.role = Role::event}, {{e[1], 'a'}, {e[2], 'b'}});
}

odd::Everything filled_in() {
  return {.flag = true,
          .letter = '\xE9',
          .tiny = -128,
          .huge = std::numeric_limits<std::int64_t>::min(),
          .real = std::bit_cast<float>(0xFFC0'1234),
          .mode = odd::Mode::Back,
          .other = Entity(7, 3),
          .address = std::bit_cast<const int*>(std::uintptr_t{0x1000}),
          .triple = {1, 7.038531e-26F, std::numeric_limits<float>::max()},
          .blob = {1, 2, 3},
          .maybe = 5,
          .place = odd::Point{1, 2},
          .twice = std::make_optional(std::optional<int>()),
          .words = {"one", "t\"wo"},
          .nothings = {{}, {}},
          .tree = {1, {{2, {{3, {}}}}, {4, {}}}},
          .secret = odd::Secret(0xC0FFEE),
          .label = odd::Label("@home")};
}

}  // namespace

Snapshot village_snapshot() {
  using village::Health, village::Inventory, village::Position, village::Team;
  const std::vector<Entity> e = entity_range(0, 10);
  SnapshotBuilder builder;
  builder.table<Position, Health, Team, Inventory>({e[0]}, {{0, 0}}, {{100, 100}}, {Team::Blue},
                                                   {{{{"sword", 1}, {"apple", 5}}}});
  builder.table<Position, Health, Team, Inventory, village::Aim>(
      {e[1], e[2]}, {{10, 5}, {20, 5}}, {{5, 40}, {40, 40}}, {Team::Red, Team::Red},
      {Inventory{}, Inventory{{{"apple", 2}}}}, {{e[0]}, {e[9]}});
  const ComponentIndex tag =
      builder.declare<village::Mark>({.name = "47", .role = Role::tag, .tag_number = 47});
  builder.marked_table<Position, village::Velocity, village::Frozen>(
      {Entity(3, 2), e[4]}, {tag}, {{-5, 8}, {float{not_a_number}, 1}},
      {{1, 0}, {0, std::numeric_limits<float>::infinity()}}, {{}, {}});
  const ComponentIndex group =
      builder.declare<village::Mark>({.name = "Faction", .role = Role::group, .target = e[0]});
  builder.marked_table<village::Name, int>({e[5], e[6]}, {group}, {{"Orc Slayer"}, {"ruby"}},
                                           {7, 200});
  builder.table({e[7]});
  add_village_pools(builder);
  return *builder.writer().finish("village", 120);
}

Snapshot odd_snapshot() {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  SnapshotBuilder builder;
  builder.table<double>(entity_range(0, 8),
                        {not_a_number, -0.0, 1e-9, infinity, -infinity, -1.5, 1e300, 0.1});
  builder.table<odd::Id>(entity_range(10, 4), {{most}, {most - 1}, {(1ULL << 53) + 1}, {0}});
  builder.table<std::string>(entity_range(20, 10),
                             {"a\"b", std::string("a\0b", 3), "caf\xE9", "<b>", "%n", "=1+1", "-5",
                              "two\nlines", "", "héllo"});
  odd::Everything empty{};
  empty.mode = static_cast<odd::Mode>(-7);
  builder.table<odd::Everything>(entity_range(30, 2), {filled_in(), empty});
  const std::span<std::byte> state = builder.writer().add_attachment("state", 3);
  for (std::size_t i = 0; i < state.size(); ++i) state[i] = static_cast<std::byte>(0xFD + i);
  Snapshot snapshot = *builder.writer().finish("odd \xFF", most);
  snapshot.notes.emplace_back("one row was dropped");
  return snapshot;
}

}  // namespace vitrine::test
