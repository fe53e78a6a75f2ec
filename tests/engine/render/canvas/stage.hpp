// A World with the canvas's systems, and a camera that shows 128 by 72 units round the origin.
#pragma once

#include <gtest/gtest.h>

#include <vitrine/engine/app.hpp>
#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/graphics.hpp>
#include <vitrine/engine/input.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/engine/widgets.hpp>
#include <vitrine/schedule.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <vector>

#include "engine/assets/library.hpp"
#include "engine/render/canvas/canvas.hpp"
#include "support/files.hpp"

namespace vitrine::canvas {

class Stage : public ::testing::Test {
 protected:
  Stage() {
    world.set_resource(Input{});
    world.set_resource(Screen{});
    install(world, schedule, library);
  }

  static GlobalTransform at(float x, float y, float z = 0) {
    return GlobalTransform::of({.position = {x, y, z}});
  }

  void run_frame(double delta = 0.1) {
    world.resource<Input>().begin_frame();
    schedule.run(world, delta);
  }

  const DrawList& prepare() {
    viewpoint.size = world.resource<Screen>().size();
    return canvas.prepare(world, viewpoint);
  }

  // In the order of drawing.
  std::vector<Quad> drawn() {
    const DrawList& list = prepare();
    std::vector<Quad> quads;
    for (const std::vector<Batch>* layer : {&list.world, &list.screen}) {
      for (const Batch& batch : *layer) {
        for (std::uint32_t at = 0; at < batch.count; ++at) {
          quads.push_back(list.quads[list.order[batch.first + at]]);
          EXPECT_TRUE((batch.shadings >> (quads.back().style & 3) & 1) != 0);
        }
      }
    }
    return quads;
  }

  test::TempFolder folder;
  assets::Library library{{.folder = folder.path(), .background = false}};
  World world;
  Schedule schedule;
  Canvas canvas{library};
  Viewpoint viewpoint{.projection = glm::orthoRH_ZO(-64.0F, 64.0F, -36.0F, 36.0F, -500.0F, 500.0F)};
};

}  // namespace vitrine::canvas
