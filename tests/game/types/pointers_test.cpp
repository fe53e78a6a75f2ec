#include <gmock/gmock.h>

#include <memory>
#include <random>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include "game/types/round_trip.hpp"
#include "support/files.hpp"

namespace vitrine::test::pointers {

using ::testing::HasSubstr;

struct Breed {
  std::string name;
  Entity first;
};
struct Animal {
  std::shared_ptr<const Breed> breed;
};
struct Herdbook {
  std::vector<std::shared_ptr<Breed>> breeds;
};

TEST(SharedPointers, AllHoldersOfOneObjectHoldOneAfterALoad) {
  for (const std::size_t length : {std::size_t{3}, std::size_t{100'000}}) {
    World world;
    const auto cow = std::make_shared<Breed>(Breed{std::string(length, 'c')});
    const auto twin = std::make_shared<Breed>(*cow);
    std::vector<Entity> herd;
    for (int count = 0; count < 100; ++count) herd.push_back(world.spawn(Animal{cow}));
    const Entity other = world.spawn(Animal{twin});
    const Entity mongrel = world.spawn(Animal{});
    world.set_resource(Herdbook{{twin, cow}});
    EXPECT_LT(world.snapshot().byte_count(), 250'000U);

    World loaded;
    ASSERT_EQ(load_into(loaded, world), "");
    const Herdbook& book = loaded.resource<Herdbook>();
    for (const Entity entity : herd) EXPECT_EQ(loaded.get<Animal>(entity).breed, book.breeds[1]);
    EXPECT_EQ(loaded.get<Animal>(other).breed, book.breeds[0]);
    EXPECT_EQ(loaded.get<Animal>(mongrel).breed, nullptr);
    EXPECT_EQ(book.breeds[1].use_count(), 101);
    EXPECT_EQ(book.breeds[1]->name, cow->name);
    EXPECT_TRUE(encode_snapshot(*loaded.save()) == encode_snapshot(*world.save()));
  }
}

TEST(SharedPointers, TheFrozenSaveOfVersion2Loads) {
  World world;
  const Status loaded = world.load(source_file("tests/game/types/samples/version-2.vsnap"));
  ASSERT_TRUE(loaded) << loaded.error().message;
  const Herdbook& book = world.resource<Herdbook>();
  ASSERT_EQ(book.breeds.size(), 2U);
  EXPECT_EQ(book.breeds[0]->name, "cow");
  EXPECT_EQ(book.breeds[1]->name, std::string(2000, 'y'));
  for (std::uint32_t index = 0; index < 4; ++index)
    EXPECT_EQ(world.get<Animal>(Entity(index, 0)).breed, book.breeds[index % 2]);
}

template <class Number>
struct Atlas {
  std::vector<Number> cells;
};
struct Explorer {
  std::shared_ptr<Atlas<int>> old_copy, atlas;
};
template <class Number>
struct LaterExplorer {
  std::shared_ptr<Atlas<Number>> atlas;
};

TEST(SharedPointers, ALargeObjectOutlivesTheFieldThatStoredIt) {
  const auto atlas = std::make_shared<Atlas<int>>(Atlas<int>{std::vector(1000, 300)});
  const Result<LaterExplorer<int>> later = migrated<LaterExplorer<int>>(Explorer{atlas, atlas});
  ASSERT_TRUE(later) << later.error().message;
  EXPECT_EQ(later->atlas->cells, atlas->cells);

  const auto narrow = migrated<LaterExplorer<std::uint8_t>>(Explorer{atlas, atlas});
  ASSERT_FALSE(narrow);
  EXPECT_THAT(narrow.error().message, HasSubstr(".cells[0] is 300, which does not fit"));
}

struct Town {
  int number = 0;
  std::unordered_set<std::shared_ptr<Town>> roads;
};
struct Realm {
  std::unordered_set<std::shared_ptr<Town>> towns;
};

TEST(SharedPointers, AnUnorderedSetOfThemHashesAlikeWhereverTheyLie) {
  std::vector<std::shared_ptr<Town>> towns(6);
  for (auto& town : towns) town = std::make_shared<Town>();
  const auto hash_of_ring = [&] {
    for (std::size_t at = 0; at < towns.size(); ++at) {
      *towns[at] = {static_cast<int>(at),
                    {towns[(at + 1) % towns.size()], towns[(at + 5) % towns.size()]}};
    }
    return hash_with(Realm{{towns.begin(), towns.end()}});
  };
  const std::uint64_t first = hash_of_ring();
  std::ranges::reverse(towns);
  EXPECT_EQ(hash_of_ring(), first);
  for (const auto& town : towns) town->roads.clear();
}

TEST(SharedPointers, AnOrderedSetOfThemHashesAlikeWhereverTheyLie) {
  struct Loot {
    std::set<std::shared_ptr<int>> coins;
  };
  Loot loot;
  for (int count = 0; count < 20; ++count) loot.coins.insert(std::make_shared<int>());
  int worth = 0;
  for (const auto& coin : loot.coins) *coin = worth++;
  const std::uint64_t rising = hash_with(loot);
  for (const auto& coin : loot.coins) *coin = --worth;
  EXPECT_EQ(hash_with(loot), rising);
  EXPECT_EQ(saved_and_loaded(loot).coins.size(), 20U);
}

TEST(SharedPointers, ASaveRefusesToPartAMemberFromItsObject) {
  struct Handles {
    std::shared_ptr<Breed> whole;
    std::shared_ptr<Entity> part;
  };
  const auto cow = std::make_shared<Breed>();
  World world;
  const Entity entity = world.spawn(Handles{cow, {cow, &cow->first}});
  const Result<Snapshot> save = world.save();
  ASSERT_FALSE(save);
  EXPECT_THAT(save.error().message, HasSubstr("Handles: a shared_ptr leads to a part"));
  ASSERT_TRUE(world.restore(world.snapshot()));
  EXPECT_EQ(world.get<Handles>(entity).part.get(), &cow->first);
}

struct Vine {
  int leaves = 0;
  std::vector<Vine> next;
};
struct Snake {
  int scales = 0;
  std::unique_ptr<Snake> next;
};

TEST(DeepValues, ARollbackCopiesThemOrLeavesThemAndSaysSo) {
  World world;
  const Entity entity = world.spawn(Vine{}, Snake{});
  const auto tips = [&] {
    std::pair tip(&world.get<Vine>(entity), &world.get<Snake>(entity));
    while (!tip.first->next.empty()) tip.first = tip.first->next.data();
    while (tip.second->next) tip.second = tip.second->next.get();
    return tip;
  };
  for (int count = 1; count <= 200; ++count) {
    tips().first->next.push_back({count, {}});
    tips().second->next = std::make_unique<Snake>(Snake{count, {}});
  }
  const Snapshot before = world.snapshot();
  tips().first->leaves = tips().second->scales = -1;
  Warnings warnings(world);
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(tips().first->leaves, 200);
  EXPECT_EQ(tips().second->scales, -1);
  ASSERT_EQ(world.unrestored().size(), 1U);
  EXPECT_THAT(world.unrestored()[0].message, HasSubstr("Snake, because it cannot be copied"));
  static_cast<void>(world.state_hash());
  EXPECT_THAT(warnings.all.back(), HasSubstr("state_hash misses a part"));
}

TEST(SharedPointers, AMergeChangesTheirEntitiesOnceAndAnInstanceNever) {
  World world;
  const auto cow = std::make_shared<Breed>();
  const Entity prefab = cow->first = world.spawn(Prefab{}, Animal{cow});
  world.instantiate(prefab);
  EXPECT_EQ(cow->first, prefab);

  World joined;
  joined.spawn();
  const std::vector<MergedEntity> merged = *joined.merge(*world.save());
  ASSERT_EQ(merged.size(), 2U);
  const Entity first = merged[merged[0].saved == prefab ? 0 : 1].live;
  for (const MergedEntity& entity : merged)
    EXPECT_EQ(joined.get<Animal>(entity.live).breed->first, first);
}

TEST(SharedPointers, ARollbackKeepsTheObjectAndTakesItsValueBack) {
  World world;
  const auto cow = std::make_shared<Breed>(Breed{"cow"});
  const Entity daisy = world.spawn(Animal{cow});
  world.set_resource(Herdbook{{cow}});
  const Snapshot before = world.snapshot();
  cow->name = "bull";
  world.destroy(daisy);
  world.resource<Herdbook>().breeds.clear();
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(world.get<Animal>(daisy).breed, cow);
  EXPECT_EQ(world.resource<Herdbook>().breeds.at(0), cow);
  EXPECT_EQ(cow->name, "cow");
  EXPECT_TRUE(world.unrestored().empty());
}

TEST(SharedPointers, AConstObjectIsNotEdited) {
  Animal animal{std::make_shared<Breed>()};
  EXPECT_EQ(edit(animal, "breed.name", std::string("x")), "it is read-only");
  Herdbook book{{std::make_shared<Breed>()}};
  EXPECT_EQ(edit(book, "breeds[0].name", std::string("x")), "");
  EXPECT_EQ(book.breeds[0]->name, "x");
}

struct Room {
  int number = 0;
  std::vector<std::shared_ptr<Room>> doors;
  std::shared_ptr<Room> above;
};

void take_apart(const std::shared_ptr<Room>& entrance) {
  for (const auto& room : std::vector(entrance->doors)) *room = {};
}

TEST(SharedPointers, CyclesComeBack) {
  std::vector<std::shared_ptr<Room>> rooms;
  for (int number = 0; number < 30; ++number) rooms.push_back(std::make_shared<Room>(Room{number}));
  for (const auto& room : rooms) *room = {room->number, rooms, room};
  struct House {
    std::shared_ptr<Room> entrance;
  };
  const House back = saved_and_loaded(House{rooms[0]});
  ASSERT_EQ(back.entrance->doors.size(), 30U);
  int number = 0;
  for (const auto& room : back.entrance->doors) {
    EXPECT_EQ(room->number, number++);
    EXPECT_EQ(room->doors, back.entrance->doors);
    EXPECT_EQ(room->above, room);
  }
  take_apart(back.entrance);
  take_apart(rooms[0]);
}

TEST(SharedPointers, ARingOfAnyLengthIsSavedHashedAndRolledBack) {
  struct Tour {
    std::shared_ptr<Room> start;
  };
  std::vector<std::shared_ptr<Room>> rooms;
  for (int number = 0; number < 1000; ++number)
    rooms.push_back(std::make_shared<Room>(Room{number}));
  for (const auto& room : rooms)
    room->above = rooms[static_cast<std::size_t>(room->number + 1) % rooms.size()];
  World world;
  const Entity tour = world.spawn(Tour{rooms[0]});
  const std::uint64_t hash = world.state_hash();
  const Snapshot before = world.snapshot();
  rooms[900]->number = -1;
  EXPECT_NE(world.state_hash(), hash);
  ASSERT_TRUE(world.restore(before));
  EXPECT_EQ(rooms[900]->number, 900);

  World loaded;
  ASSERT_EQ(load_into(loaded, world), "");
  EXPECT_EQ(loaded.state_hash(), hash);
  std::shared_ptr<Room> room = loaded.get<Tour>(tour).start;
  for (int number = 0; number < 1000; ++number, room = std::exchange(room->above, nullptr))
    ASSERT_EQ(room->number, number);
  EXPECT_EQ(room, loaded.get<Tour>(tour).start);
  for (const auto& one : rooms) one->above = nullptr;
}

// Loads the save into a World that lacks the named components, and saves it again.
Snapshot passed_through(Snapshot save, std::initializer_list<std::string_view> unknown) {
  const auto rename = [&](Snapshot& snapshot, std::string_view from, std::string_view to) {
    Schema schema = *snapshot.schema;
    for (SchemaComponent& component : schema.components) {
      if (component.name == from) component.name = to;
    }
    snapshot.schema = std::make_shared<const Schema>(std::move(schema));
  };
  for (const std::string_view name : unknown) rename(save, name, std::string(name) + "Gone");
  World stranger;
  const Status loaded = stranger.restore(reread(save));
  EXPECT_TRUE(loaded) << loaded.error().message;
  Snapshot again = *stranger.save();
  for (const std::string_view name : unknown) rename(again, std::string(name) + "Gone", name);
  return reread(again);
}

TEST(SharedPointers, AProgramThatLacksTheirHoldersKeepsTheSharing) {
  const std::string_view animal = type_of<Animal>().name;
  const std::string_view herdbook = type_of<Herdbook>().name;
  for (const std::size_t length : {std::size_t{3}, std::size_t{100'000}}) {
    World world;
    const auto cow = std::make_shared<Breed>(Breed{std::string(length, 'c')});
    const Entity first = world.spawn(Animal{cow});
    const Entity second = world.spawn(Animal{cow});
    world.set_resource(Herdbook{{nullptr, cow, std::make_shared<Breed>(*cow)}});
    for (const Snapshot& save :
         {passed_through(*world.save(), {animal}), passed_through(*world.save(), {herdbook}),
          passed_through(*world.save(), {animal, herdbook})}) {
      World loaded;
      ASSERT_TRUE(loaded.restore(save));
      const Herdbook& book = loaded.resource<Herdbook>();
      EXPECT_EQ(loaded.get<Animal>(first).breed, book.breeds[1]);
      EXPECT_EQ(loaded.get<Animal>(second).breed, book.breeds[1]);
      EXPECT_EQ(loaded.state_hash(), world.state_hash());
    }
  }
}

TEST(SharedPointers, AProgramThatLacksTheirHoldersKeepsACycle) {
  struct Maze {
    std::shared_ptr<Room> entrance;
  };
  const auto hall = std::make_shared<Room>(Room{1});
  hall->doors = {hall, std::make_shared<Room>(Room{2, {}, hall})};
  World world;
  const Entity maze = world.spawn(Maze{hall});
  World loaded;
  const Snapshot again = passed_through(*world.save(), {type_of<Maze>().name});
  for (const SchemaType& type : again.schema->types)
    EXPECT_TRUE(type.form != Form::shared || type.kind == Kind::vector) << type.name;
  ASSERT_TRUE(loaded.restore(again));
  const std::shared_ptr<Room> back = loaded.get<Maze>(maze).entrance;
  ASSERT_EQ(back->doors.size(), 2U);
  EXPECT_EQ(std::tuple(back->doors[0], back->doors[1]->above, back->doors[1]->number),
            std::tuple(back, back, 2));
  take_apart(back);
  take_apart(hall);
}

struct Formula {
  std::variant<int, std::unique_ptr<Formula>> left;
  std::unique_ptr<Formula> right;
};

TEST(UniquePointers, ATreeComesBack) {
  Formula sum{1, std::make_unique<Formula>()};
  sum.right->left = std::make_unique<Formula>(Formula{7});
  const Formula back = saved_and_loaded(std::move(sum));
  EXPECT_EQ(std::get<0>(back.left), 1);
  EXPECT_EQ(std::get<0>(std::get<1>(back.right->left)->left), 7);
  EXPECT_EQ(back.right->right, nullptr);
}

TEST(UniquePointers, AChainThatIsTooLongIsRefused) {
  Formula chain;
  for (int link = 0; link < 200; ++link)
    chain = {link, std::make_unique<Formula>(std::move(chain))};
  World world;
  world.spawn(std::move(chain));
  EXPECT_THAT(world.save().error().message, HasSubstr("nested over 128 deep"));
}

struct Shape {
  virtual ~Shape() = default;
  int sides = 0;
};

TEST(UniquePointers, OneToABaseClassIsNotFollowed) {
  EXPECT_EQ(type_of<std::unique_ptr<Shape>>().kind, Kind::opaque);
  EXPECT_EQ(type_of<std::shared_ptr<Shape>>().kind, Kind::opaque);
}

struct Bank {
  int gold = 0;
};
struct Ship {
  std::unique_ptr<int> engine;
  std::shared_ptr<Bank> bank;
  std::shared_ptr<const Breed> mascot;
};
struct Shop {
  std::shared_ptr<Bank> bank;
};

TEST(SharedPointers, ARollbackKeepsTheObjectsOfAHolderThatCannotBeCopied) {
  World world;
  const auto bank = std::make_shared<Bank>(Bank{100});
  const auto parrot = std::make_shared<const Breed>(Breed{"parrot"});
  const Entity ship = world.spawn(Ship{std::make_unique<int>(3), bank, parrot});
  const Entity shop = world.spawn(Shop{bank});
  const Snapshot before = world.snapshot();
  for (const bool sinks : {false, true}) {
    bank->gold = 40;
    if (sinks) world.destroy(ship);
    ASSERT_TRUE(world.restore(before));
    EXPECT_EQ(world.get<Ship>(ship).bank, bank);
    EXPECT_EQ(world.get<Ship>(ship).mascot, parrot);
    EXPECT_EQ(world.get<Shop>(shop).bank, bank);
    EXPECT_EQ(bank->gold, 100);
  }
}

struct Market {
  std::unordered_map<int, std::unique_ptr<std::unordered_multiset<int>>> stalls;
};
struct Route {
  std::shared_ptr<std::unordered_set<int>> towns = std::make_shared<std::unordered_set<int>>();
};

// Changes each table, and lists all that they hold in their own order.
std::vector<int> trade(World& world, std::mt19937 random) {
  std::vector<int> listed;
  const auto number = [&] { return static_cast<int>(random() % 60); };
  world.query<Market, Route>().each([&](Market& market, Route& route) {
    for (int turn = number(); turn > 0; --turn) {
      auto& stall = market.stalls[number()];
      if (!stall) stall = std::make_unique<std::unordered_multiset<int>>();
      stall->insert({number(), number()});
      market.stalls.erase(number());
      route.towns->insert(number());
      route.towns->erase(number());
    }
    for (const auto& [key, stall] : market.stalls) {
      listed.push_back(key);
      listed.insert(listed.end(), stall->begin(), stall->end());
    }
    listed.insert(listed.end(), route.towns->begin(), route.towns->end());
  });
  return listed;
}

TEST(SharedPointers, ARollbackKeepsTheOrderOfHashTablesThatItHasNoCopyOf) {
  World world;
  for (int count = 0; count < 3; ++count) world.spawn(Market{}, Route{});
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Snapshot before = world.snapshot();
    const std::vector<int> first = trade(world, std::mt19937{seed});
    ASSERT_TRUE(world.restore(before));
    ASSERT_EQ(trade(world, std::mt19937{seed}), first) << seed;
  }
}

}  // namespace vitrine::test::pointers
