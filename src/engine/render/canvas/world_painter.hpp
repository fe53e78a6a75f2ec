// Makes the quads of the sprites, tile maps and text that are in view.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/render/canvas/canvas.hpp"
#include "engine/render/canvas/depth_order.hpp"
#include "engine/render/canvas/text_block.hpp"
#include "engine/render/canvas/texture_set.hpp"

namespace vitrine::canvas {

class WorldPainter {
 public:
  explicit WorldPainter(TextureSet& textures) : textures_(textures) {}

  // Returns the most quads that finish() may write.
  [[nodiscard]] std::size_t begin(World& world, const Viewpoint& viewpoint);
  // Writes them, and fills the list's `order` and `world`. Batches get only their texture's id.
  void finish(World& world, std::span<Quad> quads, DrawList& list);

 private:
  void add_tile_maps(World& world);
  void add_texts(World& world);
  [[nodiscard]] std::size_t write_sprites(World& world, std::span<Quad> quads, std::size_t count);
  void mark_new_quads(float nearness, std::uint32_t group);

  TextureSet& textures_;
  // The left, right, top and bottom of the view. Inside, sides_ * Vec4{point, 1} is not negative.
  Mat4 sides_{1};
  Mat4 camera_axes_{1};
  TextBlock text_;
  std::vector<Quad> staged_;
  std::vector<std::uint32_t> keys_;  // For each quad. They never shrink, to save filling them.
  std::vector<std::uint16_t> groups_;
  std::size_t marked_ = 0;
  bool any_smooth_ = false;
  bool any_pixelated_ = false;
  DepthOrder depth_order_;
};

}  // namespace vitrine::canvas
