#include "console/ui/misuse_bar.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QMainWindow>
#include <QPushButton>

#include "console/ui/workspace.hpp"

namespace vitrine::app {

MisuseBar::MisuseBar(QMainWindow& window, Workspace& workspace)
    : window_(window),
      workspace_(workspace),
      icon_(plain_label()),
      title_(clipped_label("Misuse title", "title")),
      message_(clipped_label("Misuse")),
      last_edit_(clipped_label("Last edit", "dim")) {
  setObjectName("Misuse bar");
  setMovable(false);
  auto* end = new QPushButton("End the game");
  end->setToolTip(tooltip_text("A game cannot go on after a misuse. Its snapshot stays here."));
  connect(end, &QPushButton::clicked, workspace.commands["game.end"], &QAction::trigger);
  end_ = end;

  auto* card = new QFrame;
  card->setProperty("role", "alarm");
  card->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  auto* grid = new QGridLayout(card);
  grid->setContentsMargins(12, 8, 12, 8);
  grid->setHorizontalSpacing(10);
  grid->setVerticalSpacing(2);
  grid->addWidget(icon_, 0, 0);
  int row = 0;
  for (QLabel* label : {title_, message_, last_edit_}) {
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    grid->addWidget(label, row++, 1);
  }
  grid->addWidget(end_, 0, 2, row, 1, Qt::AlignVCenter);
  grid->setColumnStretch(1, 1);
  addWidget(card);
  window.addToolBar(this);
  hide();
}

void MisuseBar::refresh() {
  const auto game = workspace_.subjects.game();
  const std::optional<wire::Misuse> misuse = game ? game->misuse() : std::nullopt;
  // A saved layout does not know that it has a row of its own.
  if (misuse && !window_.toolBarBreak(this)) window_.insertToolBarBreak(this);
  setVisible(misuse.has_value());
  if (!misuse) return;
  icon_->setPixmap(icon_pixmap(Icon::error, colors().danger, 16, devicePixelRatioF()));
  title_->setText(QString(game->online() ? "Stopped" : "Ended") + " at a misuse " +
                  (misuse->system.empty() ? "outside any system"
                                          : "in “" + printable_text(misuse->system) + "”") +
                  ", after frame " + count_text(misuse->frame));
  message_->setText(printable_text(misuse->message));
  message_->setToolTip(tooltip_text(message_->text()));
  last_edit_->setText(misuse->last_edit.empty()
                          ? "No console has edited this game."
                          : "Last edit from the console: " + printable_text(misuse->last_edit));
  end_->setVisible(game->online());
}

}  // namespace vitrine::app
