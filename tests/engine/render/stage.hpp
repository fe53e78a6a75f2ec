// A World and a Renderer under the validation layers. Any message from them fails the test.
#pragma once

#include <gmock/gmock.h>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <cstdlib>
#include <ostream>

#include "engine/assets/library.hpp"
#include "engine/render/renderer.hpp"
#include "support/files.hpp"

namespace vitrine::test {

struct Rgb {
  int r, g, b;

  [[nodiscard]] int sum() const { return r + g + b; }
  bool operator==(const Rgb&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Rgb& c) {
    return out << c.r << ' ' << c.g << ' ' << c.b;
  }
};

inline testing::Matcher<Rgb> about(Rgb wanted, int slack = 2) {
  const auto channel = [slack](int Rgb::*field, int value) {
    return testing::Field(field,
                          testing::AllOf(testing::Ge(value - slack), testing::Le(value + slack)));
  };
  return AllOf(channel(&Rgb::r, wanted.r), channel(&Rgb::g, wanted.g), channel(&Rgb::b, wanted.b));
}

inline constexpr Color pure_red{1, 0, 0, 1};
inline constexpr Color pure_green{0, 1, 0, 1};
inline constexpr Color pure_blue{0, 0, 1, 1};
inline constexpr Color pure_black{0, 0, 0, 1};
inline constexpr Rgb red{255, 0, 0};
inline constexpr Rgb green{0, 255, 0};
inline constexpr Rgb blue{0, 0, 255};
inline constexpr Rgb black{0, 0, 0};

inline GlobalTransform placed(Vec3 position, Vec3 scale = Vec3{1}, Vec3 rotation = Vec3{0}) {
  return GlobalTransform::of({position, rotation, scale});
}
inline Material unlit(Color color) { return {.color = color, .shading = Shading::unlit}; }

// By default the camera is orthographic and looks along -Z: 10 pixels a metre, on black.
class Stage : public testing::Test {
 protected:
  static render::RendererOptions checked() {
    return {.validate = true, .report = [](const std::string& text) { ADD_FAILURE() << text; }};
  }

  void draw() {
    if (!renderer) renderer = *render::Renderer::create(world, library, checked());
    const Status drawn = renderer->draw(frame);
    ASSERT_TRUE(drawn) << drawn.error().message;
    pixels.resize(std::size_t{frame.width} * frame.height * 4);
    const Status read = renderer->read(pixels);
    ASSERT_TRUE(read) << read.error().message;
  }

  [[nodiscard]] Viewpoint view() {
    return frame.view.value_or(viewpoint(world, {frame.width, frame.height}));
  }
  [[nodiscard]] Rgb pixel(int x, int y) const {
    const auto at = (static_cast<std::size_t>(y) * frame.width + static_cast<std::size_t>(x)) * 4;
    return {pixels.at(at), pixels.at(at + 1), pixels.at(at + 2)};
  }
  [[nodiscard]] Rgb seen_at(Vec3 point) {
    const glm::ivec2 at{view().to_screen(point).value()};
    return pixel(at.x, at.y);
  }
  template <class Predicate>
  [[nodiscard]] int count_pixels(Predicate wanted) const {
    int count = 0;
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
      count += wanted(Rgb{pixels[at], pixels[at + 1], pixels[at + 2]}) ? 1 : 0;
    }
    return count;
  }
  void look_from(Vec3 position, Vec3 rotation) {
    world.set(camera, Camera{}, placed(position, Vec3{1}, rotation));
  }

  TempFolder folder;
  World world;
  assets::Library library{{.folder = folder.path(), .background = false, .watch = false}};
  Entity camera = world.spawn(Camera{.projection = Projection::orthographic}, placed({0, 0, 10}));
  Entity air = world.spawn(
      Environment{.sky = pure_black, .horizon = pure_black, .ground = pure_black, .fog = 0});
  render::FrameOptions frame{.width = 160, .height = 100, .quality = Quality::low};
  std::unique_ptr<render::Renderer> renderer;
  std::vector<std::uint8_t> pixels;
};

}  // namespace vitrine::test
