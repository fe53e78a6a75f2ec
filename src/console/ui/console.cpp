#include "console/ui/console.hpp"

#include <QApplication>
#include <QPainter>
#include <QSvgRenderer>
#include <cstdio>
#include <cstdlib>

#include "console/ui/desktop_icon.hpp"
#include "console/ui/window.hpp"

namespace vitrine::app {
namespace {

constexpr const char* no_display_advice =
    "The commands capture, info, query and export work without one; see vitrine --help.";

bool has_display() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
  return !qEnvironmentVariableIsEmpty("DISPLAY") ||
         !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
         !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
  return true;
#endif
}

// Qt aborts when the display that the environment names cannot be opened.
void explain_failed_start(QtMsgType type, const QMessageLogContext&, const QString& message) {
  if (type != QtFatalMsg) {
    std::fprintf(stderr, "%s\n", qPrintable(message));
    return;
  }
  std::fprintf(stderr, "vitrine: cannot open the display. %s\n", no_display_advice);
  std::_Exit(1);
}

// Drawn here, so that it needs neither an installed icon nor Qt's SVG plugin.
QIcon desktop_icon() {
  QSvgRenderer picture{QByteArray(desktop_icon_svg)};
  QIcon icon;
  for (const int size : {16, 32, 48, 128}) {
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    picture.render(&painter);
    painter.end();
    icon.addPixmap(pixmap);
  }
  return icon;
}

int show_window(const ConsoleOptions& options) {
  QSettings settings(QSettings::IniFormat, QSettings::UserScope, "vitrine", "console");
  Window window(settings, options);
  if (const auto address = window.workspace().subjects.hub().address()) {
    std::fprintf(stderr, "listening on %s\n", to_string(*address).c_str());
  } else {
    std::fprintf(stderr, "vitrine: %s\n", qPrintable(window.workspace().subjects.listen_problem()));
  }
  window.show();
  return QApplication::exec();
}

}  // namespace

int run_console(const ConsoleOptions& options) {
  return run_application([&] { return show_window(options); });
}

int run_application(const std::function<int()>& show) {
  if (!has_display()) {
    std::fprintf(stderr, "vitrine: there is no display for the window. %s\n", no_display_advice);
    return 1;
  }
  char name[] = "vitrine";
  char* arguments[] = {name, nullptr};
  int count = 1;
  const QtMessageHandler usual = qInstallMessageHandler(explain_failed_start);
  const QApplication application(count, arguments);
  qInstallMessageHandler(usual);
  QApplication::setDesktopFileName("vitrine");
  QApplication::setWindowIcon(desktop_icon());
  const int status = show();
  finish_jobs();
  return status;
}

}  // namespace vitrine::app
