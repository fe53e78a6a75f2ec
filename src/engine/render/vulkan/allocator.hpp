// Device memory. Many drivers allow only 4,096 allocations, so small buffers and images share
// blocks, each of which is cut into slots of one size.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "engine/render/vulkan/api.hpp"

namespace vitrine::render {

// Its place is free again once the last copy is gone.
struct Allocation {
  std::shared_ptr<const vk::raii::DeviceMemory> memory;
  vk::DeviceSize offset = 0;
};

class Allocator {
 public:
  Allocator(const vk::raii::PhysicalDevice& physical, const vk::raii::Device& logical,
            const vk::PhysicalDeviceLimits& limits)
      : physical_(physical), logical_(logical), limits_(limits) {}

  // In the host's memory instead, if the device's own is full.
  [[nodiscard]] Allocation on_device(const vk::MemoryRequirements& needs);
  // A whole block, which can be mapped and needs no flushing.
  [[nodiscard]] Allocation on_host(const vk::MemoryRequirements& needs);

  [[nodiscard]] std::uint32_t blocks() const { return blocks_; }

 private:
  struct Block;
  using SlotKind = std::pair<vk::DeviceSize, std::uint32_t>;  // size, memory types

  std::shared_ptr<Block> new_block(vk::DeviceSize bytes, std::uint32_t types,
                                   vk::MemoryPropertyFlags needed, vk::MemoryPropertyFlags wanted);

  const vk::raii::PhysicalDevice& physical_;
  const vk::raii::Device& logical_;
  const vk::PhysicalDeviceLimits& limits_;
  std::map<SlotKind, std::vector<std::weak_ptr<Block>>> shared_;
  std::uint32_t blocks_ = 0;
};

}  // namespace vitrine::render
