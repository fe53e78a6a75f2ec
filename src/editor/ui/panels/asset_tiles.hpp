// Assets as tiles with pictures, which can be dragged out. A picture is made when its tile is first
// seen, and again when its file has changed.
#pragma once

#include <QHash>
#include <QListWidget>
#include <vector>

#include "console/ui/jobs.hpp"
#include "editor/ui/models/assets.hpp"
#include "editor/ui/state.hpp"

namespace vitrine::editor {

class AssetTiles : public QListWidget {
 public:
  explicit AssetTiles(editor::State& state);

  void show_assets(std::vector<Asset> assets);
  [[nodiscard]] const Asset& asset_at(int row) const {
    return assets_[static_cast<std::size_t>(row)];
  }
  [[nodiscard]] QStringList selected_paths() const;
  // Null until it is ready, and for files that have none.
  [[nodiscard]] QPixmap picture_of(const Asset& asset);

 protected:
  bool event(QEvent* event) override;
  [[nodiscard]] QMimeData* mimeData(const QList<QListWidgetItem*>& items) const override;

 private:
  struct Picture {
    std::int64_t changed = -1;  // of the file, when it was asked for
    QPixmap pixmap;
  };

  void load_next_image();
  void take_picture(const QString& path, const QImage& image);

  editor::State& state_;
  std::vector<Asset> assets_;
  QHash<QString, Picture> pictures_;
  QStringList images_wanted_;
  app::Job loading_;
};

}  // namespace vitrine::editor
