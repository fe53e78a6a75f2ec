#include "cli/terminal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "analysis/text.hpp"

namespace vitrine::cli {

Status write_result(std::string_view text) {
  if (text.empty()) return {};
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return {};
  }
  return Error{std::string("cannot write the result: ") + std::strerror(errno)};
}

void print(std::string_view text) { require(write_result(text)); }

void tell(std::string_view line) { std::fputs((analysis::printable(line) + '\n').c_str(), stderr); }

bool prints_to_terminal() { return isatty(fileno(stdout)) != 0; }

std::string entities_text(std::size_t count) {
  return analysis::count_text(count) + (count == 1 ? " entity" : " entities");
}

double round_to(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace vitrine::cli
