#include "engine/render/vulkan/memory.hpp"

#include <algorithm>

namespace vitrine::render {
namespace {

constexpr vk::DeviceSize arena_alignment = 256;  // The most that any device asks for.
constexpr vk::DeviceSize least_block = 1 << 20;

Buffer arena_block(const Device& device, vk::DeviceSize bytes) {
  using Usage = vk::BufferUsageFlagBits;
  return {
      device, std::max(bytes + bytes / 2, least_block),
      Usage::eTransferSrc | Usage::eVertexBuffer | Usage::eUniformBuffer | Usage::eStorageBuffer,
      Buffer::Place::host};
}

}  // namespace

Buffer::Buffer(const Device& device, vk::DeviceSize bytes, vk::BufferUsageFlags usage, Place place)
    : handle(device.logical, vk::BufferCreateInfo{.size = bytes, .usage = usage}), size(bytes) {
  const vk::MemoryRequirements needs = handle.getMemoryRequirements();
  allocation =
      place == Place::device ? device.allocator.on_device(needs) : device.allocator.on_host(needs);
  handle.bindMemory(**allocation.memory, allocation.offset);
  if (place == Place::host) {
    mapped = static_cast<std::byte*>(allocation.memory->mapMemory(0, VK_WHOLE_SIZE));
  }
}

void Arena::reset() {
  // One block that fits the last frame, and that does not keep a big upload's size for ever.
  if (blocks_.size() > 1 || (!blocks_.empty() && blocks_[0].size > 8 * (taken_ + least_block))) {
    blocks_.clear();
    blocks_.push_back(arena_block(device_, taken_));
  }
  used_ = 0;
  taken_ = 0;
}

Slice Arena::take(vk::DeviceSize bytes) {
  const vk::DeviceSize room = (bytes / arena_alignment + 1) * arena_alignment;
  if (blocks_.empty() || used_ + room > blocks_.back().size) {
    blocks_.push_back(arena_block(device_, room));
    used_ = 0;
  }
  const Slice slice{*blocks_.back().handle, used_, room, blocks_.back().mapped + used_};
  used_ += room;
  taken_ += room;
  return slice;
}

void change_use(const CommandBuffer& commands, vk::Image image, const Use& from, const Use& to,
                const vk::ImageSubresourceRange& range) {
  const vk::ImageMemoryBarrier2 barrier{.srcStageMask = from.stages,
                                        .srcAccessMask = from.access,
                                        .dstStageMask = to.stages,
                                        .dstAccessMask = to.access,
                                        .oldLayout = from.layout,
                                        .newLayout = to.layout,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image,
                                        .subresourceRange = range};
  commands.pipelineBarrier2({.imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier});
}

void finish_copies(const CommandBuffer& commands, vk::PipelineStageFlags2 stages,
                   vk::AccessFlags2 access) {
  const vk::MemoryBarrier2 barrier{.srcStageMask = Stage::eTransfer,
                                   .srcAccessMask = Access::eTransferWrite,
                                   .dstStageMask = stages,
                                   .dstAccessMask = access};
  commands.pipelineBarrier2({.memoryBarrierCount = 1, .pMemoryBarriers = &barrier});
}

void stretch(const CommandBuffer& commands, const ImageLevel& from, const ImageLevel& to) {
  const auto far_corner = [](vk::Extent2D size) {
    return vk::Offset3D{static_cast<int>(size.width), static_cast<int>(size.height), 1};
  };
  vk::ImageBlit region{.srcSubresource = {vk::ImageAspectFlagBits::eColor, from.level, 0, 1},
                       .dstSubresource = {vk::ImageAspectFlagBits::eColor, to.level, 0, 1}};
  region.srcOffsets[1] = far_corner(from.size);
  region.dstOffsets[1] = far_corner(to.size);
  commands.blitImage(from.image, use::source.layout, to.image, use::destination.layout, region,
                     from.size == to.size ? vk::Filter::eNearest : vk::Filter::eLinear);
}

Image::Image(const Device& device, const ImageOptions& options) : size(options.size) {
  const bool is_depth = bool{options.usage & vk::ImageUsageFlagBits::eDepthStencilAttachment};
  range = vk::ImageSubresourceRange{
      is_depth ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor, 0,
      options.levels, 0, 1};
  vk::ImageCreateFlags flags;
  if (options.view_format != options.format) flags = vk::ImageCreateFlagBits::eMutableFormat;
  handle =
      device.logical.createImage({.flags = flags,
                                  .imageType = vk::ImageType::e2D,
                                  .format = options.format,
                                  .extent = {size.width, size.height, 1},
                                  .mipLevels = options.levels,
                                  .arrayLayers = 1,
                                  .samples = static_cast<vk::SampleCountFlagBits>(options.samples),
                                  .usage = options.usage});
  allocation = device.allocator.on_device(handle.getMemoryRequirements());
  handle.bindMemory(**allocation.memory, allocation.offset);
  view = device.logical.createImageView({.image = *handle,
                                         .viewType = vk::ImageViewType::e2D,
                                         .format = options.view_format,
                                         .subresourceRange = range});
}

void Image::use_as(const CommandBuffer& commands, const Use& next) {
  change_use(commands, *handle, last_use, next, range);
  last_use = next;
}

}  // namespace vitrine::render
