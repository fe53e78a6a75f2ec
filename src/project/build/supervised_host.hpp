// The supervisor's end of host_words.hpp: one host process, and what it has reported.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "project/build/process.hpp"

namespace vitrine::project {

class SupervisedHost {
 public:
  using OnOutput = std::function<void(const OutputLine&)>;

  SupervisedHost(Process process, OnOutput on_output)
      : process_(std::move(process)), on_output_(std::move(on_output)) {}

  void order(std::string_view word, std::string_view rest = {});
  // Takes in its reports and passes its output on, waiting at most `patience` for the first line.
  void listen(std::chrono::milliseconds patience = {});
  // What followed the word, if the host has reported it since the last call.
  std::optional<std::string> take(std::string_view word);
  // Gives the order, and kills the host if it has not ended after `patience`.
  void dismiss(std::string_view word, std::chrono::milliseconds patience);

  [[nodiscard]] std::uint64_t id() const { return process_.id(); }
  [[nodiscard]] std::optional<ProcessEnd> end() const { return process_.end(); }
  [[nodiscard]] bool hangs() const;
  // Whether it ended because the game wanted to.
  [[nodiscard]] bool finished() const;
  // "crashed (signal 11, Segmentation fault)", or empty while all is well.
  [[nodiscard]] std::string trouble() const;

 private:
  Process process_;
  OnOutput on_output_;
  std::map<std::string, std::string, std::less<>> reports_;
};

}  // namespace vitrine::project
