#include "product/faults/players.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace vitrine::test {
namespace {

// A sanitizer holds on to memory that has been freed.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool memory_tells = false;
#else
constexpr bool memory_tells = true;
#endif

std::string status_of(int pid) { return read_file("/proc/" + std::to_string(pid) + "/status"); }

std::size_t number_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::stoul(text.substr(at + label.size()));
}

std::vector<std::string> game_command(const GameOptions& options) {
  return {FAULTS_GAME, std::to_string(options.entities), std::to_string(options.frame_ms),
          options.name, options.crash_file};
}

}  // namespace

Usage usage_of(int pid) {
  const std::string status = status_of(pid);
  Usage usage{.memory = memory_tells ? number_after(status, "RssAnon:") << 10 : 0,
              .threads = number_after(status, "Threads:")};
  std::error_code error;
  std::filesystem::directory_iterator at("/proc/" + std::to_string(pid) + "/fd", error);
  for (; !error && at != std::filesystem::directory_iterator(); at.increment(error)) {
    ++usage.descriptors;
  }
  EXPECT_GT(usage.threads, 0U) << "process " << pid << " has gone";
  return usage;
}

Usage resting_usage_of(int pid) {
  Usage least = usage_of(pid);
  for (int look = 0; look < 10; ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const Usage now = usage_of(pid);
    least = {std::min(least.memory, now.memory), std::min(least.descriptors, now.descriptors),
             std::min(least.threads, now.threads)};
  }
  return least;
}

void expect_no_leak(int pid, const Usage& before, std::size_t more_memory) {
  Usage now;
  (void)eventually([&] {
    now = usage_of(pid);
    return now.descriptors <= before.descriptors && now.threads <= before.threads &&
           now.memory <= before.memory + more_memory;
  });
  EXPECT_LE(now.descriptors, before.descriptors);
  EXPECT_LE(now.threads, before.threads);
  EXPECT_LE(now.memory, before.memory + more_memory);
}

void stop_process(ChildProcess& process) {
  process.signal(SIGSTOP);
  ASSERT_TRUE(
      eventually([&] { return status_of(process.pid()).find("(stopped)") != std::string::npos; }));
}

int number_in_variable(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoi(text) : otherwise;
}

Game::Game(const std::string& console, const GameOptions& options)
    : ChildProcess(game_command(options),
                   {{{"VITRINE_CONSOLE", console}, {"VITRINE_TOKEN", options.token}}}) {}

std::string Game::ask(const std::string& order) {
  const std::string number = std::to_string(++orders_);
  write_input(number + ' ' + order + '\n');
  const std::optional<std::string> answer = wait_for_line("answer " + number + ": ");
  if (!answer) throw std::runtime_error("the game did not answer '" + order + "'\n" + err());
  return *answer;
}

bool Game::plays_on(int frames) {
  const int wanted = std::stoi(ask("ticks")) + frames;
  return eventually([&] { return std::stoi(ask("ticks")) >= wanted; }, 3 * patience);
}

Listening::Listening(const std::vector<std::string>& command, const std::string& folder,
                     const std::string& token)
    : ChildProcess(command, {{{"VITRINE_TOKEN", token}}, folder}),
      address(wait_for_line("listening on ").value_or("off")) {}

testing::AssertionResult Listening::becomes(const std::string& state, const Game& game) {
  if (wait_for_line(state + " with " + std::to_string(game.pid()) + ';')) {
    return testing::AssertionSuccess();
  }
  const std::string said = out();
  return testing::AssertionFailure()
         << "the console is not " << state << ":\n"
         << said.substr(said.size() - std::min<std::size_t>(said.size(), 500)) << err()
         << game.err();
}

Outcome Listening::finish() {
  const int status = wait();
  return {status, out(), err()};
}

// It is bound but never listens, so that others who set SO_REUSEADDR can.
HeldPort::HeldPort() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&place), size), 0);
  getsockname(socket_, reinterpret_cast<sockaddr*>(&place), &size);
  address_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
}

HeldPort::~HeldPort() { close(socket_); }

}  // namespace vitrine::test
