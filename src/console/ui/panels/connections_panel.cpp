#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <utility>

#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

// More than this do not fit the panel as it is at first.
constexpr std::size_t few_subjects = 6;

ListModel::Row subject_row(const Subject& subject) {
  if (!subject.game) {
    return {
        {{.text = subject.name, .icon = Icon::file, .tooltip = subject.path}, {"file", Tone::dim}}};
  }
  const hub::GameInfo& info = subject.game->info();
  const bool online = subject.game->online();
  const QString pid = QString::number(info.pid);
  const QString tooltip = printable_text(info.kind) + " game, process " + pid + " on " +
                          printable_text(info.host.empty() ? info.address : info.host);
  const bool silent = subject.game->silent_since().has_value();
  return {{{.text = subject.name,
            .tone = online ? Tone::normal : Tone::dim,
            .icon = subject_icon(subject),
            .icon_tone = !online                  ? Tone::dim
                         : subject.game->misuse() ? Tone::danger
                         : silent                 ? Tone::warning
                                                  : Tone::good,
            .note = printable_text(info.world),
            .tooltip = tooltip},
           {.text = online ? pid : "gone", .tone = Tone::dim, .tooltip = tooltip}}};
}

class ConnectionsPanel : public Panel {
 public:
  explicit ConnectionsPanel(Workspace& workspace) : Panel(workspace) {
    Subjects& subjects = workspace.subjects;
    grid_->set_placeholder("Games appear here as they connect.");
    grid_->on_current = [&subjects](std::size_t row) {
      if (row < subjects.all().size()) subjects.choose(subjects.all()[row].get());
    };
    grid_->on_delete = [this] { workspace_.commands["file.close"]->trigger(); };
    grid_->on_menu = [&commands = workspace.commands](QMenu& menu, GridIndex) {
      menu.addActions({commands["game.snapshot"], commands["file.save"], commands["file.close"]});
    };
    notice_->setContentsMargins(10, 6, 10, 6);
    add_tool_gap();
    add_tool("file.open");
    set_content(stack_of({make_finder(), grid_, notice_, make_footer()}, grid_));
    show_content();
    refresh_on(subjects.state_changed);
    subjects.switched.listen(this, [this] { reveals_current_ = true; });
  }

 private:
  QWidget* make_finder() {
    finder_ = make_tool_button(Icon::search, "Find a game or file",
                               [this] { workspace_.commands["game.find"]->trigger(); });
    finder_->setObjectName("Finder");
    finder_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    finder_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return finder_;
  }

  QWidget* make_footer() {
    auto* footer = new QFrame;
    footer->setProperty("role", "bar");
    auto* change = new QToolButton;
    change->setDefaultAction(workspace_.commands["file.listen"]);
    change->setIconSize({14, 14});
    address_->setMinimumWidth(1);
    arrange<QHBoxLayout>(footer, {.margins = {10, 2, 4, 2}}, {address_, change}, address_);
    return footer;
  }

  void refresh() override {
    Subjects& subjects = workspace_.subjects;
    std::optional<std::size_t> current;
    model_.rows.clear();
    for (const auto& subject : subjects.all()) {
      if (subject.get() == subjects.current()) current = model_.rows.size();
      model_.rows.push_back(subject_row(*subject));
    }
    grid_->reload();
    grid_->set_current(current);
    if (std::exchange(reveals_current_, false) && current) grid_->scroll_to(*current);
    finder_->setText(" Find among " + count_text(model_.rows.size()) + "…");
    finder_->setVisible(model_.rows.size() > few_subjects);

    const auto address = subjects.hub().address();
    address_->setText(address ? "Listening on " + to_qt(to_string(*address)) : "Not listening");
    notice_->setText(subjects.game() ? printable_text(subjects.game()->notice()) : QString());
    notice_->setVisible(!notice_->text().isEmpty());
  }

  ListModel model_{{{.title = "Name", .stretch = true}, {.title = "Process", .numeric = true}}};
  Grid* grid_ = new Grid(model_, "Connections", {.stripes = false});
  QToolButton* finder_ = nullptr;
  bool reveals_current_ = false;
  QLabel* notice_ = wrapped_label("Notice", "dim");
  QLabel* address_ = named_label("Address", "dim");
};

}  // namespace

Panel* make_connections_panel(Workspace& workspace) { return new ConnectionsPanel(workspace); }

}  // namespace vitrine::app
