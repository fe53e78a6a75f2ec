#include <QLabel>
#include <QMenu>
#include <QScrollArea>

#include "console/history/doctor.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/models/walk_progress.hpp"
#include "console/ui/panels/panel.hpp"
#include "console/ui/panels/panels.hpp"
#include "console/ui/widgets/grid.hpp"

namespace vitrine::app {
namespace {

QString title_of(diagnosis::FindingKind kind) {
  if (kind == diagnosis::FindingKind::nan) return "NaN";
  return capitalised(to_qt(name_of(kind)).replace('_', ' '));
}

ListModel::Row finding_row(const diagnosis::Finding& finding) {
  const bool error = finding.severity == diagnosis::Severity::error;
  return {{{title_of(finding.kind), Tone::normal, error ? Icon::error : Icon::info,
            error ? Tone::danger : Tone::dim, printable_text(finding.subject)},
           {finding.frame ? count_text(*finding.frame) : QString()},
           {entity_cell(finding.entity).text},
           {printable_text(finding.system)},
           {error ? "Error" : "Advice", error ? Tone::danger : Tone::dim}}};
}

class DoctorPanel : public Panel {
 public:
  explicit DoctorPanel(Workspace& workspace) : Panel(workspace) {
    set_content(split_of(grid_, make_details(), {620, 380}));
    const auto run = [this] {
      examine();
      workspace_.commands["view.doctor"]->trigger();
    };
    workspace.commands.add({"time.examine", "Examine", Icon::doctor, {}, run, [&workspace] {
                              return workspace.lacks_snapshot();
                            }});
    summary_->setContentsMargins(8, 0, 0, 0);
    add_tool("time.examine", "Examine");
    add_tool(summary_, 1);

    grid_->on_current = [this](std::size_t row) { go_to(row); };
    grid_->on_click = [this](GridIndex index) { go_to(index.row); };
    grid_->on_menu = [this](QMenu& menu, GridIndex index) { fill_menu(menu, index.row); };
    workspace.subjects.switched.listen(this, [this] { forget(); });
    workspace.subjects.file_opened.listen(this, [this](const QString&) { forget(); });
    refresh_on(workspace.subjects.view_changed);
  }

 private:
  QWidget* make_details() {
    auto* page = new QFrame;
    page->setProperty("role", "content");
    auto* column = arrange<QVBoxLayout>(page, {.margins = {14, 8, 14, 8}, .gap = 4});
    for (QLabel* label : {plain_label("Evidence", "title"), evidence_, plain_label("Cure", "title"),
                          cure_, notes_}) {
      label->setWordWrap(true);
      label->setTextInteractionFlags(Qt::TextSelectableByMouse);
      column->addWidget(label);
      if (label == evidence_ || label == cure_) column->addSpacing(8);
    }
    column->addStretch(1);
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(page);
    return area;
  }

  void forget() {
    job_.cancel();
    report_.reset();
    model_.rows.clear();
    grid_->reload();
    summary_->clear();
    invalidate();
  }

  void examine() {
    forget();
    examined_ = workspace_.timeline.recording();
    job_.start(
        [frames = examined_, view = workspace_.subjects.view(),
         progress = progress_.begin(examined_ ? examined_->frames().size() : 0)](
            const std::stop_token& stop) {
          return frames ? diagnosis::examine(frames, {.stop = stop, .progress = progress})
                        : diagnosis::examine(*view, stop);
        },
        [this](Result<diagnosis::Report> report) { show_report(std::move(report)); });
  }

  void show_report(Result<diagnosis::Report> report) {
    report_ = std::move(report);
    invalidate();
    if (!*report_) return;
    QStringList notes = printable_texts((*report_)->notes);
    if (examined_) notes << printable_texts(examined_->notes());
    notes_->setText(notes.join('\n'));
    for (const auto& finding : (*report_)->findings) model_.rows.push_back(finding_row(finding));
    summary_->setText("Found " + to_qt((*report_)->summary()) + " in " +
                      (examined_ ? count_text(examined_->frames().size(), "frame", "frames")
                                 : QString("one snapshot")));
    grid_->reload();
    if (model_.rows.empty()) return;
    grid_->set_current(0);
    describe(0);
  }

  void refresh() override {
    if (!require_snapshot(Icon::doctor)) return;
    if (!report_ && !job_.running() && !workspace_.subjects.current()->snapshot.preview) examine();
    if (!report_)
      return show_empty(Icon::doctor, "Examining…", examined_ ? progress_.text() : QString());
    if (!*report_) {
      return show_empty(Icon::warning, "No report", printable_text(report_->error().message));
    }
    model_.rows.empty() ? show_empty(Icon::check, "No findings", notes_->text()) : show_content();
  }

  const diagnosis::Finding& describe(std::size_t row) {
    const diagnosis::Finding& finding = (*report_)->findings[row];
    evidence_->setText(printable_text(finding.message));
    cure_->setText(printable_text(finding.cure));
    return finding;
  }

  void go_to(std::size_t row) {
    const diagnosis::Finding& finding = describe(row);
    const auto position =
        examined_ && finding.frame ? examined_->find_number(*finding.frame) : std::nullopt;
    if (position) workspace_.timeline.go_to({examined_, *position});
    workspace_.selection.select(finding.entity);
  }

  void fill_menu(QMenu& menu, std::size_t row) {
    const diagnosis::Finding& finding = describe(row);
    if (!finding.field.empty()) add_past_items(menu, workspace_, finding.entity, finding.field);
    add_menu_item(menu, Icon::filter, "Show the entities concerned",
                  finding.query.empty() ? "This finding is not about entities." : "",
                  [&filter = workspace_.filter, query = finding.query] {
                    filter.change([&](RowSettings& settings) { settings.query = query; });
                  });
  }

  ListModel model_{{{.title = "Finding", .stretch = true},
                    {.title = "Frame", .numeric = true},
                    {.title = "Entity"},
                    {.title = "System", .min_chars = 12},
                    {.title = "Severity"}}};
  Grid* grid_ = new Grid(model_, "Findings", {.stripes = false});
  QLabel* summary_ = clipped_label("Doctor summary", "dim");
  QLabel* evidence_ = named_label("Evidence");
  QLabel* cure_ = named_label("Cure");
  QLabel* notes_ = plain_label({}, "dim");
  SharedRecording examined_;  // null for a snapshot
  std::optional<Result<diagnosis::Report>> report_;
  WalkProgress progress_{[this] { invalidate(); }};
  Job job_;
};

}  // namespace

Panel* make_doctor_panel(Workspace& workspace) { return new DoctorPanel(workspace); }

}  // namespace vitrine::app
