// The commands that wait for the outermost loop to end, and the handles that they have promised.
// deferral.hpp says how they get here and how they are applied.
#pragma once

#include "game/ecs/foresight.hpp"

namespace vitrine::detail::inline ecs {

class CommandQueue {
 public:
  explicit CommandQueue(Allocator& allocator) : buffer_(allocator), generations_(allocator) {}

  // Of the commands that no flush has started on.
  [[nodiscard]] bool empty() const { return buffer_.empty(); }
  [[nodiscard]] CommandBuffer& buffer() { return buffer_; }
  [[nodiscard]] Foresight& foresight(EntityStore& store) {
    return *(foresight_ ? foresight_ : foresight_ = std::make_unique<Foresight>(store));
  }

  // A queued command may read, remove or write a value, so later overwrites must take their turn.
  void keep_order() { order_matters_ = true; }
  [[nodiscard]] bool order_matters() const { return order_matters_; }
  // For one that has been done ahead of its turn.
  void note_overwrite(Command& command) { overwrites_.push_back(&command); }

  void promise(Entity entity) {
    VITRINE_ASSERT(!promised_.contains(entity.index()), "a slot is promised once at a time");
    promised_.insert(entity.index());
    generations_.ensure(entity.index()) = entity.generation();
  }
  void end_promise(Entity entity) { promised_.erase(entity.index()); }
  [[nodiscard]] bool is_promised(Entity entity) const {
    return promised_.contains(entity.index()) &&
           generations_[entity.index()] == entity.generation();
  }
  [[nodiscard]] const IndexSet& promised_slots() const { return promised_; }
  [[nodiscard]] std::vector<Entity> promised_handles() const;

  // Calls visit(command, is_ahead) in their order. One that is ahead has swapped its value already.
  template <class F>
  void for_each_waiting(F visit) const {
    for (const Command* command = buffer_.first(); command != nullptr; command = command->next)
      visit(*command, command->kind == Command::Kind::overwrite);
    for (const Command* command = unapplied_; command != nullptr; command = command->next)
      visit(*command, false);
  }

  [[nodiscard]] bool flushing() const { return flushing_; }
  void begin_flush() { flushing_ = true; }
  // Null once there is none. What has been queued since the last call comes first, after
  // take_back(command) has undone its overwrites, newest first.
  template <class F>
  Command* next(F take_back) {
    VITRINE_ASSERT(flushing_, "only a flush takes commands");
    if (!empty()) {
      for (; !overwrites_.empty(); overwrites_.pop_back()) take_back(*overwrites_.back());
      buffer_.move_in_front_of(unapplied_);
      order_matters_ = false;
      if (foresight_) foresight_->forget();
    }
    return unapplied_ != nullptr ? std::exchange(unapplied_, unapplied_->next) : nullptr;
  }
  void end_flush() {
    VITRINE_ASSERT(empty() && unapplied_ == nullptr, "a flush leaves no command");
    buffer_.rewind();
    flushing_ = false;
  }

  void release_memory() {
    VITRINE_ASSERT(empty() && !flushing_, "no command lies in memory that is released");
    buffer_.release();
    generations_.clear();
  }
  [[nodiscard]] bool validate() const;

 private:
  CommandBuffer buffer_;
  bool flushing_ = false;
  bool order_matters_ = false;
  Command* unapplied_ = nullptr;  // During a flush, those that are older than the buffer's.
  std::vector<Command*> overwrites_;
  IndexSet promised_;
  PagedArray<std::uint32_t, 8> generations_;  // Of the promised, by slot.
  std::unique_ptr<Foresight> foresight_;
};

}  // namespace vitrine::detail::inline ecs
