#pragma once

#include "base/file_io.hpp"
#include "game/recording/closing.hpp"
#include "game/recording/packing.hpp"

#include <chrono>
#include <optional>
#include <vector>

namespace vitrine::hub {

struct FileRequest {
  std::string path;
  bool detail = true;        // who wrote each value
  bool past = false;         // It starts with the frames that the game still remembers.
  std::uint64_t frames = 0;  // It ends by itself after this many; 0 for no limit.
};

struct RecordingState {
  bool following = false;  // as given to follow()
  bool detail = false;
  std::uint64_t files = 0;  // that have been started
  // Of the file that is being written, or else of the last one.
  bool writing = false;
  std::string path;
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;            // frames, in gaps
  std::optional<recording::Loss> loss;  // at its end
  bool end_unchecked = false;           // The game is too old to say how far it came.
  std::uint64_t bytes = 0;
  std::string problem;  // Why it ended early: a full disk, a game that was killed, or a loss.
};

// Writes the records of a stream to a .vrec file, a whole frame at a time.
class RecordingFile {
 public:
  // It starts at the first key with this mark, or with 0 at any.
  RecordingFile(FileRequest request, std::uint64_t mark)
      : request_(std::move(request)), mark_(mark), state_{.writing = true, .path = request_.path} {}

  void add(const recording::Record& record);
  void finish(const recording::Closing& closing = {});

  [[nodiscard]] const FileRequest& request() const { return request_; }
  // Only the part that is about the file.
  [[nodiscard]] const RecordingState& state() const { return state_; }

 private:
  void add_frame(const recording::Record& frame);
  void create();
  void write(recording::Bytes bytes);
  void write_packed(const recording::Record& record);

  const FileRequest request_;
  const std::uint64_t mark_;
  RecordingState state_;
  bool begun_ = false;
  std::vector<recording::Record> waiting_;  // for the next frame
  std::vector<std::byte> start_;            // until there is a file
  std::optional<detail::GrowingFile> file_;
  recording::RecordPacker packer_;
  std::chrono::steady_clock::time_point packing_paid_until_;
  std::uint64_t last_serial_ = 0;
  std::uint64_t whole_frames_ = 0;
};

}  // namespace vitrine::hub
