#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include "base/text/text.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "editor/ui/commands/object_commands.hpp"
#include "editor/ui/models/object_tree.hpp"
#include "editor/ui/models/object_values.hpp"
#include "editor/ui/panels/panels.hpp"
#include "editor/ui/panels/scene_keeper.hpp"
#include "editor/ui/pickers.hpp"

namespace vitrine::editor {
namespace {

// What the selection's properties and the scene's resources have in common.
class ValuesPanel : public app::Panel {
 protected:
  ValuesPanel(State& state, const char* name, const char* add_text)
      : Panel(state.workspace),
        state_(state),
        tree_(new app::ValueTreeView(workspace_, name, &keeper_)),
        add_(new QPushButton(app::themed_icon(app::Icon::add), add_text)) {
    add_->setObjectName(add_->text().trimmed());
    add_->setFocusPolicy(Qt::TabFocus);
    connect(add_, &QPushButton::clicked, this,
            [this] { pick_component_to_add(state_, keeper_.ids(), app::below(*add_)); });
    tree_->grid().take_drops(asset_mime_type, [this](const QByteArray& paths, app::GridDrop drop) {
      name_asset(paths, drop);
    });
    refresh_on(state.scene_changed);
    refresh_on(state.types_changed);
  }

  void show_values(std::vector<ObjectId> ids) {
    if (ids != keeper_.ids()) {
      tree_->finish_editing();
      tree_->grid().set_current({});
    }
    tree_->show_values(keeper_.inspect(std::move(ids)), true);
  }

  void on_hidden() override { tree_->finish_editing(); }

  State& state_;
  SceneKeeper keeper_{state_};
  app::ValueTreeView* tree_;
  QPushButton* add_;

 private:
  void name_asset(const QByteArray& paths, app::GridDrop drop) {
    const auto target = drop.row ? tree_->tree().target_at(*drop.row) : std::nullopt;
    if (!target || target->value.kind() != Kind::string) {
      return workspace_.activity.warn(
          "Drop an asset on a field that names a file, such as a Mesh's model.");
    }
    state_.done(keeper_.set(*target, text::quote(paths.split('\n').front().toStdString()), 0));
  }
};

class PropertiesPanel : public ValuesPanel {
 public:
  explicit PropertiesPanel(State& state) : ValuesPanel(state, "Properties", " Add component") {
    add_tool(name_, 100);
    add_tool(several_, 100);
    add_tool_gap();
    name_->setProperty("role", "compact");
    app::name_widget(name_, "Name");
    connect(name_, &QLineEdit::editingFinished, this, [this] { rename(); });
    changes_->setObjectName("Overrides");
    connect(changes_, &QToolButton::clicked, this, [this] { list_overrides(); });
    QToolButton* open = app::make_tool_button(app::Icon::edit, "Open the prefab", [this] {
      workspace_.commands["object.open_prefab"]->trigger();
    });
    prefab_row_ = app::row_of({prefab_, changes_, open}, {8, 3, 8, 3});
    tree_->grid().set_placeholder("No components.");
    set_content(app::stack_of({prefab_row_, tree_, app::row_of({add_}, {8, 6, 8, 8})}, tree_));
    refresh_on(state.selection.changed);
  }
  // The field tells of losing the keyboard even as it goes.
  ~PropertiesPanel() override { name_->disconnect(this); }

 private:
  void refresh() override {
    const std::vector<ObjectId>& ids = state_.selection.ids();
    if (ids != keeper_.ids()) rename();
    show_values(ids);
    name_->setVisible(ids.size() == 1);
    several_->setVisible(ids.size() > 1);
    if (ids.empty())
      return show_empty(app::Icon::inspector, "Nothing selected",
                        "Click an object in the scene or in the hierarchy.");
    show_content();
    const editing::Scene& scene = state_.scene();
    several_->setText(
        app::count_text(ids.size()) + " objects" +
        (ids.size() > most_objects_compared
             ? ", of which " + app::count_text(most_objects_compared) + " are compared"
             : QString()));
    if (const auto node = scene.node(ids.back()); node && !name_->isModified())
      name_->setText(app::to_qt(node->name));

    const std::string prefab = prefab_of(scene, ids.back());
    prefab_row_->setVisible(ids.size() == 1 && !prefab.empty());
    prefab_->setText((document::is_part(ids.back()) ? "Part of " : "") + app::to_qt(prefab));
    const std::size_t count = keeper_.overrides().size();
    changes_->setText(count == 0 ? "No overrides"
                                 : app::count_text(count, "override", "overrides"));
    changes_->setEnabled(count > 0);
  }

  void rename() {
    if (!name_->isModified()) return;
    name_->setModified(false);
    const QString name = name_->text().trimmed();
    if (keeper_.ids().size() != 1 || name.isEmpty() || !state_.scene().exists(keeper_.ids().back()))
      return invalidate();
    state_.done(editing::rename(state_.scene(), keeper_.ids().back(), name.toStdString()));
  }

  void list_overrides() {
    constexpr std::size_t most_listed = 30;
    auto* menu = app::make_transient<QMenu>(this);
    menu->addActions({workspace_.commands["object.apply"], workspace_.commands["object.revert"]});
    menu->addSeparator();
    const std::span<const editing::Override> all = keeper_.overrides();
    for (const editing::Override& change : all.first(std::min(all.size(), most_listed))) {
      QMenu* one = menu->addMenu(
          app::menu_text(app::printable_text(to_string(state_.scene(), change)).left(80)));
      add_override_items(*one, state_, keeper_.ids().back(), {change});
    }
    menu->popup(app::below(*changes_));
  }

  QLineEdit* name_ = new QLineEdit;
  QLabel* several_ = app::clipped_label("Several", "title");
  QLabel* prefab_ = app::clipped_label("Prefab", "dim");
  QToolButton* changes_ = new QToolButton;
  QWidget* prefab_row_ = nullptr;
};

class SceneResourcesPanel : public ValuesPanel {
 public:
  explicit SceneResourcesPanel(State& state)
      : ValuesPanel(state, "Scene resources", " Add resource") {
    add_tool_gap();
    tree_->grid().set_placeholder(
        "A resource holds settings for the whole scene, such as CollisionSettings.");
    set_content(app::stack_of({tree_, app::row_of({add_}, {8, 6, 8, 8})}, tree_));
  }

 private:
  void refresh() override {
    show_values({ObjectId()});
    if (state_.scene().is_prefab())
      return show_empty(app::Icon::resource, "No resources",
                        "Only a scene has them, and this is a prefab.");
    show_content();
  }
};

}  // namespace

app::Panel* make_properties_panel(State& state) { return new PropertiesPanel(state); }
app::Panel* make_scene_resources_panel(State& state) { return new SceneResourcesPanel(state); }

}  // namespace vitrine::editor
