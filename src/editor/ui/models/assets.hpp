// The files of a project that the editor knows what to do with.
#pragma once

#include <QString>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "console/ui/icons.hpp"

namespace vitrine::editor {

enum class AssetKind : std::uint8_t { scene, prefab, model, image, sound, font, source, shape };

struct Asset {
  QString path;  // in the project, or the name of a built-in shape
  AssetKind kind = AssetKind::model;
  std::int64_t changed = 0;  // when, in milliseconds

  [[nodiscard]] QString name() const { return path.section('/', -1); }
  [[nodiscard]] QString folder() const { return path.section('/', 0, -2); }
  bool operator==(const Asset&) const = default;
};

[[nodiscard]] std::optional<AssetKind> kind_of_file(const QString& path);
// Sorted by kind and path. What is hidden, built or packaged does not count.
[[nodiscard]] std::vector<Asset> find_assets(const std::string& folder,
                                             std::optional<AssetKind> only = {});
[[nodiscard]] app::Icon icon_of(AssetKind kind);
[[nodiscard]] constexpr bool can_be_placed(AssetKind kind) {
  return kind != AssetKind::scene && kind != AssetKind::font && kind != AssetKind::source;
}

}  // namespace vitrine::editor
