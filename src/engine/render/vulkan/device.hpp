// The Vulkan instance, the best device that can do the job, and its one queue.
#pragma once

#include "base/guards.hpp"
#include "engine/render/renderer.hpp"
#include "engine/render/vulkan/allocator.hpp"

namespace vitrine::render {

class Device : detail::Immovable {
 public:
  // Throws std::runtime_error, with what to do about it, if there is no such device.
  explicit Device(const RendererOptions& options);

  std::function<void(const std::string&)> report;
  vk::raii::Context context;
  vk::raii::Instance instance{nullptr};
  vk::raii::DebugUtilsMessengerEXT messenger{nullptr};
  vk::raii::SurfaceKHR surface{nullptr};  // Null off screen.
  vk::raii::PhysicalDevice physical{nullptr};
  vk::raii::Device logical{nullptr};
  vk::raii::Queue queue{nullptr};
  std::uint32_t queue_family = 0;
  vk::PhysicalDeviceFeatures features;  // those switched on
  vk::PhysicalDeviceLimits limits;
  DeviceInfo info;
  mutable Allocator allocator{physical, logical, limits};

 private:
  void create_instance(const RendererOptions& options);
  void choose_physical_device();
  void create_logical_device();
};

}  // namespace vitrine::render
