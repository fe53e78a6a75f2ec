#pragma once

#include <vitrine/status.hpp>

#include <QString>
#include <QStringList>
#include <functional>
#include <vector>

class QWidget;

namespace vitrine::app {

struct FormField {
  QString label;
  QString text;
  QString placeholder;
  bool secret = false;
};

struct Form {
  QString title;
  QString explanation;
  std::vector<FormField> fields;
  QString verb;  // on the button
  // Gets the fields' texts. If it fails, the dialog stays open and shows why.
  std::function<Status(const QStringList&)> submit;
};

// Opens a dialog, and returns at once.
void open_form(QWidget* parent, Form form);

}  // namespace vitrine::app
