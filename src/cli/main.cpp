#include <algorithm>
#include <csignal>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "console/ui/console.hpp"
#include "editor/ui/editor.hpp"

namespace {

// A query's error has lines of its own, which point at the fault.
int report_failure(const vitrine::cli::Failure& failure) {
  const std::string message = "vitrine: " + failure.message;
  for (std::string_view rest = message; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    vitrine::cli::tell(line);
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return static_cast<int>(failure.status);
}

}  // namespace

int main(int argc, char** argv) {
  using vitrine::cli::Call;
#ifdef SIGXFSZ
  // A write past a limit on the size of files then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  try {
    const Call call = vitrine::cli::parse_command_line({argv + std::min(argc, 1), argv + argc});
    if (call.sort == Call::Sort::window) {
      return vitrine::app::run_console({.listen = call.options.listen,
                                        .file = call.options.file,
                                        .programs = call.options.programs});
    }
    if (call.sort == Call::Sort::editor) {
      return vitrine::editor::run_editor(call.options.project.folder);
    }
    if (call.sort == Call::Sort::command) call.command(call.options);
    return 0;
  } catch (const vitrine::cli::Failure& failure) {
    return report_failure(failure);
  } catch (const std::bad_alloc&) {
    return report_failure({"there is not enough memory"});
  }
}
