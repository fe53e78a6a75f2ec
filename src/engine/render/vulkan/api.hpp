// Vulkan's C++ bindings, less the parts that only cost time to compile. They report errors by
// throwing vk::SystemError, which the Renderer turns into a Status.
#pragma once

#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan_raii.hpp>

#include <cstdint>

namespace vitrine::render {

template <class Range>
[[nodiscard]] std::uint32_t count_of(const Range& range) {
  return static_cast<std::uint32_t>(std::size(range));
}

}  // namespace vitrine::render
