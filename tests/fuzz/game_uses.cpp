#include "fuzz/game_uses.hpp"

#include <vitrine/ecs.hpp>

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "fuzz/harness.hpp"

// Short names keep the inputs small.
namespace g {

using vitrine::ComponentOptions;
using vitrine::Entity;

enum class Team : std::uint8_t { red, blue };
struct Pos {
  float x, y;
};
struct Tree {
  std::int16_t value;
  std::vector<Tree> kids;
};
struct Unit {
  std::string name;
  Team team;
  bool awake;
  std::optional<Pos> goal;
  std::array<Entity, 2> aims;
  std::vector<Entity> seen;
  Tree skills;
};
struct Burn {
  static constexpr ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse,
                                                    .renamed_from = "g::Fire"};
  std::string cause;
};
struct Cache {
  static constexpr ComponentOptions vitrine_options{.saved = false};
  std::string text;
};
struct Side {
  static constexpr ComponentOptions vitrine_options{.exclusive = true, .grouped = true};
};
struct Ally {
  static constexpr ComponentOptions vitrine_options{.symmetric = true};
  int trust;
};
struct Needs {
  static constexpr ComponentOptions vitrine_options{.acyclic = true};
};
struct Hit {
  Entity target;
  std::string weapon;
};

// A file may make a ring of these, which a game has to cut before it lets go.
struct Link {
  Link() { all().insert(this); }
  Link(const Link& other) : aim(other.aim), next(other.next) { all().insert(this); }
  Link& operator=(const Link&) = default;
  ~Link() { all().erase(this); }

  static std::set<Link*>& all() {
    static std::set<Link*> links;
    return links;
  }
  static void cut_all() {
    std::vector<std::shared_ptr<Link>> cut;
    for (Link* link : all()) cut.push_back(std::move(link->next));
  }

  Entity aim;
  std::shared_ptr<Link> next;
};
VITRINE_FIELDS(Link, aim, next);

}  // namespace g

namespace vitrine::fuzz {
namespace {

const std::string long_text = "too long to lie in a string itself";

Entity populate(World& world) {
  const Entity hero = world.spawn(g::Pos{1, 2}, g::Cache{long_text});
  const Entity orc = world.spawn(
      g::Pos{3, 4},
      g::Unit{"orc", g::Team::blue, true, g::Pos{}, {hero, {}}, {hero}, {1, {{2, {}}}}});
  const Entity sword = world.spawn(g::Burn{long_text});
  world.destroy(world.spawn());
  world.set_name(hero, "hero");
  world.set_parent(sword, hero);
  world.relate<g::Side>(orc, hero);
  world.relate<g::Ally>(hero, orc, {3});
  world.relate<g::Needs>(orc, sword);
  world.set_resource(g::Pos{5, 6});
  world.send(g::Hit{orc, "axe"});
  return hero;
}

// Whatever was loaded, the World must go on as one that a program built.
void play_on(World& world) {
  require_success(world.validate());
  const Snapshot snapshot = world.snapshot();
  require_success(validate_snapshot(snapshot));
  std::vector<Entity> entities;
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) entities.push_back(block.entities.back());
  }
  entities.resize(std::min<std::size_t>(entities.size(), 4));
  for (const Entity entity : entities) {
    std::ignore = world.find(world.path(entity));
    world.set(entity, g::Pos{});
  }
  if (!entities.empty()) std::ignore = world.clone(entities.back());
  if (!entities.empty()) world.destroy(entities.front());
  world.spawn_n(2, g::Pos{});
  require_success(world.validate());
  require_success(world.restore(snapshot));
  require_success(world.validate());
}

template <class Load>
void load_into_populated_world(Load load) {
  World world;
  const auto reader = world.reader<g::Hit>();
  populate(world);
  const std::uint64_t before = world.state_hash();
  if (load(world)) return play_on(world);
  require(world.state_hash() == before, "a load that failed changed the World");
  require_success(world.validate());
}

}  // namespace

void load_into_game(const Snapshot& snapshot) {
  load_into_populated_world([&](World& world) { return world.restore(snapshot); });
  load_into_populated_world([&](World& world) { return world.merge(snapshot); });
  g::Link::cut_all();
}

Snapshot snapshot_with_queued_changes() {
  World world;
  const auto reader = world.reader<g::Hit>();
  const Entity hero = populate(world);
  const Entity kind = world.prefab(g::Pos{});
  g::Link shared;
  shared.next = std::make_shared<g::Link>();
  const auto scope = world.defer();
  const Entity scout = world.spawn(g::Burn{"sun"}, shared);
  world.set(hero, shared);
  world.remove<g::Pos>(hero);
  world.set(hero, g::Pos{7, 8});
  world.relate<g::Ally>(scout, hero, {1});
  world.set_parent(world.instantiate(kind), scout);
  world.unrelate<g::Ally>(world.clone(hero), hero);
  world.send(g::Hit{scout, "bow"});
  world.destroy(hero);
  return *world.save();
}

Snapshot snapshot_with_long_chain() {
  World world;
  g::Link chain;
  for (int link = 0; link < 140; ++link) chain.next = std::make_shared<g::Link>(chain);
  world.spawn(chain);
  world.spawn(*chain.next);
  return *world.save();
}

std::vector<Snapshot> game_snapshots() {
  World world;
  const auto reader = world.reader<g::Hit>();
  world.spawn(g::Pos{});
  std::vector<Snapshot> snapshots{world.snapshot()};
  const Entity hero = populate(world);
  snapshots.push_back(world.snapshot());
  world.get<g::Pos>(hero).x = 9;
  world.set_name(hero, "heroine");
  world.variant(world.prefab(g::Pos{}));
  std::array<Entity, 12> rats;
  world.spawn_n(std::span<Entity>(rats), g::Unit{.name = "rat", .seen = {hero}});
  snapshots.push_back(world.snapshot());
  world.get<g::Unit>(rats[3]) = {
      .name = "king of rats", .goal = g::Pos{}, .skills = {1, {{2, {}}}}};
  snapshots.push_back(world.snapshot());
  world.destroy(hero);
  snapshots.push_back(world.snapshot());
  return snapshots;
}

}  // namespace vitrine::fuzz
