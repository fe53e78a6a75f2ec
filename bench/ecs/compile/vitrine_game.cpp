#include <vitrine/ecs.hpp>

#include "parts.hpp"

void play(vitrine::World& world) {
  for_each_part([&]<int n> {
    world.spawn(Part<n>{}, NextPart<n>{});
    world.query<Part<n>, const NextPart<n>>().each(follow<n>);
  });
}
