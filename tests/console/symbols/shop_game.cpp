// usage: shop_game LIBRARY run | record FILE | crash FILE | snapshot FILE | load FILE
#include <dlfcn.h>
#include <vitrine/vitrine.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

class Till {
 public:
  void take(int coins) {
    coins_ += coins;
    ++sales_;
  }

 private:
  int coins_ = 0;
  unsigned sales_ : 20 = 0;
};

namespace {

class Label {
  int letters_ = 5;
};

class Hook {
  int height_ = 2;
};

struct Shelf {
  Hook hook;
};

void add_guard(vitrine::World& world) {
  class Worker {
    int rounds_ = 3;
  };
  world.spawn(Worker());
}

void add_clerk(vitrine::World& world) {
  class Worker {
    float wage_ = 4.5F;
  };
  world.spawn(Worker());
}

}  // namespace

void fill_annex(vitrine::World& world);

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const std::string mode = argv[2];
  const std::string file = argc > 3 ? argv[3] : "";
  vitrine::World world;
  vitrine::Probe probe{
      world,
      {.recorder = {.detail = true, .crash_file = mode == "crash" ? file : "", .lossless = true}}};
  const vitrine::Entity shop = world.spawn(Till(), Label(), Shelf());
  fill_annex(world);
  add_guard(world);
  add_clerk(world);

  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == nullptr) return std::puts(dlerror()), 2;
  reinterpret_cast<void (*)(vitrine::World&, vitrine::Entity)>(dlsym(library, "add_awning"))(world,
                                                                                             shop);

  vitrine::Schedule schedule;
  schedule.add("sell", [](Till& till) { till.take(7); });
  for (int frame = 0; frame < 5 || mode == "run"; ++frame) {
    schedule.run(world, 0.1);
    if (mode == "run") std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (mode == "crash") std::abort();
  if (mode == "record") return probe.save_recording(file) ? 0 : 1;
  const vitrine::Status done =
      mode == "snapshot" ? write_snapshot(world.snapshot(), file) : world.load(file);
  std::printf("%s%llx\n", done.error().message.c_str(),
              static_cast<unsigned long long>(world.state_hash()));
  return done ? 0 : 1;
}
