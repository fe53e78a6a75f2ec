#include "editor/ui/models/assets.hpp"

#include <QDateTime>
#include <QDir>
#include <algorithm>

#include "console/ui/text.hpp"

namespace vitrine::editor {
namespace {

void collect_assets(const QDir& folder, const QString& prefix, std::vector<Asset>& found) {
  for (const QFileInfo& entry : folder.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
    const QString path = prefix + entry.fileName();
    if (entry.isDir()) {
      const bool made =
          path == "build" || path == "dist" || QFile::exists(entry.filePath() + "/CMakeCache.txt");
      const bool loops =
          entry.isSymLink() && folder.canonicalPath().startsWith(entry.canonicalFilePath());
      constexpr int deepest = 16;
      if (!made && !loops && path.count('/') < deepest)
        collect_assets(QDir(entry.filePath()), path + '/', found);
    } else if (const auto kind = kind_of_file(path)) {
      found.push_back({path, *kind, entry.lastModified().toMSecsSinceEpoch()});
    }
  }
}

}  // namespace

std::optional<AssetKind> kind_of_file(const QString& path) {
  using enum AssetKind;
  static constexpr std::pair<const char*, AssetKind> endings[] = {
      {".scene", scene}, {".prefab", prefab}, {".glb", model},  {".gltf", model}, {".obj", model},
      {".png", image},   {".jpg", image},     {".jpeg", image}, {".wav", sound},  {".ttf", font},
      {".otf", font},    {".lua", source},    {".cpp", source}, {".hpp", source}, {".h", source}};
  for (const auto& [ending, kind] : endings) {
    if (path.endsWith(QLatin1String(ending), Qt::CaseInsensitive)) return kind;
  }
  return {};
}

std::vector<Asset> find_assets(const std::string& folder, std::optional<AssetKind> only) {
  std::vector<Asset> found;
  collect_assets(QDir(app::to_qt(folder)), {}, found);
  for (const char* shape : {"cube", "sphere", "plane", "cylinder", "cone", "capsule"}) {
    found.push_back({shape, AssetKind::shape});
  }
  std::erase_if(found, [&](const Asset& asset) { return only && asset.kind != *only; });
  std::stable_sort(found.begin(), found.end(),
                   [](const Asset& a, const Asset& b) { return a.kind < b.kind; });
  return found;
}

app::Icon icon_of(AssetKind kind) {
  using app::Icon;
  static constexpr Icon icons[] = {Icon::globe, Icon::prefab, Icon::cube,   Icon::image,
                                   Icon::sound, Icon::text,   Icon::script, Icon::cube};
  return icons[static_cast<std::size_t>(kind)];
}

}  // namespace vitrine::editor
