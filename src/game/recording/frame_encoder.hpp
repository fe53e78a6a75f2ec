#pragma once

#include "game/recording/frame_codec.hpp"
#include "game/recording/live_state.hpp"
#include "game/recording/patch_writer.hpp"
#include "game/recording/ring.hpp"

#include <vitrine/source.hpp>

#include <optional>
#include <variant>
#include <vector>

namespace vitrine::recording {

// The state after a step: all of it, or the columns that the step can have written.
using Capture = std::variant<std::vector<ColumnUpdate>, Snapshot>;

struct CapturedStep {
  Step step;
  Capture capture;
};

// A frame as the game's thread hands it over: copied, but not yet compared.
struct CapturedFrame {
  FrameSummary summary;
  std::optional<Snapshot> start;  // The state before the first frame of a stretch.
  std::vector<CapturedStep> steps;
  std::vector<SystemInfo> systems;
  std::int64_t ended_unix_us = 0;
  std::uint64_t mark = 0;  // A new one puts a key before this frame.
  std::size_t bytes = 0;   // that it holds
  // Only the state at its end, taken while the recorder was behind. A later one may replace it.
  bool stand_in = false;
  // A World's clocks and readers at the end of the frame. They move with every step but are no
  // step's doing, so what the captures have of them does not count.
  std::optional<Attachment> progress;
};

// Turns captured frames into records, and decides where keys go.
class FrameEncoder {
 public:
  FrameEncoder(Ring& ring, std::size_t memory) : ring_(ring), key_{.memory = memory} {}

  // The first needs a `start`. After false or std::bad_alloc, memory ran out and this object is
  // spent.
  [[nodiscard]] bool add(CapturedFrame frame);

 private:
  [[nodiscard]] bool key_is_due() const;
  void add_key();
  std::vector<SystemMatches> add_systems(std::vector<SystemInfo> reports);
  bool add_patch(Capture& capture, bool keeps_progress);
  void add_progress(Attachment progress, std::vector<Step>& steps);
  void add_record(RecordKind kind, Bytes body = {});

  Ring& ring_;
  detail::BufferPool pool_;
  LiveState state_;
  KeyHead key_;
  std::optional<SystemList> systems_;  // as last told since the key
  PatchWriter patches_;
  detail::ByteSink head_;
  bool spent_ = false;
  std::size_t key_bytes_ = 0;
  std::size_t group_bytes_ = 0;
  std::size_t group_frames_ = 0;
};

}  // namespace vitrine::recording
