// Events of one type, numbered from the first ever sent. Each reader has a cursor: the number of
// the next event that it will see. Events never move, so sending while reading is safe.
#pragma once

#include "ecs/allocator.hpp"
#include "ecs/values.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace vitrine::detail::inline ecs {

class EventQueue;

struct EventCursor {
  EventQueue* queue = nullptr;  // Null once the World is gone.
  std::uint64_t position = 0;
  std::atomic<int> owners = 0;
};

struct CloseCursor {
  void operator()(EventCursor* cursor) const;
};
using OwnedCursor = std::unique_ptr<EventCursor, CloseCursor>;

class EventQueue {
 public:
  EventQueue(Allocator& allocator, const TypeInfo& type);
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;
  ~EventQueue();

  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] void* at(std::uint64_t number) const {
    return pages_[number / page_rows_ - first_ / page_rows_] + number % page_rows_ * type_->size;
  }

  // Construct an event in the room, then commit it.
  [[nodiscard]] void* room();
  void commit() { ++end_; }

  // With no owner yet.
  [[nodiscard]] EventCursor* open(std::uint64_t position);
  [[nodiscard]] OwnedCursor open_owned(std::uint64_t position);
  void close(EventCursor* cursor);
  [[nodiscard]] const std::vector<EventCursor*>& cursors() const { return cursors_; }

  // Drops the events that every reader has seen.
  void trim();
  void clear();

 private:
  void drop_before(std::uint64_t number);

  Allocator* allocator_;
  const TypeInfo* type_;
  std::size_t page_rows_;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
  std::vector<std::byte*> pages_;
  std::mutex cursors_mutex_;
  std::vector<EventCursor*> cursors_;
};

}  // namespace vitrine::detail::inline ecs
