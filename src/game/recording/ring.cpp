#include "game/recording/ring.hpp"

#include "base/assert.hpp"
#include "base/file_io.hpp"
#include "game/recording/frame_codec.hpp"
#include "game/recording/record_store.hpp"

#include <utility>

namespace vitrine::recording {

// A signal handler cannot take the lock. It and a change each raise a flag and then look at the
// other's, so that at least one of them stands back.
class Ring::Change {
 public:
  explicit Change(Ring& ring) : ring_(ring), lock_(ring.mutex_) { ring.changing_ = true; }
  ~Change() { ring_.changing_ = false; }
  [[nodiscard]] bool allowed() const { return !ring_.frozen_; }

 private:
  Ring& ring_;
  std::lock_guard<std::mutex> lock_;
};

void Ring::set_memory(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  memory_ = bytes;
}

void Ring::add(Record record) {
  std::vector<std::shared_ptr<Group>> dropped;  // freed without the lock
  const Change change(*this);
  if (!change.allowed()) {
    lost_record_ = true;
    return;
  }
  // Nothing has changed if one of these runs out of memory.
  const std::size_t footprint = record.footprint();
  if (record.kind() == RecordKind::key) {
    groups_.push_back(std::make_shared<Group>(Group{next_number_, {std::move(record)}}));
    ++next_number_;
    lost_record_ = false;
  } else if (groups_.empty() || lost_record_) {
    return;
  } else {
    groups_.back()->records.push_back(std::move(record));
  }
  groups_.back()->footprint += footprint;
  footprint_ += footprint;
  ++count_;
  VITRINE_ASSERT(groups_.back()->number + 1 == next_number_, "groups are numbered in turn");
  while (groups_.size() > 1 && (footprint_ > memory_ || count_ > max_records)) {
    VITRINE_ASSERT(groups_.front()->footprint <= footprint_, "the total counts every group");
    dropped.push_back(groups_.front());
    footprint_ -= groups_.front()->footprint;
    count_ -= groups_.front()->records.size();
    groups_.pop_front();
  }
}

void Ring::clear() {
  Groups dropped;
  const Change change(*this);
  if (!change.allowed()) return;
  dropped.swap(groups_);
  footprint_ = count_ = 0;
}

std::size_t Ring::footprint() const {
  const std::lock_guard lock(mutex_);
  return footprint_;
}

std::vector<Record> Ring::records() const {
  std::vector<Record> all;
  const std::lock_guard lock(mutex_);
  all.reserve(count_);
  for (const auto& group : groups_) {
    all.insert(all.end(), group->records.begin(), group->records.end());
  }
  return all;
}

std::shared_ptr<const Recording> Ring::recording(const Closing& closing) const {
  std::vector<Record> all = records();
  for (Record& record : closing.records()) all.push_back(std::move(record));
  return std::make_shared<const Recording>(store_in_memory(std::move(all)),
                                           Recording::Ending::open);
}

Status Ring::save(const std::string& path, std::uint64_t played) const {
  Result<detail::AtomicFile> file = detail::AtomicFile::create(path);
  if (!file) return file.error();
  file->write(file_header());
  std::uint64_t recorded = 0;
  for (const Record& record : records()) {
    file->write(record.bytes());
    recorded = serial_of(record).value_or(recorded);
  }
  for (const Record& record : Closing::after(recorded, played, false).records()) {
    file->write(record.bytes());
  }
  return file->commit();
}

std::optional<Record> Ring::next(Bookmark& bookmark) const {
  std::shared_ptr<const Group> left;  // freed without the lock
  const std::lock_guard lock(mutex_);
  if (!bookmark.group || bookmark.next == bookmark.group->records.size()) {
    if (groups_.empty()) return std::nullopt;
    const std::uint64_t oldest = groups_.front()->number;
    const std::uint64_t wanted = bookmark.group ? bookmark.group->number + 1 : oldest;
    if (wanted == next_number_) return std::nullopt;
    left = std::move(bookmark.group);
    bookmark = {wanted < oldest ? groups_.back()
                                : groups_[static_cast<std::size_t>(wanted - oldest)]};
  }
  VITRINE_ASSERT(bookmark.next < bookmark.group->records.size(), "a bookmark is inside its group");
  return bookmark.group->records[bookmark.next++];
}

void Ring::skip_to_newest(Bookmark& bookmark) const {
  Bookmark left;  // freed without the lock
  const std::lock_guard lock(mutex_);
  if (groups_.empty() || bookmark.group == groups_.back()) return;
  left = std::exchange(bookmark, {groups_.back()});
}

bool Ring::freeze() {
  frozen_ = true;
  return !changing_;
}

void Ring::visit_frozen(void (*visit)(void*, Bytes), void* context) const {
  for (const auto& group : groups_) {
    for (const Record& record : group->records) visit(context, record.bytes());
  }
}

}  // namespace vitrine::recording
