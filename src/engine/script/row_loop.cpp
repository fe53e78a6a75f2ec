#include "engine/script/row_loop.hpp"

#include "engine/script/references.hpp"
#include "engine/script/values.hpp"

namespace vitrine::script {

RowLoop::RowLoop(Context& context, const RowProgram& program,
                 std::span<const RowParameter> parameters)
    : context_(context),
      program_(program),
      parameters_(parameters),
      outer_(std::exchange(context.loop, this)),
      results_(static_cast<int>(1 + program.fields.size() + program.references.size())) {}

std::optional<Message> RowLoop::run(const QueryRun& rows, const Place& system) {
  cursors_.clear();
  for (const RowField& field : program_.fields) {
    cursors_.push_back({static_cast<std::byte*>(rows.columns[field.parameter]) + field.offset,
                        static_cast<std::uint32_t>(parameters_[field.parameter].type->size),
                        field.type->kind});
  }
  columns_ = rows.columns;
  next_ = rows.entities.data();
  end_ = next_ + rows.entities.size();
  lua_State* lua = context_.main();
  program_.loop.push(lua);
  lua_pushcfunction(lua, &step);
  lua_pushcfunction(lua, &store);
  lua_pushcfunction(lua, native<push_whole>);
  lua_pushnumber(lua, context_.time.delta);
  std::optional<Message> problem = context_.call(4, 0, system);
  current_ = {};
  if (problem && refused_) problem->line = program_.fields[*refused_].written_at;
  if (problem) program_.restore_names(problem->text);
  return problem;
}

// Lua errors may pass through the next two, so they have nothing to destroy.
int RowLoop::step(lua_State* lua) {
  RowLoop& loop = *Context::of(lua).loop;
  Cursor* const first = loop.cursors_.data();
  Cursor* const end = first + loop.cursors_.size();
  const bool started = static_cast<bool>(loop.current_);
  if (started) [[likely]] {
    const auto written = static_cast<int>(loop.program_.written);
    for (int at = 0; at < written; ++at) {
      if (store_scalar(lua, at + 1, first[at].kind, first[at].value)) [[likely]]
        continue;
      loop.refused_ = static_cast<std::size_t>(at);
      loop.current_ = {};
      lua_copy(lua, at + 1, 1);
      lua_pushinteger(lua, at);
      return run_native(lua, &refuse);
    }
  } else {
    lua_getstack(lua, 1, &loop.frame_);
  }
  loop.current_ = {};
  if (loop.next_ == loop.end_) return 0;
  if (loop.results_ >= LUA_MINSTACK - 4) luaL_checkstack(lua, loop.results_ + 4, nullptr);
  const Entity entity = *loop.next_++;
  push_entity(lua, entity);
  for (Cursor* cursor = first; cursor != end; ++cursor) {
    if (started) cursor->value += cursor->stride;
    push_scalar(lua, cursor->kind, cursor->value);
  }
  if (!loop.program_.references.empty()) loop.push_references(lua);
  loop.current_ = entity;
  return loop.results_;
}

int RowLoop::store(lua_State* lua) {
  const Cursor& cursor =
      Context::of(lua).loop->cursors_[static_cast<std::size_t>(lua_tointeger(lua, 2))];
  if (!store_scalar(lua, 1, cursor.kind, cursor.value)) return run_native(lua, &refuse);
  push_scalar(lua, cursor.kind, cursor.value);
  return 1;
}

// The value is at the bottom of the stack, and the field's number on top.
int RowLoop::refuse(Context& context, lua_State* lua) {
  const RowField& field =
      context.loop->program_.fields[static_cast<std::size_t>(lua_tointeger(lua, -1))];
  fail_to_store(lua, 1, *field.type, {field.path});
}

int RowLoop::push_whole(Context& context, lua_State* lua) {
  const RowLoop& loop = *context.loop;
  const RowParameter& parameter = loop.parameters_[static_cast<std::size_t>(lua_tointeger(lua, 1))];
  push_reference(lua, {parameter.component, 0, parameter.type, loop.current_});
  return 1;
}

void RowLoop::push_references(lua_State* lua) const {
  context_.set_strict(false);
  for (const std::size_t at : program_.references) {
    const RowParameter& parameter = parameters_[at];
    if (parameter.optional && columns_[at] == nullptr) {
      lua_pushnil(lua);
    } else {
      push_reference(lua, {parameter.component, 0, parameter.type, next_[-1]});
    }
  }
  context_.set_strict(true);
}

void RowLoop::spill() {
  lua_State* lua = context_.main();
  require_stack(lua, LUA_MINSTACK);
  for (std::size_t at = 0; at < program_.written; ++at) {
    const RowField& field = program_.fields[at];
    lua_getlocal(lua, &frame_, program_.local_of(at));
    if (!store_scalar(lua, -1, field.type->kind, cursors_[at].value)) {
      refused_ = at;
      fail_to_store(lua, -1, *field.type, {field.path});
    }
    lua_pop(lua, 1);
  }
  lent_ = true;
}

void RowLoop::rescue() {
  lua_State* lua = context_.main();
  if (!current_ || lent_ || lua_checkstack(lua, 1) == 0) return;
  for (std::size_t at = 0; at < program_.written; ++at) {
    // An interruption may come between two rows, where the locals are gone.
    const char* name = lua_getlocal(lua, &frame_, program_.local_of(at));
    if (name == nullptr) return;
    if (name[0] == '_') store_scalar(lua, -1, cursors_[at].kind, cursors_[at].value);
    lua_pop(lua, 1);
  }
}

void RowLoop::take_back() {
  lua_State* lua = context_.main();
  lua_checkstack(lua, 1);
  for (std::size_t at = 0; at < cursors_.size(); ++at) {
    push_scalar(lua, cursors_[at].kind, cursors_[at].value);
    lua_setlocal(lua, &frame_, program_.local_of(at));
  }
  lent_ = false;
}

}  // namespace vitrine::script
