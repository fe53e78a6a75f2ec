// What a Lua function does with its local names, found by parsing it. Places are numbers of tokens.
#pragma once

#include "engine/script/source.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace vitrine::script {

// One use of a local variable or a parameter.
struct Mention {
  std::size_t at = 0;
  std::size_t last = 0;        // Of the fields, indices and calls that follow the name.
  std::size_t clause_end = 0;  // Of the simple statement, or the condition, that it is in.
  bool assigned = false;       // All of it stands left of an =.
  bool captured = false;       // It is in an inner function, or in the name of one.
  bool conditional = false;    // It is in a branch of an `if`.
  bool repeated = false;       // It is in a loop.
  std::optional<std::size_t> initialises;  // All of it is the first value of this variable.
};

struct Variable {
  std::size_t declared_at = 0;
  std::vector<Mention> mentions;
};

struct ReturnStatement {
  std::size_t at = 0;
  std::size_t last = 0;  // Of its values; `at` if it has none.
};

struct FunctionBody {
  // `opener` is the word `function`, in a text that compiles.
  [[nodiscard]] static FunctionBody parse(const Source& source, std::size_t opener);

  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t parameters = 0;
  std::vector<Variable> variables;       // The parameters come first.
  std::vector<ReturnStatement> returns;  // Not those of inner functions,
  std::vector<std::size_t> calls;  // nor their calls. Each is the call's last token, in order.
  bool has_goto = false;
};

}  // namespace vitrine::script
