#include <vitrine/engine.hpp>

#include <unistd.h>
#include <csignal>

namespace farm {

struct Crop {
  int age = 0;
  float thirst = 0.5F;
};
inline void vitrine_describe(vitrine::Description<Crop>& type) {
  type.hints(&Crop::thirst, {.min = 0, .max = 2, .unit = "l"});
}
struct Blight {};

}  // namespace farm

VITRINE_GAME(game) {
  game.schedule().add("grow", [](farm::Crop& crop) { ++crop.age; });
  game.schedule().add("wilt", [](const farm::Crop& crop) {
    if (crop.thirst == -1) std::raise(SIGKILL);
    while (crop.thirst == -2) pause();
  });
  game.world().on_add<farm::Blight>([](vitrine::Entity, farm::Blight&) { std::raise(SIGKILL); });
}
