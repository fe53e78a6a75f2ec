#include <QElapsedTimer>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QTimer>
#include <QToolButton>

#include "base/lists.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "editor/model/operations.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/panels/panels.hpp"
#include "editor/ui/panels/search_box.hpp"

namespace vitrine::editor {
namespace {

class ObjectsPanel : public app::Panel {
 public:
  explicit ObjectsPanel(State& state) : Panel(state.workspace), state_(state) {
    add_commands();
    add_tool_gap();
    QToolButton* create = add_tool(app::Icon::add, {}, "Create an object", [] {});
    connect(create, &QToolButton::clicked, this,
            [this, create] { pick_object_to_create(state_, app::below(*create)); });
    add_tool(app::Icon::collapse_all, {}, "Close all branches", [this] {
      tree_.close_all();
      invalidate();
    });
    back_->setDefaultAction(workspace_.commands["project.back"]);
    back_->setObjectName("Back to the scene");
    back_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    back_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    set_content(app::stack_of({back_, app::row_of({search_}, {6, 6, 6, 4}), grid_}, grid_));
    back_->hide();
    name_->setObjectName("Object name");
    name_->setProperty("role", "cell");
    name_->hide();
    name_->installEventFilter(this);
    connect_grid();
    connect_state();
  }

 private:
  // During a drag, a large scene's rows are laid out only when it pauses, so that it stays smooth.
  static constexpr int quick_milliseconds = 4;
  static constexpr int pause_milliseconds = 150;

  void add_commands() {
    add_selection_command(state_,
                          {"object.rename", "Rename", app::Icon::edit, {"F2"}, {}, {}, {}, true},
                          [this] { start_renaming(); });
    workspace_.commands.add({"object.find",
                             "Find objects",
                             app::Icon::search,
                             {"Ctrl+E"},
                             [this] {
                               workspace_.commands["view.hierarchy"]->trigger();
                               search_->setFocus();
                               search_->selectAll();
                             },
                             [this] { return state_.obstacle(); }});
  }

  void connect_grid() {
    const auto run = [this](const char* command) {
      return [this, command] { workspace_.commands[command]->trigger(); };
    };
    grid_->on_selection = [this] { select_rows(); };
    grid_->on_blank_click = [this] { state_.selection.select({}); };
    grid_->on_toggle = [this](std::size_t row) {
      tree_.toggle(tree_.id_at(row));
      lay_out();
    };
    grid_->on_activate = [this](app::GridIndex) { state_.focus_wanted.notify(); };
    grid_->on_delete = run("edit.destroy");
    grid_->on_copy = run("edit.copy");
    grid_->on_menu = [this](QMenu& menu, app::GridIndex) { add_object_items(menu, state_); };
    grid_->on_blank_menu = [this](QMenu& menu) {
      menu.addActions({workspace_.commands["edit.spawn"], workspace_.commands["object.create"],
                       workspace_.commands["edit.paste"]});
    };
    grid_->on_move_rows = [this](app::GridDrop drop) { move_selection(drop); };
    grid_->on_scroll = [this] { finish_renaming(true); };
    grid_->take_drops(asset_mime_type, [this](const QByteArray& paths, app::GridDrop drop) {
      place_assets(state_, QString::fromUtf8(paths).split('\n', Qt::SkipEmptyParts),
                   drop.row ? tree_.id_at(*drop.row) : ObjectId());
    });
    grid_->installEventFilter(this);
  }

  void connect_state() {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, [this] { invalidate(); });
    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
      tree_.search(text.trimmed());
      reveal_ = true;
      lay_out_soon();
    });
    connect(search_, &QLineEdit::returnPressed, this, [this] {
      lay_out();
      grid_->setFocus();
      if (tree_.row_count() > 0) state_.selection.select({tree_.id_at(0)});
    });
    state_.scene_opened.listen(this, [this] {
      name_->hide();
      back_->setVisible(state_.scene().is_prefab());
      search_->clear();
      tree_.close_all();
      if (state_.scene().is_prefab()) {
        for (const ObjectId& root : state_.scene().children({})) tree_.toggle(root);
      }
      invalidate();
    });
    state_.scene_changed.listen(this, [this] { lay_out_soon(); });
    state_.selection.changed.listen(this, [this] {
      if (choosing_) return;
      reveal_ = true;
      pause_.isActive() ? invalidate() : show_selection();
    });
  }

  void lay_out_soon() {
    grid_->repaint_cells();
    const bool dragging = QGuiApplication::mouseButtons() != Qt::NoButton;
    pause_.start(slow_ && dragging ? pause_milliseconds : 0);
  }

  void refresh() override { lay_out(); }

  void lay_out() {
    pause_.stop();
    QElapsedTimer clock;
    clock.start();
    if (reveal_) tree_.reveal(state_.selection.current());
    tree_.lay_out();
    slow_ = clock.elapsed() > quick_milliseconds;
    grid_->set_placeholder(tree_.searching()
                               ? "No object has that name or component."
                               : "The scene is empty.\nPress + above, or drag an asset here.");
    grid_->reload();
    show_content();
    show_selection();
  }

  void show_selection() {
    const ObjectSelection& selection = state_.selection;
    const ObjectId wanted = selection.current();
    if (reveal_ && tree_.reveal(wanted)) return lay_out();
    app::RowRanges rows;
    std::optional<std::size_t> current;
    const bool several = selection.ids().size() > 1;
    for (std::size_t row = 0; !selection.empty() && row < tree_.row_count(); ++row) {
      if (tree_.id_at(row) == wanted) current = row;
      if (current == row || (several && selection.contains(tree_.id_at(row))))
        rows.add(row, row + 1);
    }
    grid_->set_selection(std::move(rows), current);
    if (std::exchange(reveal_, false) && current) grid_->scroll_to(*current);
  }

  void select_rows() {
    const auto current = grid_->current();
    const app::RowRanges& rows = grid_->selection();
    std::vector<ObjectId> ids;
    for (const std::size_t row : rows.rows(rows.count())) {
      if (!current || row != current->row) ids.push_back(tree_.id_at(row));
    }
    if (current && rows.contains(current->row)) ids.push_back(tree_.id_at(current->row));
    if (pause_.isActive())
      std::erase_if(ids, [this](const ObjectId& id) { return !state_.scene().exists(id); });
    choosing_ = true;
    state_.selection.select(std::move(ids));
    choosing_ = false;
  }

  [[nodiscard]] editing::Destination destination_of(app::GridDrop drop) const {
    using Side = app::GridDrop::Side;
    const auto node = drop.row ? state_.scene().node(tree_.id_at(*drop.row)) : std::nullopt;
    if (!drop.row || !node) return {};
    if (drop.side == Side::onto) return {.parent = node->id};
    const bool into_branch =
        drop.side == Side::after && tree_.cell(*drop.row, 0).branch == app::Branch::open;
    const ObjectId parent = into_branch ? node->id : node->parent;
    const std::vector<ObjectId> siblings = state_.scene().children(parent);
    auto next =
        into_branch ? siblings.begin() : std::find(siblings.begin(), siblings.end(), node->id);
    if (!into_branch && drop.side == Side::after && next != siblings.end()) ++next;
    next = std::find_if(next, siblings.end(),
                        [this](const ObjectId& id) { return !state_.selection.contains(id); });
    return {.parent = parent, .before = next == siblings.end() ? ObjectId() : *next};
  }

  void move_selection(app::GridDrop drop) {
    if (drop.row && state_.selection.contains(tree_.id_at(*drop.row))) return;
    const auto rows = grid_->selection().rows(grid_->selection().count());
    const auto in_order = mapped(rows, [this](std::size_t row) { return tree_.id_at(row); });
    reveal_ = true;
    state_.done(editing::reparent(state_.scene(), in_order, destination_of(drop)));
    lay_out();
  }

  void start_renaming() {
    workspace_.commands["view.hierarchy"]->trigger();
    if (!grid_->current()) search_->clear();
    reveal_ = true;
    lay_out();
    const auto index = grid_->current();
    renamed_ = state_.selection.current();
    const auto node = state_.scene().node(renamed_);
    if (!index || !node) return;
    constexpr int indent = 14;
    name_->setGeometry(
        grid_->cell_rect(*index).adjusted(38 + indent * tree_.cell(index->row, 0).depth, 0, -2, 0));
    name_->setText(app::to_qt(node->name));
    name_->selectAll();
    name_->show();
    name_->setFocus();
  }

  void finish_renaming(bool keep) {
    const ObjectId id = std::exchange(renamed_, {});
    if (id.empty() || name_->isHidden()) return;
    if (name_->hasFocus()) grid_->setFocus();
    name_->hide();
    const QString name = name_->text().trimmed();
    if (keep && name_->isModified() && !name.isEmpty())
      state_.done(editing::rename(state_.scene(), id, name.toStdString()));
  }

  bool eventFilter(QObject* watched, QEvent* event) override {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (watched == grid_) {
      if (key == Qt::Key_F2) workspace_.commands["object.rename"]->trigger();
      return key == Qt::Key_F2;
    }
    const bool ends = key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape;
    const bool left = event->type() == QEvent::FocusOut &&
                      static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason;
    if (ends || left) finish_renaming(key != Qt::Key_Escape);
    return ends;
  }

  State& state_;
  ObjectTree tree_{state_};
  app::Grid* grid_ = new app::Grid(tree_, "Objects", {.header = false, .stripes = false});
  QToolButton* back_ = new QToolButton;
  QLineEdit* search_ = make_search_box("Name or component");
  QLineEdit* name_ = new QLineEdit(grid_->viewport());
  QTimer pause_;  // It runs while the rows are out of date.
  ObjectId renamed_;
  bool slow_ = false;
  bool reveal_ = false;
  bool choosing_ = false;
};

}  // namespace

app::Panel* make_objects_panel(State& state) { return new ObjectsPanel(state); }

}  // namespace vitrine::editor
