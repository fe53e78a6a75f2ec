// Buffers and images, each with its memory.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "engine/render/vulkan/device.hpp"

namespace vitrine::render {

using CommandBuffer = vk::raii::CommandBuffer;
using Stage = vk::PipelineStageFlagBits2;
using Access = vk::AccessFlagBits2;

struct Buffer {
  enum class Place : std::uint8_t { device, host };

  Buffer() = default;
  Buffer(const Device& device, vk::DeviceSize bytes, vk::BufferUsageFlags usage, Place place);

  Allocation allocation;
  vk::raii::Buffer handle{nullptr};
  vk::DeviceSize size = 0;
  std::byte* mapped = nullptr;  // on the host
};

struct Slice {
  vk::Buffer buffer;
  vk::DeviceSize offset = 0;
  vk::DeviceSize size = 0;
  std::byte* mapped = nullptr;
};

// Host memory that the device reads during one frame.
class Arena {
 public:
  explicit Arena(const Device& device) : device_(device) {}

  // Once the device has finished with all of it.
  void reset();
  [[nodiscard]] Slice take(vk::DeviceSize bytes);

  template <class Range>
  [[nodiscard]] Slice copy(const Range& range) {
    const auto bytes = std::as_bytes(std::span{range});
    const Slice slice = take(bytes.size());
    if (!bytes.empty()) std::memcpy(slice.mapped, bytes.data(), bytes.size());
    return slice;
  }

 private:
  const Device& device_;
  std::vector<Buffer> blocks_;
  vk::DeviceSize used_ = 0;  // of the last block
  vk::DeviceSize taken_ = 0;
};

// What the device does with an image.
struct Use {
  vk::ImageLayout layout = vk::ImageLayout::eUndefined;
  vk::PipelineStageFlags2 stages;
  vk::AccessFlags2 access;
};

namespace use {
inline constexpr Use color{vk::ImageLayout::eColorAttachmentOptimal, Stage::eColorAttachmentOutput,
                           Access::eColorAttachmentRead | Access::eColorAttachmentWrite};
inline constexpr Use depth{
    vk::ImageLayout::eDepthStencilAttachmentOptimal,
    Stage::eEarlyFragmentTests | Stage::eLateFragmentTests,
    Access::eDepthStencilAttachmentRead | Access::eDepthStencilAttachmentWrite};
inline constexpr Use sampled{vk::ImageLayout::eShaderReadOnlyOptimal, Stage::eFragmentShader,
                             Access::eShaderRead};
inline constexpr Use source{vk::ImageLayout::eTransferSrcOptimal, Stage::eTransfer,
                            Access::eTransferRead};
inline constexpr Use destination{vk::ImageLayout::eTransferDstOptimal, Stage::eTransfer,
                                 Access::eTransferWrite};
}  // namespace use

inline constexpr vk::ImageSubresourceRange first_level{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};

void change_use(const CommandBuffer& commands, vk::Image image, const Use& from, const Use& to,
                const vk::ImageSubresourceRange& range = first_level);
// Makes what has been copied into buffers visible to `stages`.
void finish_copies(const CommandBuffer& commands, vk::PipelineStageFlags2 stages,
                   vk::AccessFlags2 access);

struct ImageLevel {
  vk::Image image;
  vk::Extent2D size;
  std::uint32_t level = 0;
};
// From use::source to use::destination.
void stretch(const CommandBuffer& commands, const ImageLevel& from, const ImageLevel& to);

struct ImageOptions {
  vk::Extent2D size;
  vk::Format format = vk::Format::eUndefined;
  vk::ImageUsageFlags usage;
  std::uint32_t samples = 1;
  std::uint32_t levels = 1;
  vk::Format view_format = format;
};

struct Image {
  Image() = default;
  Image(const Device& device, const ImageOptions& options);

  // Waits for its last use.
  void use_as(const CommandBuffer& commands, const Use& next);

  Allocation allocation;
  vk::raii::Image handle{nullptr};
  vk::raii::ImageView view{nullptr};
  vk::Extent2D size;
  vk::ImageSubresourceRange range;
  Use last_use;
};

}  // namespace vitrine::render
