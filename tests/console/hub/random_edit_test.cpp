#include "console/hub/world_harness.hpp"
#include "game/probe/editor.hpp"
#include "game/sources/world/world_source.hpp"

#include <random>
#include <set>

namespace vitrine::test {
namespace {

using game::Health;
using RandomEdits = WorldLinkTest;

wire::Edit random_edit(std::mt19937& random) {
  const auto entity = [&] { return Entity(random() % 12, random() % 8 == 0); };
  const std::vector<Entity> entities{entity(), entity()};
  const std::array<wire::ComponentName, 6> components{
      {{"game::Health"},
       {"game::Bag"},
       {"game::Frozen"},
       {"game::Stunned"},
       {"game::Likes", Role::relation, entity()},
       {"vitrine::ChildOf", Role::relation, entity()}}};
  const wire::ComponentName& component = components[random() % components.size()];
  const auto number = static_cast<double>(random() % 4);
  switch (random() % 10) {
    case 0:
      return wire::SetField{entities, components[0], "hp", {number}};
    case 1:
      return wire::SetField{entities, components[1], "items", {number}};
    case 2:
      return wire::SetField{entities, components[1], "items[0]", {std::to_string(random())}};
    case 3:
      return wire::RemoveComponent{entities, component};
    case 4:
      return wire::Spawn{{component}};
    case 5:
      return wire::Clone{{entity()}};
    case 6:
      return wire::Destroy{{entity()}};
    default:
      return wire::AddComponent{entities, component};
  }
}

void populate(World& world) {
  for (int i = 0; i < 10; ++i) world.spawn(Health{i}, game::Bag{{"axe"}});
  world.relate(Entity{0, 0}, Entity{1, 0}, game::Likes{1});
  world.set(Entity{2, 0}, game::Stunned{"a long fall down the stairs"}, game::Frozen{});
}

// Handles may change when slots are reused, so this compares what does not depend on them.
std::multiset<std::string> contents(World& world) {
  std::multiset<std::string> found;
  world.query<const Health>().each([&](const Health& h) { found.insert(std::to_string(h.hp)); });
  world.query<const game::Bag>().each(
      [&](const game::Bag& bag) { found.insert(testing::PrintToString(bag.items)); });
  found.insert("frozen " + std::to_string(world.query<const game::Frozen>().count()));
  found.insert("stunned " + std::to_string(world.query<const game::Stunned>().count()));
  found.insert("pairs " + std::to_string(world.stats().pairs));
  found.insert("entities " + std::to_string(world.size()));
  EXPECT_TRUE(world.validate());
  return found;
}

TEST_F(RandomEdits, UndoAndRedoThroughEveryEarlierState) {
  start(populate);
  std::mt19937 random(11);
  std::vector states{in_game(contents)};
  for (int i = 0; i < 250; ++i) {
    if (edit(random_edit(random)).applied) states.push_back(in_game(contents));
  }
  ASSERT_GT(states.size(), 60U);
  for (std::size_t i = states.size() - 1; i > 0; --i) {
    const std::string label = link->history().undo;
    const std::string message = undo().message;
    ASSERT_EQ(in_game(contents), states[i - 1]) << label << ": " << message;
  }
  for (std::size_t i = 1; i < states.size(); ++i) {
    const std::string label = link->history().redo;
    const std::string message = redo().message;
    ASSERT_EQ(in_game(contents), states[i]) << label << ": " << message;
  }
}

TEST(DamagedEdits, LeaveTheWorldWhole) {
  std::mt19937 random(5);
  int applied = 0;
  for (int round = 0; round < 40; ++round) {
    World world;
    populate(world);
    probing::WorldSource source(world);
    probing::Editor editor(source);
    std::uint64_t receipt = 0;
    for (int i = 0; i < 100; ++i) {
      // Receipts are used out of their order, too.
      const wire::Edit edit =
          random() % 4 == 0 ? wire::Revert{{receipt - random() % 3}} : random_edit(random);
      wire::Packet packet = pack(wire::ToGame{wire::EditRequest{true, edit}});
      packet.payload[random() % packet.payload.size()] ^=
          static_cast<std::byte>(random() % 3 * (1 + random() % 127));
      const auto message = wire::unpack<wire::ToGame>(packet);
      if (!message) continue;
      const wire::EditResult result = editor.apply(std::get<wire::EditRequest>(**message));
      EXPECT_TRUE(result.applied || !result.message.empty());
      applied += result.applied;
      receipt = std::max(receipt, result.receipt);
    }
    const Status whole = world.validate();
    ASSERT_TRUE(whole) << whole.error().message;
    ASSERT_TRUE(validate_snapshot(world.snapshot()));
  }
  EXPECT_GT(applied, 400);
}

}  // namespace
}  // namespace vitrine::test
