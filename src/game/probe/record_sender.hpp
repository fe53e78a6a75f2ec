#pragma once

#include "game/probe/recorder.hpp"
#include "game/wire/channel.hpp"

#include <cstdint>
#include <functional>
#include <optional>

namespace vitrine::probing {

// A Probe that ends gives up on a console that takes nothing for this long.
inline constexpr std::chrono::seconds patience_at_the_end{3};

// Streams the ring to the console, as fast as the link takes it.
class RecordSender {
 public:
  RecordSender(wire::Channel& channel, const Recorder& recorder)
      : channel_(channel), recorder_(recorder) {}

  // A new stream starts at the oldest record, and 0 is none.
  void follow(std::uint64_t stream);
  [[nodiscard]] bool followed() const { return stream_ != 0; }
  void answer(const wire::AskLastFrame& question);
  // Returns when to call it again at the latest.
  wire::Clock::time_point send(wire::Clock::time_point now);
  // Sends the rest, for as long as the console keeps taking it. `listen` reads what the console
  // says meanwhile, and is false once it has gone. False if the rest could not be sent.
  bool finish(wire::Waker& waker, const std::function<bool()>& listen);

 private:
  void tell_last_frame();
  // False once it has caught up.
  bool send_stretch();

  wire::Channel& channel_;
  const Recorder& recorder_;
  std::uint64_t stream_ = 0;
  recording::Ring::Bookmark bookmark_;
  std::optional<recording::Record> record_;
  std::size_t sent_ = 0;  // of `record_`
  wire::Clock::time_point due_;
  wire::LastFrame told_;
  wire::Clock::time_point tell_due_;
};

}  // namespace vitrine::probing
