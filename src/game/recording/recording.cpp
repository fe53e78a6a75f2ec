#include "game/recording/recording.hpp"

#include "base/out_of_memory.hpp"
#include "game/recording/frame_codec.hpp"
#include "game/recording/record_store.hpp"

#include <algorithm>
#include <utility>

namespace vitrine::recording {
namespace {

std::string counted(std::uint64_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

const char* signal_meaning(int signal) {
  switch (signal) {
    case Crash::quit:
      return ", a request to quit";
    case Crash::illegal_instruction:
      return ", an illegal instruction";
    case Crash::trap:
      return ", a trap";
    case Crash::aborted:
      return ", an abort";
    case Crash::bus_error:
    case Crash::bad_access:
      return ", a bad memory access";
    case Crash::arithmetic_fault:
      return ", an arithmetic fault";
    case Crash::out_of_time:
      return ", its limit of processor time";
    case Crash::file_too_large:
      return ", its limit of file size";
    case Crash::bad_system_call:
      return ", a bad system call";
    default:
      return "";
  }
}

bool is_damaged(const Result<detail::Buffer>& part) {
  return !part && part.error().message != no_memory_for_it;
}

}  // namespace

std::string describe_crash(const Crash& crash) {
  return "the game crashed (signal " + std::to_string(crash.signal) + signal_meaning(crash.signal) +
         ") " + (crash.system.empty() ? "outside any system" : "in \"" + crash.system + "\"") +
         ", after frame " + std::to_string(crash.frame) +
         (crash.cause.empty() ? "" : ": " + crash.cause);
}

std::string loss_text(const Loss& loss) {
  if (loss.frames == 0) return {};
  return (loss.at_least ? "at least " : "") + counted(loss.frames, "later frame") +
         (loss.frames == 1 ? " was lost" : " were lost");
}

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
        return add_systems(record, head);
      case RecordKind::frame:
        return add_frame(record, head);
      case RecordKind::loss:
        recording_.loss_ = decode_loss(head);
        return recording_.loss_.has_value();
      case RecordKind::cause:
        crash_cause_.assign(reinterpret_cast<const char*>(head.data()), head.size());
        return true;
      case RecordKind::crash:
        return ended = add_crash(head);
      case RecordKind::end:
        return ended = true;
    }
    return true;
  }

  bool ended = false;
  std::string cause;  // of a refusal, if there is more to say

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

  bool add_systems(std::size_t record, Bytes head) {
    Result<SystemList> systems = decode_systems(head);
    if (!systems) {
      cause = systems.error().message;
      return false;
    }
    if (*systems != systems_) next_.systems = record;
    systems_ = std::move(*systems);
    return true;
  }

  bool add_frame(std::size_t record, Bytes head) {
    std::optional<FrameSummary> summary = decode_summary(head);
    std::vector<FrameSummary>& frames = recording_.frames_;
    if (!summary || !has_key_) return false;
    if (!frames.empty()) {
      if (summary->serial <= frames.back().serial) return false;
      summary->dropped_before = summary->serial - frames.back().serial - 1;
      recording_.dropped_ += summary->dropped_before;
    }
    frames.push_back(*summary);
    next_.frame = record;
    recording_.places_.push_back(next_);
    next_.continues = true;
    return true;
  }

  bool add_crash(Bytes head) {
    std::optional<Crash>& crash = recording_.crash_ = decode_crash(head);
    if (!crash) return false;
    crash->cause = std::move(crash_cause_);
    // The crash may have caught the recorder with frames still to do.
    const std::vector<FrameSummary>& frames = recording_.frames_;
    if (!recording_.loss_ && !frames.empty() && frames.back().number < crash->frame) {
      recording_.loss_ = Loss{crash->frame - frames.back().number};
    }
    return true;
  }

  Recording& recording_;
  Place next_;
  SystemList systems_;
  std::string crash_cause_;
  bool has_key_ = false;
};

Result<std::shared_ptr<const Recording>> Recording::open(const std::string& path) {
  const auto read = [&]() -> Result<std::shared_ptr<const Recording>> {
    Result<StoredFile> file = open_store(path);
    if (!file) return file.error();
    return std::make_shared<const Recording>(std::move(file->store),
                                             file->damaged ? Ending::damaged : Ending::required);
  };
  return detail::unless_out_of_memory(
      read, [&] { return Error{path + ": there is not enough memory to list its frames"}; });
}

Recording::Recording(std::unique_ptr<const RecordStore> store, Ending ending)
    : store_(std::move(store)) {
  Indexer indexer(*this);
  for (std::size_t record = 0; record < store_->size() && !indexer.ended; ++record) {
    const Result<detail::Buffer> head = store_->head(record);
    if (head && indexer.add(record, store_->kind(record), head->bytes)) continue;
    if (!head && !is_damaged(head)) detail::throw_out_of_memory();
    ending = Ending::damaged;
    break;
  }
  if (indexer.cause.empty() && store_->size() == record_limit.most) {
    indexer.cause = record_limit.check(SIZE_MAX).error().message;
  }
  if (!loss_ && !indexer.ended && ending != Ending::open) loss_ = Loss{.at_least = true};
  write_notes(ending, indexer.cause);
}

Recording::Recording(const Recording& other, Lens lens)
    : store_(other.store_),
      lens_(std::move(lens)),
      frames_(other.frames_),
      places_(other.places_),
      dropped_(other.dropped_),
      loss_(other.loss_),
      crash_(other.crash_),
      notes_(other.notes_) {}

Recording::~Recording() = default;

std::shared_ptr<const Recording> Recording::seen_through(Lens lens) const {
  return std::shared_ptr<const Recording>(new Recording(*this, std::move(lens)));
}

void Recording::write_notes(Ending ending, const std::string& cause) {
  if (loss_) {
    const std::string more = cause.empty() ? loss_text(*loss_) : cause;
    notes_.push_back(
        std::string("the recording is ") + (ending == Ending::damaged ? "damaged" : "cut off") +
        (frames_.empty()
             ? " before its first whole frame"
             : " after frame " + std::to_string(frames_.back().number) + ", its last whole one") +
        (more.empty() ? "" : ": " + more));
  }
  const auto gaps = static_cast<std::uint64_t>(std::ranges::count_if(
      frames_, [](const FrameSummary& frame) { return frame.dropped_before != 0; }));
  if (gaps != 0) {
    notes_.push_back("the recording lacks " + counted(dropped_, "frame") + ", in " +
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

std::optional<Damage> Recording::known_damage_at(std::size_t position) const {
  const std::lock_guard lock(damage_mutex_);
  const auto after = damage_.upper_bound(position);
  if (after == damage_.begin() || std::prev(after)->second < position) return std::nullopt;
  return Damage{std::prev(after)->first, std::prev(after)->second};
}

std::optional<Damage> Recording::damage_at(std::size_t position) const {
  if (position >= frames_.size()) return std::nullopt;
  if (const std::optional<Damage> known = known_damage_at(position)) return known;
  // A damaged key spoils nothing if the frames before lead to the same state.
  std::size_t first = places_[position].first_position;
  bool has_key = !is_damaged(store_->body(places_[first].key));
  while (!has_key && places_[first].continues && !known_damage_at(first - 1)) {
    first = places_[first - 1].first_position;
    has_key = !is_damaged(store_->body(places_[first].key));
  }
  while (has_key && first <= position && !is_damaged(store_->body(places_[first].frame))) ++first;

  std::optional<Damage> damage;
  const std::lock_guard lock(damage_mutex_);
  for (; first <= position; first = damage->last + 1) {
    damage = {first, first};
    while (damage->last + 1 < places_.size() && places_[damage->last + 1].key == places_[first].key)
      ++damage->last;
    damage_[first] = damage->last;
  }
  return damage;
}

std::optional<std::size_t> Recording::find_number(std::uint64_t number) const {
  for (std::size_t position = frames_.size(); position-- > 0;) {
    if (frames_[position].number == number) return position;
  }
  return std::nullopt;
}

std::optional<std::size_t> Recording::find_serial(std::uint64_t serial) const {
  const auto found = std::ranges::lower_bound(frames_, serial, {}, &FrameSummary::serial);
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

Result<std::shared_ptr<const SystemList>> Recording::systems_in(
    std::optional<std::size_t> record) const {
  const std::lock_guard lock(systems_mutex_);
  if (record == systems_record_) return systems_;
  Result<SystemList> systems = SystemList();
  if (record) {
    const Result<detail::Buffer> head = store_->head(*record);
    systems = head ? decode_systems(head->bytes) : head.error();
  }
  if (!systems) return systems.error();
  systems_ = std::make_shared<SystemList>(std::move(*systems));
  systems_record_ = record;
  return systems_;
}

Result<FrameDetail> Recording::read_detail(const Place& place) const {
  const Result<detail::Buffer> head = store_->head(place.frame);
  if (!head) return head.error();
  Result<FrameDetail> detail = decode_detail(head->bytes);
  if (!detail) return detail;
  const auto systems = systems_in(place.systems);
  if (!systems) return systems.error();
  if (detail->matches.size() != (*systems)->size()) return Error{"its steps are malformed"};
  detail->systems = *systems;
  return detail;
}

Result<FrameDetail> Recording::detail(std::size_t position) const {
  if (const Status status = check_position(position); !status) return status.error();
  Result<FrameDetail> found =
      detail::within_memory("for it", [&] { return read_detail(places_[position]); });
  if (!found) return frame_error(position, found.error().message);
  return found;
}

}  // namespace vitrine::recording
