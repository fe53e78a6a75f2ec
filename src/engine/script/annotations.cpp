// Describes the World's types in the notation of LuaLS, the Lua language server.
#include "base/letters.hpp"
#include "base/text/numbers.hpp"
#include "engine/script/globals.hpp"
#include "engine/script/keys.hpp"
#include "engine/script/lua_files.hpp"
#include "engine/script/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace vitrine::script {
namespace {

std::string note_of(const FieldHints& hints) {
  std::string note;
  if (!hints.tooltip.empty()) note += join({" ", hints.tooltip, "."});
  if (std::isfinite(hints.min)) note += " At least " + text::rounded_text(hints.min) + ".";
  if (std::isfinite(hints.max)) note += " At most " + text::rounded_text(hints.max) + ".";
  if (!hints.unit.empty()) note += join({" In ", hints.unit, "."});
  std::ranges::replace_if(
      note, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return note.empty() ? note : " #" + note;
}

class ClassWriter {
 public:
  std::string name_of(const TypeInfo& type) { return visit_kind(type.kind, *this, type); }

  static std::string scalar(const TypeInfo& type) {
    if (type.kind == Kind::boolean) return "boolean";
    if (type.kind == Kind::entity) return "Entity?";
    return is_floating(type.kind) ? "number" : choices_of(type);
  }
  static std::string string(const TypeInfo&) { return "string"; }
  std::string structure(const TypeInfo& type) { return class_of(type); }
  std::string list(const TypeInfo& type) {
    if (!value::places_by_key(type)) return join({"(", name_of(*type.element), ")[]"});
    std::string held = type.form == Form::set ? "boolean" : "integer";
    if (is_map(type.form)) held = name_of(mapped_type(type));
    if (type.form == Form::multimap) held = join({"(", held, ")[]"});
    return join({"table<", name_of(key_type(type)), ", ", held, ">"});
  }
  std::string optional(const TypeInfo& type) { return join({"(", name_of(*type.element), ")?"}); }
  std::string opaque(const TypeInfo& type) {
    return type.proxy != nullptr ? name_of(*type.proxy) : "any";
  }

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const auto& entry : classes_) all += entry.second;
    return all;
  }

 private:
  static std::string choices_of(const TypeInfo& type) {
    std::string choices;
    for (const EnumeratorInfo& one : type.enumerators)
      choices += join({choices.empty() ? "\"" : "|\"", one.name, "\""});
    return choices.empty() ? "integer" : choices;
  }

  std::string class_of(const TypeInfo& type) {
    std::string name{type.name.substr(type.name.starts_with("vitrine::") ? 9 : 0)};
    for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, ".");
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !text::is_in_word(c) && c != '.'; }, '_');
    if (!classes_.emplace(name, "").second) return name;
    std::string text = join({"\n---@class ", name, "\n"});
    for (const FieldInfo& field : type.fields)
      text +=
          join({"---@field ", field.name, " ", name_of(*field.type), note_of(field.hints), "\n"});
    classes_[name] = text;
    return name;
  }

  // api.lua has these.
  std::map<std::string, std::string> classes_{{"Vec2", ""}, {"Vec3", ""}, {"Color", ""}};
};

}  // namespace

std::string make_annotations(World& world) {
  ClassWriter classes;
  std::map<Role, std::map<std::string_view, std::string>> types;
  for (const ComponentId id : world.components()) {
    const ComponentInfo info = world.info(id);
    const std::string_view name = short_name(info.name);
    if (info.role != Role::tag && std::all_of(name.begin(), name.end(), text::is_in_word))
      types[info.role][name] = classes.name_of(*info.type);
  }
  std::string text = join({api_lua, classes.text(), "\n---@class EntityComponents\n"});
  for (const auto& [name, type] : types[Role::component])
    text += join({"---@field ", name, " ", type, "\n"});
  text += "\n---@class Resources\n";
  for (const auto& [name, type] : types[Role::resource])
    text += join({"---@field ", name, " ", type, "\n"});
  for (const auto& [role, alias] : {std::pair{Role::component, "ComponentName"},
                                    {Role::relation, "RelationName"},
                                    {Role::event, "EventName"}}) {
    text += join({"\n---@alias ", alias, types[role].empty() ? " string\n" : "\n"});
    for (const auto& entry : types[role]) text += join({"---| \"", entry.first, "\"\n"});
  }
  return text;
}

}  // namespace vitrine::script
