// The files of a project that the editor knows what to do with.
#pragma once

#include <QString>
#include <cstdint>
#include <string>
#include <vector>

#include "console/ui/icons.hpp"
#include "editor/model/operations.hpp"

namespace vitrine::editor {

using editing::AssetKind;

struct Asset {
  QString path;  // in the project, or the name of a built-in shape
  AssetKind kind = AssetKind::model;
  std::int64_t changed = 0;  // when, in milliseconds

  [[nodiscard]] QString name() const { return path.section('/', -1); }
  [[nodiscard]] QString folder() const { return path.section('/', 0, -2); }
  bool operator==(const Asset&) const = default;
};

// Sorted by kind and path. What is hidden, built or packaged does not count.
[[nodiscard]] std::vector<Asset> find_assets(const std::string& folder);
[[nodiscard]] app::Icon icon_of(AssetKind kind);
[[nodiscard]] constexpr bool can_be_placed(AssetKind kind) {
  return kind != AssetKind::scene && kind != AssetKind::font && kind != AssetKind::source;
}

}  // namespace vitrine::editor
