#include "editor/ui/question.hpp"

#include <QDialog>
#include <QLabel>
#include <QPushButton>

#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::editor {

void ask(QWidget& parent, const Question& question) {
  auto* dialog = app::make_transient<QDialog>(&parent);
  dialog->setWindowTitle("Vitrine");
  dialog->setMinimumWidth(480);
  auto* column = app::arrange<QVBoxLayout>(dialog, {.margins = {20, 18, 20, 16}, .gap = 8});
  QLabel* title = app::plain_label(question.title, "title");
  title->setObjectName("Question");
  for (QLabel* label : {title, app::plain_label(question.explanation, "dim")}) {
    label->setWordWrap(true);
    column->addWidget(label);
  }
  column->addSpacing(10);
  auto* row = new QHBoxLayout;
  column->addLayout(row);
  row->addStretch(1);
  for (const Answer& answer : question.answers) {
    auto* button = new QPushButton(app::menu_text(answer.text));
    button->setObjectName(answer.text);
    row->addWidget(button);
    QObject::connect(button, &QPushButton::clicked, dialog, [dialog, run = answer.run] {
      dialog->accept();
      if (run) run();
    });
    if (&answer != &question.answers.back()) continue;
    button->setDefault(true);
    button->setFocus();
  }
  dialog->open();
}

}  // namespace vitrine::editor
