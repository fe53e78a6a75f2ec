// A window that Vulkan can draw to, with its keyboard, mouse and gamepads. Main thread only.
#pragma once

#include <vitrine/engine/app.hpp>
#include <vitrine/status.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/platform/gamepads.hpp"

struct SDL_Window;
// What VkInstance and VkSurfaceKHR point to.
struct VkInstance_T;
struct VkSurfaceKHR_T;

namespace vitrine::runtime {

struct WindowOptions {
  std::string title = "Vitrine";
  int width = 1280;
  int height = 720;
  bool fullscreen = false;
  bool resizable = true;
  std::optional<WindowPlace> place;
  bool vulkan = true;  // Without it, the window only takes input.
};

struct PixelSize {
  int width = 0;
  int height = 0;

  bool operator==(const PixelSize&) const = default;
};

class Window {
 public:
  static Result<std::unique_ptr<Window>> open(const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // The instance extensions that create_surface() needs.
  [[nodiscard]] std::vector<const char*> vulkan_extensions() const;
  // The caller destroys the surface, before the Window.
  Result<VkSurfaceKHR_T*> create_surface(VkInstance_T* instance) const;

  // Of what is drawn, now. It is 0 by 0 while minimised.
  [[nodiscard]] PixelSize size() const;
  [[nodiscard]] bool focused() const;
  [[nodiscard]] int refresh_rate() const;
  void resize(int width, int height);
  [[nodiscard]] WindowPlace place() const;
  void set_place(const WindowPlace& place);
  void set_minimised(bool minimised);
  void set_fullscreen(bool fullscreen);
  void capture_mouse(bool captured);

  // Passes on what the player has done. False if they closed the window.
  bool poll(Input& input);

 private:
  Window() = default;

  SDL_Window* window_ = nullptr;
  bool minimised_ = false;
  std::optional<Gamepads> pads_;
};

}  // namespace vitrine::runtime
