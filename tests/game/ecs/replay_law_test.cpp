// From any frame, a restore, or a load into a fresh World and Schedule, plays on with the same
// hashes.
#include "game/ecs/components.hpp"
#include "support/files.hpp"

#include <bit>
#include <map>
#include <random>
#include <set>

namespace vitrine::test {
namespace {

// All that any system has seen, in order.
struct Diary {
  std::uint64_t hash = 0;

  void note(std::uint64_t what) { hash = (hash ^ what) * 0x100000001B3 + 1; }
  void note(Entity entity, int what) { note(entity.bits() * 31 + static_cast<unsigned>(what)); }
};
struct Cooldown {
  double ready_at = 0;
  char padded = 0;
};
struct Paused {};

class ReplayedGame {
 public:
  explicit ReplayedGame(unsigned seed) : seed_(seed) {
    world.set_resource(Diary{});
    schedule_.set_parallel(seed % 2 == 0);
    schedule_.add_phase("think", {.after = "update", .step = 0.07});
    schedule_.add_phase("physics", {.after = "fixed_update", .step = 1.0 / 60});
    add_clocked_systems();
    add_filters();
    add_events();
    world.on_add<Frozen>([this](Entity entity, Frozen&) {
      world.resource<Diary>().note(entity, 1);
      world.set(entity, Label{"frozen"});
    });
    world.on_set<Label>([](Entity, Label& label) { label.text += '!'; });
    world.on_add<Health>(
        [this](Entity entity, Health&) { EXPECT_TRUE(living_.insert(entity).second); });
    world.on_remove<Health>(
        [this](Entity entity, Health&) { EXPECT_EQ(living_.erase(entity), 1); });
  }

  // A frame has two halves, so that a snapshot also finds writes that no system has looked at.
  std::uint64_t play_half(int half) {
    std::mt19937 random{seed_ * 1000 + static_cast<unsigned>(half)};
    if (half % 2 == 0) {
      for (auto calls = random() % 6; calls != 0; --calls) meddle(random);
    } else {
      for (const Damage& hit : hits_) world.resource<Diary>().note({}, hit.amount);
      wounded_.each([](Health& value) { value.hp %= 3; });
      schedule_.run(world, static_cast<double>(random() % 40) / 1000);
    }
    check_mirrors();
    EXPECT_TRUE(succeeded(world.validate()));
    return world.state_hash();
  }

  // Copies outside the World follow it through every restore.
  void check_mirrors() {
    lost_.each([&](Entity entity) { mirror_.erase(entity); });
    mirrored_.each([&](Entity entity, const Label& label) { mirror_[entity] = label.text; });
    std::map<Entity, std::string> labels;
    for (auto [entity, label] : world.query<Entity, const Label>().include_disabled())
      labels[entity] = label.text;
    EXPECT_EQ(mirror_, labels);
    EXPECT_THAT(world.query<>().with<Health>().include_disabled().entities(),
                UnorderedElementsAreArray(living_));
  }

  World world;

 private:
  void meddle(std::mt19937& random) {
    const std::vector<Entity> all = world.query<>().include_disabled().entities();
    const int value = static_cast<int>(random() % 3);
    const auto choice = all.empty() ? 0 : random() % 12;
    if (choice < 2) return void(world.spawn(Health{value}, Cooldown{}));
    const Entity entity = all[random() % all.size()];
    if (choice == 2) world.destroy(entity);
    if (choice == 3) world.enabled(entity) ? world.disable(entity) : world.enable(entity);
    if (choice == 4) world.set(entity, Position{});
    if (choice == 5)
      world.has<Frozen>(entity) ? world.remove<Frozen>(entity) : world.set(entity, Frozen{});
    if (choice == 6)
      world.has<Burning>(entity) ? world.remove<Burning>(entity) : world.set(entity, Burning{});
    if (choice == 7) world.send(Damage{value});
    if (choice == 8) value == 0 ? world.set_resource(Paused{}) : world.remove_resource<Paused>();
    if (Health* health = choice == 9 ? world.try_get<Health>(entity) : nullptr) health->hp = value;
    if (Label* label = choice == 10 ? world.try_get<Label>(entity) : nullptr) label->text = "new";
    if (choice == 11) world.remove<Health, Label>(entity);
  }

  static bool is_playing(World& running) { return running.try_resource<const Paused>() == nullptr; }

  void add_clocked_systems() {
    schedule_
        .add("set up",
             [](Commands commands, EventReader<Damage> early) {
               commands.spawn(Health{static_cast<int>(early.size())}, Cooldown{}, Position{});
             })
        .in("startup");
    for (const char* phase : {"pre_update", "fixed_update", "physics", "update", "think"}) {
      schedule_
          .add(std::string{"clock of "} + phase,
               [](Time time, Res<Diary> diary) {
                 diary->note(std::bit_cast<std::uint64_t>(time.elapsed + time.blend) + time.frame);
               })
          .in(phase);
    }
    schedule_
        .add("fire",
             [](Cooldown& gun, Health& value, Time time, EventWriter<Damage> hits) {
               if (time.elapsed < gun.ready_at) return;
               gun = {time.elapsed + 0.11};
               value.hp = (value.hp + 1) % 3;
               hits.send({value.hp});
             })
        .in("physics");
  }

  void add_filters() {
    schedule_
        .add("added", [](Entity entity, Position& place, Added<Health>,
                         Res<Diary> diary) { diary->note(entity, static_cast<int>(++place.x)); })
        .in("fixed_update");
    schedule_
        .add("changed", [](Entity entity, const Health& value, Changed<Health>,
                           Res<Diary> diary) { diary->note(entity, value.hp); })
        .in("pre_update")
        .when(is_playing);
    schedule_
        .add("both", [](Entity entity, Changed<Label>, Changed<Cooldown>, With<Burning>,
                        Res<Diary> diary) { diary->note(entity, 2); })
        .in("think");
    schedule_
        .add("removed",
             [](Entity entity, Removed<Health>, Res<Diary> diary) { diary->note(entity, 3); })
        .when(is_playing);
    schedule_.add("thawed",
                  [](Query<Entity, With<Position>, Removed<Frozen>> thawed, Commands commands) {
                    thawed.each([&](Entity entity) { commands.set(entity, Burning{7}); });
                  });
    schedule_
        .add("inline",
             [](World& running) {
               const auto labels = running.query<const Label>().changed<Label>();
               running.resource<Diary>().note(labels.count());
               labels.each([](const Label&) {});
             })
        .in("think");
    schedule_.add("captures", [this](Entity entity, Changed<Health>) {
      world.resource<Diary>().note(entity, 4);
    });
  }

  void add_events() {
    const auto count = [](EventReader<Damage> hits, Res<Diary> diary) {
      for (const Damage& hit : hits) diary->note({}, hit.amount);
    };
    schedule_.add("early reader", count).in("pre_update");
    schedule_.add("rare reader", count).in("think");
    schedule_.add("paused reader", count).when(is_playing);
  }

  unsigned seed_;
  Schedule schedule_;
  EventReader<Damage> hits_ = world.reader<Damage>();
  Query<Health> wounded_ = world.query<Health>().changed<Health>();
  Query<const Label> mirrored_ = world.query<const Label>().include_disabled().changed<Label>();
  Query<> lost_ = world.query<>().include_disabled().removed<Label>();
  std::map<Entity, std::string> mirror_;
  std::set<Entity> living_;
};

constexpr int halves = 80;
constexpr int replayed_halves = 20;

TEST(Laws, AfterARestoreOrALoadTheSameFramesGiveTheSameHashes) {
  const TempFolder folder;
  const std::string file = folder.file("game.vsnap");
  for (unsigned seed = 0; seed < seed_count(8); ++seed) {
    std::vector<std::uint64_t> hashes;
    ReplayedGame undisturbed{seed};
    for (int half = 0; half < halves + replayed_halves; ++half)
      hashes.push_back(undisturbed.play_half(half));

    ReplayedGame game{seed};
    for (int from = 0; from < halves; ++from) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", from " << from);
      const Snapshot snapshot = from % 3 == 0 ? *game.world.save() : game.world.snapshot();
      ReplayedGame fresh{seed};
      if (from % 7 == 0) {
        ASSERT_TRUE(succeeded(game.world.save(file)) && succeeded(fresh.world.load(file)));
      } else {
        ASSERT_TRUE(succeeded(fresh.world.restore(*game.world.save())));
      }
      for (int half = from; half < from + replayed_halves; ++half) {
        ASSERT_EQ(game.play_half(half), hashes[half]) << "after a rollback, in " << half;
        ASSERT_EQ(fresh.play_half(half), hashes[half]) << "after a load, in " << half;
      }
      game.play_half(1000 + 2 * from);  // A wrong prediction.
      static_cast<void>(game.world.systems());
      ASSERT_TRUE(succeeded(game.world.restore(snapshot)));
      game.check_mirrors();
      ASSERT_EQ(game.play_half(from), hashes[from]);
      ASSERT_FALSE(HasFailure());
    }
  }
}

}  // namespace
}  // namespace vitrine::test
