// Events of one type, numbered from the first ever sent. Each reader has a cursor: the number of
// the next event that it will see. Events never move, so sending while reading is safe.
//
// A reader that is written inline, `for (const Hit& hit : world.reader<Hit>())`, is made anew in
// each frame. Its position is parked when it ends, for the next reader from the same place in the
// source.
#pragma once

#include "game/ecs/storage/allocator.hpp"
#include "game/ecs/storage/bookmarks.hpp"
#include "game/ecs/storage/values.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace vitrine::detail::inline ecs {

class EventQueue;

// How long events are kept for an inline reader that does not come back.
inline constexpr std::uint32_t frames_reader_parked = 600;

// One run of a system, or else the rest of one frame.
struct Turn {
  std::uint64_t system = 0;  // A hash of its name.
  std::uint64_t number = 0;
  bool in_loop = false;
};

struct EventCursor {
  EventQueue* queue = nullptr;  // Null once the World is gone.
  std::uint64_t position = 0;
  std::atomic<int> owners = 0;
  Bookmark bookmark{};
  std::string label{};
  std::uint64_t lost = 0;
  // In a system that runs for each entity: the position when the run began, and how many of the
  // events since then the present entity has yet to see.
  std::optional<std::uint64_t> run_start{};
  std::uint64_t repeats = 0;

  struct Opening {
    Turn turn;
    std::uint64_t frame;
    std::uint64_t position;
  };
  std::optional<Opening> opening{};  // If it has a place in the source.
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

  // With no owner yet. It starts where a restore has left its bookmark, or where it is parked, or
  // else at the oldest event.
  [[nodiscard]] EventCursor* open(const Bookmark& bookmark, std::string label, Turn turn = {});
  [[nodiscard]] OwnedCursor open_for_system(std::string_view system);
  [[nodiscard]] OwnedCursor open_at_end();
  void close(EventCursor* cursor);
  [[nodiscard]] const std::vector<EventCursor*>& cursors() const { return cursors_; }

  // Moves on the readers that are too far behind. Returns those to which that is new.
  [[nodiscard]] std::vector<const EventCursor*> end_frame(bool saved_readers_age);
  // The labels of the inline readers that have come back too late for some events. Each only once.
  [[nodiscard]] std::vector<std::string> take_latecomers() {
    return std::exchange(latecomers_, {});
  }
  // Drops the events that every reader has seen.
  void trim();
  void clear();

  [[nodiscard]] std::vector<Progress::Reader> save_readers() const;
  // The readers that are not among `saved` start at the oldest event. A bookmark that is all zero
  // goes to whichever reader is next.
  void restore_readers(std::span<const Progress::Reader> saved, bool foreign);
  [[nodiscard]] Progress::InlineReaders save_parked() const;
  // After restore_readers.
  void restore_parked(const Progress::InlineReaders& saved);

 private:
  // A saved reader that the program has yet to make.
  struct Waiting {
    Progress::Reader reader;
    std::uint64_t position;
    bool lent = false;
  };

  // All the readers that one place makes in one turn start at the same event, as they must for a
  // loop over the events inside a loop over entities. Outside such a loop, a new event ends the
  // turn.
  struct Parked {
    Bookmark bookmark;  // Its name is the system's.
    std::string label;
    std::optional<std::uint64_t> turn{};
    std::uint64_t start = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;          // of the queue when the last one ended
    std::uint32_t frames_left = 0;  // For which events are kept for it.
    bool was_late = false;
  };

  [[nodiscard]] std::vector<Parked>::iterator find_parked(const EventCursor& cursor);
  bool resume_parked(EventCursor& cursor);
  void park(const EventCursor& cursor);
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
  std::uint64_t first_shown_ = 0;  // Those before it are kept only for saved or parked readers.
  std::uint64_t frame_ = 0;
  std::vector<Parked> parked_;
  std::vector<std::string> latecomers_;
  std::vector<Waiting> waiting_;
  bool waiting_are_foreign_ = false;
  std::uint32_t waiting_frames_left_ = 0;
};

}  // namespace vitrine::detail::inline ecs
