// What Process needs from the system: process_posix.cpp and process_windows.cpp.
#pragma once

#include <array>

#include "project/build/process.hpp"

namespace vitrine::project {

class NativeProcess {
 public:
  using Output = std::array<std::string, 2>;  // stdout and stderr

  static Result<std::unique_ptr<NativeProcess>> start(const ProcessOptions& options);
  virtual ~NativeProcess() = default;

  [[nodiscard]] virtual std::uint64_t id() const = 0;
  // Appends what has come. False if nothing did in time.
  virtual bool read(Output& output, std::chrono::milliseconds patience) = 0;
  virtual std::optional<ProcessEnd> end() = 0;
  // Returns once it has ended.
  virtual void kill() = 0;
};

}  // namespace vitrine::project
