#pragma once

#include <vitrine/component.hpp>
#include <vitrine/probe.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace vitrine {

enum class LogSource : std::uint8_t { engine, game, lua };

struct LogMessage {
  LogLevel level = LogLevel::info;
  LogSource source = LogSource::game;
  std::string text{};
  std::string file{};  // what the message is about, if anything
  int line = 0;        // from 1; 0 for none
};

// "[lua] scripts/ship.lua:12: error: text"
[[nodiscard]] std::string to_string(const LogMessage& message);

// A resource. Messages go to stderr, to the console's Log panel and to any listeners. Copies are
// handles to the same log, and any thread may write.
class Log {
 public:
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  Log();

  void write(const LogMessage& message) const;
  // Unless the same has been said already: for a complaint that would come every frame.
  void write_once(const LogMessage& message) const;

  void debug(std::string text) const { write({LogLevel::debug, LogSource::game, std::move(text)}); }
  void info(std::string text) const { write({LogLevel::info, LogSource::game, std::move(text)}); }
  void warning(std::string text) const {
    write({LogLevel::warning, LogSource::game, std::move(text)});
  }
  void error(std::string text) const { write({LogLevel::error, LogSource::game, std::move(text)}); }

  // The listener runs on the thread that writes, one message at a time, for as long as the log
  // lasts.
  void listen(std::function<void(const LogMessage&)> listener);
  // The least level that stderr gets; by default, info.
  void print_from(LogLevel level);
  void print_nothing();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace vitrine
