#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

namespace vitrine::detail::inline ecs {

struct WorldState;

// The pieces of a message.
using Words = std::initializer_list<std::string_view>;

// While it lives, a failure on this thread that knows no World is put down to this one.
class WorldAtWork {
 public:
  explicit WorldAtWork(const WorldState& world) : outer_(std::exchange(current_, &world)) {}
  WorldAtWork(const WorldAtWork&) = delete;
  WorldAtWork& operator=(const WorldAtWork&) = delete;
  ~WorldAtWork() { current_ = outer_; }

  [[nodiscard]] static const WorldState* current() { return current_; }

 private:
  static inline thread_local const WorldState* current_ = nullptr;
  const WorldState* outer_;
};

// False in the midst of a change, as in a component's destructor.
[[nodiscard]] bool rows_are_whole(const WorldState& world);

// For what no handler may survive.
[[noreturn]] void end_program(std::string_view message);

// Returns only if the World has a handler that returns. The caller then does nothing.
void report_misuse(const WorldState& world, Words words);
// For a call that has nothing to return.
[[noreturn]] void fail_misuse(const WorldState& world, Words words);
// For a call that tells its caller that it did nothing. By default it only prints.
void report_refusal(const WorldState& world, Words words);

// For a loss that is no call's fault. Not from a task.
void report_warning(const WorldState& world, Words words);

}  // namespace vitrine::detail::inline ecs
