// The steps with which most of Qt's widgets are put together.
#pragma once

#include <QBoxLayout>
#include <QFrame>

namespace vitrine::app {

struct Spacing {
  QMargins margins;
  int gap = -1;  // the style's own
};

// Gives `parent` a QHBoxLayout or a QVBoxLayout that starts with `widgets`. `stretching` takes the
// spare room.
template <class Layout>
Layout* arrange(QWidget* parent, Spacing spacing, std::initializer_list<QWidget*> widgets = {},
                const QWidget* stretching = nullptr) {
  auto* layout = new Layout(parent);
  layout->setContentsMargins(spacing.margins);
  layout->setSpacing(spacing.gap);
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == stretching ? 1 : 0);
  return layout;
}

// `name` is for tests, and `spoken` for screen readers, which otherwise get the name too.
inline void name_widget(QWidget* widget, const QString& name, const QString& spoken = {}) {
  widget->setObjectName(name);
  widget->setAccessibleName(spoken.isEmpty() ? name : spoken);
}

// A dialog or a menu that deletes itself when it closes.
template <class Widget, class... Arguments>
[[nodiscard]] Widget* make_transient(const Arguments&... arguments) {
  auto* widget = new Widget(arguments...);
  widget->setAttribute(Qt::WA_DeleteOnClose);
  return widget;
}

}  // namespace vitrine::app
