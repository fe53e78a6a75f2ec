#include "base/text/text.hpp"
#include "cli/commands.hpp"
#include "cli/game_session.hpp"
#include "cli/terminal.hpp"
#include "console/formats/text_table.hpp"

namespace vitrine::cli {
namespace {

std::string systems_json(const wire::SystemsReport& report) {
  std::vector<JsonObject> systems;
  for (const SystemInfo& system : report.systems) {
    systems.push_back(JsonObject()
                          .text("name", system.name)
                          .text("phase", system.phase)
                          .flag("enabled", system.enabled)
                          .number("ms", static_cast<double>(system.duration_ns) / 1e6)
                          .count("matches", system.matches)
                          .texts("reads", system.reads)
                          .texts("writes", system.writes));
  }
  return JsonObject().count("frame", report.frame).objects("systems", systems).document();
}

std::string systems_text(const wire::SystemsReport& report) {
  std::vector<std::vector<std::string>> lines{
      {"system", "phase", "µs", "matches", "reads", "writes"}};
  for (const SystemInfo& system : report.systems) {
    lines.push_back({system.name, system.phase,
                     system.enabled ? text::count_text((system.duration_ns + 500) / 1000) : "off",
                     text::count_text(system.matches), text::join(system.reads, ", "),
                     text::join(system.writes, ", ")});
    for (std::string& cell : lines.back()) cell = text::printable(cell);
  }
  return formats::TextTable({false, false, true, true, false, false}).text(lines);
}

}  // namespace

void run_systems(const Options& options) {
  GameSession session(options, hub::Capability::systems);
  session.game().follow_systems(true);
  session.await([&] { return session.game().systems() != nullptr; });
  const std::shared_ptr<const wire::SystemsReport> report = session.game().systems();
  print(options.json ? systems_json(*report) : systems_text(*report));
}

}  // namespace vitrine::cli
