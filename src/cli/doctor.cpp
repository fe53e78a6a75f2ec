#include "console/history/doctor.hpp"
#include "base/lists.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "cli/input_file.hpp"
#include "cli/terminal.hpp"

namespace vitrine::cli {
namespace {

using diagnosis::Finding;

// An entry of --ignore is KIND, or KIND:SUBJECT.
void check_ignored_kinds(const std::vector<std::string>& entries) {
  const auto kinds =
      mapped<std::string>(type_of<diagnosis::FindingKind>().enumerators, &EnumeratorInfo::name);
  for (const std::string& entry : entries) {
    const std::string kind = entry.substr(0, entry.find(':'));
    if (contains(kinds, kind)) continue;
    throw wrong_call("--ignore: no kind is named " + text::quote(kind) + "; there are " +
                     text::join(kinds, ", "));
  }
}

bool is_ignored(const Finding& finding, const std::vector<std::string>& entries) {
  const std::string kind(name_of(finding.kind));
  return std::any_of(entries.begin(), entries.end(), [&](const std::string& entry) {
    return entry == kind || entry == kind + ':' + finding.subject;
  });
}

JsonObject finding_json(const Finding& finding) {
  JsonObject json;
  json.text("kind", name_of(finding.kind))
      .text("severity", name_of(finding.severity))
      .text("subject", finding.subject)
      .text("message", finding.message)
      .text("cure", finding.cure);
  if (finding.frame) json.count("frame", *finding.frame);
  if (finding.entity) json.text("entity", to_string(finding.entity));
  if (!finding.system.empty()) json.text("system", finding.system);
  if (!finding.field.empty()) json.text("field", finding.field);
  if (!finding.query.empty()) json.text("query", finding.query);
  return json;
}

std::string indented_paragraph(std::string_view text) {
  constexpr std::size_t width = 88;
  std::string lines;
  while (!text.empty()) {
    std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
    if (end == std::string_view::npos) end = std::min(text.find(' '), text.size());
    lines += "  " + text::printable(text.substr(0, end)) + '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string finding_text(const Finding& finding) {
  return '[' + std::string(name_of(finding.severity)) + "] " + std::string(name_of(finding.kind)) +
         ": " + text::printable(finding.subject) + '\n' + indented_paragraph(finding.message) +
         indented_paragraph("Cure: " + finding.cure);
}

}  // namespace

void run_doctor(const Options& options) {
  check_ignored_kinds(options.ignored);
  const InputFile file(options.file, programs_for(options));
  diagnosis::Report report =
      require(file.is_recording() || options.from
                  ? diagnosis::examine(file.recording(), file.job(options))
                  : diagnosis::examine(analysis::View(file.snapshot(options.frame))));
  for (const std::string& note : report.notes) tell("note: " + note);
  std::erase_if(report.findings, [&](const Finding& f) { return is_ignored(f, options.ignored); });

  std::vector<JsonObject> objects;
  std::vector<std::string> texts;
  for (const Finding& finding : report.findings) {
    objects.push_back(finding_json(finding));
    texts.push_back(finding_text(finding));
  }
  print(options.json    ? list_document(objects)
        : texts.empty() ? "no findings\n"
                        : text::join(texts, "\n"));
  if (texts.empty()) return;
  if (options.strict || report.error_count() != 0) throw Failure{report.summary()};
  const bool blind = std::ranges::count(report.findings, diagnosis::FindingKind::missing_frames,
                                        &Finding::kind) != 0;
  tell(report.summary() + (blind ? " in the recorded frames; others are missing" : ""));
}

}  // namespace vitrine::cli
