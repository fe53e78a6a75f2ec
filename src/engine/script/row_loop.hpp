// Feeds the rows of a query to a RowProgram.
#pragma once

#include "base/guards.hpp"
#include "engine/script/row_program.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace vitrine::script {

class RowLoop : detail::Immovable {
 public:
  RowLoop(Context& context, const RowProgram& program, std::span<const RowParameter> parameters);
  ~RowLoop() { context_.loop = outer_; }

  // The query's first terms are the parameters.
  [[nodiscard]] std::optional<Message> run(const QueryRun& rows, const Place& system);

  // The current entity may also be reached by a Reference. Its locals are then written to memory,
  // and read again afterwards, so that both ways always agree.
  void lend(Entity entity) {
    if (entity == current_ && current_ && !lent_) spill();
  }
  [[nodiscard]] Entity current() const { return current_; }
  [[nodiscard]] bool lent() const { return lent_; }
  void take_back();
  // Before an error unwinds the loop: what the row has assigned so far must stay.
  void rescue();

 private:
  struct Cursor {
    std::byte* value;
    std::uint32_t stride;
    Kind kind;
  };

  static int step(lua_State* lua);
  static int store(lua_State* lua);
  static int push_whole(Context& context, lua_State* lua);
  static int refuse(Context& context, lua_State* lua);
  void push_references(lua_State* lua) const;
  void spill();

  Context& context_;
  const RowProgram& program_;
  std::span<const RowParameter> parameters_;
  RowLoop* outer_;
  std::vector<Cursor> cursors_;
  std::span<void* const> columns_;
  const Entity* next_ = nullptr;
  const Entity* end_ = nullptr;
  Entity current_;
  int results_;
  bool lent_ = false;
  std::optional<std::size_t> refused_;  // The field whose value did not fit.
  lua_Debug frame_{};                   // Of the loop.
};

}  // namespace vitrine::script
