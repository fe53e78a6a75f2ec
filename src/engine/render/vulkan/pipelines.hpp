// Every pipeline has the same layout, and is built when it is first needed.
#pragma once

#include <array>
#include <compare>
#include <map>

#include "engine/render/vulkan/device.hpp"

namespace vitrine::render {

inline constexpr vk::Format picture_format = vk::Format::eB8G8R8A8Unorm;
inline constexpr vk::Format depth_format = vk::Format::eD32Sfloat;
inline constexpr vk::Format shadow_format = vk::Format::eD16Unorm;
inline constexpr vk::Format mask_format = vk::Format::eR8Unorm;
inline constexpr auto both_stages =
    vk::ShaderStageFlagBits::eVertex | vk::ShaderStageFlagBits::eFragment;

// The push constants of shaders/frame.glsl.
struct DrawBlock {
  Mat4 to_clip{1};
  Vec4 color{1};
  Vec4 emissive{0};
  Vec4 surface{0};  // metallic, roughness, and 1 if opaque
};

// Its specialisation constants.
struct Variant {
  std::uint32_t style = 0;
  vk::Bool32 textured = VK_FALSE;
  vk::Bool32 cut_out = VK_FALSE;
  vk::Bool32 has_lamps = VK_FALSE;
  std::uint32_t cascades = 0;
  std::uint32_t shadow_taps = 1;  // along each side

  friend auto operator<=>(const Variant&, const Variant&) = default;
};

// What a pass draws into.
struct Attachments {
  vk::Format color = vk::Format::eUndefined;
  vk::Format depth = vk::Format::eUndefined;
  std::uint32_t samples = 1;

  friend auto operator<=>(const Attachments&, const Attachments&) = default;
};

enum class Program : std::uint8_t { mesh, shadow, mask, sky, quads, lines, outline, smooth_edges };
enum class Depth : std::uint8_t { ignore, test, write };

struct PipelineKey {
  Program program = Program::mesh;
  Depth depth = Depth::ignore;
  bool blended = false;
  bool wire = false;
  Variant variant;
  Attachments attachments;

  friend auto operator<=>(const PipelineKey&, const PipelineKey&) = default;
};

enum class Sampling : std::uint8_t { tiled, pixelated, clamped, shadow };

// A descriptor set. It has a pool of its own, so that it simply goes away.
struct Binding {
  vk::raii::DescriptorPool pool{nullptr};
  vk::DescriptorSet set;
};

class Pipelines {
 public:
  explicit Pipelines(const Device& device);

  [[nodiscard]] vk::Pipeline get(const PipelineKey& key);
  [[nodiscard]] vk::PipelineLayout layout() const { return *layout_; }

  [[nodiscard]] Binding bind_image(vk::ImageView view, Sampling sampling) const;
  // The first set, to be filled in by update_frame_set.
  [[nodiscard]] Binding make_frame_set() const;
  void update_frame_set(vk::DescriptorSet set, const vk::DescriptorBufferInfo& frame,
                        vk::ImageView shadows, const vk::DescriptorBufferInfo& quads) const;

 private:
  [[nodiscard]] vk::raii::Pipeline build(const PipelineKey& key) const;
  [[nodiscard]] vk::DescriptorImageInfo sampled(vk::ImageView view, Sampling sampling) const;

  const Device& device_;
  std::vector<vk::raii::Sampler> samplers_;
  vk::raii::DescriptorSetLayout frame_layout_;
  vk::raii::DescriptorSetLayout image_layout_;
  vk::raii::PipelineLayout layout_{nullptr};
  std::map<PipelineKey, vk::raii::Pipeline> built_;
};

}  // namespace vitrine::render
