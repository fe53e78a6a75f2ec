// Joins the geometry of views to what is drawn in them: models, and the canvas's quads.
#pragma once

#include "engine/assets/content.hpp"
#include "engine/math/projection.hpp"
#include "engine/render/canvas/canvas.hpp"

namespace vitrine::render {

[[nodiscard]] inline canvas::Viewpoint canvas_viewpoint(const Viewpoint& view, bool widgets) {
  return {.view = geometry::view_matrix(view),
          .projection = geometry::projection_matrix(view),
          .size = view.size,
          .widgets = widgets};
}

[[nodiscard]] inline Box box_of(const assets::Model& model) {
  return {{model.min[0], model.min[1], model.min[2]}, {model.max[0], model.max[1], model.max[2]}};
}

[[nodiscard]] inline Box box_of(const canvas::Quad& quad) {
  const Vec3 half = (glm::abs(quad.across) + glm::abs(quad.down)) * 0.5F;
  return {quad.center - half, quad.center + half};
}

}  // namespace vitrine::render
