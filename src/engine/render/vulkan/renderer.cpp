#include "engine/render/renderer.hpp"

#include <vitrine/world.hpp>

#include <chrono>
#include <cstring>

#include "engine/render/canvas/canvas.hpp"
#include "engine/render/vulkan/painter.hpp"
#include "engine/render/vulkan/swapchain.hpp"
#include "game/wire/process.hpp"

namespace vitrine::render {
namespace {

constexpr std::uint64_t forever = ~std::uint64_t{0};

Quality automatic_quality(const DeviceInfo& device) {
  const std::string name = wire::environment_variable("VITRINE_QUALITY");
  if (name.empty()) return device.software ? Quality::low : Quality::high;
  if (name == "low") return Quality::low;
  if (name == "medium") return Quality::medium;
  if (name == "high") return Quality::high;
  throw std::runtime_error("VITRINE_QUALITY is \"" + name + "\"; make it low, medium or high");
}

QualitySettings settings_for(Quality quality) {
  switch (quality) {
    case Quality::low:
      return {.shadows = {2, 1024}};
    case Quality::medium:
      return {.shadows = {2, 1536}, .shadow_taps = 2, .smooth_edges = true};
    default:
      return {.shadows = {3, 2048}, .shadow_taps = 3, .samples = 4};
  }
}

// What one frame uses until the device has drawn it. There are two, so that the next one can be
// prepared meanwhile.
struct Frame {
  Frame(const Device& device, const Pipelines& pipelines)
      : pool(device.logical, vk::CommandPoolCreateInfo{.queueFamilyIndex = device.queue_family}),
        buffers(
            device.logical.allocateCommandBuffers({.commandPool = *pool, .commandBufferCount = 2})),
        drawn(device.logical, vk::FenceCreateInfo{.flags = vk::FenceCreateFlagBits::eSignaled}),
        window_ready(device.logical, vk::SemaphoreCreateInfo{}),
        set(pipelines.make_frame_set()),
        arena(device) {}

  [[nodiscard]] const CommandBuffer& uploading() const { return buffers[0]; }
  [[nodiscard]] const CommandBuffer& drawing() const { return buffers[1]; }

  vk::raii::CommandPool pool;
  std::vector<CommandBuffer> buffers;
  vk::raii::Fence drawn;
  vk::raii::Semaphore window_ready;
  Binding set;
  Arena arena;
  std::vector<std::shared_ptr<void>> retired;
};

void copy_swapping_red_and_blue(std::uint8_t* to, const std::byte* from, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += 4) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, from + at, 4);
    pixel = (pixel & 0xFF00FF00) | (pixel >> 16 & 0xFF) | (pixel & 0xFF) << 16;
    std::memcpy(to + at, &pixel, 4);
  }
}

class VulkanRenderer final : public Renderer {
 public:
  VulkanRenderer(World& world, assets::Library& library, const RendererOptions& options)
      : world_(world),
        device_(options),
        automatic_(automatic_quality(device_.info)),
        meshes_(world, library),
        canvas_(library) {
    if (options.window) swapchain_.emplace(device_, options.vsync);
  }

  ~VulkanRenderer() override {
    static_cast<void>(guarded([&] { device_.logical.waitIdle(); }));
  }

  Status draw(const FrameOptions& options) override {
    if (failure_) return *failure_;
    const std::uint32_t most = device_.limits.maxImageDimension2D;
    if (options.width > most || options.height > most) {
      return Error{"cannot draw a picture of " + std::to_string(options.width) + " x " +
                   std::to_string(options.height) + " pixels: " + device_.info.name + " allows " +
                   std::to_string(most) + " a side"};
    }
    stats_ = {};
    if (options.width == 0 || options.height == 0) return {};
    return guarded([&] { draw_frame(options); });
  }

  Status read(std::span<std::uint8_t> pixels, PixelOrder order) override {
    if (failure_) return *failure_;
    const vk::Extent2D size = targets_.picture.image.size;
    const std::size_t bytes = std::size_t{size.width} * size.height * 4;
    if (bytes == 0) return Error{"there is no picture to read: nothing has been drawn yet"};
    if (pixels.size() != bytes) {
      return Error{"the last picture takes " + std::to_string(bytes) + " bytes, not " +
                   std::to_string(pixels.size())};
    }
    return guarded([&] {
      download(bytes);
      if (order == PixelOrder::bgra) {
        std::memcpy(pixels.data(), download_.mapped, bytes);
      } else {
        copy_swapping_red_and_blue(pixels.data(), download_.mapped, bytes);
      }
    });
  }

  [[nodiscard]] const FrameStats& stats() const override { return stats_; }
  [[nodiscard]] const DeviceInfo& device() const override { return device_.info; }

 private:
  // A frame that fails half way leaves images in states that nobody knows, so a failure is final.
  template <class Job>
  Status guarded(const Job& job) {
    try {
      job();
      return {};
    } catch (const std::runtime_error& error) {
      failure_ = Error{"drawing on " + device_.info.name + " failed: " + error.what()};
      return *failure_;
    }
  }

  void wait_for(const Frame& frame) const {
    static_cast<void>(device_.logical.waitForFences(*frame.drawn, VK_TRUE, forever));
  }

  void begin(Frame& frame) const {
    wait_for(frame);
    frame.pool.reset();
    for (const CommandBuffer& commands : frame.buffers) {
      commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    }
  }

  // `filled` is for a frame that goes to the window.
  void submit(Frame& frame, vk::Semaphore filled = {}) const {
    for (const CommandBuffer& commands : frame.buffers) commands.end();
    const std::array buffers{*frame.uploading(), *frame.drawing()};
    const vk::PipelineStageFlags waiting = vk::PipelineStageFlagBits::eTransfer;
    device_.logical.resetFences(*frame.drawn);
    device_.queue.submit(vk::SubmitInfo{.waitSemaphoreCount = filled ? 1U : 0U,
                                        .pWaitSemaphores = &*frame.window_ready,
                                        .pWaitDstStageMask = &waiting,
                                        .commandBufferCount = count_of(buffers),
                                        .pCommandBuffers = buffers.data(),
                                        .signalSemaphoreCount = filled ? 1U : 0U,
                                        .pSignalSemaphores = &filled},
                         *frame.drawn);
  }

  void draw_frame(const FrameOptions& options) {
    Frame& frame = frames_[++frame_count_ % frames_.size()];
    begin(frame);
    const auto start = std::chrono::steady_clock::now();
    frame.retired.clear();
    frame.arena.reset();
    record(frame, options);
    stats_.prepare_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    Image& picture = targets_.picture.image;
    if (swapchain_ && swapchain_->acquire(picture.size, *frame.window_ready)) {
      submit(frame, swapchain_->fill(frame.drawing(), picture));
      swapchain_->present();
    } else {
      submit(frame);
    }
  }

  void record(Frame& frame, const FrameOptions& options) {
    const Vec2 size{options.width, options.height};
    Viewpoint view = options.view ? *options.view : viewpoint(world_, size);
    view.size = size;
    QualitySettings quality =
        settings_for(options.quality == Quality::automatic ? automatic_ : options.quality);
    if (options.mode != geometry::ViewMode::lit) quality.shadows.cascades = 0;
    Lighting lighting = gather_lighting(world_, view, quality.shadows);

    Slice instances;
    const MeshList& meshes =
        meshes_.prepare(view, lighting.casters, options.outlined, [&](std::size_t count) {
          instances = frame.arena.take(count * sizeof(MeshInstance));
          return reinterpret_cast<MeshInstance*>(instances.mapped);
        });
    if (meshes.casters.empty() || meshes.visible.empty()) lighting.cascades = 0;

    Slice quads;
    const canvas::DrawList& flat =
        canvas_.prepare(world_, canvas_viewpoint(view, options.screen_ui), [&](std::size_t count) {
          quads = frame.arena.take(count * sizeof(canvas::Quad));
          return std::span{reinterpret_cast<canvas::Quad*>(quads.mapped), count};
        });

    Uploads uploads{frame.uploading(), frame.arena, frame.retired};
    stats_.draw_calls =
        paint({options, view, quality, lighting, meshes, instances, flat, quads},
              {device_, pipelines_, copies_, targets_, uploads, frame.drawing(), frame.set.set});
    stats_.meshes = meshes.in_view;
    stats_.culled = meshes.culled;
    stats_.quads = count_of(flat.order);
    stats_.lights = lighting.lamps;
    stats_.memory_blocks = device_.allocator.blocks();
  }

  void download(std::size_t bytes) {
    if (download_.size < bytes) {
      download_ = {device_, bytes, vk::BufferUsageFlagBits::eTransferDst, Buffer::Place::host};
    }
    begin(reading_);
    const CommandBuffer& commands = reading_.drawing();
    Image& picture = targets_.picture.image;
    picture.use_as(commands, use::source);
    commands.copyImageToBuffer(
        *picture.handle, use::source.layout, *download_.handle,
        vk::BufferImageCopy{.imageSubresource = {vk::ImageAspectFlagBits::eColor, 0, 0, 1},
                            .imageExtent = {picture.size.width, picture.size.height, 1}});
    finish_copies(commands, Stage::eHost, Access::eHostRead);
    submit(reading_);
    wait_for(reading_);
  }

  World& world_;
  Device device_;
  Quality automatic_;
  MeshBatcher meshes_;
  canvas::Canvas canvas_;
  Pipelines pipelines_{device_};
  DeviceAssets copies_{device_, pipelines_};
  Targets targets_;
  Buffer download_;
  std::array<Frame, 2> frames_{Frame{device_, pipelines_}, Frame{device_, pipelines_}};
  Frame reading_{device_, pipelines_};
  std::optional<Swapchain> swapchain_;
  std::size_t frame_count_ = 0;
  FrameStats stats_;
  std::optional<Error> failure_;
};

}  // namespace

Result<std::unique_ptr<Renderer>> Renderer::create(World& world, assets::Library& library,
                                                   const RendererOptions& options) {
  try {
    return std::unique_ptr<Renderer>{std::make_unique<VulkanRenderer>(world, library, options)};
  } catch (const std::runtime_error& error) {
    return Error{std::string{"cannot draw: "} + error.what()};
  }
}

}  // namespace vitrine::render
