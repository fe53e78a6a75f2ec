// Plays an unmodified VECS game over a real socket: it is silent until spoken to, takes each read
// of at most 1023 bytes for exactly one command, and sends its answers in small pieces.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "game/wire/loopback.hpp"

namespace vitrine::test {

class VecsGame {
 public:
  VecsGame(const wire::Address& console, std::string snapshot)
      : socket_(dial(console)), snapshot_(std::move(snapshot)), thread_([this] { run(); }) {}
  ~VecsGame() {
    stop_ = true;
    waker_.wake();
    thread_.join();
  }

  void set_snapshot(std::string snapshot) {
    const std::lock_guard lock(mutex_);
    snapshot_ = std::move(snapshot);
  }

  void say(std::string_view text) {
    const std::lock_guard lock(mutex_);
    send_in_pieces(text);
  }

  // The list between its brackets.
  [[nodiscard]] std::string watch_list() const {
    const std::lock_guard lock(mutex_);
    return watch_list_;
  }

  std::atomic<bool> live{false};
  std::atomic<bool> busy{false};  // Meanwhile it reads nothing, and commands pile up.
  std::atomic<int> dropped{0};
  std::atomic<int> snapshots{0};

 private:
  void run() {
    while (!stop_) {
      wait(socket_, false, waker_, wire::never);
      // Commands that are sent back to back always meet in one read.
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      if (busy) continue;
      char bytes[1023];
      const Result<std::size_t> size = socket_.receive(std::as_writable_bytes(std::span(bytes)));
      if (!size) return;
      if (*size != 0) obey(std::string(bytes, *size));
    }
  }

  void obey(const std::string& command) {
    const std::lock_guard lock(mutex_);
    const std::string list_start = R"({"cmd":"liveview","watchlist":[)";
    if (command.find('}') != command.size() - 1) {
      ++dropped;
    } else if (command.starts_with(R"({"cmd":"handshake","pid":)")) {
      send_in_pieces(R"({"cmd":"handshake", "pid":4321 })");
    } else if (command == R"({"cmd":"snapshot"})") {
      send_in_pieces(snapshot_);
      ++snapshots;
    } else if (command.starts_with(list_start)) {
      watch_list_ = command.substr(list_start.size(), command.size() - list_start.size() - 2);
    } else if (command.starts_with(R"({"cmd":"liveview","active":)")) {
      send_in_pieces(R"({"cmd":"liveview","entities":2})");
      live = command.ends_with("true}");
    }
  }

  void send_in_pieces(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); at += 7) send_all(socket_, text.substr(at, 7));
  }

  wire::Socket socket_;
  wire::Waker waker_;
  std::atomic<bool> stop_{false};
  mutable std::mutex mutex_;
  std::string snapshot_;
  std::string watch_list_;
  std::thread thread_;
};

}  // namespace vitrine::test
