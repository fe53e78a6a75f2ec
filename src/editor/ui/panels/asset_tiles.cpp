#include "editor/ui/panels/asset_tiles.hpp"

#include <QImageReader>
#include <QKeyEvent>
#include <QMimeData>
#include <QPainter>
#include <QPainterPath>
#include <QStyledItemDelegate>

#include "console/ui/widgets/assembly.hpp"

namespace vitrine::editor {
namespace {

constexpr int picture_size = 72;
constexpr int tile_width = 100;

class TilePainter : public QStyledItemDelegate {
 public:
  explicit TilePainter(AssetTiles& tiles) : QStyledItemDelegate(&tiles), tiles_(tiles) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                               const QModelIndex&) const override {
    return {tile_width, picture_size + option.fontMetrics.height() + 16};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const app::Colors& c = app::colors();
    const Asset& asset = tiles_.asset_at(index.row());
    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter->setPen(Qt::NoPen);
    if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver)) {
      painter->setBrush(option.state.testFlag(QStyle::State_Selected) ? c.selection : c.panel);
      painter->drawRoundedRect(option.rect, 6, 6);
    }
    const QRect frame(option.rect.left() + (tile_width - picture_size) / 2, option.rect.top() + 6,
                      picture_size, picture_size);
    const QRect caption(option.rect.left() + 2, frame.bottom() + 5, tile_width - 4,
                        option.fontMetrics.height());
    painter->setPen(c.text);
    painter->drawText(
        caption, Qt::AlignCenter,
        option.fontMetrics.elidedText(asset.name(), Qt::ElideMiddle, caption.width()));

    QPainterPath outline;
    outline.addRoundedRect(frame, 6, 6);
    painter->fillPath(outline, c.raised);
    painter->setClipPath(outline);
    QPixmap picture = tiles_.picture_of(asset);
    QRect box(0, 0, 32, 32);
    if (picture.isNull()) {
      picture =
          app::icon_pixmap(icon_of(asset.kind), c.dim, box.width(), tiles_.devicePixelRatioF());
    } else {
      box.setSize(picture.size().scaled(
          frame.size() - (asset.kind == AssetKind::image ? QSize(10, 10) : QSize(0, 0)),
          Qt::KeepAspectRatio));
    }
    box.moveCenter(frame.center());
    painter->drawPixmap(box, picture);
    painter->restore();
  }

 private:
  AssetTiles& tiles_;
};

}  // namespace

AssetTiles::AssetTiles(editor::State& state) : state_(state) {
  app::name_widget(this, "Assets");
  setViewMode(IconMode);
  setMovement(Static);
  setResizeMode(Adjust);
  setUniformItemSizes(true);
  setSpacing(3);
  setMouseTracking(true);
  setSelectionMode(ExtendedSelection);
  setVerticalScrollMode(ScrollPerPixel);
  setDragDropMode(DragOnly);
  setDefaultDropAction(Qt::CopyAction);
  setItemDelegate(new TilePainter(*this));
  state.thumbnail_ready.listen(this, [this](const std::string& path, const QImage& image) {
    take_picture(app::to_qt(path), image);
  });
}

void AssetTiles::show_assets(std::vector<Asset> assets) {
  viewport()->update();
  const bool same = std::equal(assets.begin(), assets.end(), assets_.begin(), assets_.end(),
                               [](const Asset& a, const Asset& b) { return a.path == b.path; });
  const QStringList selected = selected_paths();
  if (!same) clear();
  assets_ = std::move(assets);
  if (same) return;
  for (const Asset& asset : assets_) {
    auto* item = new QListWidgetItem(asset.name(), this);
    item->setToolTip(
        app::tooltip_text(asset.kind == AssetKind::shape ? "A built-in shape" : asset.path));
    item->setSelected(selected.contains(asset.path));
  }
}

QStringList AssetTiles::selected_paths() const {
  QStringList paths;
  for (const QModelIndex& index : selectedIndexes()) paths << asset_at(index.row()).path;
  return paths;
}

QPixmap AssetTiles::picture_of(const Asset& asset) {
  using enum AssetKind;
  if (std::exchange(pictures_[asset.path].changed, asset.changed) != asset.changed) {
    if (asset.kind == image) {
      images_wanted_ << asset.path;
      load_next_image();
    } else if (asset.kind == model || asset.kind == prefab || asset.kind == scene ||
               asset.kind == shape) {
      state_.thumbnail_wanted.notify(asset.path.toStdString());
    }
  }
  return pictures_[asset.path].pixmap;
}

void AssetTiles::load_next_image() {
  if (loading_.running() || images_wanted_.isEmpty()) return;
  const QString path = images_wanted_.takeLast();
  const auto read = [file = app::to_qt(state_.folder) + '/' + path](const std::stop_token&) {
    const QImage whole = QImageReader(file).read();
    const bool small = std::max(whole.width(), whole.height()) < picture_size;
    return whole.isNull() ? whole
                          : whole.scaled(2 * picture_size, 2 * picture_size, Qt::KeepAspectRatio,
                                         small ? Qt::FastTransformation : Qt::SmoothTransformation);
  };
  loading_.start(read, [this, path](const QImage& image) {
    take_picture(path, image);
    load_next_image();
  });
}

void AssetTiles::take_picture(const QString& path, const QImage& image) {
  pictures_[path].pixmap = QPixmap::fromImage(image);
  viewport()->update();
}

// Delete, pressed here, must not reach the objects that are selected in the scene.
bool AssetTiles::event(QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride ||
      static_cast<QKeyEvent*>(event)->key() != Qt::Key_Delete)
    return QListWidget::event(event);
  event->accept();
  return true;
}

QMimeData* AssetTiles::mimeData(const QList<QListWidgetItem*>& items) const {
  QStringList paths;
  for (const QListWidgetItem* item : items) paths << asset_at(row(item)).path;
  auto* mime = new QMimeData;
  mime->setData(asset_mime_type, paths.join('\n').toUtf8());
  return mime;
}

}  // namespace vitrine::editor
