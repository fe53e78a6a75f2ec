// What the editor's scene view and a host say to each other. Pictures go through shared memory, one
// at a time: the host leaves that memory alone from FrameReady until FrameTaken.
#pragma once

#include <vitrine/engine/picking.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/math/view_style.hpp"

namespace vitrine::editing {

// ---- From the editor

// A host draws nothing before the first. A game heeds only the size.
struct ViewSettings {
  std::uint64_t serial = 0;
  Viewpoint view{.size = {0, 0}};  // Its size is in device pixels, and 0 while it is hidden.
  float pixel_ratio = 1;
  geometry::ViewMode mode = geometry::ViewMode::lit;
  geometry::Grid grid = geometry::Grid::none;
  bool screen_ui = false;
  bool markers = true;
  bool dragging = false;  // Speed counts for more than looks.
};

struct ViewSelection {
  std::vector<Entity> entities;
};

struct FrameTaken {};

// These two get a ViewAnswer.
struct PickInView {
  std::uint64_t request = 0;
  Viewpoint view;
  Vec2 pixel{0};
  std::optional<Vec2> opposite;  // With it, all that a rectangle touches.
  std::string asset;             // One that is about to be put there, to have it measured.
};
struct MeasureInView {
  std::uint64_t request = 0;
  std::vector<Entity> entities;  // None stands for all.
};

struct DrawThumbnail {
  std::string asset;
};

struct GameInput {
  enum class Kind : std::uint8_t { control, pointer, motion, wheel, text, focus };

  Kind kind = Kind::control;
  std::string text;  // The control's name, or what was typed.
  Vec2 value{0};     // A single number is in x.
};

// ---- From a host

// Stands for an object that draws nothing.
struct Marker {
  enum class Kind : std::uint8_t { camera, light, sound, empty };

  Entity entity;
  Vec3 position{0};
  Kind kind = Kind::empty;
};

struct FrameReady {
  std::uint64_t serial = 0;  // of the settings that it follows
  Viewpoint view;            // Its size is the picture's, in blue, green, red and alpha.
  std::string memory;
  std::uint64_t memory_size = 0;
  bool draft = false;  // A better one will follow.
  bool captures_mouse = false;
  std::vector<Marker> markers;
};

struct CannotDraw {
  std::string problem;
};

struct ViewAnswer {
  std::uint64_t request = 0;
  std::vector<Entity> entities;
  std::optional<Vec3> point;  // on the surface that was picked
  Vec3 normal{0, 1, 0};
  std::optional<Box> bounds;
  std::optional<Viewpoint> camera;  // The scene's own, if it has one.
};

struct Thumbnail {
  static constexpr int side = 192;

  std::string asset;
  std::vector<std::uint8_t> pixels;  // as a frame's
};

}  // namespace vitrine::editing
