#include "engine/host/editor_view_studio.hpp"

#include <vitrine/engine/scene.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/transform.hpp>

#include <algorithm>
#include <filesystem>

#include "base/file_names.hpp"
#include "base/paths.hpp"
#include "engine/assets/library.hpp"
#include "engine/math/projection.hpp"
#include "engine/transform/transforms.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::host {
namespace {

constexpr Color backdrop = Color::hex(0x565C69);
// Loading a larger one a second time, for its picture alone, would hold up the view.
constexpr std::uintmax_t largest_scene_shown = std::uintmax_t{1} << 20;

template <class... Ts>
void introduce(World& world) {
  (static_cast<void>(world.id<Ts>()), ...);
}

std::vector<Entity> spawn_asset(World& world, const std::string& asset) {
  if (detail::has_ending(asset, ".scene")) {
    Result<LoadedScene> scene = load_scene(world, asset);
    return scene ? std::move(scene->roots) : std::vector<Entity>{};
  }
  if (!detail::has_ending(asset, ".prefab")) return {world.spawn(Transform{}, Mesh{asset})};
  const Result<Entity> root = instantiate(world, asset);
  if (!root) return {};
  if (auto* transform = world.try_get<Transform>(*root)) transform->position = Vec3{0};
  return {*root};
}

// Sprites are seen from the front, and solid things from above a corner.
Viewpoint portrait_of(const Box& box, bool flat) {
  if (flat) {
    const float side = std::max({box.size().x, box.size().y, 1e-3F});
    return {.camera = {.projection = Projection::orthographic, .height = side * 1.25F},
            .position = box.center()};
  }
  constexpr float field_of_view = 28;
  const float radius = std::max(glm::length(box.size()) / 2, 1e-3F);
  const float distance = radius / std::sin(glm::radians(field_of_view) / 2);
  const Quat rotation = quat_from_angles({-25, 35, 0});
  return {.camera = {.field_of_view = field_of_view,
                     .near_plane = radius / 10,
                     .far_plane = distance * 3},
          .position = box.center() + rotation * Vec3{0, 0, distance},
          .rotation = rotation};
}

}  // namespace

World& Studio::cleared_world() {
  if (!world_) {
    world_ = std::make_unique<World>();
    introduce<Transform, Camera, Mesh, Material, Sun, PointLight, SpotLight, Environment, Hidden,
              Sprite, TileMap, Text>(*world_);
    set_scene_folder(*world_, folder_, [](const std::string&) {});
  }
  for (const Entity entity : std::exchange(shown_, {})) world_->destroy(entity);
  forget_prefabs(*world_);
  return *world_;
}

std::optional<Box> Studio::measure(const std::string& asset) {
  World& world = cleared_world();
  shown_ = spawn_asset(world, asset);
  runtime::update_transforms(world);
  const Entity stage = world.spawn();
  for (const Entity root : shown_) world.set_parent(root, stage);
  shown_ = {stage};
  Picker picker(world, library_);
  std::optional<Box> box;
  // Measuring is what asks for the files.
  do {
    box = picker.bounds(stage);
  } while (library_.finish());
  return box;
}

void Studio::queue(const std::string& asset) {
  if (detail::has_ending(asset, ".scene")) {
    std::error_code error;
    const std::uintmax_t size =
        std::filesystem::file_size(detail::native_path(document::join_path(folder_, asset)), error);
    if (!error && size > largest_scene_shown) return;
  }
  if (std::find(waiting_.begin(), waiting_.end(), asset) == waiting_.end())
    waiting_.push_back(asset);
}

std::optional<editing::Thumbnail> Studio::work() {
  constexpr int side = editing::Thumbnail::side;
  editing::Thumbnail thumbnail{std::move(waiting_.front()),
                               std::vector<std::uint8_t>(std::size_t{side} * side * 4)};
  waiting_.pop_front();
  const std::optional<Box> box = measure(thumbnail.asset);
  if (!box) return std::nullopt;
  World& world = *world_;
  if (!renderer_) {
    auto renderer = render::Renderer::create(world, library_);
    if (!renderer) return std::nullopt;
    renderer_ = std::move(*renderer);
  }
  if (world.query<const Environment>().empty()) {
    shown_.push_back(world.spawn(
        Environment{.sky = backdrop, .horizon = backdrop, .ground = backdrop, .fog = 0}));
  }
  render::FrameOptions frame{
      .width = side, .height = side, .quality = Quality::high, .screen_ui = false};
  if (!detail::has_ending(thumbnail.asset, ".scene") || world.query<const Camera>().empty())
    frame.view = portrait_of(*box, world.query<const Mesh>().empty());
  do {
    if (!renderer_->draw(frame)) return std::nullopt;
  } while (library_.finish());
  if (!renderer_->read(thumbnail.pixels, render::PixelOrder::bgra)) return std::nullopt;
  return thumbnail;
}

}  // namespace vitrine::host
