#pragma once

#include "game/recording/closing.hpp"
#include "game/recording/record.hpp"
#include "game/recording/recording.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace vitrine::recording {

// The latest records, in groups that each start with a key. The oldest group goes when the ring is
// over its memory or has too many frames; the newest always stays. Any thread may call anything.
class Ring {
  struct Group;

 public:
  static constexpr std::size_t max_records = 1 << 16;

  // How far a reader has come. It keeps the group that it is in alive.
  struct Bookmark {
    std::shared_ptr<const Group> group;
    std::size_t next = 0;
  };

  void set_memory(std::size_t bytes);
  // A record before the first key is dropped.
  void add(Record record);
  void clear();

  [[nodiscard]] std::size_t footprint() const;
  [[nodiscard]] std::vector<Record> records() const;
  [[nodiscard]] std::shared_ptr<const Recording> recording(const Closing& closing = {}) const;
  // Atomically, as a .vrec file. `played` is the serial of the game's last frame.
  Status save(const std::string& path, std::uint64_t played) const;

  // From the oldest record on. A reader that the ring has overtaken goes on at the newest key.
  [[nodiscard]] std::optional<Record> next(Bookmark& bookmark) const;
  // Leaves out what lies between the bookmark and the newest key.
  void skip_to_newest(Bookmark& bookmark) const;

  // These two are async-signal-safe. The ring ignores every change from freeze() on, which returns
  // false while one is still under way. visit_frozen() may be called once it has returned true.
  [[nodiscard]] bool freeze();
  void visit_frozen(void (*visit)(void* context, Bytes record), void* context) const;
  void thaw() { frozen_ = false; }

 private:
  struct Group {
    std::uint64_t number = 0;
    std::vector<Record> records;
    std::size_t footprint = 0;
  };
  using Groups = std::deque<std::shared_ptr<Group>>;
  class Change;

  mutable std::mutex mutex_;
  Groups groups_;
  std::uint64_t next_number_ = 0;
  std::size_t memory_ = 0;
  std::size_t footprint_ = 0;
  std::size_t count_ = 0;
  bool lost_record_ = false;
  std::atomic<bool> changing_{false};
  std::atomic<bool> frozen_{false};
};

}  // namespace vitrine::recording
