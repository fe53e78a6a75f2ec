// The time from saving a source file until `vitrine run` has the new code running, beside the same
// without the precompiled header. Usage: reload_bench [--quick] [empty|2d|3d ...]
#include <algorithm>
#include <cstdio>

#include "game/wire/process.hpp"
#include "project/build/create.hpp"
#include "project/build/files.hpp"
#include "project/build/process.hpp"
#include "timing.hpp"

namespace {

using namespace vitrine::project;

struct Reload {
  double total = 0;
  double hand_over = 0;  // all but the build
};

void must(const vitrine::Status& status) {
  if (status) return;
  std::fprintf(stderr, "reload_bench: %s\n", status.error().message.c_str());
  std::exit(1);
}

std::string line_with(Process& process, std::string_view text) {
  std::string seen;
  while (const auto line = process.next_line(std::chrono::minutes(5))) {
    if (line->text.find(text) != std::string::npos) return line->text;
    seen += '\n' + line->text;
  }
  must(vitrine::Error{"vitrine run said:" + seen});
  return {};
}

Reload median_reload(const std::string& from, bool precompiled, int repeats) {
  const Temporary folder(fs::temp_directory_path() /
                         ("vitrine-reload-" + std::to_string(vitrine::wire::process_id())));
  must(create_project(*find_kit(), {.folder = utf8_path(folder.path()), .from = from}));
  if (const fs::path lists = folder.path() / "CMakeLists.txt"; !precompiled) {
    must(write_bytes(lists, *read_bytes(lists) + "set_target_properties(game PROPERTIES "
                                                 "DISABLE_PRECOMPILE_HEADERS ON)\n"));
  }
  Process game =
      *Process::start({.command = {VITRINE_PROGRAM, "run", utf8_path(folder.path()), "--headless"},
                       .environment = {{"VITRINE_CONSOLE", "off"}, {"CCACHE_DISABLE", "1"}}});
  line_with(game, "running as process");

  std::vector<Reload> reloads;
  const fs::path source = folder.path() / "src" / "game.cpp";
  for (int edit = 0; edit < repeats; ++edit) {
    must(write_bytes(source, *read_bytes(source) + "int edit_" + std::to_string(edit) + " = 0;\n"));
    const vitrine::bench::Stopwatch since_saved;
    const std::string report = line_with(game, "reloaded in");
    double whole = 0;
    double building = 0;
    std::sscanf(report.c_str(), "reloaded in %lf s (%lf", &whole, &building);
    reloads.push_back({since_saved.ms() / 1000, whole - building});
  }
  std::sort(reloads.begin(), reloads.end(), [](Reload a, Reload b) { return a.total < b.total; });
  return reloads[reloads.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> names(argv + 1, argv + argc);
  const bool quick = std::erase(names, "--quick") != 0;
  if (names.empty())
    names =
        quick ? std::vector<std::string>{"empty"} : std::vector<std::string>{"empty", "2d", "3d"};
  std::printf("template  saved to running  of it hand-over  no precompiled header  ratio\n");
  for (const std::string& name : names) {
    const Reload ours = median_reload(name, true, quick ? 1 : 3);
    const Reload plain = median_reload(name, false, quick ? 1 : 3);
    std::printf("%-8s  %14.2f s  %13.2f s  %19.2f s  %4.1fx\n", name.c_str(), ours.total,
                ours.hand_over, plain.total, plain.total / ours.total);
    std::fflush(stdout);
  }
}
