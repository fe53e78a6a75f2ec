#include "editor/model/host_process.hpp"

#include "game/wire/process.hpp"

namespace vitrine::editing {

Result<std::unique_ptr<HostProcess>> HostProcess::start(const SessionOptions& options,
                                                        HostRole role, const SharedFile& library) {
  Result<std::unique_ptr<Link>> link = Link::listen({options.on_wake, options.on_wake});
  if (!link) return link.error();
  project::ProcessOptions wanted{.command = {options.host_program, options.folder, "--editor"},
                                 .environment = {{invitation_variable, (*link)->invitation()},
                                                 {"VITRINE_CONSOLE", options.console}}};
  // Huge pages for glibc's heap. A large scene otherwise spends much of its time on page faults.
  if (role == HostRole::edit && wire::environment_variable("GLIBC_TUNABLES").empty())
    wanted.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  if (library)
    wanted.command.insert(wanted.command.end(), {"--library", project::utf8_path(library->path())});
  Result<project::Process> process = project::Process::start(wanted);
  if (!process) return process.error();
  std::unique_ptr<HostProcess> host(
      new HostProcess{role, library, std::move(*link), std::move(*process)});
  host->send(Start{.role = role, .draws = options.draws});
  return host;
}

std::string HostProcess::epitaph(const project::ProcessEnd& end) const {
  if (end.signal == 0 && !last_error.empty()) return "failed: " + last_error;
  return (end.signal != 0 ? "crashed (" : "ended (") + end.text() + ")";
}

}  // namespace vitrine::editing
