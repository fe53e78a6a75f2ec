// Records a frame's passes: shadows, the outline's mask, meshes and sky, then all that is flat.
#pragma once

#include "engine/render/lighting.hpp"
#include "engine/render/lines.hpp"
#include "engine/render/mesh_batcher.hpp"
#include "engine/render/vulkan/device_assets.hpp"

namespace vitrine::render {

// What a Quality comes to.
struct QualitySettings {
  ShadowSettings shadows;
  std::uint32_t shadow_taps = 1;
  std::uint32_t samples = 1;
  bool smooth_edges = false;
};

// All that has been gathered from the World.
struct Scene {
  const FrameOptions& options;
  const Viewpoint& view;
  const QualitySettings& quality;
  const Lighting& lighting;
  const MeshList& meshes;
  Slice instances;
  const canvas::DrawList& canvas;
  Slice quads;
};

// An image to draw into, made again whenever something else is asked of it.
struct Target {
  Image image;
  std::uint32_t samples = 1;
  Binding binding;  // if it is read afterwards
};

struct Targets {
  Target picture;
  Target rough;  // The picture before its samples are resolved or its edges smoothed.
  Target depth;
  Target shadows;
  Target mask;
};

struct PaintingTools {
  const Device& device;
  Pipelines& pipelines;
  DeviceAssets& copies;
  Targets& targets;
  Uploads& uploads;
  const CommandBuffer& commands;
  vk::DescriptorSet frame_set;
};

// Returns the number of draw calls. The result is in targets.picture.
std::uint32_t paint(const Scene& scene, const PaintingTools& tools);

}  // namespace vitrine::render
