#include "engine/platform/window.hpp"

#include "engine/platform/controls.hpp"
#include "engine/platform/sdl.hpp"

#include <SDL_vulkan.h>

namespace vitrine::runtime {
namespace {

static_assert(SDL_SCANCODE_RGUI + 1 == int{mouse_left});

// SDL counts the pointer in points, which on some screens are several pixels.
Vec2 to_pixels(SDL_Window* window, int x, int y) {
  glm::ivec2 points{0}, pixels{0};
  SDL_GetWindowSize(window, &points.x, &points.y);
  SDL_Vulkan_GetDrawableSize(window, &pixels.x, &pixels.y);
  return Vec2{x, y} * Vec2{pixels} / Vec2{glm::max(points, 1)};
}

}  // namespace

Window::~Window() {
  pads_.reset();
  if (window_ != nullptr) SDL_DestroyWindow(window_);
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

Result<std::unique_ptr<Window>> Window::open(const WindowOptions& options) {
  const auto failure = [](const std::string& reason) {
    return Error{"cannot open a window: " + reason + "; without a display, run the game headless"};
  };
  if (!start_sdl(SDL_INIT_VIDEO)) return failure(SDL_GetError());
  std::unique_ptr<Window> opened{new Window};
  // SDL falls back on a driver that shows nothing.
  const bool unseen = std::string_view{SDL_GetCurrentVideoDriver()} == "offscreen";
  if (unseen && options.vulkan) return failure("there is no display");
  const WindowPlace place = options.place.value_or(
      WindowPlace{SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.width, options.height});
  Uint32 flags = SDL_WINDOW_ALLOW_HIGHDPI;
  if (options.vulkan) flags |= SDL_WINDOW_VULKAN;
  if (options.resizable) flags |= SDL_WINDOW_RESIZABLE;
  if (options.fullscreen) flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
  opened->window_ =
      SDL_CreateWindow(options.title.c_str(), place.x, place.y, place.width, place.height, flags);
  if (opened->window_ == nullptr) return failure(SDL_GetError());
  if (options.place) {
    // X11's window managers put the frame where a new window asks to be, and not the picture. SDL
    // allows for the frame once an event has told it the size.
    SDL_PumpEvents();
    SDL_SetWindowPosition(opened->window_, place.x, place.y);
  }
  opened->pads_.emplace();
  return opened;
}

std::vector<const char*> Window::vulkan_extensions() const {
  unsigned count = 0;
  SDL_Vulkan_GetInstanceExtensions(window_, &count, nullptr);
  std::vector<const char*> names(count);
  SDL_Vulkan_GetInstanceExtensions(window_, &count, names.data());
  return names;
}

Result<VkSurfaceKHR_T*> Window::create_surface(VkInstance_T* instance) const {
  VkSurfaceKHR surface{};
  if (SDL_Vulkan_CreateSurface(window_, instance, &surface)) return surface;
  return Error{std::string{"Vulkan cannot draw to the window: "} + SDL_GetError()};
}

PixelSize Window::size() const {
  PixelSize size;
  if (!minimised_) SDL_Vulkan_GetDrawableSize(window_, &size.width, &size.height);
  return size;
}

bool Window::focused() const { return (SDL_GetWindowFlags(window_) & SDL_WINDOW_INPUT_FOCUS) != 0; }

int Window::refresh_rate() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_), &mode);
  return mode.refresh_rate > 0 ? mode.refresh_rate : 60;
}

void Window::resize(int width, int height) { SDL_SetWindowSize(window_, width, height); }

WindowPlace Window::place() const {
  WindowPlace place;
  SDL_GetWindowPosition(window_, &place.x, &place.y);
  SDL_GetWindowSize(window_, &place.width, &place.height);
  return place;
}

void Window::set_place(const WindowPlace& place) {
  SDL_SetWindowPosition(window_, place.x, place.y);
  resize(place.width, place.height);
}

void Window::set_minimised(bool minimised) {
  minimised_ = minimised;
  minimised ? SDL_MinimizeWindow(window_) : SDL_RestoreWindow(window_);
}

void Window::set_fullscreen(bool fullscreen) {
  SDL_SetWindowFullscreen(window_, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::capture_mouse(bool captured) {
  SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

bool Window::poll(Input& input) {
  bool open = true;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    switch (event.type) {
      case SDL_QUIT:
        open = false;
        break;
      case SDL_WINDOWEVENT:
        // SDL itself lets go of the keys when the window loses the focus.
        if (event.window.event == SDL_WINDOWEVENT_CLOSE) open = false;
        if (event.window.event == SDL_WINDOWEVENT_MINIMIZED) minimised_ = true;
        if (event.window.event == SDL_WINDOWEVENT_RESTORED ||
            event.window.event == SDL_WINDOWEVENT_MAXIMIZED) {
          minimised_ = false;
        }
        break;
      case SDL_KEYDOWN:
      case SDL_KEYUP:
        if (const Control key = event.key.keysym.scancode; key < mouse_left) {
          pass_on(input, key, event.key.state);
        }
        break;
      case SDL_TEXTINPUT:
        input.inject_text(event.text.text);
        break;
      case SDL_MOUSEMOTION:
        if (SDL_GetRelativeMouseMode()) {
          input.inject_motion({event.motion.xrel, event.motion.yrel});
        } else {
          input.inject_mouse(to_pixels(window_, event.motion.x, event.motion.y));
        }
        break;
      case SDL_MOUSEBUTTONDOWN:
      case SDL_MOUSEBUTTONUP:
        if (event.button.button >= SDL_BUTTON_LEFT && event.button.button <= SDL_BUTTON_X2) {
          pass_on(input, mouse_left + event.button.button - SDL_BUTTON_LEFT, event.button.state);
        }
        break;
      case SDL_MOUSEWHEEL:
        input.inject_wheel(event.wheel.preciseY);
        break;
      default:
        pads_->take(event, input);
        break;
    }
  }
  return open;
}

}  // namespace vitrine::runtime
