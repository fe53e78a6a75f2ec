#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <array>

#include "console/history/divergence.hpp"
#include "console/query/unrecorded.hpp"
#include "console/ui/models/comparison.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/pickers.hpp"

namespace vitrine::app {
namespace {

Comparand shown_by(const Subject& subject) {
  const ViewPtr& view = subject.snapshot.view;
  return Comparand::of(
      subject.name + ", " +
          (subject.past ? subject.past->text() : "frame " + count_text(view->snapshot().frame)),
      view);
}

QString parting_text(const diagnosis::Parting& parting) {
  const analysis::Change& change = parting.change;
  const auto value = [](const std::string& text) {
    return text.empty() ? QString("absent") : printable_text(text);
  };
  const QString entity = parting.entity ? to_qt(to_string(parting.entity)) : QString();
  const QString frame = count_text(parting.when.frame);
  const char* since =
      parting.onset == diagnosis::Onset::in_gap ? ", after a gap" : ", the first that both have";
  return (parting.onset == diagnosis::Onset::seen
              ? "They part in frame " + frame + ", by " + printable_text(parting.when.system)
              : "They already differ before frame " + frame + since) +
         ": " +
         (change.field.empty()
              ? (change.sort == analysis::Change::Sort::added ? "only the second has "
                                                              : "only the first has ") +
                    entity + '.'
              : printable_text(change.field) + (parting.entity ? " of " + entity : entity) +
                    " is " + value(change.before) + " against " + value(change.after) + '.');
}

class DiffPanel : public Panel {
 public:
  explicit DiffPanel(Workspace& workspace) : Panel(workspace) {
    set_content(stack_of({parting_, summary_, grid_}, grid_));
    buttons_[0] = add_tool(Icon::expanded, " ", "Compare from", [this] { choose(0); });
    add_tool(plain_label(" to ", "dim"));
    buttons_[1] = add_tool(Icon::expanded, " ", "Compare to", [this] { choose(1); });
    add_tool_gap();
    name_widget(tolerance_, "Tolerance");
    tolerance_->setPlaceholderText("0");
    tolerance_->setToolTip(tooltip_text("Floating-point values at most this far apart are equal"));
    tolerance_->setProperty("role", "compact");
    tolerance_->setFixedWidth(64);
    connect(tolerance_, &QLineEdit::textChanged, this, [this] { start_again(); });
    add_tool(plain_label("Tolerance ", "dim"));
    add_tool(tolerance_);
    workspace.commands.add(
        {"time.part",
         "Find where two recordings part…",
         Icon::diff,
         {},
         [this] { choose_recording(); },
         [this] { return rivals().empty() ? "This needs two open recordings." : ""; }});
    add_tool("time.part", "Where they part");

    grid_->on_link = [&workspace](Entity entity) { workspace.selection.select(entity); };
    grid_->on_current = [this](std::size_t row) {
      workspace_.selection.select(model_.cell(row, 0).link, Travel::browse);
    };
    workspace.subjects.view_changed.listen(this, [this] {
      if (!sides_[0] || !sides_[1]) invalidate();
    });
  }

 private:
  void start_again() {
    job_.cancel();
    invalidate();
  }

  void set_side(std::size_t side, std::optional<Comparand> state) {
    sides_[side] = std::move(state);
    parting_->clear();
    start_again();
  }

  [[nodiscard]] QString following_text(std::size_t side) const {
    const Past* past = workspace_.subjects.past();
    return side == 1               ? "What the window shows"
           : past && past->at.step ? "The system before"
                                   : "The frame before";
  }

  void choose(std::size_t side) {
    const auto item_of = [this, side](const Comparand& state) {
      return PickItem{.text = state.name,
                      .icon = Icon::snapshot,
                      .choose = [this, side, state](bool) { set_side(side, state); }};
    };
    std::vector<PickItem> items{{.text = following_text(side),
                                 .detail = "follows the timeline",
                                 .icon = Icon::history,
                                 .choose = [this, side](bool) { set_side(side, {}); }}};
    for (const auto& subject : workspace_.subjects.all()) {
      if (subject->snapshot.view && !subject->snapshot.preview)
        items.push_back(item_of(shown_by(*subject)));
    }
    const auto typed_frame = [this, item_of](const QString& text) -> std::optional<PickItem> {
      const auto frame = workspace_.timeline.frame_named(text);
      if (!frame) return {};
      return item_of(Comparand::frame_end(workspace_.subjects.current()->name, *frame));
    };
    open_pick_list(
        this, below(*buttons_[side]), std::move(items),
        {.prompt = "Choose, or type a frame's number", .width = 420, .item_for = typed_frame});
  }

  [[nodiscard]] std::vector<const Subject*> rivals() const {
    std::vector<const Subject*> found;
    for (const auto& subject : workspace_.subjects.all()) {
      const bool other = subject.get() != workspace_.subjects.current();
      if (other && subject->recording && workspace_.timeline.recording())
        found.push_back(subject.get());
    }
    return found;
  }

  void choose_recording() {
    workspace_.commands["view.diff"]->trigger();
    std::vector<PickItem> items;
    for (const Subject* rival : rivals()) {
      items.push_back({.text = rival->name,
                       .icon = Icon::history,
                       .choose = [this, name = rival->name, frames = rival->recording](bool) {
                         find_parting(name, frames);
                       }});
    }
    if (items.size() == 1) return items[0].choose(true);
    open_pick_list(this, below(*buttons_[1]), std::move(items), {.prompt = "The other recording"});
  }

  void find_parting(const QString& name, const SharedRecording& other) {
    const SharedRecording own = workspace_.timeline.recording();
    if (!own) return;
    const Subject* subject = workspace_.subjects.current();
    const auto work = [own, other, within = tolerance().value_or(0)](const std::stop_token& stop) {
      return diagnosis::find_divergence(own, other, {within}, {.stop = stop});
    };
    const auto done = [=, this](const diagnosis::Divergence& found) {
      if (subject != workspace_.subjects.current()) return;
      const auto& parting = found.parting;
      QString missing = to_qt(found.missing_text());
      analysis::Unrecorded unrecorded;
      if (subject->snapshot.view) unrecorded.add(*subject->snapshot.view);
      if (unrecorded) missing += (missing.isEmpty() ? "" : ", and ") + to_qt(unrecorded.text());
      const QString compared = count_text(found.frames_compared, "frame", "frames");
      if (parting) {
        set_side(0, Comparand::frame_end(subject->name, {own, parting->when.position}));
        set_side(1, Comparand::frame_end(name, {other, parting->other_position}));
        workspace_.timeline.go_to({own, parting->when.position, parting->when.step});
        workspace_.selection.select(parting->entity);
        parting_->setText(parting_text(*parting));
        if (missing.isEmpty()) return;
        return workspace_.activity.warn("They may have parted earlier: " + missing + '.');
      }
      workspace_.activity.warn(
          missing.isEmpty() ? "The recordings do not part in the " + compared + " that both have."
                            : "Cannot tell whether the recordings part: they are equal in the " +
                                  compared + " that both have, but " + missing + '.');
    };
    workspace_.activity.start("Comparing the recordings", work, done);
  }

  [[nodiscard]] std::optional<double> tolerance() const {
    bool valid = tolerance_->text().isEmpty();
    const double value = valid ? 0 : tolerance_->text().toDouble(&valid);
    return valid && value >= 0 ? std::optional(value) : std::nullopt;
  }

  void show_obstacle(const QString& title, const QString& hint) {
    job_.cancel();
    show_empty(Icon::diff, title, hint);
  }

  void refresh() override {
    for (const std::size_t side : {0U, 1U}) {
      buttons_[side]->setText(menu_text(sides_[side] ? sides_[side]->name : following_text(side)));
    }
    parting_->setVisible(!parting_->text().isEmpty());
    const Past* past = workspace_.subjects.past();
    if ((!sides_[0] && !past) || (!sides_[1] && !workspace_.subjects.view())) {
      return show_obstacle("Nothing to compare",
                           "Choose a frame in the Timeline to see what it changed, or choose two "
                           "frames or snapshots above.");
    }
    if (!tolerance())
      return show_obstacle("No tolerance", "It is a number from 0 up, such as 0.001.");
    job_.queue([before = sides_[0] ? *sides_[0] : Comparand::before(past->at),
                after = sides_[1] ? *sides_[1] : shown_by(*workspace_.subjects.current()),
                within = *tolerance()](
                   const std::stop_token& stop) { return compare(before, after, within, stop); },
               [this](Result<Comparison> found) {
                 if (!found)
                   return show_obstacle("No comparison", printable_text(found.error().message));
                 summary_->setText(found->summary);
                 grid_->set_placeholder(found->unrecorded.isEmpty()
                                            ? "There is no difference."
                                            : "Cannot tell: what is recorded is the same, but " +
                                                  found->unrecorded + '.');
                 model_.rows = std::move(found->rows);
                 grid_->reload();
                 show_content();
               });
  }

  ListModel model_{{{.title = "Entity", .min_chars = 10},
                    {.title = "Change", .min_chars = 24},
                    {.title = "Before", .stretch = true},
                    {.title = "After", .stretch = true}}};
  Grid* grid_ = new Grid(model_, "Diff");
  QLabel* parting_ = make_headline("Parting");
  QLabel* summary_ = make_headline("Diff summary", "dim");
  QLineEdit* tolerance_ = new QLineEdit;
  std::array<QToolButton*, 2> buttons_{};
  std::array<std::optional<Comparand>, 2> sides_;  // One that is not set follows the timeline.
  Job job_;
};

}  // namespace

Panel* make_diff_panel(Workspace& workspace) { return new DiffPanel(workspace); }

}  // namespace vitrine::app
