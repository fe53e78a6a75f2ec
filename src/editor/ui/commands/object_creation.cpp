// New objects, from the built-in kinds and from the project's assets.
#include "base/letters.hpp"
#include "console/ui/pickers.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/assets.hpp"
#include "editor/ui/pickers.hpp"

namespace vitrine::editor {

std::optional<Vec3> new_position(const State& state) {
  return state.point_of_interest ? std::optional(state.point_of_interest()) : std::nullopt;
}

void pick_object_to_create(State& state, QPoint place) {
  std::vector<app::PickItem> items;
  const auto offer = [&](const std::string& name, const char* detail, Icon icon,
                         const std::vector<document::Component>& components) {
    items.push_back({.text = app::to_qt(name),
                     .detail = detail,
                     .icon = icon,
                     .choose = [&state, name, components](bool) {
                       state.done(editing::create(state.scene(), {.name = name,
                                                                  .position = new_position(state),
                                                                  .components = components}));
                     }});
  };
  const auto with = [](const char* type, const char* field, const std::string& value) {
    return document::Component{.type = type, .fields = {{field, value}}};
  };
  offer("Object", "empty", Icon::object, {});
  for (const std::string shape : editing::built_in_shapes) {
    offer(text::upper_letter(shape[0]) + shape.substr(1), "3D", Icon::cube,
          {with("vitrine::Mesh", "model", '"' + shape + '"'), {"vitrine::Material"}});
  }
  offer("Sprite", "2D", Icon::image, {{"vitrine::Sprite"}});
  offer("Text", "in the world", Icon::text, {with("vitrine::Text", "text", "\"Text\"")});
  offer("Label", "on the screen", Icon::text,
        {{"vitrine::Widget"}, with("vitrine::Label", "text", "\"Label\"")});
  offer("Button", "on the screen", Icon::pointer,
        {{"vitrine::Widget"}, {"vitrine::Button"}, with("vitrine::Label", "text", "\"Button\"")});
  offer("Camera", "", Icon::camera, {{"vitrine::Camera"}});
  offer("Sun", "", Icon::light,
        {with("vitrine::Transform", "rotation", "(-50, -30, 0)"), {"vitrine::Sun"}});
  offer("Point light", "", Icon::light, {{"vitrine::PointLight"}});
  offer("Spot light", "", Icon::light,
        {with("vitrine::Transform", "rotation", "(-90, 0, 0)"), {"vitrine::SpotLight"}});
  offer("Sound", "", Icon::sound, {{"vitrine::Sound"}});
  for (const Asset& asset : find_assets(state.folder)) {
    if (!can_be_placed(asset.kind) || asset.kind == AssetKind::shape) continue;
    items.push_back({.text = asset.name(),
                     .detail = asset.folder(),
                     .icon = icon_of(asset.kind),
                     .choose = [&state, path = asset.path](bool) { place_assets(state, {path}); }});
  }
  app::open_pick_list(&state.workspace.window, place, std::move(items),
                      {.prompt = "The object to create"});
}

void place_assets(State& state, const QStringList& paths, const ObjectId& parent) {
  if (!state.obstacle().isEmpty()) return state.workspace.activity.warn(state.obstacle());
  std::vector<std::string> assets;
  for (const QString& path : paths) assets.push_back(path.toStdString());
  state.done(editing::place_assets(state.scene(),
                                   "Place " + paths.join(", ").left(40).toStdString(), assets,
                                   parent, parent.empty() ? new_position(state) : std::nullopt));
}

}  // namespace vitrine::editor
