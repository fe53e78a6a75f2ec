#include "cli/save.hpp"

#include <csignal>
#include <stop_token>

#include "base/file_names.hpp"
#include "cli/terminal.hpp"
#include "console/formats/files.hpp"
#include "console/query/debug_fields.hpp"

namespace vitrine::cli {
namespace {

// A signal handler can reach nothing but globals.
std::stop_source interruption;
volatile std::sig_atomic_t interrupting_signal = 0;

// With no stop_callback registered, request_stop() only changes an atomic.
void interrupt(int signal) {
  if (interrupting_signal != 0) return;
  interrupting_signal = signal;
  interruption.request_stop();
}

}  // namespace

void save_file(const Snapshot& snapshot, const std::string& path,
               const symbols::Programs& programs) {
  // A .vsnap file has no use for debug information.
  const bool is_text = formats::names_a_snapshot(path) && !detail::has_ending(path, ".vsnap");
  const Snapshot written = is_text ? programs.with_fields(snapshot) : analysis::as_stored(snapshot);
  const auto on_interrupt = std::signal(SIGINT, interrupt);
  const auto on_terminate = std::signal(SIGTERM, interrupt);
  const Status saved = formats::names_a_snapshot(path)
                           ? formats::save_snapshot(written, path, interruption.get_token())
                           : write_snapshot(written, path);
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_terminate);
  if (interrupting_signal != 0) std::raise(interrupting_signal);
  require(saved);
}

}  // namespace vitrine::cli
