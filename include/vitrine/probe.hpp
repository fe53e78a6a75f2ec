// The game's end of the link to the console (docs/probe.md).
#pragma once

#include <vitrine/log_level.hpp>
#include <vitrine/scope.hpp>
#include <vitrine/status.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace vitrine {

class Source;
class World;
namespace probing {
class Link;
class Mailbox;
class WorldAttachment;
}  // namespace probing

// The flight recorder (docs/recording.md). It needs no console, and a console can also switch it
// on.
struct RecorderOptions {
  bool on = false;      // Keep the last frames. `detail` and `crash_file` imply it.
  bool detail = false;  // Also keep which system or scope made each change.
  std::size_t memory = std::size_t{256} << 20;  // for the frames that are kept, in bytes
  std::string crash_file{};  // A crash or an abort writes the frames to this .vrec file.
  // For tests: the game waits for a recorder that has fallen behind, instead of leaving a gap.
  bool lossless = false;
};

struct ProbeOptions {
  // Of the console: "host", "host:port" or "off". The variable VITRINE_CONSOLE overrides it.
  std::string address = "127.0.0.1:2000";
  std::string name{};   // of the game; by default the program's file name
  std::string world{};  // tells the Worlds of one game apart; by default "World", "World 2", ...
  // The secret shared with a console on another machine; by default the variable VITRINE_TOKEN.
  std::string token{};
  bool read_only = false;  // The console may look, but not edit, pause or switch systems off.
  RecorderOptions recorder{};
  // A misuse stops a connected game in place. It ends once no console has held it for this long.
  double seconds_at_misuse = 10;
};

// Dials the console in the background, and again whenever the link drops. It works with no console
// there, and never makes the game wait for the network.
class Probe {
 public:
  // Replaces the World's automatic Probe. Either of the two may be destroyed first.
  explicit Probe(World& world, ProbeOptions options = {});
  // `source` must outlive the Probe.
  explicit Probe(Source& source, ProbeOptions options = {});
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe();

  [[nodiscard]] bool connected() const;
  // Why there is no link, such as a wrong token. Empty while connected.
  [[nodiscard]] std::string problem() const;
  // Whether the game is serving the console or paused by it, which a watchdog should not take for a
  // hang. For any thread.
  [[nodiscard]] bool holds_game() const;
  // Writes the frames that the recorder has kept to a .vrec file, atomically.
  Status save_recording(const std::string& path);
  // For a short run that `vitrine record` must see from its first frame: blocks until a console has
  // asked for a recording. False if none has in time. Call it on the game's thread, between frames.
  bool wait_for_recording(double seconds);

  // The rest is for a Source of your own: a World makes these calls itself. Each costs one relaxed
  // load while the console wants nothing.

  // Serves the console's requests, and blocks for as long as it has the game paused.
  void end_frame() {
    ++frames_;
    if (wanted()) attend_frame();
  }
  // Blocks if the console is stepping through systems. False if it has switched this one off.
  [[nodiscard]] bool before_system(std::string_view name) {
    return !(calls_.load(std::memory_order_relaxed) & system_call) || attend_system(name);
  }
  // What a Scope calls. Either blocks if a breakpoint is hit. Call end_scope() only after true.
  [[nodiscard]] bool begin_scope(std::string_view name) { return traces() && attend_scope(name); }
  void end_scope();
  // Serves the console's requests without ever blocking, for programs that have no frames.
  void serve() {
    if (wanted()) attend_requests();
  }

  // Whether end_frame() or serve() has anything to do.
  [[nodiscard]] bool wanted() const { return calls_.load(std::memory_order_relaxed) & frame_call; }
  // Whether before_system() may block in this frame. If so, run systems one at a time.
  [[nodiscard]] bool steps_systems() const {
    return calls_.load(std::memory_order_relaxed) & step_call;
  }

 private:
  friend class probing::Link;
  friend class probing::Mailbox;
  friend class probing::WorldAttachment;
  static constexpr std::uint32_t frame_call = 1;
  static constexpr std::uint32_t system_call = 2;
  static constexpr std::uint32_t step_call = 4;
  static constexpr std::uint32_t trace_call = 8;

  Probe() = default;
  [[nodiscard]] bool traces() const { return calls_.load(std::memory_order_relaxed) & trace_call; }
  bool attend_scope(std::string_view name);
  void attend_frame();
  bool attend_system(std::string_view name);
  void attend_requests();

  std::atomic<std::uint32_t> calls_{0};
  std::uint64_t frames_ = 0;
  std::shared_ptr<Source> own_source_;
  std::shared_ptr<probing::Link> link_;
};

// Adds a line to the console's Log panel, from any thread. The last 1,000 lines wait for a console
// that connects later. Nothing is printed.
void log(LogLevel level, std::string_view text);
inline void log(std::string_view text) { log(LogLevel::info, text); }

}  // namespace vitrine
