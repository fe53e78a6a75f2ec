// The host's end of wire/host_words.hpp. Its threads go on whatever the game's thread does, so a
// game that hangs is still reported, and still ends with its supervisor.
#pragma once

#include <vitrine/probe.hpp>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace vitrine::host {

struct Order {
  std::string word;
  std::string rest;
};

class Supervision {
 public:
  // It takes over stdin for the rest of the process.
  explicit Supervision(std::FILE* reports);

  void report(std::string_view word, std::string_view rest = {}) const;
  [[nodiscard]] std::optional<Order> next_order() const;
  [[nodiscard]] Order wait_for_order() const;

  // A hang is reported unless this is called again within `seconds`. 0 sets no limit.
  void expect_progress_within(double seconds) const;
  // The time for which this Probe holds the game does not count. Null forgets it.
  void excuse(const Probe* probe) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace vitrine::host
