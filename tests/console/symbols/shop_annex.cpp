// Its classes have the names and the sizes of those in shop_game.cpp.
#include <vitrine/ecs.hpp>

namespace {

class Label {
  float width_ = 2.5F;
};

class Hook {
  float load_ = 1;
};

struct Rail {
  Hook hook;
};

}  // namespace

void fill_annex(vitrine::World& world) { world.spawn(Label(), Rail()); }
