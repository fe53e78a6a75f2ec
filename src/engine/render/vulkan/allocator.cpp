#include "engine/render/vulkan/allocator.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>

namespace vitrine::render {
namespace {

using MemoryFlag = vk::MemoryPropertyFlagBits;

constexpr vk::DeviceSize largest_slot = 1 << 20;
constexpr vk::DeviceSize largest_shared_block = 16 << 20;
constexpr vk::DeviceSize most_slots = 128;

}  // namespace

struct Allocator::Block {
  Block(vk::raii::DeviceMemory given, std::uint32_t& counter)
      : memory(std::move(given)), count(++counter) {}
  ~Block() { --count; }

  vk::raii::DeviceMemory memory;
  std::uint32_t& count;
  std::vector<vk::DeviceSize> free_slots;
};

std::shared_ptr<Allocator::Block> Allocator::new_block(vk::DeviceSize bytes, std::uint32_t types,
                                                       vk::MemoryPropertyFlags needed,
                                                       vk::MemoryPropertyFlags wanted) {
  const vk::PhysicalDeviceMemoryProperties offered = physical_.getMemoryProperties();
  for (const vk::MemoryPropertyFlags flags : {needed | wanted, needed}) {
    for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
      const bool suits = (offered.memoryTypes[type].propertyFlags & flags) == flags;
      if ((types >> type & 1) == 0 || !suits) continue;
      try {
        return std::make_shared<Block>(
            logical_.allocateMemory({.allocationSize = bytes, .memoryTypeIndex = type}), blocks_);
      } catch (const vk::OutOfDeviceMemoryError&) {
        types &= ~(1U << type);
      }
    }
  }
  throw std::runtime_error("there is no memory for another " + std::to_string(bytes) + " bytes");
}

Allocation Allocator::on_host(const vk::MemoryRequirements& needs) {
  const auto block =
      new_block(needs.size, needs.memoryTypeBits,
                MemoryFlag::eHostVisible | MemoryFlag::eHostCoherent, MemoryFlag::eHostCached);
  return {.memory = {block, &block->memory}};
}

Allocation Allocator::on_device(const vk::MemoryRequirements& needs) {
  // A power of two is aligned, and the granularity keeps a buffer and an image far enough apart.
  const vk::DeviceSize slot =
      std::bit_ceil(std::max({needs.size, needs.alignment, limits_.bufferImageGranularity}));
  if (slot > largest_slot) {
    const auto block = new_block(needs.size, needs.memoryTypeBits, {}, MemoryFlag::eDeviceLocal);
    return {.memory = {block, &block->memory}};
  }

  std::vector<std::weak_ptr<Block>>& blocks = shared_[{slot, needs.memoryTypeBits}];
  std::erase_if(blocks, [](const auto& one) { return one.expired(); });
  const auto roomy = std::find_if(blocks.begin(), blocks.end(),
                                  [](const auto& one) { return !one.lock()->free_slots.empty(); });
  std::shared_ptr<Block> block = roomy != blocks.end() ? roomy->lock() : nullptr;
  if (!block) {
    const vk::DeviceSize bytes = std::min(slot * most_slots, largest_shared_block);
    block = new_block(bytes, needs.memoryTypeBits, {}, MemoryFlag::eDeviceLocal);
    for (vk::DeviceSize end = bytes; end > 0; end -= slot) block->free_slots.push_back(end - slot);
    blocks.push_back(block);
  }
  const vk::DeviceSize offset = block->free_slots.back();
  block->free_slots.pop_back();
  const auto give_back = [block, offset](const vk::raii::DeviceMemory*) {
    block->free_slots.push_back(offset);
  };
  return {.memory = {&block->memory, give_back}, .offset = offset};
}

}  // namespace vitrine::render
