// Writes the seeds of corpus/vsnap and corpus/vrec: `binary_seeds tests/fuzz/corpus`.
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <cstdio>
#include <string>

#include "fuzz/game_uses.hpp"
#include "fuzz/harness.hpp"
#include "snapshot/encoder.hpp"
#include "support/sample_snapshots.hpp"

namespace r {
struct Pos {
  float x, y;
};
struct Vel {
  float x;
};
struct Bag {
  std::string owner;
  std::vector<int> coins;
};
struct Hot {};
}  // namespace r

namespace {

using namespace vitrine;

void write_seed(const std::string& path, std::span<const std::byte> bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  fuzz::require(file != nullptr && std::fwrite(bytes.data(), bytes.size(), 1, file) == 1 &&
                    std::fclose(file) == 0,
                "cannot write " + path);
}

void write_snapshot_seeds(const std::string& folder) {
  write_seed(folder + "village", encode_snapshot(test::village_snapshot()));
  write_seed(folder + "odd-values", encode_snapshot(test::odd_snapshot()));
  const std::vector<Snapshot> game = fuzz::game_snapshots();
  write_seed(folder + "game-zstd", detail::encode_whole(game[1], {.compress = true}));
  for (std::size_t i = 0; i + 1 < game.size(); ++i) {
    std::vector<std::byte> bytes = encode_snapshot(game[i]);
    write_seed(folder + "game-" + std::to_string(i), bytes);
    for (const std::byte byte : encode_delta(game[i], game[i + 1])) bytes.push_back(byte);
    write_seed(folder + "game-delta-" + std::to_string(i), bytes);
  }
}

// A game with something for each of the doctor's checks to look at.
void write_recording_seed(const std::string& path, int frames) {
  World world;
  const Entity hero = world.spawn(r::Pos{}, r::Vel{1}, r::Bag{"hero", {1}});
  world.set_parent(world.spawn(r::Pos{}), hero);
  world.set_resource(r::Vel{2});
  Schedule schedule;
  schedule.add("move", [](r::Pos& at, const r::Vel& speed) { at.x += speed.x; });
  schedule.add("push", [](r::Pos& at) { at.x *= 3e9F; });
  schedule.add("cool", [](r::Vel& speed, With<r::Hot>) { speed.x /= 2; }).after("move");
  Probe probe{world,
              {.address = "off",
               .name = "seed",
               .recorder = {.on = true, .detail = true, .lossless = true}}};
  for (int frame = 0; frame < frames; ++frame) {
    if (frame % 2 == 1) world.spawn(r::Vel{});
    if (frame == 1) world.get<r::Bag>(hero).coins.push_back(frame);
    if (frame % 12 == 2) world.set(hero, r::Hot{});
    if (frame == 3) world.remove<r::Hot>(hero);
    schedule.run(world, 0.01);
  }
  fuzz::require_success(probe.save_recording(path));
}

}  // namespace

int main(int count, char** arguments) {
  fuzz::require(count == 2, "name the folder of the corpora");
  write_snapshot_seeds(std::string(arguments[1]) + "/vsnap/");
  write_recording_seed(std::string(arguments[1]) + "/vrec/short-game", 4);
  write_recording_seed(std::string(arguments[1]) + "/vrec/long-game", 40);
}
