#include "engine/render/vulkan/device_assets.hpp"

#include <algorithm>
#include <bit>

namespace vitrine::render {

struct DeviceAssets::Pixels {
  std::uint64_t version;
  int width;
  int height;
  const std::uint8_t* bytes;
  bool for_canvas = false;
};

DeviceModel& DeviceAssets::model(const assets::Asset<assets::Model>& asset, Uploads& uploads) {
  std::shared_ptr<DeviceModel>& kept = models_[asset.index];
  if (kept && kept->version == asset.version) return *kept;
  uploads.retired.push_back(std::exchange(kept, std::make_shared<DeviceModel>()));

  const Slice vertices = uploads.arena.copy(asset.value->vertices);
  const Slice indices = uploads.arena.copy(asset.value->indices);
  using Usage = vk::BufferUsageFlagBits;
  kept->version = asset.version;
  kept->indices = vertices.size;
  kept->buffer = {device_, vertices.size + indices.size,
                  Usage::eVertexBuffer | Usage::eIndexBuffer | Usage::eTransferDst,
                  Buffer::Place::device};
  const vk::Buffer buffer = *kept->buffer.handle;
  uploads.commands.copyBuffer(vertices.buffer, buffer,
                              vk::BufferCopy{vertices.offset, 0, vertices.size});
  uploads.commands.copyBuffer(indices.buffer, buffer,
                              vk::BufferCopy{indices.offset, kept->indices, indices.size});
  finish_copies(uploads.commands, Stage::eVertexInput,
                Access::eVertexAttributeRead | Access::eIndexRead);
  return *kept;
}

vk::DescriptorSet DeviceAssets::image(const assets::Asset<assets::Image>& asset, Sampling sampling,
                                      Uploads& uploads) {
  const assets::Image& image = *asset.value;
  return current(images_[asset.index],
                 {asset.version, image.width, image.height, image.pixels.data()}, sampling,
                 uploads);
}

vk::DescriptorSet DeviceAssets::image(DeviceModel& owner, const assets::Image& image,
                                      Sampling sampling, Uploads& uploads) {
  return current(owner.images[&image], {1, image.width, image.height, image.pixels.data()},
                 sampling, uploads);
}

vk::DescriptorSet DeviceAssets::image(const canvas::Texture& texture, Uploads& uploads) {
  return current(canvas_images_[texture.id],
                 {texture.version, texture.width, texture.height, texture.pixels, true},
                 Sampling::clamped, uploads);
}

vk::DescriptorSet DeviceAssets::blank(Uploads& uploads) {
  return current(blank_, {}, Sampling::clamped, uploads);
}

vk::DescriptorSet DeviceAssets::current(std::shared_ptr<DeviceImage>& kept, const Pixels& pixels,
                                        Sampling sampling, Uploads& uploads) {
  if (!kept || kept->version != pixels.version) {
    uploads.retired.push_back(std::exchange(kept, std::make_shared<DeviceImage>()));
    kept->version = pixels.version;
    kept->image = upload(pixels, uploads);
  }
  Binding& binding = kept->bindings[static_cast<std::size_t>(sampling)];
  if (!binding.set) binding = pipelines_.bind_image(*kept->image.view, sampling);
  return binding.set;
}

Image DeviceAssets::upload(const Pixels& pixels, Uploads& uploads) const {
  vk::Extent2D size{static_cast<std::uint32_t>(pixels.width),
                    static_cast<std::uint32_t>(pixels.height)};
  const std::uint32_t side = std::max(size.width, size.height);
  if (side == 0 || side > device_.limits.maxImageDimension2D) {
    constexpr std::array<std::uint8_t, 4> magenta{255, 0, 255, 255};
    if (side != 0) {
      device_.report("an image of " + std::to_string(side) + " pixels a side is too big for " +
                     device_.info.name);
    }
    return upload({.width = 1, .height = 1, .bytes = magenta.data()}, uploads);
  }

  // A mesh's mipmaps are averaged as light, through the sRGB format. Shaders read the raw bytes.
  constexpr std::uint32_t canvas_levels = 5;
  const auto all_levels = static_cast<std::uint32_t>(std::bit_width(side));
  using Usage = vk::ImageUsageFlagBits;
  Image image{device_,
              {.size = size,
               .format = pixels.for_canvas ? vk::Format::eR8G8B8A8Unorm : vk::Format::eR8G8B8A8Srgb,
               .usage = Usage::eSampled | Usage::eTransferSrc | Usage::eTransferDst,
               .levels = pixels.for_canvas ? std::min(all_levels, canvas_levels) : all_levels,
               .view_format = vk::Format::eR8G8B8A8Unorm}};

  const CommandBuffer& commands = uploads.commands;
  const Slice staged =
      uploads.arena.copy(std::span{pixels.bytes, std::size_t{size.width} * size.height * 4});
  image.use_as(commands, use::destination);
  commands.copyBufferToImage(
      staged.buffer, *image.handle, use::destination.layout,
      vk::BufferImageCopy{.bufferOffset = staged.offset,
                          .imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                          .imageExtent = {size.width, size.height, 1}});
  for (std::uint32_t level = 0; level < image.range.levelCount; ++level) {
    change_use(commands, *image.handle, use::destination, use::source,
               {vk::ImageAspectFlagBits::eColor, level, 1, 0, 1});
    if (level + 1 == image.range.levelCount) break;
    const vk::Extent2D half{std::max(size.width / 2, 1U), std::max(size.height / 2, 1U)};
    stretch(commands, {*image.handle, size, level}, {*image.handle, half, level + 1});
    size = half;
  }
  image.last_use = use::source;
  image.use_as(commands, use::sampled);
  return image;
}

}  // namespace vitrine::render
