#include "engine/render/vulkan/swapchain.hpp"

#include <algorithm>

namespace vitrine::render {
namespace {

// The picture holds sRGB already, so the window must not encode it again.
vk::SurfaceFormatKHR plain_format(const std::vector<vk::SurfaceFormatKHR>& offered) {
  for (const vk::Format format : {vk::Format::eB8G8R8A8Unorm, vk::Format::eR8G8B8A8Unorm}) {
    const vk::SurfaceFormatKHR wanted{format, vk::ColorSpaceKHR::eSrgbNonlinear};
    if (std::find(offered.begin(), offered.end(), wanted) != offered.end()) return wanted;
  }
  return offered.at(0);
}

vk::PresentModeKHR quickest_mode(const std::vector<vk::PresentModeKHR>& offered) {
  for (const auto mode : {vk::PresentModeKHR::eImmediate, vk::PresentModeKHR::eMailbox}) {
    if (std::find(offered.begin(), offered.end(), mode) != offered.end()) return mode;
  }
  return vk::PresentModeKHR::eFifo;
}

}  // namespace

bool Swapchain::rebuild() {
  device_.logical.waitIdle();
  const vk::SurfaceKHR surface = *device_.surface;
  const auto format = plain_format(device_.physical.getSurfaceFormatsKHR(surface));
  const auto mode = vsync_ ? vk::PresentModeKHR::eFifo
                           : quickest_mode(device_.physical.getSurfacePresentModesKHR(surface));
  const vk::SurfaceCapabilitiesKHR can = device_.physical.getSurfaceCapabilitiesKHR(surface);
  size_ = vk::Extent2D{
      std::clamp(asked_size_.width, can.minImageExtent.width, can.maxImageExtent.width),
      std::clamp(asked_size_.height, can.minImageExtent.height, can.maxImageExtent.height)};
  if (size_.width == 0 || size_.height == 0) return false;

  const bool opaque = bool{can.supportedCompositeAlpha & vk::CompositeAlphaFlagBitsKHR::eOpaque};
  handle_ = device_.logical.createSwapchainKHR(
      {.surface = surface,
       .minImageCount =
           std::clamp(3U, can.minImageCount, can.maxImageCount == 0 ? ~0U : can.maxImageCount),
       .imageFormat = format.format,
       .imageColorSpace = format.colorSpace,
       .imageExtent = size_,
       .imageArrayLayers = 1,
       .imageUsage =
           vk::ImageUsageFlagBits::eTransferDst | vk::ImageUsageFlagBits::eColorAttachment,
       .preTransform = can.currentTransform,
       .compositeAlpha = opaque ? vk::CompositeAlphaFlagBitsKHR::eOpaque
                                : vk::CompositeAlphaFlagBitsKHR::eInherit,
       .presentMode = mode,
       .clipped = VK_TRUE,
       .oldSwapchain = *handle_});
  images_.clear();
  filled_.clear();
  for (const auto image : handle_.getImages()) {
    images_.emplace_back(image);
    filled_.emplace_back(device_.logical, vk::SemaphoreCreateInfo{});
  }
  stale_ = false;
  return true;
}

bool Swapchain::acquire(vk::Extent2D size, vk::Semaphore ready) {
  // A window that is covered may never give an image back, and the game must go on.
  constexpr std::uint64_t patience_ns = 250'000'000;
  stale_ = stale_ || size != asked_size_;
  asked_size_ = size;
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      if (stale_ && !rebuild()) return false;
      const auto [result, index] = handle_.acquireNextImage(patience_ns, ready);
      current_ = index;
      stale_ = result == vk::Result::eSuboptimalKHR;
      return stale_ || result == vk::Result::eSuccess;
    } catch (const vk::OutOfDateKHRError&) {
      stale_ = true;
    }
  }
  return false;
}

vk::Semaphore Swapchain::fill(const CommandBuffer& commands, Image& picture) {
  const vk::Image image = images_[current_];
  picture.use_as(commands, use::source);
  change_use(commands, image, {.stages = Stage::eTransfer}, use::destination);
  stretch(commands, {*picture.handle, picture.size}, {image, size_});
  change_use(commands, image, use::destination,
             {.layout = vk::ImageLayout::ePresentSrcKHR, .stages = Stage::eAllCommands});
  return *filled_[current_];
}

void Swapchain::present() {
  try {
    const vk::Result result = device_.queue.presentKHR({.waitSemaphoreCount = 1,
                                                        .pWaitSemaphores = &*filled_[current_],
                                                        .swapchainCount = 1,
                                                        .pSwapchains = &*handle_,
                                                        .pImageIndices = &current_});
    stale_ = stale_ || result != vk::Result::eSuccess;
  } catch (const vk::OutOfDateKHRError&) {
    stale_ = true;
  }
}

}  // namespace vitrine::render
