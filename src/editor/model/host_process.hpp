// One host that the editor has started, with its link. Destroying it kills the process.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "editor/model/session.hpp"
#include "engine/editor_link/link.hpp"
#include "project/build/files.hpp"
#include "project/build/process.hpp"

namespace vitrine::editing {

// A file that goes with its last user. Null for none.
using SharedFile = std::shared_ptr<project::Temporary>;

struct HostProcess {
  using Clock = std::chrono::steady_clock;

  static Result<std::unique_ptr<HostProcess>> start(const SessionOptions& options, HostRole role,
                                                    const SharedFile& library);

  template <class T>
  void send(const T& message) {
    link->send(pack(message));
  }
  // "crashed (signal 11, Segmentation fault)", or what it gave as its reason. Once it has ended.
  [[nodiscard]] std::string epitaph(const project::ProcessEnd& end) const;

  HostRole role;
  SharedFile library;
  std::unique_ptr<Link> link;
  project::Process process;

  bool running = false;
  std::string last_error;  // that it printed
  Clock::time_point running_since;
  std::optional<Clock::time_point> pinged_at;  // until it says anything
  Clock::time_point heard_at = Clock::now();
  std::map<std::uint64_t, Session::Reply> requests;
};

}  // namespace vitrine::editing
