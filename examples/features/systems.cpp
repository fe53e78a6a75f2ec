#include <vitrine/ecs.hpp>

#include <cstdio>

struct Height {
  float metres;
};
struct Gravity {
  float speed;
};
struct Landed {
  vitrine::Entity who;
};

using vitrine::Commands;
using vitrine::Entity;
using vitrine::EventReader;
using vitrine::EventWriter;
using vitrine::Res;
using vitrine::Time;

int main() {
  vitrine::World world;
  world.set_resource(Gravity{10});
  world.spawn(Height{1.05F});

  const auto fall = [](Height& height, Res<const Gravity> gravity, Time time) {
    height.metres -= gravity->speed * time.delta;
  };
  const auto land = [](Entity e, Height height, Commands& commands, EventWriter<Landed> landings) {
    if (height.metres > 0) return;
    commands.remove<Height>(e);
    landings.send({e});
  };
  const auto report = [](EventReader<Landed> landings, Time time) {
    for (const Landed& landed : landings) {
      std::printf("%s landed after %.1f s\n", to_string(landed.who).c_str(), time.elapsed);
    }
  };

  vitrine::Schedule schedule;
  schedule.add("fall", fall).in("fixed_update");
  schedule.add("land", land);
  schedule.add("report", report).after("land");
  for (int frame = 0; frame < 5; ++frame) schedule.run(world, 0.1);
}

// Prints:
// #0 landed after 0.2 s
