#include "console/ui/docks.hpp"

#include <QApplication>
#include <QDockWidget>
#include <QLabel>
#include <QTabWidget>
#include <QToolButton>
#include <algorithm>

#include "base/lists.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/settings.hpp"
#include "console/ui/widgets/form.hpp"

namespace vitrine::app {
namespace {

// Qt drops a layout of any other version, so raising this loses what users have saved.
constexpr int layout_version = 2;
constexpr const char* layouts_key = "window/layouts";

// Qt sizes a title bar by its hint, and a row of tools must not keep a dock from being narrow.
class TitleBar : public QFrame {
 public:
  [[nodiscard]] QSize sizeHint() const override { return {120, fontMetrics().height() + 18}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }
};

// Torn out exactly where it was, a panel would look as if nothing had happened.
void flip_floating(QDockWidget& dock) {
  dock.setFloating(!dock.isFloating());
  if (dock.isFloating()) dock.move(dock.pos() - QPoint(48, 48));
}

void bring_forward(QDockWidget& dock) {
  dock.show();
  dock.raise();
  if (dock.isFloating()) dock.activateWindow();
  dock.widget()->setFocus(Qt::ShortcutFocusReason);
}

}  // namespace

Docks::Docks(QMainWindow& window, Workspace& workspace, DockPlan plan)
    : window_(window), workspace_(workspace), plan_(std::move(plan)) {
  window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
  window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  for (const PanelKind& kind : plan_.panels) add_dock(kind);
  add_commands();
  add_layout_commands();
}

Docks::~Docks() {
  for (const Dock& dock : docks_) dock.widget->disconnect();
  for (const Dock& dock : docks_) delete dock.widget;
}

void Docks::add_dock(const PanelKind& kind) {
  Dock dock{&kind, new QDockWidget(kind.title, &window_)};
  workspace_.commands.add({.id = QString("view.") + kind.id,
                           .text = kind.title,
                           .icon = kind.icon,
                           .keys = {kind.keys},
                           .run = [widget = dock.widget] { bring_forward(*widget); },
                           .starts_group = docks_.empty()});
  Panel* panel = kind.make(workspace_);
  dock.widget->setObjectName(kind.id);
  dock.widget->setWidget(panel);
  dock.widget->setTitleBarWidget(make_title_bar(dock, *panel));
  connect(dock.widget, &QDockWidget::visibilityChanged, this, [this, panel](bool visible) {
    panel->set_showing(visible);
    call_later(this, [this] { show_titles_without_tabs(); });
  });
  connect(
      dock.widget, &QDockWidget::dockLocationChanged, this, [this] { show_titles_without_tabs(); },
      Qt::QueuedConnection);
  docks_.push_back(dock);
}

QWidget* Docks::make_title_bar(Dock& dock, Panel& panel) {
  QDockWidget* widget = dock.widget;
  auto* bar = new TitleBar;
  bar->setProperty("role", "bar");
  auto* grip = new QToolButton;
  grip->setIcon(themed_icon(Icon::grip));
  grip->setEnabled(false);
  grip->setAttribute(Qt::WA_TransparentForMouseEvents);
  grip->setFixedWidth(18);
  dock.title = plain_label(dock.kind->title, "title");
  dock.title->setContentsMargins(0, 0, 8, 0);

  auto* row = arrange<QHBoxLayout>(bar, {.margins = {2, 0, 4, 0}, .gap = 0},
                                   {grip, dock.title, panel.tools()}, panel.tools());
  for (QToolButton* button :
       {make_tool_button(Icon::tear_out, "Tear out or put back",
                         [widget] { flip_floating(*widget); }),
        make_tool_button(Icon::close, "Close panel", [widget] { widget->close(); })}) {
    button->setIconSize({13, 13});
    button->setFocusPolicy(Qt::NoFocus);  // Both have commands.
    row->addWidget(button);
  }
  return bar;
}

void Docks::add_commands() {
  const auto on_focused = [this](void (*act)(QDockWidget&)) {
    return [this, act] {
      if (QDockWidget* dock = focused()) return act(*dock);
      workspace_.activity.tell("Go to a panel first.");
    };
  };
  Commands& commands = workspace_.commands;
  commands.add({.id = "view.tear_out",
                .text = "Tear out this panel, or put it back",
                .icon = Icon::tear_out,
                .keys = {"Ctrl+Shift+F"},
                .run = on_focused([](QDockWidget& dock) {
                  flip_floating(dock);
                  bring_forward(dock);
                }),
                .starts_group = true});
  commands.add({"view.close",
                "Close this panel",
                Icon::close,
                {"Ctrl+Shift+W"},
                on_focused([](QDockWidget& dock) { dock.close(); })});
}

void Docks::add_layout_commands() {
  Commands& commands = workspace_.commands;
  commands.add({.id = "view.save_layout",
                .text = "Save this layout…",
                .icon = Icon::bookmark,
                .run = [this] { name_layout(); }});
  commands.add({.id = "view.layouts",
                .text = "Saved layouts…",
                .icon = Icon::columns,
                .run = [this] { pick_layout(); },
                .obstacle =
                    [this] {
                      return workspace_.settings.value(layouts_key).toMap().isEmpty()
                                 ? "No layout has been saved."
                                 : "";
                    }});
  commands.add({"view.reset", "Reset the layout", Icon::columns, {}, [this] { reset(); }});
}

void Docks::name_layout() {
  const auto submit = [this](const QStringList& texts) -> Status {
    if (texts[0].trimmed().isEmpty()) return Error{"Give it a name."};
    set_named(workspace_.settings, layouts_key, texts[0].trimmed(),
              window_.saveState(layout_version));
    workspace_.commands.refresh();
    return {};
  };
  open_form(&window_,
            {.title = "Save this layout",
             .explanation = "View › Saved layouts brings the panels back to where they are now.",
             .fields = {{"Name"}},
             .verb = "Save",
             .submit = submit});
}

void Docks::pick_layout() {
  const QVariantMap layouts = workspace_.settings.value(layouts_key).toMap();
  std::vector<PickItem> items;
  for (const QString& name : layouts.keys()) {
    items.push_back({.text = name,
                     .choose = [this, state = layouts[name].toByteArray()](
                                   bool) { window_.restoreState(state, layout_version); },
                     .remove = [&settings = workspace_.settings,
                                name] { set_named(settings, layouts_key, name, {}); }});
  }
  open_pick_list(&window_, popup_place(workspace_), std::move(items),
                 {.prompt = "Layouts; Shift+Delete removes one"});
}

QDockWidget* Docks::focused() const {
  for (const Dock& dock : docks_) {
    if (dock.widget->isAncestorOf(QApplication::focusWidget())) return dock.widget;
  }
  return nullptr;
}

void Docks::show_titles_without_tabs() {
  for (const Dock& dock : docks_) {
    const auto others = window_.tabifiedDockWidgets(dock.widget);
    dock.title->setVisible(dock.widget->isFloating() ||
                           std::all_of(others.begin(), others.end(), [](const QDockWidget* other) {
                             return other->isHidden() || other->isFloating();
                           }));
  }
}

QDockWidget* Docks::first_at(Place place) const {
  const Dock* found = first_where(docks_, [&](auto& dock) { return dock.kind->place == place; });
  return found ? found->widget : nullptr;
}

void Docks::reset() {
  for (const Dock& dock : docks_) {
    dock.widget->setFloating(false);
    window_.removeDockWidget(dock.widget);
  }
  QDockWidget* const left = first_at(Place::top_left);
  QDockWidget* const centre = first_at(Place::centre);
  QDockWidget* const right = first_at(Place::top_right);
  window_.addDockWidget(Qt::TopDockWidgetArea, left);
  const auto put_below = [&](QDockWidget* top, Place bottom) {
    if (first_at(bottom)) window_.splitDockWidget(top, first_at(bottom), Qt::Vertical);
  };
  put_below(left, Place::foot);
  window_.splitDockWidget(left, centre, Qt::Horizontal);
  window_.splitDockWidget(centre, right, Qt::Horizontal);
  put_below(left, Place::bottom_left);
  put_below(centre, Place::bottom);
  put_below(right, Place::bottom_right);
  for (const Dock& dock : docks_) {
    QDockWidget* const first = first_at(dock.kind->place);
    if (dock.widget != first) window_.tabifyDockWidget(first, dock.widget);
    dock.widget->setVisible(!dock.kind->starts_closed);
  }
  for (const Dock& dock : docks_) first_at(dock.kind->place)->raise();

  const int width = window_.width();
  const int height = window_.height();
  window_.resizeDocks({left, centre, right},
                      {width * plan_.left / 100, width * (100 - plan_.left - plan_.right) / 100,
                       width * plan_.right / 100},
                      Qt::Horizontal);
  const auto share = [&](QDockWidget* top, Place bottom, int percent) {
    if (!first_at(bottom)) return;
    window_.resizeDocks({top, first_at(bottom)},
                        {height * percent / 100, height * (100 - percent) / 100}, Qt::Vertical);
  };
  share(left, Place::bottom_left, 30);
  share(centre, Place::bottom, plan_.centre);
  share(right, Place::bottom_right, 54);
  if (first_at(Place::foot)) window_.resizeDocks({first_at(Place::foot)}, {120}, Qt::Vertical);
}

void Docks::restore() {
  const QSettings& settings = workspace_.settings;
  window_.restoreGeometry(settings.value("window/geometry").toByteArray());
  reset();
  window_.restoreState(settings.value("window/docks").toByteArray(), layout_version);
}

void Docks::save() const {
  workspace_.settings.setValue("window/geometry", window_.saveGeometry());
  workspace_.settings.setValue("window/docks", window_.saveState(layout_version));
}

}  // namespace vitrine::app
