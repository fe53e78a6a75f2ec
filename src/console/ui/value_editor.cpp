#include "console/ui/value_editor.hpp"

#include <QColorDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollBar>
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text/numbers.hpp"
#include "console/query/debug_fields.hpp"
#include "console/query/edit.hpp"
#include "console/query/value_text.hpp"
#include "console/ui/commands/command_sets.hpp"
#include "console/ui/models/color_value.hpp"
#include "console/ui/pickers.hpp"
#include "console/ui/widgets/assembly.hpp"
#include "console/ui/workspace.hpp"

namespace vitrine::app {
namespace {

// `start` moved by some steps of a size that suits it, and kept within the field's range.
std::string stepped_text(const EditTarget& target, double start, int steps) {
  const auto [low, high] = analysis::number_range(target.view->schema(), target.field);
  if (!std::isfinite(start)) start = 0;
  const bool narrow = high - low < 1e6;
  const double rough = narrow ? (high - low) / 100 : start == 0 ? 0.1 : std::abs(start) / 100;
  double step = std::pow(10.0, std::floor(std::log10(std::max(rough, 1e-30))));
  const bool whole = is_integer(target.value.kind());
  if (whole) step = high - low < 1e5 ? 1 : std::max(step, 1.0);
  const double value = std::clamp((std::round(start / step) + steps) * step, low, high);
  return (whole ? QString::number(value, 'f', 0) : QString::number(value, 'g', 7)).toStdString();
}

}  // namespace

ValueEditor::ValueEditor(Workspace& workspace, Grid& grid, Locate locate, ValueKeeper* keeper)
    : QObject(&grid),
      workspace_(workspace),
      grid_(grid),
      locate_([&workspace, locate = std::move(locate)](GridIndex index) {
        auto target = locate(index);
        if (target) target->game = workspace.edits.game_id();
        return target;
      }),
      keeper_(keeper),
      input_(new QLineEdit(grid.viewport())) {
  input_->setObjectName("Value editor");
  input_->setProperty("role", "cell");
  input_->setMaxLength(std::numeric_limits<int>::max());
  input_->hide();
  input_->installEventFilter(this);
  grid.on_drag = [this](GridIndex index, int pixels, DragPhase phase) {
    drag(index, pixels, phase);
  };
  for (QScrollBar* bar : {grid.verticalScrollBar(), grid.horizontalScrollBar()}) {
    connect(bar, &QScrollBar::valueChanged, this, [this] { close_text(); });
  }
  workspace.subjects.switched.listen(this, [this] {
    close_text();
    target_.reset();
  });
}

bool ValueEditor::edit(GridIndex index) {
  const auto target = locate_(index);
  if (!target) return false;
  const QPoint place = grid_.viewport()->mapToGlobal(grid_.cell_rect(index).bottomLeft());
  const QColor color = color_of(target->value, target->field.hints);
  const Kind kind = target->value.kind();
  if (const QString reason = obstacle(target->field); !reason.isEmpty()) {
    workspace_.activity.tell(reason);
  } else if (keeper_ && keeper_->offer_choices(*target, place)) {
    return true;
  } else if (color.isValid()) {
    edit_color(*target, color);
  } else if (kind == Kind::boolean) {
    apply(*target, target->value.number().bits() != 0 ? "false" : "true");
  } else if (kind == Kind::enumeration) {
    edit_enum(*target, place);
  } else if (target->value.type().form == vitrine::Form::variant) {
    edit_variant(*target, index, place);
  } else if (kind == Kind::entity) {
    pick_entity(workspace_, place, "Link to",
                [this, target](Entity entity) { apply(*target, to_string(entity)); });
  } else {
    edit_as_text(*target, index);
  }
  return true;
}

void ValueEditor::add_items(QMenu& menu, GridIndex index) {
  const auto target = locate_(index);
  if (!target) return;
  add_past_items(menu, workspace_, target->entity, target->field.name);
  add_menu_item(menu, Icon::edit, "Edit " + to_qt(target->field.name),
                workspace_.edits.obstacle(target->field), [this, index] {
                  const GridModel& model = grid_.model();
                  if (index.row < model.row_count() && index.column < grid_.columns().size())
                    edit(index);
                });
  add_value_items(menu, workspace_, *target);
}

QString ValueEditor::obstacle(const analysis::Field& field) const {
  if (!keeper_) return workspace_.edits.obstacle(field);
  return field.read_only ? to_qt(why_read_only(field) + '.') : keeper_->obstacle();
}

Status ValueEditor::set(const EditTarget& target, const std::string& text, std::uint64_t gesture) {
  return keeper_ ? keeper_->set(target, text, gesture)
                 : workspace_.edits.set(target, text, gesture);
}

void ValueEditor::apply(const EditTarget& target, const std::string& text, std::uint64_t gesture) {
  workspace_.activity.check(set(target, text, gesture));
}

void ValueEditor::edit_enum(const EditTarget& target, QPoint place) {
  const auto item_of = [this, target](const QString& text) {
    return PickItem{.text = text,
                    .choose = [this, target, text](bool) { apply(target, text.toStdString()); }};
  };
  std::vector<PickItem> items;
  for (const SchemaEnumerator& enumerator : target.value.type().enumerators) {
    PickItem& item = items.emplace_back(item_of(to_qt(enumerator.name)));
    item.detail = QString::number(enumerator.value);
    item.checked = &enumerator == analysis::enumerator_of(target.value);
  }
  // Flags combine into values that have no name.
  const auto number_item = [item_of, target](const QString& typed) -> std::optional<PickItem> {
    const std::string text = typed.toStdString();
    const bool is_flags = typed.contains('|') && number_named(target.value.typed(), text);
    return is_flags || text::parse_number(text) ? std::optional(item_of(typed)) : std::nullopt;
  };
  open_pick_list(&workspace_.window, place, std::move(items),
                 {.prompt = to_qt(target.field.name), .width = 240, .item_for = number_item});
}

// Choosing the alternative that it has already edits that one's value.
void ValueEditor::edit_variant(const EditTarget& target, GridIndex index, QPoint place) {
  const std::vector<SchemaField>& alternatives = target.value.type().fields;
  std::vector<PickItem> items;
  for (std::uint32_t i = 0; i < alternatives.size(); ++i) {
    const bool is_held = analysis::alternative_of(target.value) == i;
    PickItem& item = items.emplace_back(PickItem{.text = printable_text(alternatives[i].name)});
    item.checked = is_held;
    item.choose = [=, this, name = analysis::spell_member(alternatives[i].name)](bool) {
      if (!is_held) return apply(target, name);
      if (index.row < grid_.model().row_count() && index.column < grid_.columns().size())
        edit_as_text(target, index);
    };
  }
  open_pick_list(&workspace_.window, place, std::move(items),
                 {.prompt = to_qt(target.field.name), .width = 240});
}

// The game shows each colour as it is tried; cancelling undoes them all.
void ValueEditor::edit_color(const EditTarget& target, const QColor& color) {
  auto* dialog = make_transient<QColorDialog>(color, &workspace_.window);
  dialog->setWindowTitle(to_qt(target.field.name));
  dialog->setOption(QColorDialog::ShowAlphaChannel, has_alpha(target.value));
  dialog->setCurrentColor(color);
  const std::uint64_t gesture = workspace_.edits.new_gesture();
  connect(dialog, &QColorDialog::currentColorChanged, this, [=, this](const QColor& chosen) {
    dialog->setProperty("tried", true);
    apply(target, color_edit_text(target.value, chosen), gesture);
  });
  connect(dialog, &QDialog::rejected, this, [=, this] {
    if (dialog->property("tried").toBool())
      apply(target, analysis::edit_text(target.value), gesture);
  });
  dialog->open();
}

void ValueEditor::edit_as_text(const EditTarget& target, GridIndex index) {
  target_ = target;
  gesture_ = workspace_.edits.new_gesture();
  QRect box = grid_.cell_rect(index);
  edited_ = index;
  if (!index.part) box.setWidth(std::max(box.width(), 110));
  box.moveLeft(std::max(0, std::min(box.left(), grid_.viewport()->width() - box.width())));
  input_->setGeometry(box);
  input_->setAccessibleName(to_qt(target.field.name));
  input_->setText(to_qt(analysis::edit_text(target.value)));
  input_->selectAll();
  input_->show();
  input_->setFocus();
}

bool ValueEditor::commit_text() {
  return workspace_.activity.check(set(*target_, input_->text().toStdString(), gesture_));
}

void ValueEditor::step_number(int steps) {
  const auto typed = text::parse_number(input_->text().toStdString());
  if (!typed || !is_number(target_->value.kind())) return;
  input_->setText(to_qt(stepped_text(*target_, typed->to_double(), steps)));
  commit_text();
}

void ValueEditor::close_text() {
  if (input_->isHidden()) return;
  target_.reset();
  if (input_->hasFocus()) grid_.setFocus();
  input_->hide();
}

void ValueEditor::finish() {
  if (target_ && !input_->isHidden() && input_->isModified()) {
    input_->setModified(false);
    commit_text();
  }
  close_text();
}

// The next part of this cell, or else the next number further down.
void ValueEditor::edit_neighbour(bool forward) {
  const GridModel& model = grid_.model();
  const std::size_t step = forward ? 1 : ~std::size_t{0};
  for (std::size_t row = edited_.row; row < model.row_count(); row += step) {
    const Cell cell = model.cell(row, edited_.column);
    GridIndex next{row, edited_.column};
    if (row == edited_.row) {
      if (!edited_.part || *edited_.part + step >= cell.parts.size()) continue;
      next.part = *edited_.part + step;
    } else if (!cell.draggable) {
      continue;
    } else if (!cell.parts.empty()) {
      next.part = forward ? 0 : cell.parts.size() - 1;
    }
    grid_.set_current(row);
    grid_.scroll_to(row);
    edit(next);
    return;
  }
}

bool ValueEditor::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent)
    workspace_.hold_rows(this, event->type() == QEvent::ShowToParent);
  if (!target_) return false;
  if (event->type() == QEvent::FocusOut) {
    if (static_cast<QFocusEvent*>(event)->reason() == Qt::PopupFocusReason) return false;
    finish();
  }
  if (event->type() != QEvent::KeyPress) return false;
  const auto& press = static_cast<const QKeyEvent&>(*event);
  const int stride = press.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
  switch (press.key()) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
      if (commit_text()) close_text();
      return true;
    case Qt::Key_Tab:
    case Qt::Key_Backtab:
      finish();
      edit_neighbour(press.key() == Qt::Key_Tab);
      return true;
    case Qt::Key_Escape:
      close_text();
      return true;
    case Qt::Key_Up:
    case Qt::Key_Down:
      step_number(press.key() == Qt::Key_Up ? stride : -stride);
      return true;
    default:
      return false;
  }
}

void ValueEditor::drag(GridIndex index, int pixels, DragPhase phase) {
  constexpr int pixels_per_step = 2;
  if (phase == DragPhase::begin) {
    target_ = index.row < grid_.model().row_count() ? locate_(index) : std::nullopt;
    gesture_ = workspace_.edits.new_gesture();
  } else if (target_) {
    const double start = target_->value.number().to_double();
    apply(*target_, stepped_text(*target_, start, pixels / pixels_per_step), gesture_);
    if (phase == DragPhase::end) target_.reset();
  }
}

}  // namespace vitrine::app
