#include "console/ui/panels/filter_bar.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include "console/ui/panels/panel.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/settings.hpp"
#include "console/ui/widgets/form.hpp"
#include "console/ui/widgets/query_box.hpp"

namespace vitrine::app {
namespace {

constexpr const char* history_key = "queries/history";
constexpr const char* saved_key = "queries/saved";
constexpr const char* pick_titles[] = {"Archetype", "Component", "Tag", "Entity"};

template <class T>
void set_listed(std::vector<T>& list, const T& value, bool listed) {
  std::erase(list, value);
  if (listed) list.push_back(value);
}

}  // namespace

FilterBar::FilterBar(Workspace& workspace, QWidget& table)
    : workspace_(workspace), query_(new QueryBox), error_(wrapped_label("Query error", "error")) {
  setProperty("role", "bar");
  query_->on_checked = [this] { show_error(); };
  query_->on_query = [this] {
    applied_query_ = query_->text().toStdString();
    if (applied_query_ == workspace_.filter.settings().query) return;
    workspace_.filter.change([&](RowSettings& settings) { settings.query = applied_query_; });
  };
  query_->on_submit = [this] { remember_query(); };
  query_->on_history = [this] { open_history(); };
  query_->on_leave = [&table] { table.setFocus(); };
  error_->hide();
  doubt_ = wrapped_label("Query doubt", "warning");
  doubt_->hide();
  age_ = named_label("Query age", "dim");
  age_->setContentsMargins(6, 0, 6, 0);
  region_ = make_tool_button(Icon::close, "Stop showing only the region chosen on the map", [this] {
    workspace_.filter.change([](RowSettings& settings) { settings.region.reset(); });
  });
  region_->setText("Map region");
  region_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  region_->setCheckable(true);
  prefabs_ = new QToolButton;
  prefabs_->setObjectName("Prefabs left out");
  prefabs_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 0, 4, 6);
  column->setSpacing(4);
  auto* row = new QHBoxLayout;
  row->setSpacing(2);
  row->addWidget(query_, 1);
  row->addWidget(age_);
  row->addWidget(prefabs_);
  row->addWidget(region_);
  column->addLayout(row);
  column->addWidget(error_);
  column->addWidget(doubt_);
  add_query_commands();
  add_pick_commands();
  prefabs_->setDefaultAction(workspace.commands["table.prefabs"]);
  for (const char* id : {"table.history", "table.save_query", "table.clear"}) {
    auto* button = new QToolButton;
    button->setDefaultAction(workspace.commands[id]);
    row->addWidget(button);
  }

  workspace.filter.settings_changed.listen(this, [this] { show_settings(); });
  workspace.subjects.view_changed.listen(this, [this] {
    query_->set_view(workspace_.subjects.view());
    show_age();
  });
  workspace.subjects.state_changed.listen(this, [this] { show_age(); });
  workspace.filter.matches_live_changed.listen(this, [this] { show_age(); });
  workspace.filter.shown_changed.listen(this, [this] {
    show_prefab_count();
    show_doubt();
  });
  show_settings();
  show_prefab_count();
}

void FilterBar::add_query_commands() {
  Commands& commands = workspace_.commands;
  const auto lacks = [this] { return workspace_.lacks_snapshot(); };
  commands.add({"table.query", "Type a query", Icon::search, QKeySequence::Find,
                [this] {
                  workspace_.commands["view.entities"]->trigger();
                  query_->setFocus();
                  query_->selectAll();
                },
                lacks});
  RowFilter& filter = workspace_.filter;
  const auto show_prefabs = [&filter] {
    filter.change([view = filter.shown()->view](RowSettings& settings) {
      settings.query = analysis::query_for_prefabs(*view, settings.query);
    });
  };
  commands.add({"table.prefabs",
                "Show the prefabs that the query leaves out",
                Icon::prefab,
                {},
                show_prefabs,
                [&filter] {
                  return filter.shown()->prefabs_passed_over == 0 ? "No prefab is left out." : "";
                }});
  commands.add({"table.history",
                "Saved and recent queries…",
                Icon::history,
                {"Ctrl+R"},
                [this] { open_history(); },
                lacks});
  commands.add({"table.save_query",
                "Save this query…",
                Icon::bookmark,
                {"Ctrl+Shift+S"},
                [this] { save_query(); },
                lacks});
  commands.add({"table.clear",
                "Clear the query and the filters",
                Icon::unfilter,
                {"Ctrl+Shift+X"},
                [this] {
                  query_->set_query({});
                  workspace_.filter.change([](RowSettings& settings) {
                    settings.picks = {};
                    settings.region.reset();
                  });
                },
                lacks});
}

void FilterBar::add_pick_commands() {
  using analysis::Choices;
  using analysis::Picks;
  const std::function<void(const QToolButton&)> openers[] = {
      [this](const auto& b) { open_names(b, &Picks::archetypes, &Choices::archetypes); },
      [this](const auto& b) { open_names(b, &Picks::components, &Choices::components); },
      [this](const auto& b) { open_names(b, &Picks::tags, &Choices::tags); },
      [this](const auto& b) { open_entities(b); }};
  for (std::size_t i = 0; i < std::size(openers); ++i) {
    const QString noun = QString(pick_titles[i]).toLower();
    QToolButton* button = pick_buttons_.emplace_back(new QToolButton);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIconSize({14, 14});
    button->setDefaultAction(workspace_.commands.add(
        {.id = "table.filter_" + noun,
         .text = "Filter by " + noun + "…",
         .icon = Icon::filter,
         .keys = {QString("Alt+%1").arg(i + 1)},
         .run = [open = openers[i], button] { open(*button); },
         .obstacle = [this] { return workspace_.lacks_snapshot(); },
         .checked = [button] { return button->property("picked").toBool(); },
         .starts_group = i == 0}));
  }
}

void FilterBar::open_names(const QToolButton& button, Names names, Offers offers) {
  const std::vector<std::string>& picked = workspace_.filter.settings().picks.*names;
  std::vector<analysis::Choice> choices = workspace_.subjects.current()->snapshot.choices.*offers;
  for (const std::string& name : picked) {
    if (std::ranges::count(choices, name, &analysis::Choice::name) == 0)
      choices.push_back({name, 0});
  }
  std::vector<PickItem> items;
  for (const auto& choice : choices) {
    items.push_back({.text = to_qt(choice.name),
                     .detail = count_text(choice.count),
                     .checked = std::count(picked.begin(), picked.end(), choice.name) != 0,
                     .choose = [this, names, name = choice.name](bool on) {
                       workspace_.filter.change([&](RowSettings& settings) {
                         set_listed(settings.picks.*names, name, on);
                       });
                     }});
  }
  const int width = names == &analysis::Picks::archetypes ? 560 : 340;
  open_pick_list(this, below(button), std::move(items),
                 {.prompt = "Search", .multiple = true, .width = width});
}

void FilterBar::open_entities(const QToolButton& button) {
  pick_entities(workspace_, below(button), workspace_.filter.settings().picks.entities,
                [this](Entity entity, bool on) {
                  workspace_.filter.change([&](RowSettings& settings) {
                    set_listed(settings.picks.entities, entity, on);
                  });
                });
}

void FilterBar::open_history() {
  QSettings& settings = workspace_.settings;
  std::vector<PickItem> items;
  const auto use = [this](const QString& query) {
    return [this, query](bool) { query_->set_query(query); };
  };
  const QVariantMap saved = settings.value(saved_key).toMap();
  for (auto entry = saved.begin(); entry != saved.end(); ++entry) {
    const QString query = entry.value().toString();
    items.push_back(
        {.text = entry.key(),
         .detail = query,
         .icon = Icon::bookmark,
         .choose = use(query),
         .remove = [&settings, name = entry.key()] { set_named(settings, saved_key, name, {}); }});
  }
  for (const QString& query : settings.value(history_key).toStringList()) {
    items.push_back(
        {.text = query, .icon = Icon::history, .choose = use(query), .remove = [&settings, query] {
           QStringList rest = settings.value(history_key).toStringList();
           rest.removeAll(query);
           settings.setValue(history_key, rest);
         }});
  }
  open_pick_list(this, below(*query_), std::move(items),
                 {.prompt = "Saved and recent queries; Shift+Delete removes one",
                  .width = std::max(query_->width(), 400)});
}

void FilterBar::save_query() {
  open_form(this, {.title = "Save the query",
                   .explanation = "Saved queries are listed with the recent ones (Ctrl+R).",
                   .fields = {{"Name"}, {"Query", query_->text()}},
                   .verb = "Save",
                   .submit = [this](const QStringList& texts) -> Status {
                     if (texts[0].trimmed().isEmpty()) return Error{"Give the query a name."};
                     set_named(workspace_.settings, saved_key, texts[0].trimmed(), texts[1]);
                     return {};
                   }});
}

void FilterBar::remember_query() {
  constexpr qsizetype most = 50;
  const QString query = query_->text().trimmed();
  if (!query.isEmpty()) remember_recent(workspace_.settings, history_key, query, most);
}

// The cells are live, so unless the game matches the rows, they may no longer fit the query.
void FilterBar::show_age() {
  const Subjects& subjects = workspace_.subjects;
  const bool ages = subjects.view() && !workspace_.filter.settings().query.empty() &&
                    subjects.lacks(hub::Capability::snapshots).isEmpty();
  if (ages) {
    age_->setText(workspace_.filter.matches_live()
                      ? "Matched live"
                      : "Matched in frame " + count_text(subjects.view()->snapshot().frame) +
                            "; F5 matches again");
  }
  age_->setVisible(ages);
}

void FilterBar::show_prefab_count() {
  const std::size_t count = workspace_.filter.shown()->prefabs_passed_over;
  prefabs_->defaultAction()->setIconText(count_text(count, "prefab", "prefabs") + " left out");
  prefabs_->setVisible(count != 0);
}

void FilterBar::show_settings() {
  show_age();
  const RowSettings& settings = workspace_.filter.settings();
  const analysis::Picks& picks = settings.picks;
  const std::size_t counts[] = {picks.archetypes.size(), picks.components.size(), picks.tags.size(),
                                picks.entities.size()};
  for (std::size_t i = 0; i < pick_buttons_.size(); ++i) {
    const QString count = counts[i] > 0 ? QString(" (%1)").arg(counts[i]) : QString();
    pick_buttons_[i]->defaultAction()->setIconText(pick_titles[i] + count);
    pick_buttons_[i]->defaultAction()->setChecked(counts[i] > 0);
    pick_buttons_[i]->setProperty("picked", counts[i] > 0);
  }
  region_->setVisible(settings.region.has_value());
  region_->setChecked(true);
  if (settings.query != applied_query_) {
    applied_query_ = settings.query;
    query_->set_query(to_qt(settings.query));
  }
}

void FilterBar::show_doubt() {
  const std::string doubt = workspace_.filter.shown()->doubt;
  doubt_->setText((workspace_.filter.shown()->doubts_matches ? "Some matches may be false: "
                                                             : "There may be more matches: ") +
                  to_qt(doubt) + '.');
  doubt_->setVisible(!doubt.empty() && !query_->error());
}

void FilterBar::show_error() {
  const auto& error = query_->error();
  error_->setVisible(error.has_value());
  show_doubt();
  if (!error) return;
  error_->setText(printable_text(error->describe()) + (error->suggestion.empty() ? "" : "  (Tab)"));
}

}  // namespace vitrine::app
