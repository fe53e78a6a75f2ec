#include "engine/render/vulkan/painter.hpp"

#include <algorithm>

#include "engine/render/colors.hpp"

namespace vitrine::render {
namespace {

// The styles of shaders/surface.glsl.
enum class MeshShading : std::uint32_t { lit, unlit, faceted, wire };
enum class Parts : std::uint8_t { all, opaque, see_through };

constexpr std::uint32_t all_quad_shadings = 15;

struct Pass {
  Target* color = nullptr;
  Target* depth = nullptr;
  Target* resolved = nullptr;
  std::optional<Vec4> clear_color;
  std::optional<float> clear_depth;  // Without it, the depth is that of the last pass.
  bool keep_depth = false;
};

class Painter : PaintingTools {
 public:
  Painter(const Scene& scene, const PaintingTools& tools)
      : PaintingTools(tools),
        scene_(scene),
        size_{scene.options.width, scene.options.height},
        to_clip_(scene.view.world_to_clip()) {}

  std::uint32_t paint() {
    bind_frame();
    paint_shadows();
    const std::optional<geometry::ScreenArea> outline = paint_mask();
    begin_picture();

    const FrameOptions& options = scene_.options;
    const Depth behind_meshes = attachments_.depth == depth_format ? Depth::test : Depth::ignore;
    draw_lines(grid_lines(options.grid, scene_.view), behind_meshes);
    const Slice order = uploads.arena.copy(scene_.canvas.order);
    draw_quads(scene_.canvas.world, order, to_clip_, behind_meshes);
    draw_lines(debug_lines(scene_.canvas.lines), behind_meshes);
    if (outline) draw_outline(*outline);
    Mat4 from_pixels{1};
    from_pixels[0][0] = 2 / scene_.view.size.x;
    from_pixels[1][1] = 2 / scene_.view.size.y;
    from_pixels[3] = {-1, -1, 0.5F, 1};
    draw_quads(scene_.canvas.screen, order, from_pixels, Depth::ignore);
    draw_lines(overlay_lines(options.overlay), Depth::ignore);
    commands.endRendering();
    return draw_calls_;
  }

 private:
  // ---- Passes

  void bind_frame() {
    const std::uint32_t side = scene_.quality.shadows.side;
    const std::uint32_t cascades = scene_.lighting.cascades;
    if (cascades > 0 || !*targets.shadows.image.handle) {
      fit(targets.shadows, cascades > 0 ? vk::Extent2D{side * cascades, side} : vk::Extent2D{1, 1},
          shadow_format);
      if (cascades == 0) targets.shadows.image.use_as(commands, use::sampled);
    }
    const Slice block = uploads.arena.copy(std::span{&scene_.lighting.block, 1});
    const Slice quads = scene_.quads.buffer ? scene_.quads : block;
    // There is room for every sprite, and those in view come first.
    const auto reach = std::min<vk::DeviceSize>(quads.size, device.limits.maxStorageBufferRange);
    pipelines.update_frame_set(frame_set, {block.buffer, block.offset, sizeof(FrameBlock)},
                               *targets.shadows.image.view, {quads.buffer, quads.offset, reach});
    commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, pipelines.layout(), 0, frame_set,
                                {});
  }

  void paint_shadows() {
    if (scene_.lighting.cascades == 0) return;
    const std::uint32_t side = scene_.quality.shadows.side;
    begin({.depth = &targets.shadows, .clear_depth = 1.0F});
    for (std::uint32_t cascade = 0; cascade < scene_.lighting.cascades; ++cascade) {
      set_viewport({{static_cast<int>(cascade * side), 0}, {side, side}});
      draw_meshes(scene_.meshes.casters, {.program = Program::shadow, .depth = Depth::write},
                  scene_.lighting.to_cascade[cascade], Parts::all);
    }
    commands.endRendering();
    targets.shadows.image.use_as(commands, use::sampled);
  }

  // Returns where the outlined entities are, if any is drawn.
  std::optional<geometry::ScreenArea> paint_mask() {
    if (scene_.options.outlined.empty()) return std::nullopt;
    std::vector<Entity> chosen(scene_.options.outlined.begin(), scene_.options.outlined.end());
    std::sort(chosen.begin(), chosen.end());
    std::optional<Box> bounds = scene_.meshes.outlined_bounds;
    std::vector<std::uint32_t> order;
    std::vector<canvas::Batch> batches;
    for (canvas::Batch batch : scene_.canvas.world) {
      const std::uint32_t first = count_of(order);
      for (const auto index : std::span{scene_.canvas.order}.subspan(batch.first, batch.count)) {
        const canvas::Quad& quad = scene_.canvas.quads[index];
        if (!std::binary_search(chosen.begin(), chosen.end(), quad.entity)) continue;
        order.push_back(index);
        geometry::include(bounds, box_of(quad));
      }
      batch.first = first;
      batch.count = count_of(order) - first;
      if (batch.count > 0) batches.push_back(batch);
    }
    if (!bounds) return std::nullopt;

    begin({.color = &fit(targets.mask, size_, mask_format), .clear_color = Vec4{0}});
    draw_meshes(scene_.meshes.outlined, {.program = Program::mask}, to_clip_, Parts::all);
    draw_quads(batches, uploads.arena.copy(order), to_clip_, Depth::ignore);
    commands.endRendering();
    targets.mask.image.use_as(commands, use::sampled);
    return geometry::area_of(to_clip_, *bounds);
  }

  // Draws the meshes and the sky, and leaves a pass open for the rest.
  void begin_picture() {
    const FrameBlock& block = scene_.lighting.block;
    const bool lit = scene_.options.mode == geometry::ViewMode::lit;
    const bool flat = geometry::is_flat(scene_.view);
    const bool plain_sky = block.sky == block.horizon && (flat || block.ground == block.horizon);
    // A picture of sprites alone needs no depth, and smooths its own edges.
    const bool solid = !scene_.meshes.visible.empty();
    const std::uint32_t samples = solid || !device.info.software ? scene_.quality.samples : 1;
    const bool smooth = solid && scene_.quality.smooth_edges;

    Pass pass{.color = &fit(targets.picture, size_, picture_format), .keep_depth = smooth};
    if (samples > 1) pass.resolved = pass.color;
    if (samples > 1 || smooth) pass.color = &fit(targets.rough, size_, picture_format, samples);
    if (solid) {
      pass.depth = &fit(targets.depth, size_, depth_format, samples);
      pass.clear_depth = 0.0F;
    }
    if (plain_sky) pass.clear_color = Vec4{Vec3{block.sky}, 1};
    if (!lit) pass.clear_color = Vec4{0.13F, 0.14F, 0.165F, 1};
    begin(pass);

    PipelineKey meshes{.program = Program::mesh, .depth = Depth::write};
    meshes.wire = scene_.options.mode == geometry::ViewMode::wireframe;
    draw_meshes(scene_.meshes.visible, meshes, to_clip_, lit ? Parts::opaque : Parts::all);
    if (!pass.clear_color) {
      cover({.program = Program::sky,
             .depth = solid ? Depth::test : Depth::ignore,
             .variant = {.style = flat ? 1U : 0U}});
    }
    if (lit) {
      draw_meshes(scene_.meshes.visible,
                  {.program = Program::mesh, .depth = Depth::test, .blended = true}, to_clip_,
                  Parts::see_through);
    }
    if (!smooth) return;

    commands.endRendering();
    targets.rough.image.use_as(commands, use::sampled);
    begin({.color = &targets.picture, .depth = &targets.depth});
    bind_target(targets.rough);
    cover({.program = Program::smooth_edges});
  }

  // ---- Draw calls

  void draw_meshes(const std::vector<MeshRun>& runs, const PipelineKey& key, const Mat4& to_clip,
                   Parts wanted) {
    for (const MeshRun& run : runs) {
      const assets::Model& model = *run.kind.model->value;
      if (model.indices.empty() || (wanted == Parts::see_through && !run.kind.sorted)) continue;
      DeviceModel& copy = copies.model(*run.kind.model, uploads);
      commands.bindVertexBuffers(0, {*copy.buffer.handle, scene_.instances.buffer},
                                 {0, scene_.instances.offset});
      commands.bindIndexBuffer(*copy.buffer.handle, copy.indices, vk::IndexType::eUint32);
      for (const assets::ModelPart& part : model.parts) {
        const bool see_through = run.kind.blended || part.transparent;
        if (wanted != Parts::all && see_through != (wanted == Parts::see_through)) continue;
        if (key.program == Program::shadow && part.transparent && part.color[3] < 0.5F) continue;
        bind_part(key, run.kind, copy, part);
        commands.setCullMode(part.double_sided || key.wire ? vk::CullModeFlagBits::eNone
                                                           : vk::CullModeFlagBits::eBack);
        commands.setFrontFace(run.mirrored ? vk::FrontFace::eClockwise
                                           : vk::FrontFace::eCounterClockwise);
        push({.to_clip = to_clip,
              .color = {part.color[0], part.color[1], part.color[2], part.color[3]},
              .emissive = {part.emissive[0], part.emissive[1], part.emissive[2], 0},
              .surface = {part.metallic, part.roughness, key.blended ? 0 : 1, 0}});
        commands.drawIndexed(part.index_count, run.count, part.first_index, 0, run.first);
        ++draw_calls_;
      }
    }
  }

  void bind_part(PipelineKey key, const MeshKind& kind, DeviceModel& model,
                 const assets::ModelPart& part) {
    const Sampling sampling = kind.pixelated ? Sampling::pixelated : Sampling::tiled;
    const assets::Image* image = part.texture.get();
    if (kind.texture != nullptr) {
      // While it loads, the plain colour is better than a hole.
      image = kind.texture->state != assets::State::loading ? kind.texture->value.get() : nullptr;
    }
    if (scene_.options.mode != geometry::ViewMode::lit) image = nullptr;
    bind_image(image == nullptr          ? copies.blank(uploads)
               : kind.texture != nullptr ? copies.image(*kind.texture, sampling, uploads)
                                         : copies.image(model, *image, sampling, uploads));

    Variant& variant = key.variant;
    variant.cut_out = image != nullptr && !image->opaque && !key.blended;
    if (key.program == Program::mesh) {
      MeshShading shading = kind.unlit ? MeshShading::unlit : MeshShading::lit;
      if (scene_.options.mode == geometry::ViewMode::meshes_only) shading = MeshShading::faceted;
      if (key.wire) shading = MeshShading::wire;
      variant.style = static_cast<std::uint32_t>(shading);
      variant.textured = image != nullptr;
      if (shading == MeshShading::lit) {
        variant.has_lamps = scene_.lighting.lamps > 0;
        variant.cascades = scene_.lighting.cascades;
        variant.shadow_taps = scene_.quality.shadow_taps;
      }
    }
    bind(key);
  }

  void draw_quads(const std::vector<canvas::Batch>& batches, const Slice& order,
                  const Mat4& to_clip, Depth depth) {
    if (batches.empty()) return;
    commands.bindVertexBuffers(1, order.buffer, order.offset);
    push({.to_clip = to_clip});
    for (const canvas::Batch& batch : batches) {
      bind_flat({.program = Program::quads,
                 .depth = depth,
                 .blended = true,
                 .variant = {.style = device.info.software ? batch.shadings : all_quad_shadings,
                             .cut_out = attachments_.color == mask_format}});
      bind_image(copies.image(batch.texture, uploads));
      commands.draw(4, batch.count, 0, batch.first);
      ++draw_calls_;
    }
  }

  void draw_lines(const std::vector<LineInstance>& lines, Depth depth) {
    if (lines.empty()) return;
    const Slice copy = uploads.arena.copy(lines);
    commands.bindVertexBuffers(1, copy.buffer, copy.offset);
    push({.to_clip = to_clip_});
    bind_flat({.program = Program::lines, .depth = depth, .blended = true});
    commands.draw(4, count_of(lines), 0, 0);
    ++draw_calls_;
  }

  void draw_outline(const geometry::ScreenArea& area) {
    constexpr float margin = 4;
    const Vec2 size = scene_.view.size;
    const glm::ivec2 low{glm::clamp(area.min * size - margin, Vec2{0}, size)};
    const glm::uvec2 extent{glm::clamp(area.max * size + margin, Vec2{low}, size) - Vec2{low}};
    commands.setScissor(0, vk::Rect2D{{low.x, low.y}, {extent.x, extent.y}});
    bind_target(targets.mask);
    push({.color = as_vector(scene_.options.outline_color)});
    cover({.program = Program::outline, .blended = true});
    set_viewport({{0, 0}, size_});
  }

  void cover(const PipelineKey& key) {
    bind_flat(key);
    commands.draw(3, 1, 0, 0);
    ++draw_calls_;
  }

  // ---- State

  Target& fit(Target& target, vk::Extent2D size, vk::Format format, std::uint32_t samples = 1) {
    if (target.image.size == size && target.samples == samples) return target;
    using Usage = vk::ImageUsageFlagBits;
    const bool is_depth = format == depth_format || format == shadow_format;
    vk::ImageUsageFlags usage = is_depth ? Usage::eDepthStencilAttachment : Usage::eColorAttachment;
    if (&target == &targets.picture) {
      usage |= Usage::eTransferSrc;
    } else if (samples == 1 && format != depth_format) {
      usage |= Usage::eSampled;
    }
    uploads.retired.push_back(std::make_shared<Target>(std::move(target)));
    target = {.image = Image{device, {size, format, usage, samples}}, .samples = samples};
    return target;
  }

  void begin(const Pass& pass) {
    const auto attach = [&](Target& target, const Use& use) {
      target.image.use_as(commands, use);
      return vk::RenderingAttachmentInfo{.imageView = *target.image.view,
                                         .imageLayout = use.layout,
                                         .loadOp = vk::AttachmentLoadOp::eClear};
    };
    const Target& any = pass.color != nullptr ? *pass.color : *pass.depth;
    attachments_ = {.samples = any.samples};
    vk::RenderingAttachmentInfo color;
    vk::RenderingAttachmentInfo depth;
    if (pass.color != nullptr) {
      attachments_.color = pass.color == &targets.mask ? mask_format : picture_format;
      color = attach(*pass.color, use::color);
      const Vec4 clear = pass.clear_color.value_or(Vec4{0});
      color.clearValue.color.float32 = std::array{clear.x, clear.y, clear.z, clear.w};
      if (!pass.clear_color) color.loadOp = vk::AttachmentLoadOp::eDontCare;
    }
    if (pass.resolved != nullptr) {
      color.resolveMode = vk::ResolveModeFlagBits::eAverage;
      color.resolveImageView = attach(*pass.resolved, use::color).imageView;
      color.resolveImageLayout = use::color.layout;
      color.storeOp = vk::AttachmentStoreOp::eDontCare;
    }
    if (pass.depth != nullptr) {
      attachments_.depth = pass.depth == &targets.shadows ? shadow_format : depth_format;
      depth = attach(*pass.depth, use::depth);
      depth.clearValue.depthStencil = vk::ClearDepthStencilValue{pass.clear_depth.value_or(0), 0};
      if (!pass.clear_depth) depth.loadOp = vk::AttachmentLoadOp::eLoad;
      if (pass.color != nullptr && !pass.keep_depth)
        depth.storeOp = vk::AttachmentStoreOp::eDontCare;
    }
    commands.beginRendering({.renderArea = {{0, 0}, any.image.size},
                             .layerCount = 1,
                             .colorAttachmentCount = pass.color != nullptr ? 1U : 0U,
                             .pColorAttachments = &color,
                             .pDepthAttachment = pass.depth != nullptr ? &depth : nullptr});
    set_viewport({{0, 0}, any.image.size});
    bound_pipeline_ = nullptr;
  }

  void set_viewport(const vk::Rect2D& area) {
    const Vec4 at{area.offset.x, area.offset.y, area.extent.width, area.extent.height};
    commands.setViewport(0, vk::Viewport{at.x, at.y, at.z, at.w, 0, 1});
    commands.setScissor(0, area);
  }

  void bind(PipelineKey key) {
    key.attachments = attachments_;
    const vk::Pipeline pipeline = pipelines.get(key);
    if (std::exchange(bound_pipeline_, pipeline) == pipeline) return;
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, pipeline);
  }

  void bind_flat(const PipelineKey& key) {
    bind(key);
    commands.setCullMode(vk::CullModeFlagBits::eNone);
    commands.setFrontFace(vk::FrontFace::eCounterClockwise);
  }

  void bind_image(vk::DescriptorSet set) {
    if (std::exchange(bound_image_, set) == set) return;
    commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, pipelines.layout(), 1, set, {});
  }

  void bind_target(Target& target) {
    if (!target.binding.set) {
      target.binding = pipelines.bind_image(*target.image.view, Sampling::clamped);
    }
    bind_image(target.binding.set);
  }

  void push(const DrawBlock& block) {
    commands.pushConstants<DrawBlock>(pipelines.layout(), both_stages, 0, block);
  }

  const Scene& scene_;
  vk::Extent2D size_;
  Mat4 to_clip_;
  Attachments attachments_;
  vk::Pipeline bound_pipeline_;
  vk::DescriptorSet bound_image_;
  std::uint32_t draw_calls_ = 0;
};

}  // namespace

std::uint32_t paint(const Scene& scene, const PaintingTools& tools) {
  return Painter{scene, tools}.paint();
}

}  // namespace vitrine::render
