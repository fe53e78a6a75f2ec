// What preparing a frame costs the game's thread, beside a memcpy of the same instances, and how
// long whole frames take at each quality. `--pictures FOLDER` also saves what was drawn.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "engine/assets/image_file.hpp"
#include "engine/assets/library.hpp"
#include "engine/render/renderer.hpp"
#include "scenes.hpp"
#include "timing.hpp"

namespace {

using namespace vitrine;
using render::FrameOptions;

struct Settings {
  bool quick = false;
  std::string pictures;
};

void require(const Status& status) {
  if (status) return;
  std::fprintf(stderr, "render_bench: %s\n", status.error().message.c_str());
  std::exit(1);
}

struct Stage {
  Stage() {
    auto made = render::Renderer::create(world, library);
    if (!made) require(made.error());
    renderer = std::move(*made);
  }

  void draw_and_read(const FrameOptions& frame,
                     render::PixelOrder order = render::PixelOrder::bgra) {
    picture.width = static_cast<int>(frame.width);
    picture.height = static_cast<int>(frame.height);
    picture.pixels.resize(std::size_t{frame.width} * frame.height * 4);
    require(renderer->draw(frame));
    require(renderer->read(picture.pixels, order));
  }

  void save(const Settings& settings, const FrameOptions& frame, const std::string& name) {
    if (settings.pictures.empty()) return;
    draw_and_read(frame, render::PixelOrder::rgba);
    require(assets::write_png(settings.pictures + "/" + name + ".png", picture));
  }

  World world;
  assets::Library library{{.background = false, .watch = false}};
  std::unique_ptr<render::Renderer> renderer;
  assets::Image picture;
};

// The memcpy also follows a whole frame, so that both find the caches in the same state.
void time_preparing(const Settings& settings, const char* name, void (*fill)(World&, std::size_t)) {
  const std::size_t count = settings.quick ? 5'000 : 100'000;
  Stage stage;
  fill(stage.world, count);
  const FrameOptions frame;
  const std::vector<char> from(count * 64, 1);
  std::vector<char> to(from.size(), 2);
  std::vector<double> preparing;
  std::vector<double> copying;
  for (int round = -2; round < (settings.quick ? 1 : 7); ++round) {
    stage.draw_and_read(frame);
    const double copy = bench::time_ms([&] { std::memcpy(to.data(), from.data(), to.size()); });
    stage.draw_and_read(frame);
    if (round < 0) continue;
    copying.push_back(copy);
    preparing.push_back(stage.renderer->stats().prepare_seconds * 1000);
  }
  if (to != from) require(Error{"the copy differs"});
  const render::FrameStats& stats = stage.renderer->stats();
  std::printf("%-8s %8u %10u %10.2f %10.2f %6.1fx\n", name, stats.meshes + stats.quads,
              stats.draw_calls, bench::median(preparing), bench::median(copying),
              bench::median(preparing) / bench::median(copying));
  stage.save(settings, frame, name);
}

void time_frames(const Settings& settings, const std::string& name, void (*fill)(World&),
                 FrameOptions frame = {}) {
  Stage stage;
  fill(stage.world);
  std::vector<Entity> outlined;
  if (frame.grid != geometry::Grid::none) outlined = {stage.world.query<Mesh>().entities().at(19)};
  frame.outlined = outlined;
  std::printf("%-12s", name.c_str());
  for (const auto& [quality, label] :
       {std::pair{Quality::low, "low"}, {Quality::medium, "medium"}, {Quality::high, "high"}}) {
    frame.quality = quality;
    stage.draw_and_read(frame);
    std::vector<double> times(settings.quick ? 1 : 5);
    for (double& time : times) time = bench::time_ms([&] { stage.draw_and_read(frame); });
    std::printf(" %8.1f", bench::median(times));
    stage.save(settings, frame, name + "-" + label);
  }
  std::printf("\n");
}

}  // namespace

int main(int count, char** arguments) {
  Settings settings;
  for (int at = 1; at < count; ++at) {
    const std::string_view argument = arguments[at];
    if (argument == "--quick") {
      settings.quick = true;
    } else if (argument == "--pictures" && at + 1 < count) {
      settings.pictures = arguments[++at];
    } else {
      std::fprintf(stderr, "usage: render_bench [--quick] [--pictures FOLDER]\n");
      return 2;
    }
  }
  std::printf("%s\n\n%-8s %8s %10s %10s %10s %7s\n", Stage{}.renderer->device().name.c_str(), "",
              "in view", "draw calls", "prepare ms", "memcpy ms", "ratio");
  time_preparing(settings, "cubes", bench::add_cubes);
  time_preparing(settings, "sprites", bench::add_sprites);

  std::printf("\nDrawn and read back at 1280 x 720, in ms\n%-12s %8s %8s %8s\n", "", "low",
              "medium", "high");
  time_frames(settings, "day", bench::add_yard);
  time_frames(settings, "night", bench::add_yard_at_night);
  time_frames(settings, "editor", bench::add_yard, {.grid = geometry::Grid::xz});
  time_frames(settings, "meshes-only", bench::add_yard,
              {.mode = geometry::ViewMode::meshes_only, .grid = geometry::Grid::xz});
  time_frames(settings, "wireframe", bench::add_yard,
              {.mode = geometry::ViewMode::wireframe, .grid = geometry::Grid::xz});
  time_frames(settings, "2d", [](World& world) { bench::add_sprites(world, 1000); });
}
