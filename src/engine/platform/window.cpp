#include "engine/platform/window.hpp"

#include "engine/platform/controls.hpp"
#include "engine/platform/gamepads.hpp"
#include "engine/platform/sdl.hpp"

#include <SDL_vulkan.h>

namespace vitrine::runtime {
static_assert(SDL_SCANCODE_RGUI + 1 == int{mouse_left});

struct Window::Handles {
  SDL_Window* window = nullptr;
  bool minimised = false;
  std::optional<Gamepads> pads;

  Handles() = default;
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles() {
    pads.reset();
    if (window != nullptr) SDL_DestroyWindow(window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
  }

  // SDL counts the pointer in points, which on some screens are several pixels.
  [[nodiscard]] Vec2 to_pixels(int x, int y) const {
    glm::ivec2 points{0}, pixels{0};
    SDL_GetWindowSize(window, &points.x, &points.y);
    SDL_Vulkan_GetDrawableSize(window, &pixels.x, &pixels.y);
    return Vec2{x, y} * Vec2{pixels} / Vec2{glm::max(points, 1)};
  }
};

Window::Window(std::unique_ptr<Handles> handles) : handles_(std::move(handles)) {}
Window::~Window() = default;

Result<std::unique_ptr<Window>> Window::open(const WindowOptions& options) {
  const auto failure = [](const std::string& reason) {
    return Error{"cannot open a window: " + reason + "; without a display, run the game headless"};
  };
  if (!start_sdl(SDL_INIT_VIDEO)) return failure(SDL_GetError());
  auto handles = std::make_unique<Handles>();
  // SDL falls back on a driver that shows nothing.
  const bool unseen = std::string_view{SDL_GetCurrentVideoDriver()} == "offscreen";
  if (unseen && options.vulkan) return failure("there is no display");
  const WindowPlace place = options.place.value_or(
      WindowPlace{SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.width, options.height});
  Uint32 flags = SDL_WINDOW_ALLOW_HIGHDPI;
  if (options.vulkan) flags |= SDL_WINDOW_VULKAN;
  if (options.resizable) flags |= SDL_WINDOW_RESIZABLE;
  if (options.fullscreen) flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
  handles->window =
      SDL_CreateWindow(options.title.c_str(), place.x, place.y, place.width, place.height, flags);
  if (handles->window == nullptr) return failure(SDL_GetError());
  if (options.place) {
    // X11's window managers put the frame where a new window asks to be, and not the picture. SDL
    // allows for the frame once an event has told it the size.
    SDL_PumpEvents();
    SDL_SetWindowPosition(handles->window, place.x, place.y);
  }
  handles->pads.emplace();
  return std::unique_ptr<Window>{new Window{std::move(handles)}};
}

std::vector<const char*> Window::vulkan_extensions() const {
  unsigned count = 0;
  SDL_Vulkan_GetInstanceExtensions(handles_->window, &count, nullptr);
  std::vector<const char*> names(count);
  SDL_Vulkan_GetInstanceExtensions(handles_->window, &count, names.data());
  return names;
}

Result<VkSurfaceKHR_T*> Window::create_surface(VkInstance_T* instance) const {
  VkSurfaceKHR surface{};
  if (SDL_Vulkan_CreateSurface(handles_->window, instance, &surface)) return surface;
  return Error{std::string{"Vulkan cannot draw to the window: "} + SDL_GetError()};
}

PixelSize Window::size() const {
  PixelSize size;
  if (!handles_->minimised) SDL_Vulkan_GetDrawableSize(handles_->window, &size.width, &size.height);
  return size;
}

bool Window::focused() const {
  return (SDL_GetWindowFlags(handles_->window) & SDL_WINDOW_INPUT_FOCUS) != 0;
}

int Window::refresh_rate() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handles_->window), &mode);
  return mode.refresh_rate > 0 ? mode.refresh_rate : 60;
}

void Window::resize(int width, int height) { SDL_SetWindowSize(handles_->window, width, height); }

WindowPlace Window::place() const {
  WindowPlace place;
  SDL_GetWindowPosition(handles_->window, &place.x, &place.y);
  SDL_GetWindowSize(handles_->window, &place.width, &place.height);
  return place;
}

void Window::set_place(const WindowPlace& place) {
  SDL_SetWindowPosition(handles_->window, place.x, place.y);
  resize(place.width, place.height);
}

void Window::set_minimised(bool minimised) {
  handles_->minimised = minimised;
  minimised ? SDL_MinimizeWindow(handles_->window) : SDL_RestoreWindow(handles_->window);
}

void Window::set_fullscreen(bool fullscreen) {
  SDL_SetWindowFullscreen(handles_->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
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
        if (event.window.event == SDL_WINDOWEVENT_MINIMIZED) handles_->minimised = true;
        if (event.window.event == SDL_WINDOWEVENT_RESTORED ||
            event.window.event == SDL_WINDOWEVENT_MAXIMIZED) {
          handles_->minimised = false;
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
          input.inject_mouse(handles_->to_pixels(event.motion.x, event.motion.y));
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
        handles_->pads->take(event, input);
        break;
    }
  }
  return open;
}

}  // namespace vitrine::runtime
