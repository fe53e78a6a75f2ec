// An Engine's window, renderer and pictures.
#include <algorithm>
#include <bit>

#include "engine/assets/image_file.hpp"
#include "engine/loop/parts.hpp"
#include "engine/transform/transforms.hpp"

namespace vitrine {
namespace engine {
namespace {

int fit_side(int pixels) { return std::clamp(pixels, 1, assets::Image::max_side); }

Result<std::unique_ptr<render::Renderer>> new_renderer(Parts& parts, runtime::Window* window) {
  render::RendererOptions options{.vsync = parts.project.window.vsync,
                                  .report = [log = parts.log](const std::string& message) {
                                    log.write({LogLevel::error, LogSource::engine, message});
                                  }};
  if (window != nullptr) {
    const auto create = [window](void* instance) -> Result<std::uint64_t> {
      const auto surface = window->create_surface(static_cast<VkInstance_T*>(instance));
      if (!surface) return surface.error();
      return std::bit_cast<std::uint64_t>(*surface);
    };
    options.window = render::WindowSurface{window->vulkan_extensions(), create};
  }
  return render::Renderer::create(parts.world, parts.assets, options);
}

Status open_renderer(Parts& parts) {
  auto renderer = new_renderer(parts, parts.window.get());
  if (!renderer) return renderer.error();
  parts.renderer = *std::move(renderer);
  return {};
}

render::FrameOptions frame_of(const Parts& parts) {
  const Screen& screen = parts.world.resource<Screen>();
  render::FrameOptions frame = parts.frame;
  frame.width = static_cast<std::uint32_t>(fit_side(screen.width));
  frame.height = static_cast<std::uint32_t>(fit_side(screen.height));
  return frame;
}

}  // namespace

Status open_display(Parts& parts) {
  if (parts.options.display == Display::window) {
    parts.shown = parts.world.resource<Screen>();
    auto window = runtime::Window::open({.title = parts.options.title,
                                         .width = parts.shown.width,
                                         .height = parts.shown.height,
                                         .fullscreen = parts.shown.fullscreen,
                                         .resizable = parts.project.window.resizable,
                                         .place = parts.opening_place});
    if (!window) return window.error();
    parts.window = *std::move(window);
    parts.shown.capture_mouse = false;
    parts.renderer.reset();  // A picture may have made one that has no window.
  }
  const bool needs_one = parts.options.display != Display::headless && !parts.renderer;
  return needs_one ? open_renderer(parts) : Status{};
}

void attend_window(Parts& parts) {
  runtime::Window& window = *parts.window;
  Screen& screen = parts.world.resource<Screen>();
  if (screen.fullscreen != parts.shown.fullscreen) window.set_fullscreen(screen.fullscreen);
  if (screen.capture_mouse != parts.shown.capture_mouse) window.capture_mouse(screen.capture_mouse);
  if (!window.poll(parts.world.resource<Input>())) parts.closed = true;
  if (const runtime::PixelSize size = window.size(); size.width > 0 && size.height > 0) {
    screen.width = size.width;
    screen.height = size.height;
  }
  screen.focused = window.focused();
  parts.shown = screen;
}

void draw_frame(Parts& parts) {
  if (parts.options.display == Display::headless || !parts.renderer) return;
  if (parts.window && parts.window->size().width == 0) return;
  if (const Status drawn = parts.renderer->draw(frame_of(parts)); !drawn) parts.fail(drawn.error());
}

GlobalTransform camera_ear(World& world) {
  Viewpoint view = viewpoint(world, world.resource<Screen>().size());
  // How far a 2D camera is from its plane cannot be seen, and so should not be heard.
  const bool is_2d = view.camera.projection == Projection::orthographic &&
                     (view.rotation * Vec3{0, 0, 1}).z > 0.999F;
  if (is_2d) view.position.z = 0;
  return GlobalTransform::of({view.position, angles_from_quat(view.rotation)});
}

}  // namespace engine

Viewpoint Engine::viewpoint() {
  const Vec2 size = world().resource<Screen>().size();
  Viewpoint view = parts_->frame.view ? *parts_->frame.view : vitrine::viewpoint(world(), size);
  view.size = size;
  return view;
}

Picker& Engine::picker() {
  if (!parts_->picker) parts_->picker = std::make_unique<Picker>(world(), parts_->assets);
  return *parts_->picker;
}

void Engine::resize(int width, int height) {
  Screen& screen = world().resource<Screen>();
  screen.width = engine::fit_side(width);
  screen.height = engine::fit_side(height);
  if (parts_->window) parts_->window->resize(screen.width, screen.height);
}

std::optional<WindowPlace> Engine::window_place() const {
  return parts_->window ? std::optional{parts_->window->place()} : std::nullopt;
}

void Engine::set_window_place(const WindowPlace& place) {
  parts_->opening_place = place;
  if (parts_->window) parts_->window->set_place(place);
}

Result<Picture> Engine::picture() {
  engine::Parts& parts = *parts_;
  if (const Status started = start(); !started) return started.error();
  if (!parts.renderer) {
    if (const Status opened = engine::open_renderer(parts); !opened) return opened.error();
  }
  runtime::update_transforms(world());
  render::FrameOptions frame = engine::frame_of(parts);
  if (frame.quality == Quality::automatic) frame.quality = Quality::high;
  // Drawing is what asks for assets.
  do {
    if (const Status drawn = parts.renderer->draw(frame); !drawn) return drawn.error();
  } while (parts.assets.finish());
  Picture picture{static_cast<int>(frame.width), static_cast<int>(frame.height),
                  std::vector<std::uint8_t>(std::size_t{frame.width} * frame.height * 4)};
  if (const Status read = parts.renderer->read(picture.pixels); !read) return read.error();
  return picture;
}

Status Engine::save_picture(const std::string& png_file) {
  Result<Picture> taken = picture();
  if (!taken) return taken.error();
  return assets::write_png(png_file, {taken->width, taken->height, std::move(taken->pixels)});
}

}  // namespace vitrine
