#include "engine/render/canvas/canvas.hpp"

#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <numeric>

#include "engine/render/canvas/packing.hpp"
#include "engine/render/canvas/screen_painter.hpp"
#include "engine/render/canvas/world_painter.hpp"

namespace vitrine::canvas {

struct Canvas::State {
  explicit State(assets::Library& library)
      : textures(library), world(textures), screen(library, textures) {}

  TextureSet textures;
  WorldPainter world;
  ScreenPainter screen;
  std::vector<Quad> own_memory;
  DrawList list;
};

Canvas::Canvas(assets::Library& library) : state_(std::make_unique<State>(library)) {}
Canvas::~Canvas() = default;

const DrawList& Canvas::prepare(World& world, const Viewpoint& viewpoint,
                                const QuadMemory& memory) {
  State& state = *state_;
  DrawList& list = state.list;
  state.textures.refresh();
  state.screen.paint(world, viewpoint);
  const std::vector<Quad>& on_screen = state.screen.quads();
  const std::size_t most = state.world.begin(world, viewpoint) + on_screen.size();
  if (!memory && state.own_memory.size() < most) state.own_memory.resize(most);
  const std::span<Quad> quads = memory ? memory(most) : state.own_memory;
  if (quads.size() < most) return list = {};

  state.world.finish(world, quads.first(most), list);
  const auto in_world = static_cast<std::uint32_t>(list.order.size());
  std::copy(on_screen.begin(), on_screen.end(), quads.begin() + in_world);
  list.order.resize(in_world + on_screen.size());
  std::iota(list.order.begin() + in_world, list.order.end(), in_world);
  list.quads = quads.first(list.order.size());
  list.screen = state.screen.batches();
  for (Batch& batch : list.world) batch.texture = state.textures.texture(batch.texture.id);
  for (Batch& batch : list.screen) {
    batch.texture = state.textures.texture(batch.texture.id);
    batch.first += in_world;
  }

  list.lines = {};
  if (const auto* debug = std::as_const(world).try_resource<DebugDraw>()) list.lines = debug->lines;
  return list;
}

}  // namespace vitrine::canvas
