#include "game/ecs/storage/event_queue.hpp"

#include <vitrine/handles.hpp>

#include <algorithm>

#include "base/lists.hpp"

namespace vitrine::detail::inline ecs {
namespace {

// What is kept for a reader that falls behind.
constexpr std::uint64_t most_events = 1 << 20;
constexpr std::uint64_t most_event_bytes = 64 << 20;

std::uint64_t next_number(const EventCursor& cursor) {
  return cursor.position - std::min(cursor.repeats, cursor.position - cursor.queue->first());
}

}  // namespace

EventQueue::EventQueue(Allocator& allocator, const TypeInfo& type)
    : allocator_(&allocator),
      type_(&type),
      page_rows_(std::max<std::size_t>(4096 / std::max<std::size_t>(type.size, 1), 1)) {}

EventQueue::~EventQueue() {
  clear();
  for (std::byte* page : pages_) allocator_->free(page, page_rows_ * type_->size, type_->alignment);
  for (EventCursor* cursor : cursors_) cursor->queue = nullptr;
}

void* EventQueue::room() {
  const auto is_full = [&] { return end_ / page_rows_ - first_ / page_rows_ == pages_.size(); };
  // A program that never ends a frame. A reader may still be looking at the last that it has read.
  if (is_full() && end_ - first_ > 2 * most_kept() && !cursors_.empty())
    drop_before(std::clamp(oldest_unread(), first_ + 1, end_ - most_kept()) - 1);
  if (is_full()) pages_.push_back(allocator_->allocate(page_rows_ * type_->size, type_->alignment));
  return at(end_);
}

void EventQueue::borrow_position(EventCursor& cursor) {
  for (Waiting& saved : waiting_) {
    const Bookmark& other = saved.reader.bookmark;
    if (!waiting_are_foreign_ || saved.lent ||
        (other.name != cursor.bookmark.name && other != Bookmark{})) {
      continue;
    }
    cursor.position = saved.position;
    saved.lent = true;
    return;
  }
}

std::vector<EventQueue::Parked>::iterator EventQueue::find_parked(const EventCursor& cursor) {
  const Bookmark wanted{cursor.opening->turn.system, cursor.bookmark.site};
  return std::ranges::find(parked_, wanted, &Parked::bookmark);
}

bool EventQueue::resume_parked(EventCursor& cursor) {
  const auto parked = cursor.opening ? find_parked(cursor) : parked_.end();
  if (parked == parked_.end()) return false;
  const Turn& turn = cursor.opening->turn;
  if (std::exchange(parked->turn, turn.number) != turn.number ||
      (!turn.in_loop && parked->end != end_)) {
    // What is left of its events depends on other readers, so it starts as a new one would.
    const bool late = parked->frames_left == 0 && parked->next < cursor.position;
    if (late && !std::exchange(parked->was_late, true)) latecomers_.push_back(parked->label);
    parked->start = late ? cursor.position : parked->next;
  }
  cursor.opening->position = cursor.position = std::max(parked->start, first_);
  return true;
}

// One that was kept for several frames ends with its owner, and the next starts afresh.
void EventQueue::park(const EventCursor& cursor) {
  const EventCursor::Opening& opening = *cursor.opening;
  auto parked = find_parked(cursor);
  if (frame_ - opening.frame > 1) {
    if (parked != parked_.end()) parked_.erase(parked);
    return;
  }
  if (parked == parked_.end()) {
    parked = parked_.insert(parked, {.bookmark = {opening.turn.system, cursor.bookmark.site},
                                     .label = cursor.label,
                                     .turn = opening.turn.number,
                                     .start = opening.position});
  }
  // One that has read nothing has asked for size() or empty(), and so has had its answer.
  parked->next =
      std::max(parked->next, cursor.position == opening.position ? end_ : cursor.position);
  parked->end = end_;
  parked->frames_left = frames_reader_parked + 1;
}

EventCursor* EventQueue::open(const Bookmark& bookmark, std::string label, Turn turn) {
  const std::lock_guard lock{cursors_mutex_};
  const auto from_here = [&](const Bookmark& other) {
    return other.name == bookmark.name && other.site == bookmark.site;
  };
  auto* cursor =
      new EventCursor{this, std::max(first_, first_shown_), 0, bookmark, std::move(label)};
  if (bookmark.site != 0) cursor->opening = {turn, frame_, cursor->position};
  const auto saved = std::ranges::find_if(
      waiting_, [&](const Waiting& other) { return from_here(other.reader.bookmark); });
  if (saved != waiting_.end()) {
    cursor->bookmark = saved->reader.bookmark;
    cursor->position = saved->position;
    cursor->lost = saved->reader.lost;
    if (cursor->opening) cursor->opening->position = cursor->position;
    waiting_.erase(saved);
    return cursors_.emplace_back(cursor);
  }
  if (!resume_parked(*cursor)) borrow_position(*cursor);
  std::vector<std::uint32_t> taken;
  for (const EventCursor* other : cursors_) {
    if (from_here(other->bookmark)) taken.push_back(other->bookmark.slot);
  }
  cursor->bookmark.slot = free_slot(std::move(taken));
  return cursors_.emplace_back(cursor);
}

OwnedCursor EventQueue::open_for_system(std::string_view system) {
  OwnedCursor cursor{
      open({hash_name(system)}, std::string{"the system \""}.append(system).append("\""))};
  share_cursor(cursor.get());
  return cursor;
}

OwnedCursor EventQueue::open_at_end() {
  const std::lock_guard lock{cursors_mutex_};
  return OwnedCursor{cursors_.emplace_back(new EventCursor{this, end_, 1})};
}

void EventQueue::close(EventCursor* cursor) {
  const std::lock_guard lock{cursors_mutex_};
  std::erase(cursors_, cursor);
  if (cursor->opening) park(*cursor);
}

// What an event holds on the heap is judged by the oldest few.
std::uint64_t EventQueue::most_kept() const {
  const std::uint64_t samples = type_->trivial ? 0 : std::min<std::uint64_t>(end_ - first_, 16);
  std::uint64_t heap = 0;
  for (std::uint64_t number = first_; number < first_ + samples; ++number)
    heap += heap_bytes(*type_, at(number));
  const std::uint64_t each = type_->size + (samples != 0 ? heap / samples : 0);
  return std::clamp<std::uint64_t>(most_event_bytes / std::max<std::uint64_t>(each, 1), 1,
                                   most_events);
}

std::vector<const EventCursor*> EventQueue::end_frame(bool saved_readers_age) {
  if (!waiting_.empty() && saved_readers_age && --waiting_frames_left_ == 0) waiting_.clear();
  ++frame_;
  for (Parked& parked : parked_) {
    parked.turn.reset();
    if (parked.frames_left != 0) --parked.frames_left;
  }
  // The events of the frame that has just ended stay, however many they are.
  const std::uint64_t newest = std::exchange(frame_start_, end_);
  std::vector<const EventCursor*> behind;
  if (oldest_unread() >= newest) return behind;
  const std::uint64_t kept = std::min(newest, end_ - std::min(end_ - first_, most_kept()));
  std::erase_if(waiting_, [&](const Waiting& saved) { return saved.position < kept; });
  for (Parked& parked : parked_) {
    if (parked.next < kept) parked.frames_left = 0;
  }
  for (EventCursor* cursor : cursors_) {
    if (cursor->position >= kept) continue;
    if (cursor->lost == 0) behind.push_back(cursor);
    cursor->lost += kept - std::exchange(cursor->position, kept);
  }
  return behind;
}

std::uint64_t EventQueue::oldest_unread() const {
  std::uint64_t oldest = end_;
  for (const EventCursor* cursor : cursors_) oldest = std::min(oldest, cursor->position);
  for (const Waiting& saved : waiting_) oldest = std::min(oldest, saved.position);
  for (const Parked& parked : parked_) {
    if (parked.frames_left != 0) oldest = std::min(oldest, std::max(parked.next, first_));
  }
  return oldest;
}

void EventQueue::trim() {
  first_shown_ = end_;
  for (const EventCursor* cursor : cursors_)
    first_shown_ = std::min(first_shown_, cursor->position);
  drop_before(oldest_unread());
}

void EventQueue::clear() {
  for (EventCursor* cursor : cursors_) cursor->position = end_;
  waiting_.clear();
  parked_.clear();
  drop_before(end_);
}

std::vector<Progress::Reader> EventQueue::save_readers() const {
  std::vector<Progress::Reader> saved;
  for (const EventCursor* cursor : cursors_)
    saved.push_back({cursor->bookmark, cursor->label, end_ - cursor->position, cursor->lost});
  for (const Waiting& other : waiting_) {
    if (!other.lent) saved.emplace_back(other.reader).unread = end_ - other.position;
  }
  return saved;
}

void EventQueue::restore_readers(std::span<const Progress::Reader> saved, bool foreign) {
  const auto position_of = [&](const Progress::Reader& reader) {
    return end_ - std::min(reader.unread, end_ - first_);
  };
  std::vector<Bookmark> live_marks = mapped(cursors_, &EventCursor::bookmark);
  std::vector<Bookmark> saved_marks = mapped(saved, &Progress::Reader::bookmark);
  if (!saved.empty() && saved_marks.front() == Bookmark{})
    std::fill(live_marks.begin(), live_marks.end(), Bookmark{});
  const std::vector<std::size_t> places = match_bookmarks(live_marks, saved_marks);
  std::vector<bool> taken(saved.size());
  for (std::size_t at = 0; at < cursors_.size(); ++at) {
    cursors_[at]->position = places[at] != unmatched ? position_of(saved[places[at]]) : first_;
    if (places[at] == unmatched) continue;
    cursors_[at]->lost = saved[places[at]].lost;
    taken[places[at]] = true;
  }
  waiting_.clear();
  for (std::size_t at = 0; at < saved.size(); ++at) {
    if (!taken[at]) waiting_.push_back({saved[at], position_of(saved[at])});
  }
  waiting_are_foreign_ = foreign;
  waiting_frames_left_ = frames_to_claim;
  for (std::size_t at = 0; at < cursors_.size(); ++at) {
    if (places[at] == unmatched) borrow_position(*cursors_[at]);
  }
  frame_start_ = end_;
  parked_.clear();
}

Progress::InlineReaders EventQueue::save_parked() const {
  Progress::InlineReaders saved{.shown = end_ - std::max(first_, first_shown_)};
  for (const Parked& parked : parked_) {
    if (parked.frames_left == 0) continue;
    saved.readers.push_back(
        {parked.bookmark, parked.label, end_ - std::max(parked.next, first_), parked.frames_left});
  }
  std::ranges::sort(saved.readers, {}, &Progress::InlineReader::bookmark);
  return saved;
}

void EventQueue::restore_parked(const Progress::InlineReaders& saved) {
  first_shown_ = end_ - std::min(saved.shown, end_ - first_);
  for (const Progress::InlineReader& reader : saved.readers) {
    parked_.push_back({.bookmark = reader.bookmark,
                       .label = reader.label,
                       .next = end_ - std::min(reader.unread, end_ - first_),
                       .frames_left = std::min(reader.frames_left, frames_reader_parked + 1)});
  }
}

void EventQueue::drop_before(std::uint64_t number) {
  VITRINE_ASSERT(first_ <= number && number <= end_, "events are dropped in order");
  if (!type_->trivial) {
    for (std::uint64_t event = first_; event < number; ++event) destroy_values(*type_, at(event));
  }
  // The emptied pages go to the back, for later events.
  const auto emptied = static_cast<std::ptrdiff_t>(number / page_rows_ - first_ / page_rows_);
  std::rotate(pages_.begin(), pages_.begin() + emptied, pages_.end());
  first_ = number;
}

void CloseCursor::operator()(EventCursor* cursor) const { close_cursor(cursor); }

void share_cursor(EventCursor* cursor) { cursor->owners.fetch_add(1, std::memory_order_relaxed); }

void close_cursor(EventCursor* cursor) {
  if (cursor->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (cursor->queue != nullptr) cursor->queue->close(cursor);
  delete cursor;
}

void repeat_events(EventCursor& cursor) {
  if (cursor.run_start)
    cursor.repeats = cursor.position - std::min(cursor.position, *cursor.run_start);
}

std::size_t unread_events(const EventCursor& cursor) {
  const EventQueue* queue = cursor.queue;
  return queue != nullptr ? static_cast<std::size_t>(queue->end() - next_number(cursor)) : 0;
}

const void* next_event(EventCursor& cursor) {
  if (unread_events(cursor) == 0) return nullptr;
  const std::uint64_t number = next_number(cursor);
  cursor.position = std::max(cursor.position, number + 1);
  cursor.repeats = cursor.position - number - 1;
  return cursor.queue->at(number);
}

}  // namespace vitrine::detail::inline ecs
