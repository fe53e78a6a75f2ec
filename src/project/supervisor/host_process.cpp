#include "project/supervisor/host_process.hpp"

#include "base/number.hpp"

namespace vitrine::project {

Result<std::unique_ptr<HostProcess>> HostProcess::start(const HostOptions& options,
                                                        SharedFile library) {
  auto link = host_link::Link::listen({options.on_wake, options.on_wake});
  if (!link) return link.error();
  ProcessOptions wanted = options.process;
  wanted.environment[host_link::invitation_variable] = (*link)->invitation();
  if (library)
    wanted.command.insert(wanted.command.end(), {"--library", utf8_path(library->path())});
  Result<Process> process = Process::start(wanted);
  if (!process) return process.error();
  if (options.greet) options.greet(**link);
  return std::unique_ptr<HostProcess>(
      new HostProcess(options, std::move(library), std::move(*link), std::move(*process)));
}

HostProcess::HostProcess(const HostOptions& options, SharedFile library,
                         std::unique_ptr<host_link::Link> link, Process process)
    : options_(options),
      error_mark_(utf8_path(native_path(options.process.command[0]).stem()) + ": error: "),
      library_(std::move(library)),
      link_(std::move(link)),
      process_(std::move(process)) {}

void HostProcess::listen(std::chrono::milliseconds patience) {
  take_messages();
  pass_on_output(patience);
  if (end()) link_->close();  // Its last report may still be on the way.
  take_messages();
}

void HostProcess::take_messages() {
  while (std::optional<host_link::Message> message = link_->receive()) {
    const bool is_report = host_link::unpack(*message, type_of<host_link::Report>(), &report_);
    if (!is_report && options_.on_message) options_.on_message(std::move(*message));
  }
}

void HostProcess::pass_on_output(std::chrono::milliseconds patience) {
  // A game that prints without end must not keep its supervisor from everything else.
  constexpr int most_lines = 1000;
  for (int count = 0; count < most_lines; ++count) {
    const std::optional<OutputLine> line = process_.next_line(std::exchange(patience, {}));
    if (!line) return;
    if (line->text.starts_with(error_mark_)) error_ = line->text.substr(error_mark_.size());
    if (options_.on_output) options_.on_output(*line);
  }
}

std::string HostProcess::trouble() const {
  if (const std::optional<ProcessEnd> ended = end()) {
    if (ended->signal != 0 || ended->status < 0) return "crashed (" + ended->text() + ")";
    return error_.empty() ? "stopped (" + ended->text() + ")" : "failed (" + error_ + ")";
  }
  if (!hangs()) return {};
  return "hung (no frame for " + number_text(static_cast<float>(report_.hung_for)) + " s)";
}

}  // namespace vitrine::project
