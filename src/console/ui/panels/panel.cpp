#include "console/ui/panels/panel.hpp"

#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>
#include <QToolButton>

namespace vitrine::app {

Panel::Panel(Workspace& workspace)
    : workspace_(workspace),
      tools_(new QWidget(this)),
      tool_row_(arrange<QHBoxLayout>(tools_, {.gap = 2})),
      pages_(new QStackedLayout(this)) {
  setProperty("role", "content");
  pages_->addWidget(make_empty_state());
  setFocusProxy(pages_->currentWidget());
}

QWidget* Panel::make_empty_state() {
  empty_icon_ = new QToolButton;
  empty_icon_->setEnabled(false);
  empty_icon_->setIconSize({32, 32});
  empty_title_ = wrapped_label("Empty title", "title");
  empty_hint_ = wrapped_label("Empty hint", "dim");
  empty_button_ = new QPushButton;
  connect(empty_button_, &QPushButton::clicked, this, [this] { empty_action_->trigger(); });

  auto* page = new QWidget;
  // However little room there is, the message must not push the other docks aside.
  page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* column = arrange<QVBoxLayout>(page, {.margins = {20, 8, 20, 8}});
  column->addStretch(2);
  column->addWidget(empty_icon_, 0, Qt::AlignHCenter);
  for (QLabel* label : {empty_title_, empty_hint_}) {
    label->setAlignment(Qt::AlignCenter);
    column->addWidget(label);
  }
  column->addSpacing(6);
  column->addWidget(empty_button_, 0, Qt::AlignHCenter);
  column->addStretch(3);
  return page;
}

void Panel::set_showing(bool showing) {
  if (std::exchange(showing_, showing) == showing) return;
  showing ? invalidate() : on_hidden();
}

void Panel::invalidate() {
  if (!showing_ || std::exchange(refresh_posted_, true)) return;
  call_later(this, [this] {
    refresh_posted_ = false;
    if (showing_) refresh();
  });
}

void Panel::refresh_on(Notifier<>& notifier) {
  notifier.listen(this, [this] { invalidate(); });
}

void Panel::refresh_on(hub::EventKind kind) {
  workspace_.subjects.on_game(kind, this, [this] { invalidate(); });
}

void Panel::set_content(QWidget* content) { pages_->addWidget(content); }

void Panel::show_content() {
  pages_->setCurrentIndex(1);
  setFocusProxy(pages_->currentWidget());
}

void Panel::show_empty(Icon icon, const QString& title, const QString& hint, const char* command) {
  if (empty_title_->text() != title) empty_icon_->setIcon(themed_icon(icon));
  empty_title_->setText(title);
  empty_hint_->setText(hint);
  empty_action_ = command ? workspace_.commands[command] : nullptr;
  empty_button_->setVisible(empty_action_ && empty_action_->isEnabled());
  if (empty_action_) empty_button_->setText(empty_action_->text());
  pages_->setCurrentIndex(0);
  setFocusProxy(pages_->currentWidget());
}

bool Panel::require_snapshot(Icon icon) {
  if (workspace_.subjects.view()) return true;
  show_empty(icon, "No snapshot",
             workspace_.subjects.current() ? "Take one with F5." : "Run a game, or open a file.");
  return false;
}

bool Panel::require(hub::Capability capability, Icon icon, const QString& title) {
  const QString reason = workspace_.subjects.lacks(capability);
  if (!reason.isEmpty()) show_empty(icon, title, reason);
  return reason.isEmpty();
}

QToolButton* Panel::add_tool(const char* command, const QString& text) {
  auto* button = new QToolButton;
  button->setFocusPolicy(Qt::TabFocus);
  QAction* action = workspace_.commands[command];
  if (!text.isEmpty()) {
    action->setIconText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  }
  button->setDefaultAction(action);
  add_tool(button);
  return button;
}

QToolButton* Panel::add_tool(Icon icon, const QString& text, const QString& tip,
                             std::function<void()> run) {
  QToolButton* button = make_tool_button(icon, tip, std::move(run));
  button->setText(text);
  if (!text.isEmpty()) button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  add_tool(button);
  return button;
}

void Panel::add_tool(QWidget* widget, int stretch) { tool_row_->addWidget(widget, stretch); }

void Panel::add_tool_gap() { tool_row_->addStretch(1); }

QWidget* stack_of(std::initializer_list<QWidget*> widgets, QWidget* stretching) {
  auto* stack = new QWidget;
  arrange<QVBoxLayout>(stack, {.gap = 0}, widgets, stretching);
  stack->setFocusProxy(stretching);
  return stack;
}

QWidget* row_of(std::initializer_list<QWidget*> widgets, QMargins margins) {
  auto* row = new QWidget;
  arrange<QHBoxLayout>(row, {margins}, widgets, *widgets.begin());
  return row;
}

QWidget* split_of(QWidget* first, QWidget* second, const QList<int>& sizes, Qt::Orientation way) {
  auto* halves = new QSplitter(way);
  halves->setHandleWidth(1);
  halves->addWidget(first);
  halves->addWidget(second);
  halves->setSizes(sizes);
  halves->setFocusProxy(first);
  return halves;
}

QLabel* make_headline(const char* name, const char* role) {
  QLabel* label = wrapped_label(name, role);
  label->setContentsMargins(8, 5, 8, 5);
  return label;
}

QToolButton* make_tool_button(Icon icon, const QString& tip, std::function<void()> run) {
  auto* button = new QToolButton;
  button->setIcon(themed_icon(icon, Tone::dim));
  name_widget(button, tip);
  button->setToolTip(tooltip_text(tip));
  button->setFocusPolicy(Qt::TabFocus);
  QObject::connect(button, &QToolButton::clicked, button, std::move(run));
  return button;
}

}  // namespace vitrine::app
