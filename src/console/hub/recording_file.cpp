#include "console/hub/recording_file.hpp"

#include "game/recording/frame_codec.hpp"

namespace vitrine::hub {
namespace {

std::string why_cut_off(const recording::Loss& loss) {
  if (!loss.at_least) return loss_text(loss);
  return "the game was killed, crashed, stood still or lost its link" +
         (loss.frames == 0 ? "" : ", and " + loss_text(loss));
}

}  // namespace

void RecordingFile::add(const recording::Record& record) {
  if (!state_.writing) return;
  if (record.kind() == recording::RecordKind::key) {
    const std::optional<recording::KeyHead> key = recording::decode_key(record.head().bytes);
    begun_ = begun_ || (key && (mark_ == 0 || key->mark == mark_));
    waiting_.clear();
  }
  if (!begun_) return;
  if (record.kind() == recording::RecordKind::frame) return add_frame(record);
  // Only the latest of each kind matters to the next frame.
  std::erase_if(waiting_,
                [&](const recording::Record& old) { return old.kind() == record.kind(); });
  waiting_.push_back(record);
}

void RecordingFile::add_frame(const recording::Record& frame) {
  const auto summary = recording::decode_summary(frame.head().bytes);
  if (!summary || (state_.frames != 0 && summary->serial <= last_serial_)) {
    state_.problem = request_.path + ": the game sent a malformed frame";
  }
  if (!file_) write(recording::file_header());
  for (const recording::Record& record : std::exchange(waiting_, {})) write_packed(record);
  write_packed(frame);
  if (!file_ && state_.problem.empty()) create();
  if (!state_.problem.empty()) return finish();
  if (state_.frames++ != 0) state_.dropped += summary->serial - last_serial_ - 1;
  last_serial_ = summary->serial;
  if (!summary->interrupted && ++whole_frames_ == request_.frames) finish();
}

// An older file of this name gives way only to one that holds a frame.
void RecordingFile::create() {
  const std::vector<std::byte> start = std::exchange(start_, {});
  Result<detail::GrowingFile> file = detail::GrowingFile::create(request_.path, start);
  state_.problem = file.error().message;
  if (!file) return;
  file_.emplace(std::move(*file));
  state_.bytes = start.size();
}

void RecordingFile::write(recording::Bytes bytes) {
  if (!state_.problem.empty()) return;
  if (!file_) return void(start_.insert(start_.end(), bytes.begin(), bytes.end()));
  const Status status = file_->write(bytes);
  state_.problem = status.error().message;
  if (status) state_.bytes += bytes.size();
}

// Compressing may take half of the time, and a second more in a burst. A large file is better than
// one with gaps.
void RecordingFile::write_packed(const recording::Record& record) {
  using Time = std::chrono::steady_clock;
  const Time::time_point start = Time::now();
  if (packing_paid_until_ > start + std::chrono::seconds(2)) return write(record.bytes());
  const recording::Record packed = packer_.pack(record);
  packing_paid_until_ = std::max(packing_paid_until_, start) + 2 * (Time::now() - start);
  write(packed.bytes());
}

void RecordingFile::finish(const recording::Closing& closing) {
  if (file_) {
    for (const recording::Record& record : closing.records()) write(record.bytes());
    if (state_.problem.empty()) state_.problem = file_->close().error().message;
    state_.loss = closing.loss;
    if (state_.loss && state_.problem.empty())
      state_.problem = request_.path + " is cut off: " + why_cut_off(*state_.loss);
  }
  file_.reset();
  waiting_.clear();
  state_.writing = false;
}

}  // namespace vitrine::hub
