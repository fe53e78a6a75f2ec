#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "project/build/process.hpp"

extern char** environ;

namespace vitrine::project {
namespace {

bool open_output_channel(std::array<int, 2>& ends) {
#ifdef __APPLE__
  if (::pipe(ends.data()) != 0) return false;
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
#else
  return ::pipe2(ends.data(), O_CLOEXEC) == 0;
#endif
}

void close_channel_end(int& end) {
  if (end >= 0) ::close(end);
  end = -1;
}

std::vector<std::string> child_environment(const ProcessOptions& options) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string text = *entry;
    if (options.environment.contains(text.substr(0, text.find('=')))) continue;
    entries.push_back(std::move(text));
  }
  for (const auto& [name, value] : options.environment) entries.push_back(name + '=' + value);
  return entries;
}

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

class PosixProcess final : public NativeProcess {
 public:
  ~PosixProcess() override {
    if (pid_ > 0) kill();
    for (auto& ends : channels_) {
      for (int& end : ends) close_channel_end(end);
    }
  }

  Status spawn(const ProcessOptions& options) {
    if (!open_output_channel(channels_[0]) || !open_output_channel(channels_[1])) {
      return Error{std::strerror(errno)};
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, channels_[0][1], 1);
    posix_spawn_file_actions_adddup2(&actions, channels_[1][1], 2);
    // A group of its own, so that kill() reaches its children, and Ctrl-C only this process.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    for (const int number : {SIGPIPE, SIGINT, SIGTERM}) sigaddset(&signals, number);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> words = options.command;
    std::vector<std::string> variables = child_environment(options);
    pid_t pid = -1;
    const int error = ::posix_spawnp(&pid, words[0].c_str(), &actions, &attributes,
                                     c_strings(words).data(), c_strings(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return Error{std::strerror(error)};
    pid_ = pid;
    for (auto& ends : channels_) close_channel_end(ends[1]);
    return {};
  }

  [[nodiscard]] std::uint64_t id() const override { return static_cast<std::uint64_t>(pid_); }

  bool read(Output& output, std::chrono::milliseconds patience) override {
    std::array<pollfd, 2> streams{{{channels_[0][0], POLLIN, 0}, {channels_[1][0], POLLIN, 0}}};
    // With both closed it is about to end, and nothing would cut the wait short.
    if (streams[0].fd < 0 && streams[1].fd < 0)
      patience = std::min(patience, std::chrono::milliseconds(1));
    if (::poll(streams.data(), streams.size(), static_cast<int>(patience.count())) <= 0) {
      return false;
    }
    bool any = false;
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
      if (streams[stream].revents == 0) continue;
      std::array<char, 16384> buffer{};
      const ssize_t count = ::read(streams[stream].fd, buffer.data(), buffer.size());
      if (count > 0) {
        output[stream].append(buffer.data(), static_cast<std::size_t>(count));
        any = true;
      } else if (count == 0 || errno != EINTR) {
        close_channel_end(channels_[stream][0]);
      }
    }
    return any;
  }

  std::optional<ProcessEnd> end() override {
    reap(WNOHANG);
    return end_;
  }

 private:
  void kill() {
    if (end()) return;
    // Ninja gives each compiler a group of its own, and passes only a polite signal on.
    ::kill(-pid_, SIGTERM);
    for (int tries = 0; tries < 100 && !end(); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (end_) return;
    ::kill(-pid_, SIGKILL);
    while (!end_) reap(0);
  }

  void reap(int flags) {
    if (end_) return;
    int status = 0;
    const pid_t found = ::waitpid(pid_, &status, flags);
    if (found == pid_) {
      end_ = WIFSIGNALED(status) ? ProcessEnd{.signal = WTERMSIG(status)}
                                 : ProcessEnd{.status = WEXITSTATUS(status)};
    } else if (found < 0 && errno != EINTR) {
      end_ = ProcessEnd{.status = -1};
    }
  }

  pid_t pid_ = -1;
  // For stdout and stderr: this process's end, then the child's.
  std::array<std::array<int, 2>, 2> channels_{{{-1, -1}, {-1, -1}}};
  std::optional<ProcessEnd> end_;
};

}  // namespace

Result<std::unique_ptr<NativeProcess>> NativeProcess::start(const ProcessOptions& options) {
  auto process = std::make_unique<PosixProcess>();
  if (const Status spawned = process->spawn(options); !spawned) return spawned.error();
  return std::unique_ptr<NativeProcess>(std::move(process));
}

}  // namespace vitrine::project
