#include "editor/ui/scene_view/view_model.hpp"

#include "editor/model/component_lists.hpp"

namespace vitrine::editor {
namespace {

using editing::ViewAnswer;

// How far an asset's origin must be from a surface for it to touch that surface.
float clearance(const Box& bounds, Vec3 normal) {
  return glm::dot(bounds.size() / 2.0F, glm::abs(normal)) - glm::dot(bounds.center(), normal);
}

bool has_solid_shape(const std::string& asset) {
  const auto kind = editing::kind_of_file(asset);
  return kind != editing::AssetKind::image && kind != editing::AssetKind::sound;
}

bool is_widget(const editing::Scene& scene, const ObjectId& id) {
  if (id.empty()) return false;
  const editing::ComponentType* widget = scene.catalog()->find("vitrine::Widget");
  return widget != nullptr && editing::find_component(scene.components(id), {widget->written});
}

}  // namespace

ViewModel::ViewModel(State& shared) : state(shared), feed(shared) {
  feed.changed.listen(this, [this] { changed.notify(); });
  state.workspace.subjects.switched.listen(this, [this] { changed.notify(); });
  state.scene_opened.listen(this, [this] { meet_scene(); });
  state.mirrored.listen(this, [this] { survey(); });
  state.selection.changed.listen(this, [this] { update(); });
  state.focus_wanted.listen(this, [this] { focus(); });
  state.point_of_interest = [self = QPointer(this)] {
    if (!self) return Vec3{0};
    const Vec3 point = self->camera.ground_at(self->size_ / 2.0F, self->size_);
    const float step = round_step(self->camera.distance / 10);
    return Vec3{snapped(point.x, step), snapped(point.y, step), snapped(point.z, step)};
  };
  meet_scene();
}

void ViewModel::meet_scene() {
  if (!scene_path_.empty() && !surveying_) cameras_[scene_path_] = camera;
  scene_path_ = state.scene().path();
  const auto known = cameras_.find(scene_path_);
  surveying_ = known == cameras_.end();
  if (!surveying_) camera = known->second;
  update();
  survey();
}

void ViewModel::survey() {
  if (!surveying_ || !state.session().in_step()) return;
  feed.ask(editing::MeasureInView{}, [this, path = scene_path_](const ViewAnswer& scene) {
    if (path != scene_path_ || !std::exchange(surveying_, false)) return;
    camera = first_camera(scene.camera, scene.bounds, size_);
    update();
  });
}

void ViewModel::update() {
  constexpr std::array grids{geometry::Grid::yz, geometry::Grid::xz, geometry::Grid::xy};
  const bool draws = visible_ && (!surveying_ || state.playing());
  feed.show({.view = camera.viewpoint(draws ? glm::round(size_ * pixel_ratio_) : Vec2{0}),
             .pixel_ratio = pixel_ratio_,
             .mode = options.mode,
             .grid = options.grid ? grids[static_cast<std::size_t>(camera.grid_normal())]
                                  : geometry::Grid::none,
             .screen_ui = options.screen_ui || is_widget(state.scene(), state.selection.current()),
             .markers = options.markers,
             .dragging = dragging_});
  changed.notify();
}

void ViewModel::resize(Vec2 size, float pixel_ratio) {
  const bool visible = size.x > 0 && size.y > 0;
  if (visible == visible_ && (!visible || (size == size_ && pixel_ratio == pixel_ratio_))) return;
  visible_ = visible;
  if (visible) size_ = size;
  pixel_ratio_ = pixel_ratio;
  update();
}

void ViewModel::set_dragging(bool dragging) {
  if (std::exchange(dragging_, dragging) != dragging) update();
}

Viewpoint ViewModel::shown_viewpoint() const {
  const ViewFeed::Picture& picture = feed.picture(editing::HostRole::edit);
  Viewpoint view = picture.image.isNull() ? viewpoint() : picture.frame.view;
  view.size = size_;
  return view;
}

const editing::Marker* ViewModel::marker_at(Vec2 pixel) const {
  const Viewpoint view = shown_viewpoint();
  const editing::Marker* found = nullptr;
  float nearest = 1;
  for (const editing::Marker& marker : feed.picture(editing::HostRole::edit).frame.markers) {
    const std::optional<Vec2> at = view.to_screen(marker.position);
    const float radius = marker.kind == editing::Marker::Kind::empty ? 7 : 14;
    if (!at || glm::distance(*at, pixel) / radius >= nearest) continue;
    nearest = glm::distance(*at, pixel) / radius;
    found = &marker;
  }
  return found;
}

void ViewModel::select(const std::vector<ObjectId>& ids, Picking how) {
  std::vector<ObjectId> all;
  if (how != Picking::replace) all = state.selection.ids();
  const std::unordered_set<ObjectId> picked(ids.begin(), ids.end());
  std::erase_if(all, [&](const ObjectId& id) { return picked.contains(id); });
  for (const ObjectId& id : ids) {
    const bool leaves = how == Picking::toggle && state.selection.contains(id);
    if (!leaves && state.scene().exists(id)) all.push_back(id);
  }
  state.selection.select(std::move(all));
}

// A click takes a prefab's instance as a whole, and a second one the part.
void ViewModel::select_clicked(Entity entity, Picking how) {
  const ObjectId id = state.session().entities().id(entity);
  const ObjectId owner(document::owner_of(id));
  const bool within = how == Picking::replace && state.selection.ids().size() == 1 &&
                      document::owner_of(state.selection.current()) == owner;
  const bool deselects = how == Picking::toggle && state.selection.contains(id);
  const bool wants_part = deselects || (within && state.selection.current() != id);
  select({wants_part ? id : owner}, how);
}

void ViewModel::pick(Vec2 pixel, Picking how, bool miss_counts) {
  if (const editing::Marker* marker = marker_at(pixel)) return select_clicked(marker->entity, how);
  feed.ask(editing::PickInView{.view = shown_viewpoint(), .pixel = pixel},
           [this, how, miss_counts](const ViewAnswer& hit) {
             if (!hit.entities.empty()) return select_clicked(hit.entities.front(), how);
             if (miss_counts) select({}, how);
           });
}

void ViewModel::pick_within(Vec2 corner, Vec2 opposite, Picking how) {
  const Viewpoint view = shown_viewpoint();
  const Box area{{glm::min(corner, opposite), 0}, {glm::max(corner, opposite), 0}};
  std::vector<Entity> marked;
  for (const editing::Marker& marker : feed.picture(editing::HostRole::edit).frame.markers) {
    const std::optional<Vec2> at = view.to_screen(marker.position);
    if (at && area.contains({*at, 0})) marked.push_back(marker.entity);
  }
  feed.ask(editing::PickInView{.view = view, .pixel = corner, .opposite = opposite},
           [this, how, marked](const ViewAnswer& found) {
             std::vector<ObjectId> ids;
             for (const std::vector<Entity>* entities : {&marked, &found.entities}) {
               for (const Entity entity : *entities)
                 ids.emplace_back(document::owner_of(state.session().entities().id(entity)));
             }
             select(ids, how);
           });
}

void ViewModel::place(std::vector<std::string> assets, Vec2 pixel) {
  if (assets.empty()) return;
  const editing::PickInView question{
      .view = viewpoint(), .pixel = pixel, .asset = has_solid_shape(assets[0]) ? assets[0] : ""};
  feed.ask(question, [this, all = std::move(assets), pixel, eye = camera, size = size_,
                      path = scene_path_](const ViewAnswer& hit) {
    if (path != scene_path_) return;
    // Seen from the side, as in 2D, things go in the plane of the grid.
    const bool on_grid = !hit.point || (eye.side() && eye.side() != Side::top);
    Vec3 position = on_grid ? eye.ground_at(pixel, size) : *hit.point;
    Vec3 normal = on_grid ? Vec3{0} : hit.normal;
    if (on_grid) normal[eye.grid_normal()] = 1;
    if (hit.bounds && eye.grid_normal() == 1) position += normal * clearance(*hit.bounds, normal);
    const float fine = round_step(pixel_length(eye.viewpoint(size), position));
    for (int axis = 0; axis < 3; ++axis) {
      const bool slides = std::abs(normal[axis]) < 0.5F;
      position[axis] = snapped(position[axis], !slides        ? 1e-3F
                                               : options.snap ? options.steps.move
                                                              : fine);
    }
    const float spacing = hit.bounds ? std::ceil(hit.bounds->size().x * 1.25F) : 1;
    state.done(editing::place_assets(state.scene(), "Place", all, {}, position, spacing));
  });
}

void ViewModel::focus() {
  feed.ask(editing::MeasureInView{.entities = feed.selected_entities()},
           [this](const ViewAnswer& measured) {
             if (measured.bounds) camera.frame(*measured.bounds, size_);
             update();
           });
}

void ViewModel::look_through_game_camera() {
  feed.ask(editing::MeasureInView{.entities = {Entity{}}}, [this](const ViewAnswer& scene) {
    if (!scene.camera) return state.workspace.activity.warn("The scene has no Camera.");
    camera.stand_at(*scene.camera);
    update();
  });
}

void ViewModel::move_object_to_view() {
  editing::Scene& scene = state.scene();
  const ObjectId id = state.selection.current();
  const std::optional<document::Node> node = scene.node(id);
  if (!node) return;
  const Mat4 parent = editing::world_matrix(scene, node->parent);
  if (!std::isnormal(glm::determinant(parent))) return;
  const Transform eye{camera.orthographic ? camera.target : camera.position(),
                      {camera.pitch, camera.yaw, 0}};
  Transform local = Transform::from_matrix(glm::inverse(parent) * eye.matrix());
  for (int axis = 0; axis < 3; ++axis) {
    local.position[axis] = snapped(local.position[axis], 1e-3F);
    local.rotation[axis] = snapped(local.rotation[axis], 0.01F);
  }
  local.scale = editing::local_transform(scene, id).value_or(Transform{}).scale;
  state.done(editing::set_transform(scene, id, local));
}

}  // namespace vitrine::editor
