#pragma once

#include <QString>
#include <functional>
#include <vector>

class QWidget;

namespace vitrine::editor {

struct Answer {
  QString text;
  std::function<void()> run;  // may be empty
};

struct Question {
  QString title;
  QString explanation;
  // Escape closes the dialog without any. Enter gives the last, so it must lose nothing.
  std::vector<Answer> answers;
};

// Opens a dialog, and returns at once.
void ask(QWidget& parent, const Question& question);

}  // namespace vitrine::editor
