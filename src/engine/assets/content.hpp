// What asset files hold once they are decoded: plain data that needs no device.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace vitrine::assets {

struct Image {
  static constexpr int max_side = 16384;

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // RGBA in sRGB, alpha not premultiplied, from the top left
  bool opaque = true;                // Every alpha is 255.
};

struct Vertex {
  std::array<float, 3> position{};
  std::array<float, 3> normal{};
  std::array<float, 2> uv{};                              // from the image's top left
  std::array<std::uint8_t, 4> color{255, 255, 255, 255};  // linear
};

// The triangles of one material. Their fronts are anticlockwise.
struct ModelPart {
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
  std::array<float, 4> color{1, 1, 1, 1};  // linear
  std::array<float, 3> emissive{};         // linear
  float metallic = 0;
  float roughness = 0.6F;
  std::shared_ptr<const Image> texture;  // or null
  bool transparent = false;
  bool double_sided = false;
};

// A file's whole scene, with each node's transform applied.
struct Model {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<ModelPart> parts;
  std::array<float, 3> min{};
  std::array<float, 3> max{};
};

struct SoundClip {
  int rate = 48000;  // frames a second
  int channels = 1;  // 1 or 2, interleaved
  std::vector<float> samples;
};

}  // namespace vitrine::assets
