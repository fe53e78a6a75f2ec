// A small game with each kind of field, storage and relation, for both ends of the link.
#pragma once

#include <vitrine/ecs.hpp>

#include <array>
#include <memory>
#include <optional>

namespace zoo {

// The sanitizers cannot see a write that strays within a chunk, so each value lies beside a seal.
struct Seal {
  std::uint8_t mark = 0xA5;
};
inline void vitrine_describe(vitrine::Description<Seal>& type) {
  type.hints(&Seal::mark, {.read_only = true});
}

enum class Mood : std::uint8_t { calm, angry, asleep = 7 };
enum Flags : unsigned { wet = 1, hot = 2, big = 4 };
union Either {
  float real;
  std::uint32_t whole = 77;
};
struct Numbers {
  bool flag = false;
  Seal first;
  char letter = 'a';
  std::int8_t tiny = 0;
  Mood mood = Mood::calm;
  Seal second;
  std::array<std::uint16_t, 3> row{};
  Seal third;
  Flags flags = wet;
  float speed = 1;
  double mass = 2;
  std::int64_t ticks = 0;
  vitrine::Entity aim;
  Either either;
  const void* address = nullptr;
};
inline void vitrine_describe(vitrine::Description<Numbers>& type) {
  type.hints(&Numbers::speed, {.min = -10, .max = 10});
}
struct Item {
  std::string name;
  int count = 1;
  Seal seal;
};
struct Bag {
  std::vector<Item> items;
  std::optional<Item> held;
  std::vector<std::vector<float>> grid;
  std::string note;
};
struct Tree {
  int leaf = 0;
  std::vector<Tree> branches;
};
struct Handle {
  std::unique_ptr<int> owned;
  std::string_view label = "fixed";
  std::vector<bool> bits;
  int uses = 0;
};
struct Frozen {};
struct Stunned {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  std::string by;
};
struct Likes {
  static constexpr vitrine::ComponentOptions vitrine_options{.symmetric = true};
  int much = 0;
};
struct Faction {
  static constexpr vitrine::ComponentOptions vitrine_options{.exclusive = true, .grouped = true};
};
struct Needs {
  static constexpr vitrine::ComponentOptions vitrine_options{.on_target_death =
                                                                 vitrine::OnTargetDeath::forbid};
};
struct Weather {
  float wind = 3;
  std::vector<std::string> days{"sun"};
};

struct Game {
  Game() {
    using vitrine::Entity;
    for (int i = 0; i < 12; ++i) world.spawn(Numbers{});
    for (std::uint32_t i = 0; i < 4; ++i) {
      world.set(Entity{i, 0}, Bag{{{"axe"}, {"rope"}}, Item{"torch"}, {{1, 2}}, "mine"});
      world.set(Entity{i + 2, 0}, Tree{1, {{2, {{3}}}}});
      world.set_parent(Entity{i + 1, 0}, Entity{i, 0});
    }
    world.set(Entity{6, 0}, Handle{std::make_unique<int>(1)}, Frozen{}, 5);
    world.set(Entity{1, 0}, Stunned{"a long fall down the stairs"});
    world.add(Entity{7, 0}, world.tag("boss"));
    world.relate(Entity{0, 0}, Entity{7, 0}, Likes{1});
    world.relate<Faction>(Entity{8, 0}, Entity{9, 0});
    world.relate<Needs>(Entity{10, 0}, Entity{11, 0});
    world.set_resource(Weather{});
    world.on_set<Tree>([this](Entity entity, Tree& tree) {
      if (tree.leaf == 9) world.destroy(entity);
    });
    schedule.add("tick", [](Numbers& numbers) { numbers.ticks ^= 1; }).exclusive();
    schedule.add("churn", [](vitrine::World& game) {
      const vitrine::Scope scope{game, "spawn"};
      if (game.frame() % 4 == 1) game.spawn(Numbers{}, Frozen{});
      if (game.frame() % 8 != 6) return;
      // A console may have added a pair that forbids this, which is the game's to handle.
      vitrine::MisuseHandler usual = game.set_misuse_handler([](std::string_view message) {
        if (message.find("forbids destroying") == message.npos) std::abort();
      });
      game.destroy(Entity{12, 0});
      game.set_misuse_handler(std::move(usual));
    });
  }

  void run_frame() { schedule.run(world, 0.01); }

  // Empty unless an edit has reached what it must not.
  std::string damage() {
    std::string found = world.validate().error().message;
    const auto require = [&](bool holds, const char* otherwise) {
      found += holds ? "" : otherwise;
    };
    const auto intact = [&](Seal seal) { require(seal.mark == Seal{}.mark, "a seal is broken"); };
    world.query<const Numbers>().each([&](const Numbers& numbers) {
      for (const Seal seal : {numbers.first, numbers.second, numbers.third}) intact(seal);
      require(*reinterpret_cast<const std::uint8_t*>(&numbers.flag) <= 1, "a bool is neither");
      require(numbers.mood <= Mood::angry || numbers.mood == Mood::asleep, "a nameless enum");
      require(numbers.flags < 8, "unknown flags");
      require(numbers.speed >= -10 && numbers.speed <= 10, "a value is out of its range");
      require(numbers.either.whole == 77, "a union was written");
      require(numbers.address == nullptr, "a pointer was written");
    });
    world.query<const Bag>().each([&](const Bag& bag) {
      for (const Item& item : bag.items) intact(item.seal);
      if (bag.held) intact(bag.held->seal);
    });
    world.query<const Handle>().each(
        [&](const Handle& handle) { require(handle.label == "fixed", "a view was written"); });
    return found;
  }

  vitrine::World world;
  vitrine::Schedule schedule;
};

}  // namespace zoo
