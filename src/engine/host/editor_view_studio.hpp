// Sets assets up in a World of their own, to measure them and to take their thumbnails. That World
// knows only the engine's components, so none of the game's code runs in it.
#pragma once

#include <vitrine/world.hpp>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/editor_link/view_messages.hpp"
#include "engine/render/renderer.hpp"

namespace vitrine::host {

// An asset is a model, a built-in shape, a prefab or a scene.
class Studio {
 public:
  Studio(assets::Library& library, std::string folder)
      : library_(library), folder_(std::move(folder)) {}

  // Around its own origin. Nothing if it cannot be read, or draws nothing.
  [[nodiscard]] std::optional<Box> measure(const std::string& asset);

  void queue(const std::string& asset);
  [[nodiscard]] bool has_work() const { return !waiting_.empty(); }
  // Draws the next in the queue, if there is anything to see of it.
  [[nodiscard]] std::optional<editing::Thumbnail> work();

 private:
  World& cleared_world();

  assets::Library& library_;
  std::string folder_;
  std::unique_ptr<World> world_;
  std::unique_ptr<render::Renderer> renderer_;
  std::vector<Entity> shown_;
  std::deque<std::string> waiting_;
};

}  // namespace vitrine::host
