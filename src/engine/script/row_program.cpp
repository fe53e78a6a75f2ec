#include "engine/script/row_program.hpp"

#include "base/text/text.hpp"
#include "engine/script/function_body.hpp"
#include "engine/script/values.hpp"

#include <algorithm>
#include <map>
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
  return join({"return function(_row_step, _row_store, _row_whole, _row_dt) ",
               carried.empty() ? "" : "local ", carried, " while true do local ", locals,
               " = _row_step(", carried, ") if not ", names.front(), " then break end do local ",
               names.back(), " = _row_dt; ", body, " end ::_row_next:: ", carried,
               carried.empty() ? "" : " = ", written, " end end"});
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

std::optional<FunctionBody> find_body(const Source& source, const lua_Debug& function) {
  std::optional<FunctionBody> found;
  for (std::size_t opener = 0; opener < source.size(); ++opener) {
    if (source[opener].line != function.linedefined || source[opener].text != "function") continue;
    FunctionBody body = FunctionBody::parse(source, opener);
    if (source[body.end].line != function.lastlinedefined) continue;
    if (found || function.isvararg != 0 || body.parameters != function.nparams) return {};
    for (std::size_t at = opener; at < body.end; ++at) {
      if (source[at].text.starts_with(own_prefix) || source[at].text == "_ENV") return {};
    }
    found = std::move(body);
  }
  return found;
}

class Rewriter {
 public:
  Rewriter(const Source& source, const FunctionBody& body, RowProgram& program)
      : source_(source), body_(body), program_(program) {}

  // The loop, to start on the function's first line.
  std::string rewrite(std::span<const RowParameter> parameters) {
    for (std::size_t at = 0; at < parameters.size() && at + 1 < body_.parameters; ++at)
      follow_parameter(at, parameters[at]);
    for (const bool written : {true, false}) {
      for (const Use& use : uses_) {
        if ((use.field.written_at != 0) == written) replace_use(use);
      }
      if (written) program_.written = program_.fields.size();
    }
    for (const auto& [at, last] : body_.returns) {
      replaced_[at] = at == last ? "" : "do local _row_unused =";
      appended_[last] += at == last ? " goto _row_next " : " end goto _row_next ";
    }
    const auto lines_before = static_cast<std::size_t>(source_[body_.first - 1].line - 1);
    return std::string(lines_before, '\n') +
           loop_text(program_, parameter_names(parameters.size()), edited_body());
  }

 private:
  // A mention as far as it goes through structures: `transform.position.x`.
  struct Use {
    const Mention* mention = nullptr;
    std::size_t last = 0;
    RowField field;
  };

  // Of parameters with one name, such as _, only the last can be reached.
  [[nodiscard]] std::vector<std::string> parameter_names(std::size_t components) const {
    std::vector<std::string> names = placeholder_names(components);
    for (std::size_t at = 0; at < body_.parameters && at < names.size(); ++at) {
      const Variable& parameter = body_.variables[at];
      if (!parameter.mentions.empty()) names[at] = source_[parameter.declared_at].text;
    }
    return names;
  }

  void follow_parameter(std::size_t number, const RowParameter& parameter) {
    const Variable& variable = body_.variables[number + 1];
    if (variable.mentions.empty()) return;
    if (parameter.optional || parameter.type->kind != Kind::structure || is_reassigned(variable))
      return program_.references.push_back(number);
    const std::vector<const Mention*> whole = follow(
        variable, {number, 0, parameter.type, std::string{short_name(parameter.type->name)}});
    if (whole.empty()) return;
    if (std::ranges::any_of(whole,
                            [](const Mention* one) { return one->captured || !one->conditional; }))
      return program_.references.push_back(number);
    program_.occasional_references.push_back(number);
    for (const Mention* mention : whole)
      replaced_[mention->at] = join({"_row_whole(", std::to_string(number), ")"});
  }

  static bool is_reassigned(const Variable& variable) {
    return std::ranges::any_of(
        variable.mentions, [](const Mention& one) { return one.assigned && one.last == one.at; });
  }

  // The variable stands for `part`. Returns the mentions that need it to be a real reference.
  std::vector<const Mention*> follow(const Variable& variable, const RowField& part) {
    std::vector<const Mention*> whole;
    for (const Mention& mention : variable.mentions) {
      Use use = descend(mention, part);
      if (!mention.captured && is_plain_scalar(use.field.type->kind)) {
        if (mention.assigned && use.last == mention.last)
          use.field.written_at = source_[mention.clause_end].line;
        uses_.push_back(std::move(use));
      } else if (mention.captured || !dissolve_alias(use)) {
        whole.push_back(&mention);
      }
    }
    return whole;
  }

  [[nodiscard]] Use descend(const Mention& mention, const RowField& part) const {
    Use use{&mention, mention.at, part};
    // A variant's alternatives, and whatever has a proxy, are no structures: those get a reference.
    while (use.field.type->kind == Kind::structure && !use.field.type->read_only &&
           source_[use.last + 1].text == ".") {
      const FieldInfo* field =
          value::find_named(use.field.type->fields, source_[use.last + 2].text);
      if (field == nullptr) break;
      use.last += 2;
      use.field.offset += field->offset;
      use.field.type = field->type;
      use.field.path += join({".", field->name});
    }
    return use;
  }

  // For `local position = transform.position`. True if the local then needs no value.
  bool dissolve_alias(const Use& use) {
    const std::optional<std::size_t> alias = use.mention->initialises;
    if (!alias || use.last != use.mention->last || use.field.type->kind != Kind::structure ||
        is_reassigned(body_.variables[*alias]) ||
        !follow(body_.variables[*alias], use.field).empty())
      return false;
    replace(use, "nil");
    return true;
  }

  static bool same_field(const RowField& a, const RowField& b) {
    return a.parameter == b.parameter && a.offset == b.offset;
  }

  // Whether anything could tell that the value is checked and converted only as the row ends.
  [[nodiscard]] bool must_store_at_once(const Use& write) const {
    const std::size_t end = write.mention->clause_end;
    if (write.mention->repeated || body_.has_goto) return true;
    if (!body_.calls.empty() && body_.calls.back() > end) return true;
    return std::ranges::any_of(uses_, [&](const Use& other) {
      return &other != &write && same_field(other.field, write.field) &&
             (other.last > end || other.field.written_at != 0);
    });
  }

  // Lua reads a local only when the operator applies, by when a call may have changed the field.
  [[nodiscard]] bool must_copy(const Use& read) const {
    const auto call = std::ranges::upper_bound(body_.calls, read.last);
    return read.last == read.mention->last && call != body_.calls.end() &&
           *call <= read.mention->clause_end;
  }

  void replace_use(const Use& use) {
    std::vector<RowField>& fields = program_.fields;
    auto field = std::ranges::find_if(
        fields, [&](const RowField& known) { return same_field(known, use.field); });
    if (field == fields.end()) field = fields.insert(field, use.field);
    const auto number = static_cast<std::size_t>(field - fields.begin());
    const std::string local = numbered("field", number);
    const bool writes = use.field.written_at != 0;
    replace(use, !writes && must_copy(use) ? join({"(", local, " or ", local, ")"}) : local);
    if (writes && must_store_at_once(use)) {
      appended_[use.mention->clause_end] +=
          join({"; ", local, " = _row_store(", local, ",", std::to_string(number), ");"});
    }
  }

  void replace(const Use& use, std::string text) {
    for (std::size_t at = use.mention->at; at < use.last; ++at) replaced_[at] = "";
    replaced_[use.last] = std::move(text);
  }

  // What lies between the tokens stays, and so do the lines.
  [[nodiscard]] std::string edited_body() const {
    std::string text;
    for (std::size_t at = body_.first;; ++at) {
      const std::string_view before = source_[at - 1].text;
      text.append(before.data() + before.size(), source_[at].text.data());
      if (at == body_.end) return text;
      const auto replacement = replaced_.find(at);
      text += replacement != replaced_.end() ? join({" ", replacement->second, " "})
                                             : std::string{source_[at].text};
      if (const auto more = appended_.find(at); more != appended_.end()) text += more->second;
    }
  }

  const Source& source_;
  const FunctionBody& body_;
  RowProgram& program_;
  std::vector<Use> uses_;
  std::map<std::size_t, std::string> replaced_;  // By token.
  std::map<std::size_t, std::string> appended_;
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
  const std::optional<FunctionBody> body = find_body(source, info);
  if (!body) return false;
  const std::string loop = Rewriter{source, *body, program}.rewrite(parameters);

  const std::vector<std::string> outer = upvalue_names(lua, function);
  std::string text;
  for (const std::string& name : outer) text += join({"local ", name, " "});
  if (!build_loop(context, text + loop, join({"@", source.file()}))) return false;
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
  const std::string call = join({"_row_body(", text::join(names, ","), ")"});
  if (!build_loop(context, join({"local _row_body ", loop_text(program, names, call)}), "=vitrine"))
    fail({"a system cannot take so many components"});
  function.push(context.main());
  lua_setupvalue(context.main(), -2, 1);
}

}  // namespace

void RowProgram::restore_names(std::string& message) const {
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const std::string local = join({"local '", numbered("field", at), "'"});
    const std::string_view path = fields[at].path;
    if (const std::size_t found = message.find(local); found != std::string::npos)
      message.replace(found, local.size(),
                      join({"field '", path.substr(path.rfind('.') + 1), "'"}));
  }
}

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
