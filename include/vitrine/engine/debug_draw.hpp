#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/math.hpp>

#include <string>
#include <vector>

namespace vitrine {

// A resource: lines and notes in the world, drawn over it. Each lasts one frame, or `seconds`.
struct DebugDraw {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};
  static constexpr Color green{0.3F, 1, 0.4F, 1};

  struct Line {
    Vec3 from;
    Vec3 to;
    Color color;
    float seconds = 0;
  };
  struct Note {
    std::string text;
    Vec3 at;
    Color color;
    float seconds = 0;
  };

  void line(Vec3 from, Vec3 to, Color color = green, float seconds = 0);
  void arrow(Vec3 from, Vec3 to, Color color = green, float seconds = 0);
  // These two lie in the XY plane.
  void rectangle(Vec3 center, Vec2 size, Color color = green, float seconds = 0);
  void circle(Vec3 center, float radius, Color color = green, float seconds = 0);
  void box(Vec3 center, Vec3 size, Color color = green, float seconds = 0);
  void sphere(Vec3 center, float radius, Color color = green, float seconds = 0);
  // The same size on the screen at any distance.
  void text(Vec3 at, std::string text, Color color = green, float seconds = 0);

  std::vector<Line> lines;
  std::vector<Note> notes;
};

}  // namespace vitrine
