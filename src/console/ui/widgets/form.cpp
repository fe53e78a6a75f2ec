#include "console/ui/widgets/form.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "console/ui/text.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::app {

void open_form(QWidget* parent, Form form) {
  auto* dialog = make_transient<QDialog>(parent);
  dialog->setWindowTitle(form.title);
  dialog->setMinimumWidth(440);
  auto* layout = new QFormLayout(dialog);
  layout->setContentsMargins(18, 16, 18, 14);
  layout->setSpacing(10);

  QLabel* explanation = plain_label(form.explanation);
  explanation->setWordWrap(true);
  layout->addRow(explanation);
  std::vector<QLineEdit*> inputs;
  for (const FormField& field : form.fields) {
    auto* input = inputs.emplace_back(new QLineEdit(field.text));
    input->setPlaceholderText(field.placeholder);
    input->setAccessibleName(field.label);
    if (field.secret) input->setEchoMode(QLineEdit::Password);
    layout->addRow(plain_label(field.label, "dim"), input);
  }
  QLabel* problem = wrapped_label("Form problem", "error");
  problem->hide();
  layout->addRow(problem);

  auto* buttons = new QDialogButtonBox;
  buttons->addButton("Cancel", QDialogButtonBox::RejectRole)->setAutoDefault(false);
  QPushButton* confirm = buttons->addButton(form.verb, QDialogButtonBox::AcceptRole);
  layout->addRow(buttons);
  confirm->setDefault(true);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
    QStringList texts;
    for (const QLineEdit* input : inputs) texts << input->text();
    const Status status = form.submit(texts);
    if (status) return dialog->accept();
    problem->setText(printable_text(status.error().message));
    problem->show();
    dialog->adjustSize();
  });
  if (!inputs.empty()) inputs.front()->selectAll();
  dialog->open();
}

}  // namespace vitrine::app
