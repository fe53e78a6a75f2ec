#include <entt/entity/registry.hpp>

#include "parts.hpp"

void play(entt::registry& registry) {
  for_each_part([&]<int n> {
    const entt::entity entity = registry.create();
    registry.emplace<Part<n>>(entity);
    registry.emplace<NextPart<n>>(entity);
    registry.view<Part<n>, const NextPart<n>>().each(follow<n>);
  });
}
