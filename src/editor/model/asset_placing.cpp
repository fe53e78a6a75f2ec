#include "base/file_names.hpp"
#include "base/text/text.hpp"
#include "editor/model/operations.hpp"
#include "project/document/fields.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editing {
namespace {

// From the header of a PNG or JPEG file; zero for anything else.
Vec2 size_in_pixels(std::string_view file) {
  const auto number = [&](std::size_t at) -> std::size_t {
    if (at + 2 > file.size()) return 0;
    return std::size_t{static_cast<unsigned char>(file[at])} << 8 |
           static_cast<unsigned char>(file[at + 1]);
  };
  if (file.starts_with("\x89PNG")) return {number(18), number(22)};
  if (!file.starts_with("\xFF\xD8")) return Vec2{0};
  for (std::size_t at = 2; number(at) >= 0xFF00; at += 2 + number(at + 2)) {
    if (number(at) >= 0xFFC0 && number(at) <= 0xFFC2) return {number(at + 7), number(at + 5)};
  }
  return Vec2{0};
}

// One unit high.
Vec2 image_proportions(const std::string& path) {
  const Result<document::TextFile> file = document::read_text_file(path);
  const Vec2 size = file ? size_in_pixels(file->text) : Vec2{0};
  return size.x > 0 && size.y > 0 ? size / size.y : Vec2{1};
}

}  // namespace

std::optional<AssetKind> kind_of_file(std::string_view path) {
  using enum AssetKind;
  static constexpr std::pair<const char*, AssetKind> endings[] = {
      {".scene", scene}, {".prefab", prefab}, {".glb", model},  {".gltf", model}, {".obj", model},
      {".png", image},   {".jpg", image},     {".jpeg", image}, {".wav", sound},  {".ttf", font},
      {".otf", font},    {".lua", source},    {".cpp", source}, {".hpp", source}, {".h", source}};
  for (const auto& [ending, kind] : endings) {
    if (detail::has_ending(path, ending)) return kind;
  }
  return {};
}

Result<ObjectId> place_asset(Scene& scene, const std::string& path, const ObjectId& parent,
                             std::optional<Vec3> position) {
  if (!document::stays_in_project(path))
    return Error{path + " is outside the project; copy it into the project's assets first"};
  const std::string file = path.substr(path.rfind('/') + 1);
  const std::optional<AssetKind> kind = kind_of_file(file);
  NewObject object{.name = file.substr(0, file.rfind('.')), .parent = parent, .position = position};
  if (!object.name.empty()) object.name[0] = text::upper_letter(object.name[0]);
  const auto show_with = [&](const char* type, const char* field) {
    object.components.push_back({.type = type, .fields = {{field, text::quote(path)}}});
  };
  if (kind == AssetKind::prefab) {
    object.prefab = path;
    object.name.clear();
  } else if (kind == AssetKind::model || path.find_first_of("./") == path.npos) {
    show_with("vitrine::Mesh", "model");
  } else if (kind == AssetKind::image) {
    show_with("vitrine::Sprite", "image");
    const Vec2 size = image_proportions(document::join_path(scene.prefabs().folder(), path));
    document::FieldContext none;
    object.components.back().fields.push_back({"size", value_text({type_of<Vec2>(), &size}, none)});
  } else if (kind == AssetKind::sound) {
    show_with("vitrine::Sound", "clip");
  } else {
    return Error{path + " cannot be placed: it is no model, image, sound or prefab"};
  }
  return create(scene, std::move(object));
}

Result<std::vector<ObjectId>> place_assets(Scene& scene, std::string label,
                                           std::span<const std::string> paths,
                                           const ObjectId& parent, std::optional<Vec3> position,
                                           float spacing) {
  return scene.make(std::move(label), [&]() -> Result<std::vector<ObjectId>> {
    std::vector<ObjectId> placed;
    for (const std::string& path : paths) {
      const Result<ObjectId> id = place_asset(scene, path, parent, position);
      if (!id) return id.error();
      placed.push_back(*id);
      if (position) position->x += spacing;
    }
    return placed;
  });
}

}  // namespace vitrine::editing
