// How long one thread takes to prepare 100,000 sprites that are all in view, beside the time to
// copy as many finished quads.
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <cstdio>
#include <glm/ext/matrix_clip_space.hpp>
#include <random>
#include <string_view>

#include "engine/assets/library.hpp"
#include "engine/render/canvas/canvas.hpp"
#include "timing.hpp"

namespace {

using namespace vitrine;

struct Case {
  const char* name;
  std::vector<std::string> images;
  unsigned depths;
  int frames;
};

void measure(const Case& scene, int runs) {
  constexpr std::size_t count = 100'000;
  World world;
  std::mt19937 random{1};
  std::uniform_real_distribution<float> anywhere{-100, 100};
  for (std::size_t index = 0; index < count; ++index) {
    const float depth =
        static_cast<float>(random() % scene.depths) / static_cast<float>(scene.depths);
    world.spawn(Sprite{.image = scene.images[random() % scene.images.size()],
                       .columns = scene.frames,
                       .frame = static_cast<int>(index) % scene.frames},
                GlobalTransform::of({.position = {anywhere(random), anywhere(random), depth},
                                     .rotation = {0, 0, anywhere(random)}}));
  }
  assets::Library library{{.background = false, .watch = false}};
  canvas::Canvas canvas{library};
  const canvas::Viewpoint view{
      .projection = glm::orthoRH_ZO(-100.0F, 100.0F, -100.0F, 100.0F, -9.0F, 9.0F),
      .size = {1280, 720}};

  const canvas::DrawList& list = canvas.prepare(world, view);
  const double prepare = bench::median_ms(runs, [&] { canvas.prepare(world, view); });
  std::vector<canvas::Quad> copies(count);
  const double copy = bench::median_ms(
      runs, [&] { std::copy(list.quads.begin(), list.quads.end(), copies.begin()); });
  std::printf("| %s | %zu | %zu | %.2f | %.1f |\n", scene.name, list.quads.size(),
              list.world.size(), prepare, prepare / copy);
}

}  // namespace

int main(int argc, char** argv) {
  const int runs = argc > 1 && std::string_view{argv[1]} == "--quick" ? 11 : 201;
  // Names of usual lengths. There are no such files, and a placeholder costs the same.
  const std::vector<std::string> four{"assets/bat.png", "assets/skeleton.png", "assets/ghost.png",
                                      "assets/monsters/ghoul.png"};
  std::puts("| Scene | Sprites | Draw calls | ms | Times a copy |\n|---|--:|--:|--:|--:|");
  for (const Case& scene : {Case{"One image, one depth", {four[0]}, 1, 1},
                            Case{"Four sheets and four depths, shuffled", four, 4, 4},
                            Case{"Four sheets, every depth different", four, 1U << 24, 4}}) {
    measure(scene, runs);
  }
}
