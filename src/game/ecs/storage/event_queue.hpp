// Events of one type, numbered from the first ever sent. Each reader has a cursor: the number of
// the next event that it will see. Events never move, so sending while reading is safe.
#pragma once

#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/bookmarks.hpp"
#include "game/ecs/storage/values.hpp"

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
  Bookmark bookmark{};
  std::string label{};
  std::uint64_t lost = 0;
};

struct CloseCursor {
  void operator()(EventCursor* cursor) const;
};
using OwnedCursor = std::unique_ptr<EventCursor, CloseCursor>;

class EventQueue : Immovable {
 public:
  EventQueue(Allocator& allocator, const TypeInfo& type);
  ~EventQueue();

  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] void* at(std::uint64_t number) const {
    VITRINE_ASSERT(first_ <= number && number <= end_, "an event is kept until it is read");
    return pages_[number / page_rows_ - first_ / page_rows_] + number % page_rows_ * type_->size;
  }

  // Construct an event in the room, then commit it.
  [[nodiscard]] void* room();
  void commit() { ++end_; }

  // With no owner yet. It starts where a restore has left its bookmark, or else at the oldest
  // event.
  [[nodiscard]] EventCursor* open(const Bookmark& bookmark, std::string label);
  [[nodiscard]] OwnedCursor open_for_system(std::string_view system);
  [[nodiscard]] OwnedCursor open_at_end();
  void close(EventCursor* cursor);
  [[nodiscard]] const std::vector<EventCursor*>& cursors() const { return cursors_; }

  // Moves on the readers that are too far behind. Returns those to which that is new.
  [[nodiscard]] std::vector<const EventCursor*> end_frame(bool saved_readers_age);
  // Drops the events that every reader has seen.
  void trim();
  void clear();

  [[nodiscard]] std::vector<Progress::Reader> save_readers() const;
  // The readers that are not among `saved` start at the oldest event. A bookmark that is all zero
  // goes to whichever reader is next.
  void restore_readers(std::span<const Progress::Reader> saved, bool foreign);

 private:
  // A saved reader that the program has yet to make.
  struct Waiting {
    Progress::Reader reader;
    std::uint64_t position;
    bool lent = false;
  };

  void borrow_position(EventCursor& cursor);
  [[nodiscard]] std::uint64_t most_kept() const;
  [[nodiscard]] std::uint64_t oldest_unread() const;
  void drop_before(std::uint64_t number);

  Allocator* allocator_;
  const TypeInfo* type_;
  std::size_t page_rows_;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
  std::vector<std::byte*> pages_;
  std::mutex cursors_mutex_;
  std::vector<EventCursor*> cursors_;
  std::uint64_t frame_start_ = 0;
  std::uint64_t first_shown_ = 0;  // Those before it are kept only for saved readers.
  std::vector<Waiting> waiting_;
  bool waiting_are_foreign_ = false;
  std::uint32_t waiting_frames_left_ = 0;
};

}  // namespace vitrine::detail::inline ecs
