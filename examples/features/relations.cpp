#include <vitrine/ecs.hpp>

#include <cstdio>

struct Owes {
  int coins;
};
struct MarriedTo {
  static constexpr vitrine::ComponentOptions vitrine_options{.exclusive = true, .symmetric = true};
};

int main() {
  vitrine::World world;
  const vitrine::Entity ann = world.spawn();
  const vitrine::Entity bob = world.spawn();

  world.relate(ann, bob, Owes{5});
  world.relate<MarriedTo>(ann, bob);
  world.relation<Owes>(ann, bob)->coins += 1;
  for (const vitrine::Entity debtor : world.sources<Owes>(bob))
    std::printf("%s owes Bob\n", to_string(debtor).c_str());
  world.query<vitrine::Pair<const Owes>>().related<MarriedTo>(bob).each(
      [](vitrine::Pair<const Owes> debt) {
        std::printf("%d coins to %s\n", debt->coins, to_string(debt.target()).c_str());
      });

  world.destroy(bob);
  std::printf("still married: %d\n", world.related<MarriedTo>(ann));
}

// Prints:
// #0 owes Bob
// 6 coins to #1
// still married: 0
