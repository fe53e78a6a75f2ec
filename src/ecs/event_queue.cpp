#include "ecs/event_queue.hpp"

#include <vitrine/handles.hpp>

#include <algorithm>

namespace vitrine::detail::inline ecs {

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
  if (end_ / page_rows_ - first_ / page_rows_ == pages_.size()) {
    pages_.push_back(allocator_->allocate(page_rows_ * type_->size, type_->alignment));
  }
  return at(end_);
}

EventCursor* EventQueue::open(std::uint64_t position) {
  const std::lock_guard lock{cursors_mutex_};
  return cursors_.emplace_back(new EventCursor{this, position});
}

OwnedCursor EventQueue::open_owned(std::uint64_t position) {
  OwnedCursor cursor{open(position)};
  share_cursor(cursor.get());
  return cursor;
}

void EventQueue::close(EventCursor* cursor) {
  const std::lock_guard lock{cursors_mutex_};
  std::erase(cursors_, cursor);
}

void EventQueue::trim() {
  std::uint64_t oldest = end_;
  for (const EventCursor* cursor : cursors_) oldest = std::min(oldest, cursor->position);
  drop_before(oldest);
}

void EventQueue::clear() {
  for (EventCursor* cursor : cursors_) cursor->position = end_;
  drop_before(end_);
}

void EventQueue::drop_before(std::uint64_t number) {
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

std::size_t unread_events(const EventCursor& cursor) {
  return cursor.queue != nullptr ? static_cast<std::size_t>(cursor.queue->end() - cursor.position)
                                 : 0;
}

const void* next_event(EventCursor& cursor) {
  if (unread_events(cursor) == 0) return nullptr;
  return cursor.queue->at(cursor.position++);
}

}  // namespace vitrine::detail::inline ecs
