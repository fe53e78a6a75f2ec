#include "script/row_program.hpp"

#include "script/values.hpp"

#include <algorithm>
#include <optional>

namespace vitrine::script {
namespace {

constexpr std::string_view own_prefix = "_row_";

std::string numbered(std::string_view kind, std::size_t number) {
  return join({own_prefix, kind, std::to_string(number)});
}

// `names` are the function's parameters: the entity, the components, and dt.
std::string loop_text(const RowProgram& program, const std::vector<std::string>& names,
                      std::string_view body) {
  std::string carried;
  std::string written;
  std::string locals = names.front();
  for (std::size_t at = 0; at < program.fields.size(); ++at) {
    locals += join({",", numbered("field", at)});
    if (at >= program.written) continue;
    carried += join({at != 0 ? "," : "", numbered("written", at)});
    written += join({at != 0 ? "," : "", numbered("field", at)});
  }
  for (const std::size_t parameter : program.references)
    locals += join({",", names[parameter + 1]});
  return join({"return function(_row_step, _row_dt) ", carried.empty() ? "" : "local ", carried,
               " while true do local ", locals, " = _row_step(", carried, ") if not ",
               names.front(), " then break end do local ", names.back(), " = _row_dt; ", body,
               " end ::_row_next:: ", carried, carried.empty() ? "" : " = ", written, " end end"});
}

std::vector<std::string> placeholder_names(std::size_t components) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at < components + 2; ++at) names.push_back(numbered("argument", at));
  return names;
}

// Leaves the loop on the stack.
bool build_loop(Context& context, const std::string& text, const std::string& name) {
  return !context.compile(text, name) && !context.call(0, 1, {});
}

class Rewriter {
 public:
  Rewriter(const Source& source, std::span<const RowParameter> parameters)
      : source_(source), parameters_(parameters), names_(placeholder_names(parameters.size())) {}

  // The loop, to start on the function's first line. Nothing if it cannot be rewritten.
  std::optional<std::string> rewrite(const lua_Debug& function, RowProgram& program) {
    if (!find_body(function) || !find_jumps()) return {};
    for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
      const std::size_t uses_before = uses_.size();
      if (find_uses(parameter)) continue;
      uses_.resize(uses_before);
      program.references.push_back(parameter);
    }
    for (const bool written : {true, false}) {
      for (const Use& use : uses_) {
        if ((use.field.written_at != 0) == written) replace_use(use, program);
      }
      if (written) program.written = program.fields.size();
    }
    const auto lines_before = static_cast<std::size_t>(source_[first_ - 1].line - 1);
    return std::string(lines_before, '\n') + loop_text(program, names_, edited_body());
  }

 private:
  struct Use {
    std::size_t first = 0;
    std::size_t last = 0;
    RowField field;
  };
  struct Edit {
    std::size_t first;
    std::size_t last;
    std::string text;
  };

  bool find_body(const lua_Debug& function) {
    std::vector<std::size_t> candidates;
    for (std::size_t at = 0; at < source_.size(); ++at) {
      if (source_[at].line == function.linedefined && source_[at].text == "function" &&
          source_[source_.block_end(at)].line == function.lastlinedefined)
        candidates.push_back(at);
    }
    if (candidates.size() != 1 || function.isvararg != 0) return false;
    end_ = source_.block_end(candidates.front());
    std::size_t at = candidates.front();
    while (source_[at].text != "(") ++at;
    std::size_t count = 0;
    for (; source_[at].text != ")"; ++at) {
      if (source_[at].is_word && count < names_.size()) names_[count++] = source_[at].text;
    }
    first_ = at + 1;
    // Of parameters with one name, such as _, only the last can be reached.
    const std::vector<std::string> spare = placeholder_names(parameters_.size());
    for (std::size_t number = 0; number < count; ++number) {
      if (std::count(names_.begin(), names_.end(), names_[number]) > 1)
        names_[number] = spare[number];
    }
    return count == function.nparams;
  }

  // A `return` goes on to the next row.
  bool find_jumps() {
    nested_.assign(end_, false);
    for (std::size_t at = first_, nested_until = 0; at < end_; ++at) {
      const std::string_view word = source_[at].text;
      if (word.starts_with(own_prefix)) return false;
      if (word == "function" && at >= nested_until) nested_until = source_.block_end(at);
      nested_[at] = at < nested_until;
      if (word != "return" || nested_[at]) continue;
      const std::string_view next = source_[at + 1].text;
      if (next != "end" && next != "else" && next != "elseif" && next != ";") return false;
      edits_.push_back({at, at, "goto _row_next"});
    }
    return true;
  }

  // False if any use needs the component itself. That includes whatever hides the parameter's name.
  bool find_uses(std::size_t parameter) {
    for (std::size_t at = first_; at < end_; ++at) {
      const std::string_view before = source_[at - 1].text;
      if (source_[at].text != names_[parameter + 1] || before == "." || before == ":") continue;
      if (nested_[at] || parameters_[parameter].optional) return false;
      const TypeInfo& whole = *parameters_[parameter].type;
      Use use{at, at, {parameter, 0, &whole, std::string{short_name(whole.name)}}};
      while (use.last == at || !is_scalar(use.field.type->kind)) {
        const FieldInfo* field = find_field(*use.field.type, source_[use.last + 2].text);
        if (source_[use.last + 1].text != "." || field == nullptr) return false;
        use.last += 2;
        use.field.offset += field->offset;
        use.field.type = field->type;
        use.field.path += join({".", field->name});
      }
      if (may_be_assigned(use.last)) use.field.written_at = source_[at].line;
      uses_.push_back(std::move(use));
    }
    return true;
  }

  // A wrong yes only costs writing back what was read.
  [[nodiscard]] bool may_be_assigned(std::size_t last) const {
    if (source_[last + 1].text != ",") return source_[last + 1].text == "=";
    int depth = 0;
    for (std::size_t at = last + 2; at < end_ && depth >= 0; ++at) {
      const std::string_view text = source_[at].text;
      if (text == "(" || text == "[" || text == "{") ++depth;
      if (text == ")" || text == "]" || text == "}") --depth;
      if (depth != 0) continue;
      if (text == "=") return true;
      if (source_[at].is_word && source_[at - 1].is_word) return false;
    }
    return false;
  }

  void replace_use(const Use& use, RowProgram& program) {
    std::vector<RowField>& fields = program.fields;
    auto field = std::find_if(fields.begin(), fields.end(), [&](const RowField& known) {
      return known.parameter == use.field.parameter && known.offset == use.field.offset;
    });
    if (field == fields.end()) field = fields.insert(field, use.field);
    const auto line_breaks =
        static_cast<std::size_t>(source_[use.last].line - source_[use.first].line);
    edits_.push_back({use.first, use.last,
                      numbered("field", static_cast<std::size_t>(field - fields.begin())) +
                          std::string(line_breaks, '\n')});
  }

  std::string edited_body() {
    std::sort(edits_.begin(), edits_.end(),
              [](const Edit& a, const Edit& b) { return a.first < b.first; });
    const auto end_of = [&](std::size_t at) {
      return source_[at].text.data() + source_[at].text.size();
    };
    std::string body;
    const char* copied = end_of(first_ - 1);
    for (const Edit& edit : edits_) {
      body.append(copied, source_[edit.first].text.data()).append(edit.text);
      copied = end_of(edit.last);
    }
    body.append(copied, source_[end_].text.data());
    return body;
  }

  const Source& source_;
  std::span<const RowParameter> parameters_;
  std::vector<std::string> names_;
  std::size_t first_ = 0;  // The body's tokens.
  std::size_t end_ = 0;
  std::vector<bool> nested_;  // Within an inner function.
  std::vector<Use> uses_;
  std::vector<Edit> edits_;
};

std::vector<std::string> upvalue_names(lua_State* lua, int function) {
  std::vector<std::string> names;
  for (int at = 1; const char* name = lua_getupvalue(lua, function, at); ++at) {
    names.emplace_back(name);
    lua_pop(lua, 1);
  }
  return names;
}

// The function is on top of the stack.
bool rewrite_function(Context& context, const Source& source,
                      std::span<const RowParameter> parameters, RowProgram& program) {
  lua_State* lua = context.main();
  const int function = lua_gettop(lua);
  lua_Debug info;
  lua_pushvalue(lua, function);
  lua_getinfo(lua, ">Su", &info);
  const std::optional<std::string> loop = Rewriter{source, parameters}.rewrite(info, program);
  if (!loop) return false;

  const std::vector<std::string> outer = upvalue_names(lua, function);
  std::string text;
  for (const std::string& name : outer) text += join({"local ", name, " "});
  if (!build_loop(context, text + *loop, join({"@", source.file()}))) return false;
  int number = 0;
  for (const std::string& name : upvalue_names(lua, function + 1)) {
    const auto original = std::find(outer.begin(), outer.end(), name);
    if (original == outer.end()) return false;
    lua_upvaluejoin(lua, function + 1, ++number, function,
                    static_cast<int>(original - outer.begin()) + 1);
  }
  return true;
}

void wrap_function(Context& context, const Held& function, std::size_t components,
                   RowProgram& program) {
  for (std::size_t at = 0; at < components; ++at) program.references.push_back(at);
  const std::vector<std::string> names = placeholder_names(components);
  std::string call;
  for (const std::string& name : names) call += join({call.empty() ? "_row_body(" : ",", name});
  if (!build_loop(context, join({"local _row_body ", loop_text(program, names, call + ")")}),
                  "=vitrine"))
    fail({"a system cannot take so many components"});
  function.push(context.main());
  lua_setupvalue(context.main(), -2, 1);
}

}  // namespace

RowProgram make_row_program(Context& context, const Held& function, const Source* source,
                            std::span<const RowParameter> parameters) {
  lua_State* lua = context.main();
  const int top = lua_gettop(lua);
  function.push(lua);
  RowProgram program;
  if (source == nullptr || !rewrite_function(context, *source, parameters, program)) {
    program = {};
    wrap_function(context, function, parameters.size(), program);
  }
  program.loop = {lua, -1};
  lua_settop(lua, top);
  return program;
}

}  // namespace vitrine::script
