#pragma once

#include "base/guards.hpp"

#include <vitrine/world.hpp>
#include <vitrine/world_listener.hpp>

#include <functional>
#include <initializer_list>
#include <string_view>

namespace vitrine::detail::inline ecs {

struct WorldState;

// The pieces of a message.
using Words = std::initializer_list<std::string_view>;

// While it lives, a failure on this thread that knows no World is put down to this one.
class WorldAtWork : Immovable {
 public:
  explicit WorldAtWork(const WorldState& world) : outer_(std::exchange(current_, &world)) {}
  ~WorldAtWork() { current_ = outer_; }

  [[nodiscard]] static const WorldState* current() { return current_; }

 private:
  static inline thread_local const WorldState* current_ = nullptr;
  const WorldState* outer_;
};

// Those outside a World who hear of it: a listener, and the handlers of misuse and warnings.
class Audience {
 public:
  using WarningHandler = std::function<void(std::string_view)>;

  Audience(World* const& owner, MisuseHandler handler) : owner_(owner), on_misuse_(handler) {}

  [[nodiscard]] WorldListener* listener() const { return listener_; }
  void set_listener(WorldListener* listener);
  // Calls the listener, if there is one.
  template <class... Ts>
  void tell(void (WorldListener::*call)(World&, Ts...), std::type_identity_t<Ts>... details) const {
    if (listener_ != nullptr) (listener_->*call)(*owner_, details...);
  }

  [[nodiscard]] MisuseHandler on_misuse() const { return on_misuse_; }
  MisuseHandler swap_on_misuse(MisuseHandler handler) { return std::exchange(on_misuse_, handler); }
  void set_on_warning(WarningHandler handler) { on_warning_ = std::move(handler); }
  // For a loss that is no call's fault. Not from a task.
  void warn(Words words) const;

 private:
  World* const& owner_;
  WorldListener* listener_ = nullptr;
  MisuseHandler on_misuse_;
  WarningHandler on_warning_;
};

// For what no handler may survive.
[[noreturn]] void end_program(std::string_view message);

// Returns only if the World has a handler that returns. The caller then does nothing.
void report_misuse(const WorldState& world, Words words);
// For a call that has nothing to return.
[[noreturn]] void fail_misuse(const WorldState& world, Words words);
// For a call that tells its caller that it did nothing. By default it only prints.
void report_refusal(const WorldState& world, Words words);

}  // namespace vitrine::detail::inline ecs
