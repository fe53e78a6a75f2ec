#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QToolButton>
#include <set>

#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/commands/source_commands.hpp"
#include "editor/ui/panels/asset_tiles.hpp"
#include "editor/ui/panels/panels.hpp"
#include "editor/ui/panels/search_box.hpp"
#include "editor/ui/scene_files.hpp"

namespace vitrine::editor {
namespace {

class AssetsPanel : public app::Panel {
 public:
  explicit AssetsPanel(State& state) : Panel(state.workspace), state_(state) {
    QToolButton* create = add_tool(app::Icon::add, " New", "Make or import a file", [] {});
    connect(create, &QToolButton::clicked, this,
            [this, create] { open_menu(nullptr, app::below(*create)); });
    add_tool_gap();
    add_tool(search_);
    search_->setFixedWidth(190);
    connect(search_, &QLineEdit::textChanged, this, [this] { show_tiles(); });

    auto* content = new QWidget;
    app::arrange<QHBoxLayout>(content, {.margins = {0, 4, 0, 0}}, {folder_grid_, tiles_}, tiles_);
    content->setFocusProxy(tiles_);
    folder_grid_->setFixedWidth(150);
    set_content(content);
    folder_grid_->on_current = [this](std::size_t chosen) {
      folder_ = folders_[static_cast<qsizetype>(chosen)];
      show_tiles();
    };
    connect(tiles_, &QListWidget::doubleClicked, this,
            [this](const QModelIndex& index) { open(Asset(tiles_->asset_at(index.row()))); });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter}) {
      tiles_
          ->addAction("Open", key, this,
                      [this] {
                        if (tiles_->currentRow() >= 0)
                          open(Asset(tiles_->asset_at(tiles_->currentRow())));
                      })
          ->setShortcutContext(Qt::WidgetShortcut);
    }
    tiles_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tiles_, &QWidget::customContextMenuRequested, this, [this](QPoint point) {
      const QModelIndex index = tiles_->indexAt(point);
      open_menu(index.isValid() ? &tiles_->asset_at(index.row()) : nullptr,
                tiles_->viewport()->mapToGlobal(point));
    });
    app::call_every(1000, this, [this] { invalidate(); });
    workspace_.activity.message.listen(this, [this](app::Tone, const QString&) { invalidate(); });
  }

 private:
  // No folder of a project has these names.
  static constexpr const char* everything = "/all";
  static constexpr const char* shapes = "/shapes";

  void refresh() override {
    show_content();
    scan_.queue([folder = state_.folder](const std::stop_token&) { return find_assets(folder); },
                [this](std::vector<Asset> found) {
                  if (found == assets_) return;
                  assets_ = std::move(found);
                  show_folders();
                  show_tiles();
                });
  }

  void show_folders() {
    std::set<QStringList> paths;
    for (const Asset& asset : assets_) {
      for (QStringList steps = asset.folder().split('/', Qt::SkipEmptyParts); !steps.isEmpty();
           steps.removeLast())
        paths.insert(steps);
    }
    folders_ = {everything};
    folder_rows_.rows = {{{{.text = "All", .icon = app::Icon::grid}}}};
    for (const QStringList& steps : paths) {
      folders_ << steps.join('/');
      folder_rows_.rows.push_back({{{.text = steps.back(),
                                     .icon = app::Icon::open,
                                     .depth = static_cast<int>(steps.size()) - 1}}});
    }
    folders_ << shapes;
    folder_rows_.rows.push_back({{{.text = "Shapes", .icon = app::Icon::cube}}});
    if (!folders_.contains(folder_)) folder_ = everything;
    folder_grid_->reload();
    folder_grid_->set_current(static_cast<std::size_t>(folders_.indexOf(folder_)));
  }

  void show_tiles() {
    const QString wanted = search_->text().trimmed();
    std::vector<Asset> shown = assets_;
    std::erase_if(shown, [&](const Asset& asset) {
      if (!wanted.isEmpty()) return !asset.path.contains(wanted, Qt::CaseInsensitive);
      return folder_ == shapes ? asset.kind != AssetKind::shape
                               : folder_ != everything && !asset.path.startsWith(folder_ + '/');
    });
    tiles_->show_assets(std::move(shown));
  }

  void open(const Asset& asset) {
    if (asset.kind == AssetKind::scene || asset.kind == AssetKind::prefab) {
      open_scene(state_, asset.path.toStdString());
    } else if (asset.kind == AssetKind::source) {
      open_in_text_editor(state_, asset.path);
    } else if (can_be_placed(asset.kind)) {
      place_assets(state_, {asset.path});
    }
  }

  void add_asset_items(QMenu& menu, const Asset& asset) {
    if (can_be_placed(asset.kind)) {
      app::add_menu_item(menu, Icon::add, "Place in the scene", state_.obstacle(),
                         [this] { place_assets(state_, tiles_->selected_paths()); });
    }
    if (asset.kind == AssetKind::scene || asset.kind == AssetKind::prefab ||
        asset.kind == AssetKind::source) {
      app::add_menu_item(menu, Icon::edit, "Open", {}, [this, asset] { open(asset); });
    }
    if (asset.kind == AssetKind::scene) {
      app::add_menu_item(menu, Icon::resume, "Start the game with this scene", {},
                         [this, asset] { make_start_scene(state_, asset.path.toStdString()); });
    }
    app::add_menu_item(menu, Icon::copy, "Copy its path", {},
                       [asset] { QApplication::clipboard()->setText(asset.path); });
    if (asset.kind == AssetKind::shape) return;
    app::add_menu_item(menu, Icon::open, "Show its folder", {},
                       [this, asset] { show_folder(state_, asset.folder()); });
  }

  void open_menu(const Asset* asset, QPoint place) {
    auto* menu = app::make_transient<QMenu>(this);
    menu->setToolTipsVisible(true);
    if (asset) {
      add_asset_items(*menu, *asset);
    } else {
      for (const char* id : {"project.new_component", "project.new_system", "project.new_script",
                             "project.new_scene", "object.make_prefab", "project.import"}) {
        menu->addAction(workspace_.commands[id]);
      }
    }
    menu->popup(place);
  }

  State& state_;
  std::vector<Asset> assets_;
  QStringList folders_;
  QString folder_ = everything;
  app::ListModel folder_rows_{{{.title = "Folder", .stretch = true}}};
  app::Grid* folder_grid_ =
      new app::Grid(folder_rows_, "Folders", {.header = false, .stripes = false});
  AssetTiles* tiles_ = new AssetTiles(state_);
  QLineEdit* search_ = make_search_box("Search the assets");
  app::Job scan_;
};

}  // namespace

app::Panel* make_assets_panel(State& state) { return new AssetsPanel(state); }

}  // namespace vitrine::editor
