#include <map>
#include <set>
#include <variant>

#include "console/hub/edit_requests.hpp"
#include "console/hub/world_harness.hpp"
#include "console/query/diff.hpp"
#include "console/query/value_text.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

namespace game {

struct Anchored {
  static constexpr vitrine::ComponentOptions vitrine_options{.on_target_death =
                                                                 vitrine::OnTargetDeath::forbid};
};
struct Buffer {
  virtual ~Buffer() = default;
};
struct Mesh {
  std::unique_ptr<Buffer> buffer;
};
struct Purse {
  std::map<std::string, int> coins;
  std::variant<int, std::string> owner;
};
struct Chart {
  std::map<float, int> depths;
  std::map<std::pair<int, std::string>, std::map<int, int>> cells;
  std::set<std::pair<int, int>, std::greater<>> reefs;
  std::map<std::string, std::map<int, std::vector<int>>> logs;
};
struct Sealed {
  explicit Sealed(std::string with) : text(std::move(with)) {}
  std::string text;
};

}  // namespace game

namespace vitrine::test {
namespace {

using game::Health;
using testing::HasSubstr;

struct Editing : WorldLinkTest {
  void start_with_two(bool read_only = false) {
    start(
        [&](World& world) {
          orc = world.spawn(Health{10}, game::Bag{{"axe", "rope"}});
          elf = world.spawn(Health{20});
          world.set_resource(game::Gravity{});
        },
        read_only);
  }
  int hp(Entity entity) {
    return in_game([&](World& world) { return world.get<Health>(entity).hp; });
  }
  bool alive(Entity entity) {
    return in_game([&](World& world) { return world.alive(entity); });
  }
  static wire::SetField set_hp(std::vector<Entity> entities, std::int64_t value) {
    return {std::move(entities), {"game::Health"}, "hp", {value}};
  }

  Entity orc;
  Entity elf;
};

TEST_F(Editing, SetsAFieldOnManyAndUndoGivesEachItsOwnValue) {
  start_with_two();
  EXPECT_EQ(edit(set_hp({orc, elf, orc}, 55)).message, "");
  EXPECT_EQ(hp(orc) + hp(elf), 110);
  EXPECT_EQ(link->history().undo, "Set game::Health.hp");
  EXPECT_TRUE(undo().applied);
  EXPECT_EQ(std::pair(hp(orc), hp(elf)), std::pair(10, 20));
  EXPECT_EQ(undo().message, "there is nothing to undo");
  EXPECT_TRUE(redo().applied);
  EXPECT_EQ(hp(orc), 55);
  undo();
  edit(set_hp({elf}, 1));
  EXPECT_EQ(link->history().redo, "");
}

TEST_F(Editing, KeysAndAlternativesAreSetAndUndone) {
  using Coins = std::map<std::string, int>;
  const Coins coins{{"gold", 1}, {"tin", 2}};
  start([&](World& world) { orc = world.spawn(game::Purse{coins, 5}); });
  const auto set = [&](std::string path, wire::FieldValue value) {
    return edit(wire::SetField{{orc}, {"game::Purse"}, std::move(path), {std::move(value)}})
        .message;
  };
  const auto purse = [&] {
    return in_game([&](World& world) { return world.get<game::Purse>(orc); });
  };
  EXPECT_EQ(set("coins[=tin].value", std::int64_t{9}), "");
  EXPECT_EQ(set("coins[=gold].key", std::string("zinc")), "");
  EXPECT_EQ(set("owner.string", std::uint64_t{1}), "");
  EXPECT_THAT(set("coins[=lead].key", std::string("iron")), HasSubstr("has no element"));
  EXPECT_EQ(purse().coins, (Coins{{"tin", 9}, {"zinc", 1}}));
  EXPECT_EQ(purse().owner.index(), 1U);
  for (int step = 0; step < 3; ++step) EXPECT_TRUE(undo().applied);
  EXPECT_EQ(purse().coins, coins);
  EXPECT_EQ(std::get<int>(purse().owner), 5);
}

TEST_F(Editing, SettingTheValueOfAMissingKeyAddsIt) {
  start([&](World& world) {
    orc = world.spawn(game::Purse{{{"tin", 2}}, 5}, game::Chart{});
    elf = world.spawn(game::Purse{});
  });
  const auto coins = [&](Entity owner) {
    return in_game([&](World& world) { return world.get<game::Purse>(owner).coins; });
  };
  using Coins = std::map<std::string, int>;
  EXPECT_EQ(edit(wire::SetField{{orc, elf}, {"game::Purse"}, "coins[=tin].value", {4.0}}).changed,
            2U);
  EXPECT_EQ(coins(orc), (Coins{{"tin", 4}}));
  EXPECT_EQ(coins(elf), coins(orc));
  EXPECT_TRUE(undo().applied);
  EXPECT_EQ(coins(orc), (Coins{{"tin", 2}}));
  EXPECT_EQ(coins(elf), Coins{});

  const auto set_log = [&](const char* path) {
    return edit(wire::SetField{{orc}, {"game::Chart"}, path, {1.0}}).applied;
  };
  const auto logs = [&] {
    return in_game([&](World& world) { return world.get<game::Chart>(orc).logs; });
  };
  EXPECT_FALSE(set_log("logs[=a].value[=7].value[3]"));
  EXPECT_TRUE(logs().empty());
  EXPECT_TRUE(set_log("logs[=a].value[=7].value"));
  EXPECT_EQ(logs()["a"][7].size(), 1U);
}

TEST_F(Editing, RealAndCompoundKeysAreSetFromTheTextOfACell) {
  const game::Chart chart{{{-1.5F, 2}, {0.1F, 1}},
                          {{{1, "a]:"}, {{0, 1}, {3, 4}}}, {{0, ""}, {}}},
                          {{1, 2}, {0, 0}, {-3, 2}},
                          {}};
  start([&](World& world) {
    orc = world.spawn(chart);
    elf = world.spawn(game::Chart{{{9.0F, 9}}, {}, {}, {}});
  });
  const analysis::View view(in_game([](World& world) { return world.snapshot(); }));
  for (const char* name : {"Chart.depths", "Chart.cells", "Chart.reefs"}) {
    const analysis::Field field = *view.find_field(name);
    const auto parts =
        parse_edit(view.schema(), field, analysis::value_text(view.value(*view.find(orc), field)));
    ASSERT_TRUE(parts) << parts.error().message;
    for (const analysis::Assignment& part : *parts)
      EXPECT_EQ(edit(hub::set_field({elf}, {"game::Chart"}, *parts, part)).message, "");
  }
  const game::Chart copy = in_game([&](World& world) { return world.get<game::Chart>(elf); });
  EXPECT_EQ(copy.depths, chart.depths);
  EXPECT_EQ(copy.cells, chart.cells);
  EXPECT_EQ(copy.reefs, chart.reefs);
  for (const char* text : {"{nan: 1}", "{1: 1, 1.0: 2}"})
    EXPECT_FALSE(parse_edit(view.schema(), *view.find_field("Chart.depths"), text)) << text;
}

TEST_F(Editing, ARefusedCloneNamesTheFieldThatCannotBeCopied) {
  start([&](World& world) { orc = world.spawn(game::Mesh{}); });
  EXPECT_THAT(edit(wire::Clone{{orc}}).message,
              testing::AllOf(HasSubstr("game::Mesh.buffer (std::unique_ptr"),
                             testing::Not(HasSubstr("enable_copy"))));
}

TEST_F(Editing, RefusalsNameTheCauseAndChangeNothing) {
  start_with_two();
  in_game([&](World& world) { world.destroy(elf), world.spawn(Health{30}); });
  EXPECT_EQ(edit(set_hp({elf}, 1)).message, to_string(elf) + " is not alive");
  EXPECT_EQ(edit(set_hp({orc}, 101)).message,
            "game::Health.hp: 101 is outside its range, 0 to 100");
  EXPECT_THAT(edit(wire::AddComponent{{orc}, {"Mana"}}).message, HasSubstr("'Mana'"));
  EXPECT_THAT(edit(wire::AddComponent{{orc}, {"game::Health"}}).message, HasSubstr("already has"));
  EXPECT_THAT(edit(wire::Revert{{99}}).message, HasSubstr("no longer has"));
  EXPECT_EQ(link->history().undo, "");
  EXPECT_EQ(hp(orc), 10);

  const wire::EditResult partly = edit(set_hp({elf, orc}, 2));
  EXPECT_EQ(std::pair(partly.changed, partly.skipped), std::pair(1UL, 1UL));
}

TEST_F(Editing, UndoBringsBackAValueThatWasOutOfRange) {
  start([&](World& world) { orc = world.spawn(Health{-5}); });
  edit(set_hp({orc}, 5));
  undo();
  EXPECT_EQ(hp(orc), -5);
}

TEST_F(Editing, ADragIsOneStepOfHistory) {
  start_with_two();
  std::atomic<int> answers{0};
  for (int value = 1; value <= 50; ++value) {
    link->edit(set_hp({orc}, value), 7, [&](const auto& result) { answers += result.applied; });
  }
  link->edit(set_hp({elf}, 3), 7, {});
  EXPECT_TRUE(undo().applied);
  EXPECT_EQ(answers, 50);
  EXPECT_EQ(std::pair(hp(orc), hp(elf)), std::pair(10, 20));
  EXPECT_EQ(link->history().undo, "");
  redo();
  EXPECT_EQ(std::pair(hp(orc), hp(elf)), std::pair(50, 3));
}

TEST_F(Editing, TheGamesObserversHearOfAnEdit) {
  std::atomic<int> heard{0};
  start([&](World& world) {
    orc = world.spawn(Health{});
    world.on_set<Health>([&](Entity, Health& health) { heard = health.hp; });
  });
  edit(set_hp({orc}, 42));
  EXPECT_EQ(heard, 42);
}

TEST_F(Editing, ReachesResourcesAndTheElementsThatAShorterVectorLost) {
  start_with_two();
  edit(wire::SetField{{}, {"game::Gravity", Role::resource}, "pull", {1.5}});
  edit(wire::SetField{{orc}, {"game::Bag"}, "items", {0.0}});
  const auto state = [&](World& world) {
    return std::pair(world.resource<game::Gravity>().pull, world.get<game::Bag>(orc).items);
  };
  EXPECT_THAT(in_game(state), testing::Pair(1.5, testing::IsEmpty()));
  undo();
  undo();
  EXPECT_THAT(in_game(state), testing::Pair(9, testing::ElementsAre("axe", "rope")));
}

TEST_F(Editing, UndoPutsAChildBackInItsPlace) {
  Entity parent;
  std::vector<Entity> born;
  start([&](World& world) {
    parent = world.spawn();
    for (std::size_t i = 0; i < 5; ++i)
      world.set_parent(born.emplace_back(world.spawn()), parent, 0);
    std::reverse(born.begin(), born.end());
  });
  const auto children = [&](World& world) {
    std::vector<Entity> found;
    for (const Entity child : world.children(parent)) found.push_back(child);
    return found;
  };
  const wire::ComponentName pair{"vitrine::ChildOf", Role::relation, parent};
  for (const wire::Edit& change :
       {wire::Edit(wire::Destroy{{born[0], born[3]}}),
        wire::Edit(wire::RemoveComponent{{born[1]}, pair}), wire::Edit(wire::Destroy{{parent}})}) {
    ASSERT_TRUE(edit(change).applied && undo().applied);
    EXPECT_EQ(in_game(children), born);
    ASSERT_TRUE(redo().applied && undo().applied);
    EXPECT_EQ(in_game(children), born);
  }
}

TEST_F(Editing, UndoOfDestroyBringsBackChildrenPairsAndSparseComponents) {
  Entity hat;
  start([&](World& world) {
    orc = world.spawn(Health{10}, game::Stunned{"a long fall down the stairs"}, game::Frozen{});
    elf = world.spawn(Health{20});
    hat = world.spawn(Health{1});
    world.set_parent(hat, orc);
    world.relate(elf, orc, game::Likes{3});
    world.relate(orc, elf, game::Likes{4});
    world.add(orc, world.tag(47));
  });
  const analysis::View before(capture_of(*link).snapshot);
  EXPECT_EQ(edit(wire::Destroy{{orc}}).changed, 2U);
  EXPECT_FALSE(alive(hat));
  EXPECT_EQ(undo().message, "");
  const analysis::View after(capture_of(*link).snapshot);
  for (const Entity entity : {orc, elf, hat}) {
    EXPECT_TRUE(analysis::entity_changes(before, after, entity).empty()) << to_string(entity);
  }
  redo();
  EXPECT_FALSE(alive(orc));
}

TEST_F(Editing, AnEntityWhoseSlotWasReusedComesBackAsANewOneThatHistoryFollows) {
  start_with_two();
  edit(set_hp({elf}, 77));
  edit(wire::Destroy{{elf}});
  const Entity usurper = in_game([](World& world) { return world.spawn(Health{5}); });
  ASSERT_EQ(usurper.index(), elf.index());
  const wire::EditResult back = undo();
  EXPECT_THAT(back.message, HasSubstr("came back as"));
  EXPECT_EQ(hp(back.created.at(0)), 77);
  undo();
  EXPECT_EQ(std::pair(hp(back.created[0]), hp(usurper)), std::pair(20, 5));
}

TEST_F(Editing, WhatTheWorldCallsAMisuseIsRefusedAndTheGameRunsOn) {
  Entity child;
  start([&](World& world) {
    orc = world.spawn(game::Mesh{std::make_unique<game::Buffer>()}, game::Sealed{"x"});
    elf = world.spawn(Health{});
    child = world.spawn();
    world.relate<game::Anchored>(orc, elf);
    world.set_parent(child, orc);
  });
  EXPECT_THAT(edit(wire::Destroy{{elf}}).message, HasSubstr("Anchored"));
  EXPECT_THAT(edit(wire::Clone{{orc}}).message, HasSubstr("Mesh"));
  EXPECT_THAT(edit(wire::AddComponent{{orc}, {"vitrine::ChildOf", Role::relation, child}}).message,
              HasSubstr("cycle"));
  EXPECT_THAT(edit(wire::Spawn{{{"game::Sealed"}}}).message, HasSubstr("default constructor"));
  EXPECT_EQ(link->history().undo, "");
  EXPECT_EQ(in_game([](World& world) { return world.size(); }), 3U);

  const wire::EditResult removed = edit(wire::RemoveComponent{{orc}, {"game::Mesh"}});
  EXPECT_TRUE(removed.applied);
  EXPECT_THAT(removed.message, HasSubstr("undo will not bring back all of game::Mesh"));
}

TEST_F(Editing, UndoOfADestroyThatWasPartlyRefusedBringsBackOnlyWhatDied) {
  start([&](World& world) {
    orc = world.spawn(Health{1});
    elf = world.spawn(Health{2});
    world.relate<game::Anchored>(world.spawn(), orc);
  });
  const wire::EditResult result = edit(wire::Destroy{{orc, elf}});
  EXPECT_EQ(std::pair(result.changed, result.skipped), std::pair(1UL, 1UL));
  in_game([&](World& world) { world.get<Health>(orc).hp = 50; });
  EXPECT_THAT(undo().created, testing::ElementsAre(elf));
  EXPECT_EQ(std::pair(hp(orc), hp(elf)), std::pair(50, 2));
}

TEST_F(Editing, ALongChainOfParentsIsDestroyedAndComesBack) {
  std::vector<Entity> chain(20'000);
  start([&](World& world) {
    world.spawn_n(chain, Health{});
    for (std::size_t i = 1; i < chain.size(); ++i) world.set_parent(chain[i - 1], chain[i]);
  });
  EXPECT_EQ(edit(wire::Destroy{chain}).changed, chain.size());
  EXPECT_EQ(undo().created, chain);
  EXPECT_EQ(in_game([](World& world) { return world.stats().pairs; }), chain.size() - 1);
}

TEST_F(Editing, AnEditStillWaitingWhenTheGameGoesIsAnswered) {
  World world;
  std::optional<Probe> probe(std::in_place, world, ProbeOptions{.address = console.address()});
  link = console.game();
  const wire::EditResult result = answer_to([&](auto done) {
    link->edit(wire::Spawn{}, done);
    probe.reset();
  });
  EXPECT_THAT(result.message, HasSubstr("has gone"));
}

TEST_F(Editing, AReadOnlyProbeSaysSo) {
  start_with_two(true);
  EXPECT_EQ(link->lacks(hub::Capability::pausing), "the game's probe is read-only");
  EXPECT_EQ(link->lacks(hub::Capability::systems), std::nullopt);
  EXPECT_EQ(edit(set_hp({orc}, 1)).message, "the game's probe is read-only");
}

TEST_F(Editing, AReadOnlyProbeAlsoRefusesAConsoleThatIgnoresThat) {
  wire::Socket listener = listen_on_free_port();
  running.emplace(ProbeOptions{.address = to_string(listener.local().address()), .read_only = true},
                  [&](World& world) { orc = world.spawn(Health{10}); });
  wire::Channel channel(accept_one(listener));
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  ASSERT_TRUE(wire::greet_game({channel, waker, stop}));
  send_now(channel, pack(wire::ToGame{wire::Run{wire::RunCommand::pause}}));
  send_now(channel, pack(wire::ToGame{wire::EditRequest{true, set_hp({orc}, 1)}}));
  EXPECT_FALSE((next_message<wire::EditResult, wire::ToConsole>(channel)->applied));
  ASSERT_TRUE(running->thread->keeps_running());
  EXPECT_EQ(hp(orc), 10);
}

}  // namespace
}  // namespace vitrine::test
