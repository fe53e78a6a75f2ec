// Results go to stdout, messages to stderr, and a failure ends the command with its exit status.
#pragma once

#include <vitrine/status.hpp>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/guards.hpp"
#include "console/formats/json_object.hpp"

namespace vitrine::cli {

using formats::JsonObject;

enum class ExitStatus : std::uint8_t { success = 0, failed = 1, wrong_call = 2 };

struct Failure {
  std::string message;
  ExitStatus status = ExitStatus::failed;
};

[[nodiscard]] inline Failure wrong_call(std::string message) {
  return {std::move(message), ExitStatus::wrong_call};
}

inline void require(const Status& status) {
  if (!status) throw Failure{status.error().message};
}

template <class T>
T require(Result<T> result, ExitStatus otherwise = ExitStatus::failed) {
  if (!result) throw Failure{result.error().message, otherwise};
  return std::move(*result);
}

Status write_result(std::string_view text);
void print(std::string_view text);
// One line on stderr. Control characters are escaped, since a game or a file may have chosen them.
void tell(std::string_view line);
[[nodiscard]] bool prints_to_terminal();

// Progress on one line of stderr, which is wiped at the end. It shows only on a terminal, and only
// for work that takes a while.
class StatusLine : detail::Immovable {
 public:
  ~StatusLine();

  void show(const std::string& text);

 private:
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  std::size_t width_ = 0;
};

// "1 entity", "1,000 entities"
[[nodiscard]] std::string entities_text(std::size_t count);
[[nodiscard]] double round_to(double value, int decimals);

}  // namespace vitrine::cli
