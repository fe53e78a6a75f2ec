#pragma once

#include "base/file_io.hpp"
#include "console/hub/time_travel.hpp"
#include "game/recording/closing.hpp"
#include "game/recording/packing.hpp"

#include <chrono>
#include <optional>
#include <vector>

namespace vitrine::hub {

// Writes the records of a stream to a .vrec file, a whole frame at a time.
class RecordingFile {
 public:
  // It starts at the first key with this mark, or with 0 at any.
  RecordingFile(FileRequest request, std::uint64_t mark)
      : request_(std::move(request)), mark_(mark) {}

  void add(const recording::Record& record);
  void finish(const recording::Closing& closing = {});

  [[nodiscard]] const FileRequest& request() const { return request_; }
  // Fills in the part that is about the file.
  void describe(RecordingState& state) const;
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  void add_frame(const recording::Record& frame);
  void create();
  void write(recording::Bytes bytes);
  void write_packed(const recording::Record& record);

  const FileRequest request_;
  const std::uint64_t mark_;
  bool begun_ = false;
  bool finished_ = false;
  std::vector<recording::Record> waiting_;  // for the next frame
  std::vector<std::byte> start_;            // until there is a file
  std::optional<detail::GrowingFile> file_;
  recording::RecordPacker packer_;
  std::chrono::steady_clock::time_point packing_paid_until_;
  std::uint64_t last_serial_ = 0;
  std::uint64_t frames_ = 0;
  std::uint64_t whole_frames_ = 0;
  std::uint64_t dropped_ = 0;
  std::optional<recording::Loss> loss_;
  std::uint64_t bytes_ = 0;
  std::string problem_;
};

}  // namespace vitrine::hub
