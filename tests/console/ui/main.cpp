#include <gtest/gtest.h>

#include <QApplication>
#include <cstdio>

#include "console/ui/jobs.hpp"
#include "support/files.hpp"

namespace {

// The offscreen platform remarks on each thing that only a real screen can do.
void print_unless_about_platform(QtMsgType, const QMessageLogContext&, const QString& message) {
  if (!message.startsWith("This plugin does not support"))
    std::fprintf(stderr, "%s\n", qPrintable(message));
}

}  // namespace

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  // Qt's own dialogs keep settings too.
  const vitrine::test::TempFolder home;
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
    qputenv(name, home.path().c_str());
  }
  // The offscreen platform's own screen is smaller than the window.
  const std::string screen = home.write(
      "screen.json", R"({"screens": [{"name": "test", "x": 0, "y": 0, "width": 1920, "height": 1200,
                         "logicalDpi": 96, "logicalBaseDpi": 96, "dpr": 1}]})");
  qputenv("QT_QPA_PLATFORM", ("offscreen:configfile=" + screen).c_str());
  qunsetenv("VITRINE_TOKEN");
  qInstallMessageHandler(print_unless_about_platform);
  const QApplication application(count, arguments);
  const int status = RUN_ALL_TESTS();
  vitrine::app::finish_jobs();
  return status;
}
