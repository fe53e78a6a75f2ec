#include "editor/ui/scene_view/transformer.hpp"

#include <algorithm>

#include "editor/model/operations.hpp"

namespace vitrine::editor {

Transformer::Transformer(ViewModel& model) : model_(model) {
  State& state = model.state;
  const auto forget = [this] {
    pivot_.reset();
    model_.changed.notify();
  };
  state.scene_changed.listen(this, forget);
  state.types_changed.listen(this, forget);
  state.selection.changed.listen(this, forget);
  state.scene_opened.listen(this, [this] { drag_.reset(); });
}

// Of the last `most` in the selection.
std::vector<Transformer::Dragged> Transformer::dragged(std::size_t most) const {
  const editing::Scene& scene = model_.state.scene();
  const editing::Ids all = model_.state.selection.ids();
  std::vector<Dragged> objects;
  for (const ObjectId& id : editing::topmost(scene, all.last(std::min(all.size(), most)))) {
    const std::optional<Transform> local = editing::local_transform(scene, id);
    const std::optional<document::Node> node = scene.node(id);
    if (local && node) objects.push_back({id, *local, editing::world_matrix(scene, node->parent)});
  }
  return objects;
}

Transformer::Pivot Transformer::find_pivot() const {
  // Enough to stand for a selection of any size.
  const std::vector<Dragged> objects = dragged(500);
  if (objects.empty()) return {};
  glm::dvec3 sum{0};
  for (const Dragged& object : objects)
    sum += glm::dvec3{object.parent * Vec4{object.start.position, 1}};
  const Dragged& last = objects.back();
  const Mat4 unscaled = Transform{.rotation = last.start.rotation}.matrix();
  return {Vec3{sum / static_cast<double>(objects.size())},
          Transform::from_matrix(last.parent * unscaled).orientation(), true};
}

std::optional<Gizmo> Transformer::gizmo(const Viewpoint& view) const {
  const ViewOptions& options = model_.options;
  if (options.tool == Tool::select || !model_.state.obstacle().isEmpty()) return std::nullopt;
  if (!pivot_) pivot_ = find_pivot();
  if (!pivot_->exists) return std::nullopt;
  // A Transform can only be scaled along its own axes.
  const bool local = options.local_axes || options.tool == Tool::scale;
  return Gizmo{options.tool, pivot_->position, local ? pivot_->orientation : Quat{1, 0, 0, 0},
               view};
}

void Transformer::begin(Handle handle, Vec2 pixel) {
  const std::optional<Gizmo> taken = gizmo(model_.viewpoint());
  if (!taken) return;
  objects_ = dragged(model_.state.selection.ids().size());
  gesture_ = model_.state.new_gesture();
  drag_.emplace(*taken, handle, pixel);
}

void Transformer::move_to(Vec2 pixel, bool invert_snap) {
  if (!drag_) return;
  const ViewOptions& options = model_.options;
  GizmoDrag& drag = *drag_;
  drag.move_to(pixel, options.snap != invert_snap ? std::optional{options.steps} : std::nullopt);
  const Tool tool = drag.gizmo().tool;
  const char* label = tool == Tool::move ? "Move" : tool == Tool::rotate ? "Rotate" : "Scale";
  editing::Scene& scene = model_.state.scene();
  const Status moved = scene.edit(label, gesture_, [&]() -> Status {
    for (const auto& [id, start, parent] : objects_) {
      Status set = editing::set_transform(scene, id, drag.applied_to(start, parent), gesture_);
      if (!set) return set;
    }
    return {};
  });
  if (!model_.state.done(moved)) cancel();
}

void Transformer::finish() {
  if (drag_ && !drag_->changes_anything()) cancel();
  drag_.reset();
}

void Transformer::cancel() {
  if (!drag_) return;
  drag_.reset();
  model_.state.scene().cancel(gesture_);
  model_.state.done(Status{});
}

}  // namespace vitrine::editor
