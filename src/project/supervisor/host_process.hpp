// One vitrine-host, with its link and what it has reported. Destroying it kills the process.
#pragma once

#include "project/build/process.hpp"
#include "project/host_link/link.hpp"
#include "project/host_link/orders.hpp"
#include "project/supervisor/run_folder.hpp"

namespace vitrine::project {

// Each function is optional.
struct HostOptions {
  ProcessOptions process;                       // The library and the invitation are added to it.
  std::function<void(host_link::Link&)> greet;  // Sends what must come before any order.
  std::function<void(const OutputLine&)> on_output;
  std::function<void(host_link::Message)> on_message;  // for all but its reports
  std::function<void()> on_wake;                       // on the link's thread: listen soon
};

class HostProcess {
 public:
  // `options` must outlast it.
  static Result<std::unique_ptr<HostProcess>> start(const HostOptions& options, SharedFile library);

  void send(host_link::Message message) { link_->send(std::move(message)); }
  void order(const host_link::Order& order) { send(host_link::pack(order)); }
  // Passes on its messages and its output, waiting at most `patience` for the first line.
  void listen(std::chrono::milliseconds patience = {});
  void pass_on_output(std::chrono::milliseconds patience = {});

  [[nodiscard]] std::uint64_t id() const { return process_.id(); }
  [[nodiscard]] const SharedFile& library() const { return library_; }
  [[nodiscard]] const host_link::Report& report() const { return report_; }
  [[nodiscard]] std::optional<ProcessEnd> end() const { return process_.end(); }
  [[nodiscard]] bool hangs() const { return report_.hung_for > 0; }
  // Whether it ended because the game wanted to.
  [[nodiscard]] bool finished() const { return end() && (end()->succeeded() || report_.finished); }
  // "crashed (signal 11, Segmentation fault)", or empty while all is well.
  [[nodiscard]] std::string trouble() const;

 private:
  HostProcess(const HostOptions& options, SharedFile library, std::unique_ptr<host_link::Link> link,
              Process process);
  void take_messages();

  const HostOptions& options_;
  const std::string error_mark_;  // how the line begins on which a host says why it gives up
  SharedFile library_;
  std::unique_ptr<host_link::Link> link_;
  Process process_;
  host_link::Report report_;
  std::string error_;
};

}  // namespace vitrine::project
