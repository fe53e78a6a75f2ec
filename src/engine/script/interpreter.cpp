#include "engine/script/interpreter.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "base/number.hpp"

namespace vitrine::script {
namespace {

// Takes "source:12: " off the front, and returns the line, or 0 if the text starts otherwise.
int take_line(std::string_view& text, std::string_view source) {
  if (!text.starts_with(source) || !text.substr(source.size()).starts_with(':')) return 0;
  int line = 0;
  const char* const end = text.data() + text.size();
  const char* const digits_end = std::from_chars(text.data() + source.size() + 1, end, line).ptr;
  const std::string_view rest{digits_end, end};
  if (line <= 0 || !rest.starts_with(": ")) return 0;
  text = rest.substr(2);
  return line;
}

Message locate(lua_State* lua) {
  if (lua_isstring(lua, 1) == 0)
    return error_at(current_place(lua), join({"error was given a ", luaL_typename(lua, 1)}));
  std::string_view text = lua_tostring(lua, 1);
  std::optional<Place> named;
  lua_Debug frame;
  constexpr int deepest = 32;
  for (int level = 0; level < deepest && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "S", &frame);
    while (const int line = take_line(text, frame.short_src)) {
      if (frame.source[0] == '@') named = Place{frame.source + 1, line};
    }
  }
  return error_at(named ? *named : current_place(lua), std::string{text});
}

}  // namespace

std::string join(std::initializer_list<std::string_view> words) {
  std::string text;
  for (const std::string_view word : words) text += word;
  return text;
}

void fail(std::initializer_list<std::string_view> words) { throw Failure{join(words)}; }

Message error_at(const Place& place, std::string text) {
  return {LogLevel::error, std::move(text), place.file, place.line};
}

Place current_place(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.source[0] == '@' && frame.currentline > 0)
      return {frame.source + 1, frame.currentline};
  }
  return {};
}

Interpreter::Interpreter(double time_limit, std::size_t memory_limit)
    : too_long_(join({"interrupted after ", number_text(time_limit), " s; is this loop endless?"})),
      too_large_(join({"scripts use more than ", std::to_string(memory_limit >> 20),
                       " MB of memory; is a table or a string growing without end?"})),
      time_limit_(time_limit),
      memory_limit_(memory_limit),
      ceiling_(memory_limit),
      watchdog_(time_limit, &interrupt) {
  main_ = lua_newstate(&allocate, this);
  *static_cast<Interpreter**>(lua_getextraspace(main_)) = this;
  Watchdog::clear_hook(main_);
}

Interpreter::~Interpreter() { lua_close(main_); }

void* Interpreter::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Interpreter& interpreter = *static_cast<Interpreter*>(self);
  if (block == nullptr) old_size = 0;
  if (size == 0) {
    std::free(block);
    interpreter.used_ -= old_size;
    return nullptr;
  }
  const std::size_t used = interpreter.used_ - old_size + size;
  if (interpreter.strict_ && size > old_size && used > interpreter.ceiling_) return nullptr;
  void* moved = std::realloc(block, size);
  if (moved != nullptr) interpreter.used_ = used;
  return moved;
}

void Interpreter::collect_or_fail(lua_State* lua) {
  lua_gc(lua, LUA_GCCOLLECT);
  if (used_ > ceiling_) throw Failure{too_large_};
}

// It stays set, so the instruction after a pcall that caught it raises it again.
void Interpreter::interrupt(lua_State* lua, lua_Debug* /*record*/) {
  Interpreter& interpreter = of(lua);
  if (!interpreter.watchdog_.expired()) return Watchdog::clear_hook(lua);
  push_text(lua, interpreter.too_long_);
  lua_error(lua);
}

int Interpreter::locate_error(lua_State* lua) {
  Interpreter& interpreter = of(lua);
  const bool strict = interpreter.set_strict(false);
  interpreter.located_ = locate(lua);
  if (interpreter.before_unwinding_) interpreter.before_unwinding_();
  interpreter.set_strict(strict);
  return 1;
}

std::optional<Message> Interpreter::compile(std::string_view text, const std::string& name) {
  const ClassicLocale classic;
  require_stack(main_, LUA_MINSTACK);
  if (luaL_loadbufferx(main_, text.data(), text.size(), name.c_str(), "t") == LUA_OK) return {};
  const std::string whole = lua_tostring(main_, -1);
  lua_pop(main_, 1);
  // Lua shortens a long name, so the line is after the first colon that has one.
  for (std::size_t at = whole.find(':'); at != std::string::npos; at = whole.find(':', at + 1)) {
    std::string_view rest = std::string_view{whole}.substr(at);
    if (const int line = take_line(rest, ""))
      return error_at({name.substr(1), line}, std::string{rest});
  }
  return error_at({name.substr(1)}, whole);
}

std::optional<Message> Interpreter::call(int arguments, int results, const Place& fallback) {
  const Timed timed{*this};
  const int handler = lua_gettop(main_) - arguments;
  lua_pushcfunction(main_, &locate_error);
  lua_insert(main_, handler);
  const bool strict = set_strict(true);
  lua_State* const outer = watchdog_.switch_to(main_);
  const int status = lua_pcall(main_, arguments, results, handler);
  watchdog_.switch_to(outer);
  set_strict(strict);
  lua_remove(main_, handler);
  if (status == LUA_OK) return {};

  lua_pop(main_, 1);
  Message problem = std::exchange(located_, {});
  if (status != LUA_ERRRUN)
    problem = error_at({}, status == LUA_ERRMEM ? too_large_ : "stack overflow");
  if (problem.file.empty()) problem = error_at(fallback, std::move(problem.text));
  if (watchdog_.expired()) watchdog_.restart();
  if (problem.text == too_large_) {
    // What the culprit still holds must not starve the others.
    lua_gc(main_, LUA_GCCOLLECT);
    ceiling_ = std::clamp(used_ + memory_limit_ / 4, memory_limit_, 2 * memory_limit_);
  }
  return problem;
}

Held::Held(lua_State* lua, int index) : main_(Interpreter::of(lua).main()) {
  lua_pushvalue(lua, index);
  slot_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

Held& Held::operator=(Held&& other) noexcept {
  std::swap(main_, other.main_);
  std::swap(slot_, other.slot_);
  return *this;
}

Held::~Held() {
  if (slot_ >= 0 && lua_checkstack(main_, 2) != 0) luaL_unref(main_, LUA_REGISTRYINDEX, slot_);
}

void require_type(lua_State* lua, int index, int type, std::string_view what) {
  if (lua_type(lua, index) == type) return;
  fail({what, " must be a ", lua_typename(lua, type), ", not ",
        lua_isnoneornil(lua, index) ? "nil" : join({"a ", luaL_typename(lua, index)})});
}

std::string_view require_text(lua_State* lua, int index, std::string_view what) {
  require_type(lua, index, LUA_TSTRING, what);
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

void require_stack(lua_State* lua, int slots) {
  if (lua_checkstack(lua, slots) == 0) fail({"stack overflow"});
}

int push_field(lua_State* lua, int table, std::string_view key) {
  table = lua_absindex(lua, table);
  push_text(lua, key);
  return lua_rawget(lua, table);
}

void set_field(lua_State* lua, int table, std::string_view key) {
  table = lua_absindex(lua, table);
  push_text(lua, key);
  lua_insert(lua, -2);
  lua_rawset(lua, table);
}

}  // namespace vitrine::script
