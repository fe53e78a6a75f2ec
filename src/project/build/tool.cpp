#include "project/build/tool.hpp"

namespace vitrine::project {

Status run_tool(const ProcessOptions& options, const Reporter& reporter,
                const std::function<void(const std::string& line)>& on_line) {
  Result<Process> process = Process::start(options);
  if (!process) return process.error();
  for (;;) {
    if (Status wanted = reporter.go_on(); !wanted) return wanted;
    if (const auto line = process->next_line(std::chrono::milliseconds(20))) on_line(line->text);
    if (const std::optional<ProcessEnd> end = process->end()) {
      if (end->succeeded()) return {};
      return Error{options.command[0] + " ended with " + end->text()};
    }
  }
}

}  // namespace vitrine::project
