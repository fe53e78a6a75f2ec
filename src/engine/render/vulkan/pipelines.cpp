#include "engine/render/vulkan/pipelines.hpp"

#include <algorithm>
#include <cstddef>

#include "engine/render/lines.hpp"
#include "engine/render/mesh_batcher.hpp"

namespace vitrine::render {
namespace {

// The files in shaders/, compiled to SPIR-V by the build: mesh.vert is shaders::mesh_vert.
namespace shaders {
#include "shaders.inc"
}

using Shader = std::span<const std::uint32_t>;
using Descriptor = vk::DescriptorType;
using Format = vk::Format;

constexpr std::array frame_descriptors{
    Descriptor::eUniformBuffer, Descriptor::eCombinedImageSampler, Descriptor::eStorageBuffer};
constexpr std::array image_descriptors{Descriptor::eCombinedImageSampler};

vk::raii::DescriptorSetLayout set_layout(const Device& device, std::span<const Descriptor> types) {
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (const Descriptor type : types)
    bindings.push_back({count_of(bindings), type, 1, both_stages});
  return device.logical.createDescriptorSetLayout(
      {.bindingCount = count_of(bindings), .pBindings = bindings.data()});
}

Binding lone_set(const Device& device, vk::DescriptorSetLayout layout,
                 std::span<const Descriptor> types) {
  std::vector<vk::DescriptorPoolSize> sizes;
  for (const Descriptor type : types) sizes.push_back({type, 1});
  Binding binding{
      .pool = device.logical.createDescriptorPool(
          {.maxSets = 1, .poolSizeCount = count_of(sizes), .pPoolSizes = sizes.data()})};
  auto sets = device.logical.allocateDescriptorSets(
      {.descriptorPool = *binding.pool, .descriptorSetCount = 1, .pSetLayouts = &layout});
  binding.set = sets[0].release();
  return binding;
}

vk::raii::Sampler make_sampler(const Device& device, Sampling sampling) {
  const bool repeats = sampling == Sampling::tiled || sampling == Sampling::pixelated;
  const auto edge =
      repeats ? vk::SamplerAddressMode::eRepeat : vk::SamplerAddressMode::eClampToEdge;
  const bool one_level = device.info.software || sampling == Sampling::shadow;
  return device.logical.createSampler(
      {.magFilter = sampling == Sampling::pixelated ? vk::Filter::eNearest : vk::Filter::eLinear,
       .minFilter = vk::Filter::eLinear,
       .mipmapMode = one_level ? vk::SamplerMipmapMode::eNearest : vk::SamplerMipmapMode::eLinear,
       .addressModeU = edge,
       .addressModeV = edge,
       .addressModeW = edge,
       .anisotropyEnable =
           sampling == Sampling::tiled ? device.features.samplerAnisotropy : VK_FALSE,
       .maxAnisotropy = std::min(device.limits.maxSamplerAnisotropy, 8.0F),
       .compareEnable = sampling == Sampling::shadow ? VK_TRUE : VK_FALSE,
       .compareOp = vk::CompareOp::eLessOrEqual,
       .maxLod = VK_LOD_CLAMP_NONE});
}

struct Recipe {
  Shader vertex;
  Shader fragment;
  bool strips = false;
  std::vector<vk::VertexInputBindingDescription> bindings;
  std::vector<vk::VertexInputAttributeDescription> attributes;
};

Recipe mesh_recipe(Shader vertex, Shader fragment) {
  using assets::Vertex;
  constexpr std::uint32_t look = offsetof(MeshInstance, look);
  Recipe recipe{.vertex = vertex,
                .fragment = fragment,
                .bindings = {{0, sizeof(Vertex), vk::VertexInputRate::eVertex},
                             {1, sizeof(MeshInstance), vk::VertexInputRate::eInstance}},
                .attributes = {{0, 0, Format::eR32G32B32Sfloat, offsetof(Vertex, position)},
                               {2, 0, Format::eR32G32Sfloat, offsetof(Vertex, uv)},
                               {4, 1, Format::eR32G32B32A32Sfloat, offsetof(GlobalTransform, x)},
                               {5, 1, Format::eR32G32B32A32Sfloat, offsetof(GlobalTransform, y)},
                               {6, 1, Format::eR32G32B32A32Sfloat, offsetof(GlobalTransform, z)},
                               {10, 1, Format::eR16G16Sfloat, look + offsetof(MeshLook, tiling)}}};
  if (vertex.data() != shaders::mesh_vert) return recipe;
  recipe.attributes.insert(recipe.attributes.end(),
                           {{1, 0, Format::eR32G32B32Sfloat, offsetof(Vertex, normal)},
                            {3, 0, Format::eR8G8B8A8Unorm, offsetof(Vertex, color)},
                            {7, 1, Format::eR8G8B8A8Unorm, look + offsetof(MeshLook, color)},
                            {8, 1, Format::eR8G8B8A8Unorm, look + offsetof(MeshLook, emissive)},
                            {9, 1, Format::eR8G8B8A8Unorm, look + offsetof(MeshLook, surface)}});
  return recipe;
}

Recipe recipe_for(Program program) {
  switch (program) {
    case Program::mesh:
      return mesh_recipe(shaders::mesh_vert, shaders::mesh_frag);
    case Program::shadow:
      return mesh_recipe(shaders::silhouette_vert, shaders::shadow_frag);
    case Program::mask:
      return mesh_recipe(shaders::silhouette_vert, shaders::silhouette_frag);
    case Program::sky:
      return {shaders::screen_vert, shaders::sky_frag};
    case Program::outline:
      return {shaders::screen_vert, shaders::outline_frag};
    case Program::smooth_edges:
      return {shaders::screen_vert, shaders::smooth_edges_frag};
    case Program::quads:
      return {.vertex = shaders::quad_vert,
              .fragment = shaders::quad_frag,
              .strips = true,
              .bindings = {{1, sizeof(std::uint32_t), vk::VertexInputRate::eInstance}},
              .attributes = {{0, 1, Format::eR32Uint, 0}}};
    case Program::lines:
      break;
  }
  return {.vertex = shaders::line_vert,
          .fragment = shaders::line_frag,
          .strips = true,
          .bindings = {{1, sizeof(LineInstance), vk::VertexInputRate::eInstance}},
          .attributes = {{0, 1, Format::eR32G32B32Sfloat, offsetof(LineInstance, from)},
                         {1, 1, Format::eR8G8B8A8Unorm, offsetof(LineInstance, from_color)},
                         {2, 1, Format::eR32G32B32Sfloat, offsetof(LineInstance, to)},
                         {3, 1, Format::eR8G8B8A8Unorm, offsetof(LineInstance, to_color)},
                         {4, 1, Format::eR32Sfloat, offsetof(LineInstance, width)}}};
}

vk::raii::ShaderModule load_shader(const Device& device, Shader code) {
  return device.logical.createShaderModule({.codeSize = code.size_bytes(), .pCode = code.data()});
}

vk::Bool32 flag(bool value) { return value ? VK_TRUE : VK_FALSE; }

}  // namespace

Pipelines::Pipelines(const Device& device)
    : device_(device),
      frame_layout_(set_layout(device, frame_descriptors)),
      image_layout_(set_layout(device, image_descriptors)) {
  for (const Sampling sampling :
       {Sampling::tiled, Sampling::pixelated, Sampling::clamped, Sampling::shadow}) {
    samplers_.push_back(make_sampler(device, sampling));
  }
  const std::array sets{*frame_layout_, *image_layout_};
  const vk::PushConstantRange constants{both_stages, 0, sizeof(DrawBlock)};
  layout_ = device.logical.createPipelineLayout({.setLayoutCount = count_of(sets),
                                                 .pSetLayouts = sets.data(),
                                                 .pushConstantRangeCount = 1,
                                                 .pPushConstantRanges = &constants});
}

vk::Pipeline Pipelines::get(const PipelineKey& key) {
  auto found = built_.find(key);
  if (found == built_.end()) found = built_.emplace(key, build(key)).first;
  return *found->second;
}

vk::raii::Pipeline Pipelines::build(const PipelineKey& key) const {
  const Recipe recipe = recipe_for(key.program);
  std::array<vk::SpecializationMapEntry, sizeof(Variant) / 4> entries;
  for (std::uint32_t id = 0; id < entries.size(); ++id) {
    entries[id] = vk::SpecializationMapEntry{id, id * 4, 4};
  }
  const vk::SpecializationInfo variant{count_of(entries), entries.data(), sizeof(Variant),
                                       &key.variant};
  const vk::raii::ShaderModule vertex = load_shader(device_, recipe.vertex);
  const vk::raii::ShaderModule fragment = load_shader(device_, recipe.fragment);
  const auto stage = [&](vk::ShaderStageFlagBits which, vk::ShaderModule code) {
    return vk::PipelineShaderStageCreateInfo{
        .stage = which, .module = code, .pName = "main", .pSpecializationInfo = &variant};
  };
  const std::array stages{stage(vk::ShaderStageFlagBits::eVertex, *vertex),
                          stage(vk::ShaderStageFlagBits::eFragment, *fragment)};

  const vk::PipelineVertexInputStateCreateInfo input{
      .vertexBindingDescriptionCount = count_of(recipe.bindings),
      .pVertexBindingDescriptions = recipe.bindings.data(),
      .vertexAttributeDescriptionCount = count_of(recipe.attributes),
      .pVertexAttributeDescriptions = recipe.attributes.data()};
  const vk::PipelineInputAssemblyStateCreateInfo assembly{
      .topology = recipe.strips ? vk::PrimitiveTopology::eTriangleStrip
                                : vk::PrimitiveTopology::eTriangleList};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const bool shadow = key.program == Program::shadow;
  const bool wire = key.wire && device_.features.fillModeNonSolid != VK_FALSE;
  const vk::PipelineRasterizationStateCreateInfo raster{
      .depthClampEnable = shadow ? device_.features.depthClamp : VK_FALSE,
      .polygonMode = wire ? vk::PolygonMode::eLine : vk::PolygonMode::eFill,
      .depthBiasEnable = flag(shadow),
      .depthBiasConstantFactor = 2,
      .depthBiasSlopeFactor = 1,
      .lineWidth = 1};
  const vk::PipelineMultisampleStateCreateInfo multisample{
      .rasterizationSamples = static_cast<vk::SampleCountFlagBits>(key.attachments.samples)};
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = flag(key.depth != Depth::ignore),
      .depthWriteEnable = flag(key.depth == Depth::write),
      .depthCompareOp = shadow ? vk::CompareOp::eLess : vk::CompareOp::eGreaterOrEqual};
  using Channel = vk::ColorComponentFlagBits;
  const vk::PipelineColorBlendAttachmentState premultiplied{
      .blendEnable = flag(key.blended),
      .srcColorBlendFactor = vk::BlendFactor::eOne,
      .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
      .srcAlphaBlendFactor = vk::BlendFactor::eOne,
      .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
      .colorWriteMask = Channel::eR | Channel::eG | Channel::eB | Channel::eA};
  const std::uint32_t colors = key.attachments.color != Format::eUndefined ? 1 : 0;
  const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = colors,
                                                    .pAttachments = &premultiplied};
  const std::array changing{vk::DynamicState::eViewport, vk::DynamicState::eScissor,
                            vk::DynamicState::eCullMode, vk::DynamicState::eFrontFace};
  const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = count_of(changing),
                                                   .pDynamicStates = changing.data()};
  const vk::PipelineRenderingCreateInfo rendering{.colorAttachmentCount = colors,
                                                  .pColorAttachmentFormats = &key.attachments.color,
                                                  .depthAttachmentFormat = key.attachments.depth};
  return device_.logical.createGraphicsPipeline(nullptr, {.pNext = &rendering,
                                                          .stageCount = count_of(stages),
                                                          .pStages = stages.data(),
                                                          .pVertexInputState = &input,
                                                          .pInputAssemblyState = &assembly,
                                                          .pViewportState = &viewport,
                                                          .pRasterizationState = &raster,
                                                          .pMultisampleState = &multisample,
                                                          .pDepthStencilState = &depth,
                                                          .pColorBlendState = &blend,
                                                          .pDynamicState = &dynamic,
                                                          .layout = *layout_});
}

vk::DescriptorImageInfo Pipelines::sampled(vk::ImageView view, Sampling sampling) const {
  return {*samplers_[static_cast<std::size_t>(sampling)], view,
          vk::ImageLayout::eShaderReadOnlyOptimal};
}

Binding Pipelines::bind_image(vk::ImageView view, Sampling sampling) const {
  Binding binding = lone_set(device_, *image_layout_, image_descriptors);
  const vk::DescriptorImageInfo image = sampled(view, sampling);
  const vk::WriteDescriptorSet write{.dstSet = binding.set,
                                     .descriptorCount = 1,
                                     .descriptorType = image_descriptors[0],
                                     .pImageInfo = &image};
  device_.logical.updateDescriptorSets(write, {});
  return binding;
}

Binding Pipelines::make_frame_set() const {
  return lone_set(device_, *frame_layout_, frame_descriptors);
}

void Pipelines::update_frame_set(vk::DescriptorSet set, const vk::DescriptorBufferInfo& frame,
                                 vk::ImageView shadows,
                                 const vk::DescriptorBufferInfo& quads) const {
  std::array<vk::WriteDescriptorSet, frame_descriptors.size()> writes;
  for (std::uint32_t at = 0; at < writes.size(); ++at) {
    writes[at] = vk::WriteDescriptorSet{.dstSet = set,
                                        .dstBinding = at,
                                        .descriptorCount = 1,
                                        .descriptorType = frame_descriptors[at]};
  }
  const vk::DescriptorImageInfo image = sampled(shadows, Sampling::shadow);
  writes[0].pBufferInfo = &frame;
  writes[1].pImageInfo = &image;
  writes[2].pBufferInfo = &quads;
  device_.logical.updateDescriptorSets(writes, {});
}

}  // namespace vitrine::render
