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
    } else if (const auto kind = editing::kind_of_file(path.toStdString())) {
      found.push_back({path, *kind, entry.lastModified().toMSecsSinceEpoch()});
    }
  }
}

}  // namespace

std::vector<Asset> find_assets(const std::string& folder) {
  std::vector<Asset> found;
  collect_assets(QDir(app::to_qt(folder)), {}, found);
  for (const char* shape : editing::built_in_shapes) found.push_back({shape, AssetKind::shape});
  std::ranges::stable_sort(found, {}, &Asset::kind);
  return found;
}

app::Icon icon_of(AssetKind kind) {
  using app::Icon;
  static constexpr Icon icons[] = {Icon::globe, Icon::prefab, Icon::cube,   Icon::image,
                                   Icon::sound, Icon::text,   Icon::script, Icon::cube};
  return icons[static_cast<std::size_t>(kind)];
}

}  // namespace vitrine::editor
