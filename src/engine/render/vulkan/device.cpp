#include "engine/render/vulkan/device.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "game/wire/process.hpp"

namespace vitrine::render {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
// Devices that stand on another API, such as MoltenVK's, must be asked for.
constexpr const char* portability_enumeration = "VK_KHR_portability_enumeration";
constexpr const char* portability_subset = "VK_KHR_portability_subset";

std::runtime_error no_device(const std::string& cause) {
  return std::runtime_error(
      cause +
      "; install a graphics driver with Vulkan 1.3 (on Debian and Ubuntu, "
      "mesa-vulkan-drivers also works without a graphics card), or run headless");
}

vk::raii::Context load_vulkan() {
  try {
    return {};
  } catch (const std::runtime_error&) {
    throw no_device("the Vulkan library is not installed");
  }
}

bool has_extension(const std::vector<vk::ExtensionProperties>& all, std::string_view name) {
  return std::any_of(all.begin(), all.end(),
                     [&](const auto& one) { return one.extensionName.data() == name; });
}

VKAPI_ATTR VkBool32 VKAPI_CALL pass_on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                               VkDebugUtilsMessageTypeFlagsEXT,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data,
                                               void* device) {
  static_cast<Device*>(device)->report(data->pMessage);
  return VK_FALSE;
}

int rank_of(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
      return 4;
    case vk::PhysicalDeviceType::eIntegratedGpu:
      return 3;
    case vk::PhysicalDeviceType::eCpu:
      return 1;
    default:
      return 2;
  }
}

std::optional<std::uint32_t> drawing_family(const vk::raii::PhysicalDevice& device,
                                            vk::SurfaceKHR surface) {
  const auto families = device.getQueueFamilyProperties();
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    if (!(families[family].queueFlags & vk::QueueFlagBits::eGraphics)) continue;
    if (!surface || device.getSurfaceSupportKHR(family, surface) != VK_FALSE) return family;
  }
  return std::nullopt;
}

}  // namespace

Device::Device(const RendererOptions& options) : report(options.report), context(load_vulkan()) {
  if (!report) {
    report = [](const std::string& text) { std::fprintf(stderr, "vulkan: %s\n", text.c_str()); };
  }
  create_instance(options);
  if (options.window) {
    const Result<std::uint64_t> made = options.window->create(static_cast<VkInstance>(*instance));
    if (!made) throw std::runtime_error(made.error().message);
    surface = vk::raii::SurfaceKHR{instance, std::bit_cast<VkSurfaceKHR>(*made)};
  }
  choose_physical_device();
  create_logical_device();
}

void Device::create_instance(const RendererOptions& options) {
  const bool validate = options.validate || wire::environment_variable("VITRINE_VALIDATE") == "1";
  std::vector<const char*> extensions;
  if (options.window) extensions = options.window->instance_extensions;
  if (validate) {
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  }
  vk::InstanceCreateFlags flags;
  if (has_extension(context.enumerateInstanceExtensionProperties(), portability_enumeration)) {
    extensions.push_back(portability_enumeration);
    flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
  }

  const auto hazards = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
  const vk::ValidationFeaturesEXT checks{.enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &hazards};
  const vk::ApplicationInfo application{.pEngineName = "Vitrine", .apiVersion = VK_API_VERSION_1_3};
  try {
    instance = context.createInstance({.pNext = validate ? &checks : nullptr,
                                       .flags = flags,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = validate ? 1U : 0U,
                                       .ppEnabledLayerNames = &validation_layer,
                                       .enabledExtensionCount = count_of(extensions),
                                       .ppEnabledExtensionNames = extensions.data()});
  } catch (const vk::LayerNotPresentError&) {
    throw std::runtime_error("Vulkan's validation layers were asked for, but are not installed");
  } catch (const vk::SystemError& error) {
    throw no_device(std::string{"no Vulkan driver could be started ("} + error.what() + ")");
  }
  if (!validate) return;
  using Severity = vk::DebugUtilsMessageSeverityFlagBitsEXT;
  using Type = vk::DebugUtilsMessageTypeFlagBitsEXT;
  vk::DebugUtilsMessengerCreateInfoEXT listener{
      .messageSeverity = Severity::eWarning | Severity::eError,
      .messageType = Type::eValidation | Type::ePerformance,
      .pUserData = this};
  // Newer headers declare the same function with their C++ types.
  listener.pfnUserCallback = std::bit_cast<decltype(listener.pfnUserCallback)>(&pass_on_message);
  messenger = instance.createDebugUtilsMessengerEXT(listener);
}

void Device::choose_physical_device() {
  std::vector<vk::raii::PhysicalDevice> candidates;
  try {
    candidates = instance.enumeratePhysicalDevices();
  } catch (const vk::InitializationFailedError&) {
    throw no_device("there is no Vulkan device");
  }
  const std::string asked_for = wire::environment_variable("VITRINE_GPU");
  std::string refusals;
  int best_rank = 0;
  for (vk::raii::PhysicalDevice& candidate : candidates) {
    const vk::PhysicalDeviceProperties properties = candidate.getProperties();
    const std::string name = properties.deviceName.data();
    const auto family = drawing_family(candidate, *surface);
    if (name.find(asked_for) == std::string::npos) {
      refusals += "; " + name + " does not match VITRINE_GPU=" + asked_for;
    } else if (properties.apiVersion < VK_API_VERSION_1_3) {
      refusals += "; " + name + " lacks Vulkan 1.3";
    } else if (!family) {
      refusals += "; " + name + " cannot draw to this screen";
    } else if (rank_of(properties.deviceType) > best_rank) {
      best_rank = rank_of(properties.deviceType);
      physical = std::move(candidate);
      queue_family = *family;
      limits = properties.limits;
      info = {name, properties.deviceType == vk::PhysicalDeviceType::eCpu};
    }
  }
  if (best_rank == 0) throw no_device("there is no Vulkan device to draw with" + refusals);
}

void Device::create_logical_device() {
  const vk::PhysicalDeviceFeatures offered = physical.getFeatures();
  features = vk::PhysicalDeviceFeatures{
      .depthClamp = offered.depthClamp,
      .fillModeNonSolid = offered.fillModeNonSolid,
      .samplerAnisotropy = info.software ? VK_FALSE : offered.samplerAnisotropy};
  const vk::PhysicalDeviceVulkan13Features modern{
      .synchronization2 = VK_TRUE, .dynamicRendering = VK_TRUE, .maintenance4 = VK_TRUE};
  std::vector<const char*> extensions;
  if (*surface) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (has_extension(physical.enumerateDeviceExtensionProperties(), portability_subset)) {
    extensions.push_back(portability_subset);
  }
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queues{
      .queueFamilyIndex = queue_family, .queueCount = 1, .pQueuePriorities = &priority};
  logical = physical.createDevice({.pNext = &modern,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queues,
                                   .enabledExtensionCount = count_of(extensions),
                                   .ppEnabledExtensionNames = extensions.data(),
                                   .pEnabledFeatures = &features});
  queue = logical.getQueue(queue_family, 0);
}

}  // namespace vitrine::render
