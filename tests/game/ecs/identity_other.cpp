// A second source file with an Item of its own.
#include <vitrine/ecs.hpp>

namespace {

struct Item {
  int value;
};

}  // namespace

void set_other_item(vitrine::World& world, vitrine::Entity entity, int value) {
  world.set(entity, Item{value});
}

int other_item(const vitrine::World& world, vitrine::Entity entity) {
  const Item* item = world.try_get<Item>(entity);
  return item != nullptr ? item->value : -1;
}
