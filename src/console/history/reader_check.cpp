// Readers that have fallen so far behind that the World dropped events which they had not read.
#include "base/text/text.hpp"
#include "console/history/check.hpp"
#include "game/snapshot/progress.hpp"

namespace vitrine::diagnosis {

// The counts only grow, so the last state says it all.
Status check_readers(const Snapshot& state, std::vector<Finding>& findings) {
  const Result<std::optional<detail::Progress>> progress = detail::read_progress(state);
  if (!progress) return progress.error();
  if (!*progress) return {};
  for (const detail::Progress::Readers& event : (*progress)->events) {
    for (const detail::Progress::Reader& reader : event.readers) {
      if (reader.lost == 0) continue;
      findings.push_back(
          {.kind = FindingKind::lost_events,
           .severity = Severity::error,
           .subject = event.event,
           .message = text::counted(reader.lost, "event was", "events were") + " dropped before " +
                      reader.label + " read them, and " + text::count_text(reader.unread) +
                      " more are kept for it.",
           .cure = "Let it read in every frame, even while it has no use for the events, or "
                   "remove it while it is off.",
           .frame = state.frame});
    }
  }
  return {};
}

}  // namespace vitrine::diagnosis
