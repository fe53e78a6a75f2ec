#include "cli/terminal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "base/text/text.hpp"

namespace vitrine::cli {

Status write_result(std::string_view text) {
  if (text.empty()) return {};
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return {};
  }
  return Error{std::string("cannot write the result: ") + std::strerror(errno)};
}

void print(std::string_view text) { require(write_result(text)); }

void tell(std::string_view line) { std::fputs((text::printable(line) + '\n').c_str(), stderr); }

bool prints_to_terminal() { return isatty(fileno(stdout)) != 0; }

StatusLine::~StatusLine() {
  if (width_ != 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
}

void StatusLine::show(const std::string& text) {
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_at_ < std::chrono::milliseconds(200)) return;
  shown_at_ = now;
  if (isatty(fileno(stderr)) == 0) return;
  width_ = std::max(width_, text.size());
  std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), text.c_str());
}

std::string entities_text(std::size_t count) { return text::counted(count, "entity", "entities"); }

double round_to(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace vitrine::cli
