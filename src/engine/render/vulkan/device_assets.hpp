// The device's copies of models and images, uploaded when they are first drawn or have changed.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/assets/library.hpp"
#include "engine/render/canvas/draw_list.hpp"
#include "engine/render/vulkan/memory.hpp"
#include "engine/render/vulkan/pipelines.hpp"

namespace vitrine::render {

// Where one frame's uploads go. They are submitted before its drawing.
struct Uploads {
  const CommandBuffer& commands;
  Arena& arena;
  std::vector<std::shared_ptr<void>>& retired;  // Kept until the frame has been drawn.
};

struct DeviceImage {
  std::uint64_t version = 0;
  Image image;
  std::array<Binding, 3> bindings;  // by Sampling
};

struct DeviceModel {
  std::uint64_t version = 0;
  Buffer buffer;  // vertices, then indices
  vk::DeviceSize indices = 0;
  std::unordered_map<const assets::Image*, std::shared_ptr<DeviceImage>> images;
};

class DeviceAssets {
 public:
  DeviceAssets(const Device& device, const Pipelines& pipelines)
      : device_(device), pipelines_(pipelines) {}

  // It must have triangles.
  DeviceModel& model(const assets::Asset<assets::Model>& asset, Uploads& uploads);

  vk::DescriptorSet image(const assets::Asset<assets::Image>& asset, Sampling sampling,
                          Uploads& uploads);
  vk::DescriptorSet image(DeviceModel& owner, const assets::Image& image, Sampling sampling,
                          Uploads& uploads);
  vk::DescriptorSet image(const canvas::Texture& texture, Uploads& uploads);
  // For a shader that reads no image, but must be given one.
  vk::DescriptorSet blank(Uploads& uploads);

 private:
  struct Pixels;
  vk::DescriptorSet current(std::shared_ptr<DeviceImage>& kept, const Pixels& pixels,
                            Sampling sampling, Uploads& uploads);
  [[nodiscard]] Image upload(const Pixels& pixels, Uploads& uploads) const;

  const Device& device_;
  const Pipelines& pipelines_;
  std::unordered_map<std::uint32_t, std::shared_ptr<DeviceModel>> models_;
  std::unordered_map<std::uint32_t, std::shared_ptr<DeviceImage>> images_;
  std::unordered_map<std::uint32_t, std::shared_ptr<DeviceImage>> canvas_images_;
  std::shared_ptr<DeviceImage> blank_;
};

}  // namespace vitrine::render
