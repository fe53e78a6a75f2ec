// Which types are one component, and which are two.
#include "game/ecs/components.hpp"
#include "support/shared_library.hpp"

void set_other_item(vitrine::World& world, vitrine::Entity entity, int value);
int other_item(const vitrine::World& world, vitrine::Entity entity);

struct Shared {
  std::string text;
};

struct Disputed {
  int narrow;
};

namespace {

struct Item {
  int value;
};

}  // namespace

namespace alpha {
struct Foo {
  int value;
};
}  // namespace alpha

namespace beta {
struct Foo {
  int value;
};
}  // namespace beta

namespace vitrine::test {
namespace {

std::vector<std::string> names_in_snapshot(const World& world) {
  std::vector<std::string> names;
  for (const SchemaComponent& component : world.snapshot().schema->components)
    names.push_back(component.name);
  return names;
}

TEST(Identity, AnonymousTypesOfOneNameStayApart) {
  World world;
  const Entity entity = world.spawn(Item{1});
  EXPECT_EQ(other_item(world, entity), -1);
  set_other_item(world, entity, 2);
  ASSERT_TRUE(succeeded(world.restore(*decode_snapshot(encode_snapshot(world.snapshot())))));
  EXPECT_EQ(world.get<Item>(entity).value, 1);
  EXPECT_EQ(other_item(world, entity), 2);
  EXPECT_THAT(names_in_snapshot(world),
              ::testing::UnorderedElementsAre("(anonymous)::Item", "(anonymous)::Item (2)"));
}

TEST(Identity, NamespacesTemplatesAndLocalStructsAreToldApart) {
  World world;
  const Entity entity = world.spawn(alpha::Foo{1}, beta::Foo{2}, Many<int>{}, Many<float>{});
  {
    struct Local {
      int value;
    };
    world.set(entity, Local{3});
  }
  struct Local {
    int value;
  };
  EXPECT_FALSE(world.has<Local>(entity));
  world.set(entity, Local{4});
  EXPECT_EQ(world.get<beta::Foo>(entity).value, 2);
  const std::vector<std::string> names = names_in_snapshot(world);
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), 6);
}

template <class... Ts>
void call_plugin(const char* function, Ts&&... arguments) {
  const SharedLibrary library(VITRINE_TEST_PLUGIN);
  const auto found = library.find(function);
  ASSERT_NE(found, nullptr) << function << " is not in " << VITRINE_TEST_PLUGIN;
  reinterpret_cast<void (*)(Ts...)>(found)(arguments...);
}

TEST(Identity, ATypeFirstUsedInALibraryOutlivesItsUnloading) {
  World world;
  call_plugin("spawn_shared", world);
  auto [entity, shared] = world.query<Entity, Shared>().single();
  EXPECT_THAT(shared.text, HasSubstr("from the library"));
  world.set(entity, Frozen{});
  world.spawn(Shared{"from the program"});
  call_plugin("spawn_shared", world);
  EXPECT_EQ(world.query<Shared>().count(), 3);
  EXPECT_EQ(world.size(), 7);
  EXPECT_EQ(world.snapshot().component_count(), 4);
}

TEST(Identity, ALibrarysSystemsAndObserversOutliveItsUnloading) {
  int count = 0;
  {
    World world;
    Schedule schedule;
    call_plugin("add_counter", schedule, count);
    schedule.run(world);
  }
  World world;
  call_plugin("add_observer", world, world.tag("boss"), count);
  world.add(world.spawn(), world.tag("boss"));
  EXPECT_EQ(count, 2);
}

TEST(Identity, OneNameWithTwoLayoutsIsRefused) {
  World world{throwing()};
  world.spawn(Disputed{1});
  EXPECT_THAT(misuse_of([&] { call_plugin("spawn_disputed", world); }),
              HasSubstr("Disputed is defined twice, with different layouts (4 and 8 bytes)"));
  EXPECT_EQ(world.size(), 1);
}

}  // namespace
}  // namespace vitrine::test
