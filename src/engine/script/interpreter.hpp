// One Lua state, with limits on time and memory.
//
// A C build of Lua raises errors by longjmp, which skips destructors, and a C++ build by an
// exception of its own. So no Lua error may ever cross our C++: outside call(), allocation never
// fails and we use only raw accesses. Our functions throw Failure instead, and `native` in
// context.hpp turns that into a Lua error once their frames are gone.
#pragma once

#include "base/guards.hpp"
#include "engine/script/classic_locale.hpp"
#include "engine/script/scripts.hpp"
#include "engine/script/watchdog.hpp"

#include <lua.hpp>

#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace vitrine::script {

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[nodiscard]] std::string join(std::initializer_list<std::string_view> words);
[[noreturn]] void fail(std::initializer_list<std::string_view> words);

// Takes a Status or a Result.
template <class Outcome>
auto or_fail(Outcome outcome) {
  if (!outcome) fail({outcome.error().message});
  if constexpr (!std::is_same_v<Outcome, Status>) return *std::move(outcome);
}

struct Place {
  std::string file;
  int line = 0;
};

[[nodiscard]] Message error_at(const Place& place, std::string text);
// The innermost line of a script on the stack.
[[nodiscard]] Place current_place(lua_State* lua);

class Interpreter : detail::Immovable {
 public:
  Interpreter(double time_limit, std::size_t memory_limit);
  ~Interpreter();

  [[nodiscard]] static Interpreter& of(lua_State* lua) {
    return **static_cast<Interpreter**>(lua_getextraspace(lua));
  }
  [[nodiscard]] lua_State* main() const { return main_; }
  [[nodiscard]] double time_limit() const { return time_limit_; }
  [[nodiscard]] Watchdog& watchdog() { return watchdog_; }

  // Pushes the chunk on the main stack, unless it has a mistake.
  [[nodiscard]] std::optional<Message> compile(std::string_view text, const std::string& name);
  // Like lua_pcall on the main stack. An error that has no line of its own is put at `fallback`.
  [[nodiscard]] std::optional<Message> call(int arguments, int results, const Place& fallback);

  // Whether Lua code is running, which may be refused memory. Returns the setting before.
  bool set_strict(bool strict) { return std::exchange(strict_, strict); }
  void require_memory(lua_State* lua) {
    if (used_ > ceiling_) collect_or_fail(lua);
  }

  // The time limit covers all that happens while the outermost one lives. Lua leaves numbers and
  // the order of strings to the C library, so the game's locale is set aside meanwhile.
  class Timed : detail::Immovable {
   public:
    explicit Timed(Interpreter& interpreter) : interpreter_(interpreter) {
      if (interpreter_.timed_++ == 0) interpreter_.watchdog_.start();
    }
    ~Timed() {
      if (--interpreter_.timed_ == 0) interpreter_.watchdog_.stop();
    }
    [[nodiscard]] bool outermost() const { return interpreter_.timed_ == 1; }

   private:
    Interpreter& interpreter_;
    ClassicLocale classic_;
  };

 protected:
  // Hears of an error that will end a call(), while the stack is still whole.
  std::function<void()> before_unwinding_;

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void interrupt(lua_State* lua, lua_Debug* record);
  static int locate_error(lua_State* lua);
  void collect_or_fail(lua_State* lua);

  std::string too_long_;
  std::string too_large_;
  double time_limit_;
  std::size_t memory_limit_;
  std::size_t ceiling_;
  std::size_t used_ = 0;
  bool strict_ = false;
  int timed_ = 0;
  Message located_;
  Watchdog watchdog_;
  lua_State* main_ = nullptr;
};

// Keeps a Lua value alive.
class Held {
 public:
  Held() = default;
  Held(lua_State* lua, int index);
  Held(Held&& other) noexcept { *this = std::move(other); }
  Held& operator=(Held&& other) noexcept;
  ~Held();

  explicit operator bool() const { return slot_ >= 0; }
  void push(lua_State* lua) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, slot_); }

 private:
  lua_State* main_ = nullptr;
  int slot_ = LUA_REFNIL;
};

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}
// `what` names the value in the failure.
std::string_view require_text(lua_State* lua, int index, std::string_view what);
void require_type(lua_State* lua, int index, int type, std::string_view what);
void require_stack(lua_State* lua, int slots);
// Pushes table[key], with no metamethod, and returns its type.
int push_field(lua_State* lua, int table, std::string_view key);
// Pops the value.
void set_field(lua_State* lua, int table, std::string_view key);

}  // namespace vitrine::script
