#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/assets/built_in.hpp"

namespace vitrine::assets {

namespace {

using Triple = std::array<float, 3>;
constexpr float half_turn = std::numbers::pi_v<float>;

// A unit square that faces along right x up, moved `out` in that direction.
void add_square(Model& model, Triple right, Triple up, float out) {
  const Triple normal{right[1] * up[2] - right[2] * up[1], right[2] * up[0] - right[0] * up[2],
                      right[0] * up[1] - right[1] * up[0]};
  const auto first = static_cast<std::uint32_t>(model.vertices.size());
  for (const std::array<float, 2> uv : {std::array<float, 2>{0, 1}, {1, 1}, {1, 0}, {0, 0}}) {
    Vertex vertex{.normal = normal, .uv = uv};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      vertex.position[axis] =
          right[axis] * (uv[0] - 0.5F) + up[axis] * (0.5F - uv[1]) + normal[axis] * out;
    }
    model.vertices.push_back(vertex);
  }
  for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U})
    model.indices.push_back(first + corner);
}

// A point of an outline that is turned about the Y axis.
struct OutlinePoint {
  float radius;
  float y;
  float normal_out;
  float normal_y;
};

// The outline runs downwards on the outside.
void add_turned(Model& model, const std::vector<OutlinePoint>& outline) {
  constexpr std::uint32_t sides = 28;
  const auto first = static_cast<std::uint32_t>(model.vertices.size());
  const auto rings = static_cast<std::uint32_t>(outline.size());
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    const OutlinePoint& point = outline[ring];
    for (std::uint32_t side = 0; side <= sides; ++side) {
      const float u = static_cast<float>(side) / sides;
      const float x = std::sin(2 * half_turn * u);
      const float z = std::cos(2 * half_turn * u);
      model.vertices.push_back({{point.radius * x, point.y, point.radius * z},
                                {point.normal_out * x, point.normal_y, point.normal_out * z},
                                {u, static_cast<float>(ring) / static_cast<float>(rings - 1)}});
      if (ring == 0 || side == 0) continue;
      const std::uint32_t lower = first + ring * (sides + 1) + side;
      const std::uint32_t upper = lower - sides - 1;
      // A ring on the axis is one point, and would give triangles with no area.
      if (point.radius > 1e-6F)
        model.indices.insert(model.indices.end(), {upper, lower - 1, lower});
      if (outline[ring - 1].radius > 1e-6F) {
        model.indices.insert(model.indices.end(), {upper, upper - 1, lower - 1});
      }
    }
  }
}

// Angles are in half turns from the top.
void add_arc(std::vector<OutlinePoint>& outline, std::array<float, 2> centre, float radius,
             float from, float to, int steps) {
  for (int step = 0; step <= steps; ++step) {
    const float part = static_cast<float>(step) / static_cast<float>(steps);
    const float out = std::sin(half_turn * std::lerp(from, to, part));
    const float up = std::cos(half_turn * std::lerp(from, to, part));
    outline.push_back({centre[0] + radius * out, centre[1] + radius * up, out, up});
  }
}

void add_base(Model& model) { add_turned(model, {{0.5F, -0.5F, 0, -1}, {0, -0.5F, 0, -1}}); }

}  // namespace

void measure(Model& model) {
  model.min = model.max = model.vertices.empty() ? Triple{} : model.vertices[0].position;
  for (const Vertex& vertex : model.vertices) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      model.min[axis] = std::min(model.min[axis], vertex.position[axis]);
      model.max[axis] = std::max(model.max[axis], vertex.position[axis]);
    }
  }
}

std::optional<Model> built_in_model(std::string_view name) {
  Model model;
  std::vector<OutlinePoint> outline;
  if (name.empty() || name == "cube") {
    for (const float sign : {1.0F, -1.0F}) {
      add_square(model, {sign, 0, 0}, {0, 1, 0}, 0.5F);
      add_square(model, {0, 0, sign}, {0, 1, 0}, 0.5F);
      add_square(model, {1, 0, 0}, {0, 0, sign}, 0.5F);
    }
  } else if (name == "plane") {
    add_square(model, {1, 0, 0}, {0, 0, -1}, 0);
  } else if (name == "quad") {
    add_square(model, {1, 0, 0}, {0, 1, 0}, 0);
  } else if (name == "sphere") {
    add_arc(outline, {0, 0}, 0.5F, 0, 1, 14);
  } else if (name == "capsule") {
    add_arc(outline, {0, 0.5F}, 0.5F, 0, 0.5F, 7);
    add_arc(outline, {0, -0.5F}, 0.5F, 0.5F, 1, 7);
  } else if (name == "torus") {
    add_arc(outline, {0.375F, 0}, 0.125F, 0, 2, 12);
  } else if (name == "cylinder") {
    add_turned(model, {{0, 0.5F, 0, 1}, {0.5F, 0.5F, 0, 1}});
    add_base(model);
    outline = {{0.5F, 0.5F, 1, 0}, {0.5F, -0.5F, 1, 0}};
  } else if (name == "cone") {
    add_base(model);
    // The rings between hide the facets that the one point at the tip would cause.
    for (const float down : {0.0F, 0.08F, 0.35F, 1.0F}) {
      outline.push_back({down / 2, 0.5F - down, 2 / std::sqrt(5.0F), 1 / std::sqrt(5.0F)});
    }
  } else {
    return std::nullopt;
  }
  if (!outline.empty()) add_turned(model, outline);
  model.parts.push_back({.index_count = static_cast<std::uint32_t>(model.indices.size()),
                         .double_sided = name == "quad"});
  measure(model);
  return model;
}

Model broken_model() {
  Model model = built_in_model("cube").value_or(Model{});
  model.parts.at(0).texture = std::make_shared<const Image>(broken_image());
  return model;
}

}  // namespace vitrine::assets
