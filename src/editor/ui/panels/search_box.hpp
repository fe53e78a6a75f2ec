#pragma once

#include <QLineEdit>

#include "console/ui/icons.hpp"
#include "console/ui/widgets/assembly.hpp"

namespace vitrine::editor {

// `prompt` is also its name, for screen readers and tests.
[[nodiscard]] inline QLineEdit* make_search_box(const QString& prompt) {
  auto* box = new QLineEdit;
  app::name_widget(box, prompt);
  box->setPlaceholderText(prompt);
  box->setProperty("role", "compact");
  box->setClearButtonEnabled(true);
  box->addAction(app::themed_icon(app::Icon::search, app::Tone::dim), QLineEdit::LeadingPosition);
  return box;
}

}  // namespace vitrine::editor
