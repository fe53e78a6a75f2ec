#pragma once

#include <vitrine/status.hpp>

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace vitrine::formats {

// Takes the output piece by piece. An error ends the job.
using Sink = std::function<Status(std::string_view)>;

// Collects text, and hands it to a Sink in large pieces.
class Output {
 public:
  Output(const Sink& sink, std::stop_token stop) : sink_(sink), stop_(std::move(stop)) {}

  [[nodiscard]] std::string& text() { return text_; }
  // Call it between rows. False once the sink has failed or the job has been stopped.
  [[nodiscard]] bool proceed();
  Status finish();

 private:
  const Sink& sink_;
  std::stop_token stop_;
  std::string text_;
  Status status_;
};

// The file appears only if `write` succeeds.
Status write_file(const std::string& path, const std::function<Status(const Sink&)>& write);

}  // namespace vitrine::formats
