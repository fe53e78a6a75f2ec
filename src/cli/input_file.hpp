// Turns the words of a call into a recording and its frames, or into a Failure that says why not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/options.hpp"
#include "console/history/walk.hpp"
#include "console/symbols/programs.hpp"

namespace vitrine::cli {

// What a command's FILE holds.
class InputFile {
 public:
  // Passes the file's notes on to the user, such as that it is cut off.
  InputFile(std::string path, symbols::Programs programs);

  [[nodiscard]] bool is_recording() const { return recording_ != nullptr; }
  [[nodiscard]] const diagnosis::SharedRecording& recording() const;
  // Of a recording, by default its last frame.
  [[nodiscard]] Snapshot snapshot(std::optional<std::uint64_t> frame) const;
  // From --from to --frame. It shows its progress on a terminal.
  [[nodiscard]] diagnosis::Job job(const Options& options) const;

 private:
  [[nodiscard]] std::size_t position_of(std::uint64_t frame) const;

  std::string path_;
  symbols::Programs programs_;
  diagnosis::SharedRecording recording_;
};

}  // namespace vitrine::cli
