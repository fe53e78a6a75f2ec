#include "game.hpp"

#include <vitrine/vitrine.hpp>

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>

namespace {

constexpr std::uint64_t story_frames = 600;  // All five bugs have shown by then.
constexpr double frame_seconds = 1.0 / 60;

constexpr const char* usage =
    "usage: five_bugs [--fixed] [--hurry] [--save FILE.vrec]\n"
    "A small game with five planted bugs. It plays until it is stopped.\n"
    "  --fixed      without the bugs\n"
    "  --hurry      play the first 600 frames at once\n"
    "  --save FILE  play 600 frames at once, save their recording, and quit\n";

struct Options {
  bool fixed = false;
  bool hurry = false;
  std::string save;
};

int play(const Options& options) {
  vitrine::World world;
  vitrine::Schedule schedule = start_game(world, options.fixed);
  vitrine::Probe probe{world, {.recorder = {.detail = true, .lossless = true}}};

  while (options.save.empty() || world.frame() < story_frames) {
    schedule.run(world, frame_seconds);
    if (options.hurry && world.frame() <= story_frames) continue;
    std::this_thread::sleep_for(std::chrono::duration<double>(frame_seconds));
  }
  const vitrine::Status saved = probe.save_recording(options.save);
  if (!saved) std::fprintf(stderr, "five_bugs: %s\n", saved.error().message.c_str());
  return saved ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view flag = argv[i];
    if (flag == "--fixed") {
      options.fixed = true;
    } else if (flag == "--hurry") {
      options.hurry = true;
    } else if (flag == "--save" && i + 1 < argc) {
      options.save = argv[++i];
      options.hurry = true;
    } else {
      std::fputs(usage, flag == "--help" ? stdout : stderr);
      return flag == "--help" ? 0 : 2;
    }
  }
  return play(options);
}
