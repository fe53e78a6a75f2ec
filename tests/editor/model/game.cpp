#include <vitrine/engine.hpp>

#include <unistd.h>
#include <csignal>

#include "../../support/village.hpp"

namespace farm {

struct Crop {
  int age = 0;
  float thirst = 0.5F;
};
inline void vitrine_describe(vitrine::Description<Crop>& type) {
  type.hints(&Crop::thirst, {.min = 0, .max = 2, .unit = "l"});
}
struct Blight {};

struct Fence {
  unsigned rails : 3 = 0;
};
VITRINE_FIELDS(Fence, rails);

class Barrel {
 public:
  friend void vitrine_describe(vitrine::Description<Barrel>& type) {
    type.property(
            "capacity", [](const Barrel& barrel) { return barrel.capacity_; },
            [](Barrel& barrel, int capacity) {
              if (capacity == -1) std::raise(SIGKILL);
              barrel.capacity_ = capacity;
            })
        .property(
            "level", [](const Barrel& barrel) { return barrel.level_; },
            [](Barrel& barrel, int level) {
              if (level <= barrel.capacity_) barrel.level_ = level;
              return level <= barrel.capacity_;
            });
  }

 private:
  int capacity_ = 10;
  int level_ = 0;
};

}  // namespace farm

VITRINE_GAME(game) {
  static_cast<void>(std::pair(game.world().id<farm::Fence>(), game.world().id<farm::Barrel>()));
  village::add_types(game.world());
  game.schedule().add("grow", [](farm::Crop& crop) { ++crop.age; });
  game.schedule().add("wilt", [](const farm::Crop& crop) {
    if (crop.thirst == -1) std::raise(SIGKILL);
    while (crop.thirst == -2) pause();
  });
  game.world().on_add<farm::Blight>([](vitrine::Entity, farm::Blight&) { std::raise(SIGKILL); });
}
