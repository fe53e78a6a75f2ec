// vitrine-host: runs a project. A package's program is a copy of it (docs/projects.md).
#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#endif

#include <vitrine/version.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "base/paths.hpp"
#include "engine/host/arguments.hpp"
#include "engine/host/player.hpp"
#include "engine/host/supervision.hpp"
#include "game/wire/process.hpp"

namespace {

std::vector<std::string> utf8_arguments(int count, [[maybe_unused]] char** values) {
#ifdef _WIN32
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int at = 1; at < count; ++at) words.push_back(vitrine::detail::utf8_path(wide[at]));
  LocalFree(wide);
  return words;
#else
  return {values + std::min(count, 1), values + count};
#endif
}

int fail_with(const std::string& message, int status) {
  std::fprintf(stderr, "%s: error: %s\n", vitrine::wire::program_name().c_str(), message.c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) try {
  namespace host = vitrine::host;
  const auto arguments = host::read_arguments(utf8_arguments(argc, argv));
  if (!arguments) return fail_with(arguments.error().message + "; see --help", 2);
  if (arguments->help) {
    std::fputs(host::usage(arguments->packaged).c_str(), stdout);
    return 0;
  }
  if (arguments->version) {
    std::puts("vitrine " VITRINE_VERSION_STRING);
    return 0;
  }
  const vitrine::Status played =
      arguments->supervised ? host::serve_supervisor(*arguments) : host::play(*arguments);
  return played ? 0 : fail_with(played.error().message, 1);
} catch (const std::bad_alloc&) {
  return fail_with("there is not enough memory", 1);
}
