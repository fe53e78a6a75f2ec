// The same calls give the same World inside and outside a loop, whatever observers do.
#include "game/ecs/components.hpp"

#include <map>
#include <random>
#include <sstream>

namespace vitrine::test {
namespace {

struct Needs {
  static constexpr ComponentOptions vitrine_options{.acyclic = true};
};
struct Burden {
  static constexpr ComponentOptions vitrine_options{.on_target_death =
                                                        OnTargetDeath::destroy_source};
};

// Makes seeded calls that depend on nothing in the World.
class Caller {
 public:
  Caller(unsigned seed, bool observed) : random_(seed) {
    world_.set_resource(Score{});
    for (int i = 0; i < 6; ++i) made_.push_back(world_.spawn(Health{i}, Position{}));
    if (observed) observe();
  }

  void call_outside(int calls) {
    for (; calls != 0; --calls) {
      call();
      ASSERT_TRUE(succeeded(world_.validate()));
    }
  }

  void call_inside(int calls) {
    const auto scope = world_.defer();
    call_outside(calls);
  }

  // Returns what it saved while the calls were waiting.
  Snapshot save_inside(int calls, bool for_rollback) {
    const auto scope = world_.defer();
    makes_storable_calls_ = true;
    call_outside(calls);
    return for_rollback ? world_.snapshot() : *world_.save();
  }

  World& world() { return world_; }

  // Handles differ, since a loop promises them before it frees any. Rows do not.
  std::string describe() {
    const std::vector<Entity> all = world_.query<>().include_disabled().entities();
    std::map<Entity, std::size_t> rows;
    for (const Entity entity : all) rows.emplace(entity, rows.size());
    const World& world = world_;
    std::ostringstream text;
    for (const Entity entity : all) {
      if (const auto* value = world.try_get<Health>(entity)) text << " hp " << value->hp;
      if (const auto* value = world.try_get<Label>(entity)) text << " label " << value->text;
      if (const auto* value = world.try_get<Burning>(entity)) text << " heat " << value->heat;
      if (const auto* value = world.try_get<Anchor>(entity)) text << " anchor " << value->text;
      if (const auto* value = world.try_get<Many<Damage>>(entity)) text << value->items.size();
      text << " tags " << world.has<Frozen>(entity) << world.has<Position>(entity)
           << world.enabled(entity);
      for (const Entity child : world.children(entity)) text << " child " << rows.at(child);
      for (const Entity other : world.targets<Needs>(entity)) text << " needs " << rows.at(other);
      text << '\n';
    }
    for (const Damage& event : events_) text << " event " << event.amount;
    const Score* score = world.try_resource<Score>();
    text << " score " << (score != nullptr ? score->points : -1) << " heard " << heard_;
    EXPECT_TRUE(succeeded(world_.validate()));
    return text.str();
  }

  std::vector<bool> results;  // Of the calls that can close a cycle.
  bool destroys_matches = true;

 private:
  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  Entity pick_entity() {
    const int recent = std::min(static_cast<int>(made_.size()), 8);
    return made_[made_.size() - 1 - static_cast<std::size_t>(pick(recent))];
  }
  static std::string text_of(int value) { return std::to_string(value) + std::string(30, '.'); }

  void observe() {
    world_.on_add<Frozen>([this](Entity entity, Frozen&) {
      world_.set(entity, Health{100});
      world_.set_parent(world_.spawn(Burning{1}), entity);
    });
    world_.on_set<Health>([this](Entity entity, Health& value) {
      heard_ += "h" + std::to_string(value.hp);
      if (value.hp % 5 == 0) world_.set(entity, Label{text_of(value.hp + 1)});
      if (value.hp % 7 == 1) world_.remove<Frozen>(entity);
      if (value.hp % 23 == 22) world_.destroy(entity);
    });
    world_.on_set<Label>([this](Entity entity, Label& value) {
      heard_ += world_.has<Position>(entity) ? "L" : "l";
      world_.send(Damage{std::stoi(value.text)});
      if (std::stoi(value.text) % 3 == 0) world_.remove<Health>(entity);
    });
    world_.on_remove<Health>([this](Entity entity, Health& last) {
      world_.set_resource(Score{last.hp});
      if (last.hp % 4 == 2) world_.set(entity, Health{last.hp + 1});
      if (last.hp % 6 == 3) world_.spawn(Anchor{text_of(last.hp)});
    });
    world_.on_remove<Burning>([this](Entity entity, Burning&) {
      if (const Entity parent = world_.parent(entity)) world_.set(parent, Anchor{"burnt"});
    });
  }

  void call() {
    const Entity a = pick_entity();
    const Entity b = pick_entity();
    const int value = ++counter_;
    const auto keep = [&](Entity entity) { made_.push_back(entity); };
    int choice = pick(30);
    if (makes_storable_calls_ && (choice == 23 || choice > 25)) choice = 30;
    switch (choice) {
      case 30:
        return keep(world_.instantiate(prefab_, Label{text_of(value)}));
      case 0:
      case 1:
      case 2:
        return keep(world_.spawn(Health{value}, Position{}));
      case 3:
        return keep(world_.spawn(Frozen{}, Label{text_of(value)}));
      case 4:
        return world_.spawn_n(3, Health{value}, Frozen{});
      case 5:
      case 6:
      case 7:
        return world_.set(a, Health{value});
      case 8:
        return world_.set(a, Label{text_of(value)}, Frozen{});
      case 9:
        return world_.set(a, Anchor{text_of(value)}, Burning{value});
      case 10:
        return world_.remove<Health>(a);
      case 11:
        return world_.remove<Frozen, Position, Burning>(a);
      case 12:
      case 13:
        return void(world_.destroy(a));
      case 14:
      case 15:
      case 16:
        return results.push_back(world_.set_parent(a, pick(6) == 0 ? Entity{} : b));
      case 17:
      case 18:
        return results.push_back(world_.relate<Needs>(a, b));
      case 19:
        return pick(8) == 0 ? world_.unrelate_all<Needs>() : world_.unrelate<Needs>(a, b);
      case 20:
        return void(world_.relate<Burden>(a, b));
      case 21:
        return world_.send(Damage{value});
      case 22:
        return pick(4) == 0 ? world_.remove_resource<Score>() : world_.set_resource(Score{value});
      case 23:
        return world_.append(a, Damage{value});
      case 24:
        return pick(2) == 0 ? world_.disable(a) : world_.enable(a);
      case 25:
        return keep(world_.clone(world_.spawn(Health{value}, Label{text_of(value)})));
      case 26:
        return world_.query<>().with<Frozen>().set_all(Health{value});
      case 27:
        return world_.query<>().with<Position>().set_all(Label{text_of(value)});
      case 28:
        return world_.query<>().with<Label>().remove_all<Frozen>();
      default:
        if (destroys_matches) world_.query<>().with<Label>().without<Health>().destroy_all();
    }
  }

  std::mt19937 random_;
  World world_{{.on_misuse = [](std::string_view message) {
    EXPECT_THAT(std::string{message}, testing::AnyOf(HasSubstr("cycle"), HasSubstr("not alive")));
  }}};
  EventReader<Damage> events_ = world_.reader<Damage>();
  std::vector<Entity> made_;
  std::string heard_;
  int counter_ = 0;
  bool makes_storable_calls_ = false;
  Entity prefab_ = world_.prefab(Position{});
};

TEST(Laws, TheSameCallsGiveTheSameWorldInsideAndOutsideALoop) {
  for (unsigned seed = 0; seed < seed_count(60); ++seed) {
    Caller outside{seed, seed % 4 != 0};
    Caller inside{seed, seed % 4 != 0};
    for (int round = 0; round < 12; ++round) {
      outside.call_outside(1 + round * 2);
      inside.call_inside(1 + round * 2);
      ASSERT_EQ(inside.describe(), outside.describe()) << "seed " << seed << ", round " << round;
    }
  }
}

TEST(Laws, ASaveInsideALoopHoldsWhatTheLoopHasQueued) {
  for (unsigned seed = 0; seed < seed_count(60); ++seed) {
    Caller game{seed, seed % 4 != 0};
    for (int round = 0; round < 8; ++round) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      const Snapshot inside = game.save_inside(1 + round * 3, round % 2 == 0);
      const Snapshot after = *game.world().save();
      const std::uint64_t hash = game.world().state_hash();
      Caller fresh{seed, seed % 4 != 0};
      ASSERT_TRUE(succeeded(fresh.world().restore(*decode_snapshot(encode_snapshot(inside)))));
      ASSERT_TRUE(succeeded(game.world().restore(inside)));
      for (World* world : {&fresh.world(), &game.world()}) {
        ASSERT_TRUE(succeeded(world->validate()));
        ASSERT_EQ(world->state_hash(), hash);
        // The free handles and the unread events too.
        const Snapshot again = *world->save();
        ASSERT_EQ(again.attachments.size(), after.attachments.size());
        for (std::size_t at = 0; at < after.attachments.size(); ++at)
          ASSERT_TRUE(std::ranges::equal(again.attachments[at].bytes, after.attachments[at].bytes));
      }
    }
  }
}

TEST(Laws, SetParentAndRelateSayInsideALoopWhatTheySayOutside) {
  for (unsigned seed = 0; seed < seed_count(60); ++seed) {
    Caller outside{seed, false};
    Caller inside{seed, false};
    outside.destroys_matches = inside.destroys_matches = false;
    outside.call_outside(200);
    for (int round = 0; round < 5; ++round) inside.call_inside(40);
    ASSERT_EQ(inside.results, outside.results) << "seed " << seed;
    ASSERT_THAT(inside.results, testing::IsSupersetOf({true, false}));
  }
}

}  // namespace
}  // namespace vitrine::test
