#include "recording/recording.hpp"

#include "recording/frame_codec.hpp"
#include "recording/record_store.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

namespace vitrine::recording {
namespace {

std::string counted(std::uint64_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string describe_crash(const Crash& crash) {
  const char* cause = crash.signal == SIGSEGV   ? ", a bad memory access"
                      : crash.signal == SIGABRT ? ", an abort"
                      : crash.signal == SIGFPE  ? ", an arithmetic fault"
                      : crash.signal == SIGILL  ? ", an illegal instruction"
                                                : "";
  return "the game crashed (signal " + std::to_string(crash.signal) + cause + ") " +
         (crash.system.empty() ? "outside any system" : "in \"" + crash.system + "\"") +
         ", after frame " + std::to_string(crash.frame);
}

}  // namespace

// Follows the records in order, and lists the frames.
class Recording::Indexer {
 public:
  explicit Indexer(Recording& recording) : recording_(recording) {}

  // False if the record makes no sense here.
  bool add(std::size_t record, RecordKind kind, Bytes head) {
    switch (kind) {
      case RecordKind::key:
        return add_key(record, head);
      case RecordKind::systems:
        return add_systems(head);
      case RecordKind::frame:
        return add_frame(record, head);
      case RecordKind::crash:
        recording_.crash_ = decode_crash(head);
        return ended = recording_.crash_.has_value();
      case RecordKind::end:
        return ended = true;
    }
    return true;
  }

  bool ended = false;

 private:
  bool add_key(std::size_t record, Bytes head) {
    const std::optional<KeyHead> key = decode_key(head);
    if (!key) return false;
    const std::vector<FrameSummary>& frames = recording_.frames_;
    next_.key = record;
    next_.first_position = frames.size();
    next_.continues = !frames.empty() && frames.back().serial == key->follows;
    return has_key_ = true;
  }

  bool add_systems(Bytes head) {
    std::optional<SystemList> systems = decode_systems(head);
    if (!systems) return false;
    if (*systems != *next_.systems)
      next_.systems = std::make_shared<SystemList>(std::move(*systems));
    return true;
  }

  bool add_frame(std::size_t record, Bytes head) {
    std::optional<FrameSummary> summary = decode_summary(head);
    std::vector<FrameSummary>& frames = recording_.frames_;
    if (!summary || !has_key_) return false;
    if (!frames.empty()) {
      if (summary->serial <= frames.back().serial) return false;
      summary->dropped_before = summary->serial - frames.back().serial - 1;
    }
    frames.push_back(*summary);
    next_.frame = record;
    recording_.places_.push_back(next_);
    next_.continues = true;
    return true;
  }

  Recording& recording_;
  Place next_{.systems = std::make_shared<SystemList>()};
  bool has_key_ = false;
};

Result<std::shared_ptr<const Recording>> Recording::open(const std::string& path) {
  Result<StoredFile> file = open_store(path);
  if (!file) return file.error();
  return std::make_shared<const Recording>(std::move(file->store),
                                           file->damaged ? Ending::damaged : Ending::required);
}

Recording::Recording(std::unique_ptr<const RecordStore> store, Ending ending)
    : store_(std::move(store)) {
  Indexer indexer(*this);
  for (std::size_t record = 0; record < store_->size() && !indexer.ended; ++record) {
    const Result<detail::Buffer> head = store_->head(record);
    if (head && indexer.add(record, store_->kind(record), head->bytes)) continue;
    ending = Ending::damaged;
    break;
  }
  cut_off_ = !indexer.ended && ending != Ending::open;
  write_notes(ending);
}

Recording::~Recording() = default;

void Recording::write_notes(Ending ending) {
  if (cut_off_) {
    notes_.push_back(
        std::string("the recording is ") + (ending == Ending::damaged ? "damaged" : "cut off") +
        (frames_.empty()
             ? " before its first whole frame"
             : " after frame " + std::to_string(frames_.back().number) + ", its last whole one"));
  }
  std::uint64_t gaps = 0;
  std::uint64_t dropped = 0;
  for (const FrameSummary& frame : frames_) {
    gaps += frame.dropped_before != 0 ? 1 : 0;
    dropped += frame.dropped_before;
  }
  if (gaps != 0) {
    notes_.push_back("the recording lacks " + counted(dropped, "frame") + ", in " +
                     counted(gaps, "gap") + ", where the recorder could not keep up or was off");
  }
  if (crash_) notes_.push_back(describe_crash(*crash_));
}

std::string Recording::describe(Damage damage) const {
  std::string text = "frame " + std::to_string(frames_[damage.first].number) + " is damaged";
  if (damage.last == damage.first) return text;
  return text + ", which spoils the frames up to " + std::to_string(frames_[damage.last].number);
}

std::vector<std::string> Recording::notes() const {
  std::vector<std::string> notes = notes_;
  const std::lock_guard lock(damage_mutex_);
  for (const auto& [first, last] : damage_) notes.push_back(describe({first, last}));
  return notes;
}

std::optional<Damage> Recording::damage_at(std::size_t position) const {
  if (position >= frames_.size()) return std::nullopt;
  std::unique_lock lock(damage_mutex_);
  for (const auto& [first, last] : damage_) {
    if (first <= position && position <= last) return Damage{first, last};
  }
  lock.unlock();
  const Place& place = places_[position];
  Damage damage{place.first_position, position};
  // A damaged key spoils nothing if the frames before lead to the same state.
  if (store_->body(place.key) ||
      (places_[damage.first].continues && !damage_at(damage.first - 1))) {
    while (damage.first <= position && store_->body(places_[damage.first].frame)) ++damage.first;
    if (damage.first > position) return std::nullopt;
  }
  while (damage.last + 1 < places_.size() && places_[damage.last + 1].key == place.key)
    ++damage.last;
  lock.lock();
  damage_[damage.first] = damage.last;
  return damage;
}

std::optional<std::size_t> Recording::find_number(std::uint64_t number) const {
  for (std::size_t position = frames_.size(); position-- > 0;) {
    if (frames_[position].number == number) return position;
  }
  return std::nullopt;
}

std::optional<std::size_t> Recording::find_serial(std::uint64_t serial) const {
  const auto found = std::partition_point(
      frames_.begin(), frames_.end(), [&](const FrameSummary& one) { return one.serial < serial; });
  if (found == frames_.end() || found->serial != serial) return std::nullopt;
  return static_cast<std::size_t>(found - frames_.begin());
}

Status Recording::check_position(std::size_t position) const {
  if (position < frames_.size()) return {};
  return store_->error("there is no frame at position " + std::to_string(position) + " of " +
                       counted(frames_.size(), "frame"));
}

Error Recording::frame_error(std::size_t position, const std::string& message) const {
  return store_->error("frame " + std::to_string(frames_[position].number) + ": " + message);
}

Result<FrameDetail> Recording::detail(std::size_t position) const {
  if (const Status status = check_position(position); !status) return status.error();
  const Place& place = places_[position];
  const Result<detail::Buffer> head = store_->head(place.frame);
  if (!head) return frame_error(position, head.error().message);
  std::optional<FrameDetail> detail = decode_detail(head->bytes);
  if (!detail || detail->matches.size() != place.systems->size()) {
    return frame_error(position, "its steps are malformed");
  }
  detail->systems = place.systems;
  return std::move(*detail);
}

}  // namespace vitrine::recording
