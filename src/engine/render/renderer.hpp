// Draws a World into a window or off screen. It only reads the World, so a game runs the same with
// and without it, and a restore needs no special care.
#pragma once

#include <vitrine/engine/picking.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/math/view_style.hpp"

namespace vitrine::render {

struct WindowSurface {
  std::vector<const char*> instance_extensions;
  // Takes a VkInstance and gives a VkSurfaceKHR, which the Renderer then owns.
  std::function<Result<std::uint64_t>(void* instance)> create;
};

struct RendererOptions {
  std::optional<WindowSurface> window;  // Without one it draws off screen. It must outlive us.
  bool vsync = true;
  bool validate = false;  // Use the validation layers. So does VITRINE_VALIDATE=1.
  // Hears of each validation message, perhaps on another thread. The default prints it.
  std::function<void(const std::string& message)> report;
};

struct OverlayLine {
  Vec3 from{0, 0, 0};
  Vec3 to{0, 0, 0};
  Color color{1, 1, 1, 1};
  float width = 2;  // pixels
};

struct FrameOptions {
  std::uint32_t width = 1280;  // In pixels. With either 0 (minimised), nothing is drawn.
  std::uint32_t height = 720;
  Quality quality = Quality::automatic;  // VITRINE_QUALITY=low|medium|high replaces automatic.

  // For an editor.
  std::optional<Viewpoint> view;  // In place of the World's Camera. Its size is ignored.
  geometry::ViewMode mode = geometry::ViewMode::lit;
  geometry::Grid grid = geometry::Grid::none;
  bool screen_ui = true;
  std::span<const Entity> outlined;
  Color outline_color{1, 0.62F, 0.15F, 1};
  std::span<const OverlayLine> overlay;  // on top of everything
};

struct FrameStats {
  std::uint32_t draw_calls = 0;
  std::uint32_t meshes = 0;  // in view
  std::uint32_t culled = 0;
  std::uint32_t quads = 0;
  std::uint32_t lights = 0;
  std::uint32_t memory_blocks = 0;  // held from the driver
  double prepare_seconds = 0;  // From the World to submitted commands, less waiting for the device.
};

struct DeviceInfo {
  std::string name;
  bool software = false;
};

// bgra is the device's own order (QImage::Format_RGB32), and so a plain copy.
enum class PixelOrder : std::uint8_t { rgba, bgra };

class Renderer {
 public:
  // The World and the Library must outlive it. VITRINE_GPU=TEXT chooses a device by its name.
  static Result<std::unique_ptr<Renderer>> create(World& world, assets::Library& library,
                                                  const RendererOptions& options = {});
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  // Call it after transforms have been propagated. It does not wait for the picture.
  virtual Status draw(const FrameOptions& frame) = 0;
  // Waits for the last frame drawn, and copies it: width * height * 4 bytes, top row first, opaque.
  virtual Status read(std::span<std::uint8_t> pixels, PixelOrder order = PixelOrder::rgba) = 0;

  [[nodiscard]] virtual const FrameStats& stats() const = 0;
  [[nodiscard]] virtual const DeviceInfo& device() const = 0;
};

}  // namespace vitrine::render
