#include "support/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

extern char** environ;

namespace vitrine::test {
namespace {

[[noreturn]] void give_up(const char* call) {
  std::perror(call);
  std::abort();
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) give_up("pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

std::vector<std::string> environment_for(const ProcessOptions& options) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!options.environment.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : options.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
  // Everything is allocated before the fork, since other threads may hold the allocator's lock.
  std::vector<std::string> words = command;
#if defined(VITRINE_EMULATOR)
  if (words.front().starts_with(VITRINE_BUILD_FOLDER))
    words.insert(words.begin(), {VITRINE_EMULATOR});
#endif
  std::vector<std::string> variables = environment_for(options);
  const std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> environment = pointers_to(variables);
  const auto in = make_pipe();
  const auto out = make_pipe();
  const auto err = make_pipe();
  std::signal(SIGPIPE, SIG_IGN);  // write_input() may come after the program has ended.

  pid_ = ::fork();
  if (pid_ < 0) give_up("fork");
  if (pid_ == 0) {
#ifdef __linux__
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    std::signal(SIGPIPE, SIG_DFL);
    ::dup2(in[0], STDIN_FILENO);
    ::dup2(out[1], STDOUT_FILENO);
    ::dup2(err[1], STDERR_FILENO);
    environ = environment.data();
    if (options.directory.empty() || ::chdir(options.directory.c_str()) == 0) {
      ::execvp(arguments[0], arguments.data());
    }
    ::_exit(127);
  }
  for (const int end : {in[0], out[1], err[1]}) ::close(end);
  input_ = in[1];
  collector_ = std::thread([this, out, err] { collect(out[0], err[0]); });
}

void ChildProcess::collect(int out, int err) {
  std::array<pollfd, 2> streams{{{out, POLLIN, 0}, {err, POLLIN, 0}}};
  std::array<char, 16384> buffer{};
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    if (::poll(streams.data(), streams.size(), -1) <= 0) continue;
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      const ssize_t count = ::read(stream.fd, buffer.data(), buffer.size());
      if (count > 0) {
        const std::lock_guard lock(mutex_);
        (stream.fd == out ? out_ : err_).append(buffer.data(), static_cast<std::size_t>(count));
        changed_.notify_all();
      } else if (count == 0 || errno != EINTR) {
        ::close(stream.fd);
        stream.fd = -1;
      }
    }
  }
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool ChildProcess::running() {
  int status = 0;
  if (!status_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }
  return !status_;
}

void ChildProcess::signal(int number) {
  if (running()) ::kill(pid_, number);
}

void ChildProcess::kill() { signal(SIGKILL); }

void ChildProcess::write_input(std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(input_, text.data(), text.size());
    if (count <= 0) return;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
}

void ChildProcess::close_input() {
  if (input_ >= 0) ::close(input_);
  input_ = -1;
}

}  // namespace vitrine::test
