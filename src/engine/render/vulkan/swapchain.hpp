// Shows finished pictures in a window, and follows the window's size.
#pragma once

#include <vector>

#include "engine/render/vulkan/memory.hpp"

namespace vitrine::render {

class Swapchain {
 public:
  Swapchain(const Device& device, bool vsync) : device_(device), vsync_(vsync) {}

  // Takes the window's next image, which `ready` then waits for. False if it has none to give, as
  // when it is minimised.
  bool acquire(vk::Extent2D size, vk::Semaphore ready);
  // Copies the picture to that image. Submitting the commands must signal the result.
  vk::Semaphore fill(const CommandBuffer& commands, Image& picture);
  void present();

 private:
  bool rebuild();

  const Device& device_;
  bool vsync_;
  bool stale_ = true;
  vk::Extent2D asked_size_;
  vk::Extent2D size_;
  vk::raii::SwapchainKHR handle_{nullptr};
  std::vector<vk::Image> images_;
  std::vector<vk::raii::Semaphore> filled_;
  std::uint32_t current_ = 0;
};

}  // namespace vitrine::render
