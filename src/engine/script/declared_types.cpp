#include "engine/script/declared_types.hpp"

#include "engine/script/values.hpp"

#include <vitrine/engine/math.hpp>

#include <algorithm>
#include <deque>

namespace vitrine::script {
namespace {

// What the prelude's vec3, field, list and choice leave in their metatables.
std::string marker_of(lua_State* lua, int index) {
  if (!lua_istable(lua, index) || lua_getmetatable(lua, index) == 0) return {};
  std::string marker = read_option<std::string>(lua, -1, "__name");
  lua_pop(lua, 1);
  return marker;
}

class TypeMaker {
 public:
  TypeMaker(lua_State* lua, const Source& source, int line)
      : lua_(lua), source_(source), line_(line) {}

  RuntimeType structure(int table, const std::string& name, int depth) {
    require_stack(lua_, LUA_MINSTACK);
    if (lua_rawlen(lua_, table) != 0)
      fail({"each field of ", name, " needs a name and a default, as in { speed = 1.0 }"});
    std::vector<std::string_view> keys = named_keys(lua_, table);
    std::ranges::stable_sort(keys, {}, [&](auto key) { return source_.find_key(key, line_); });
    std::vector<RuntimeField> fields;
    for (const std::string_view key : keys) {
      const int top = lua_gettop(lua_);
      push_field(lua_, table, key);
      fields.push_back(field(key, name, depth));
      lua_settop(lua_, top);
    }
    // Each would leave a gap before the next field.
    std::stable_partition(fields.begin(), fields.end(),
                          [](const RuntimeField& one) { return one.type->alignment > 1; });
    return or_fail(RuntimeType::structure(name, fields));
  }

 private:
  // From the value on top of the stack.
  RuntimeField field(std::string_view key, const std::string& owner, int depth) {
    RuntimeField made{key};
    if (marker_of(lua_, -1) == "field") {
      if (push_field(lua_, -1, "hints") != LUA_TNIL) made.hints = hints();
      push_field(lua_, -2, "default");
    }
    const int value = lua_gettop(lua_);
    made.type = &infer(value, join({owner, "::", key}), depth);
    made.initial = objects_.emplace_back(*made.type).get();
    const std::string marker = marker_of(lua_, value);
    const bool has_own_defaults = marker.empty() && made.type->kind == Kind::structure;
    if (marker != "list" && marker != "choice" && !has_own_defaults)
      assign(lua_, value, *made.type, objects_.back().get(), {key});
    return made;
  }

  FieldHints hints() {
    require_known_keys(lua_, -1, "field",
                       {"min", "max", "unit", "tooltip", "hidden", "read_only", "renamed_from"});
    const auto text = [&](std::string_view key) -> std::string_view {
      return texts_.emplace_back(read_option<std::string>(lua_, -1, key));
    };
    return {.min = read_option(lua_, -1, "min", FieldHints{}.min),
            .max = read_option(lua_, -1, "max", FieldHints{}.max),
            .unit = text("unit"),
            .tooltip = text("tooltip"),
            .renamed_from = text("renamed_from"),
            .hidden = read_option<bool>(lua_, -1, "hidden"),
            .read_only = read_option<bool>(lua_, -1, "read_only")};
  }

  const TypeInfo& infer(int value, const std::string& name, int depth) {
    switch (lua_type(lua_, value)) {
      case LUA_TBOOLEAN:
        return type_of<bool>();
      case LUA_TNUMBER:
        return lua_isinteger(lua_, value) != 0 ? type_of<std::int64_t>() : type_of<double>();
      case LUA_TSTRING:
        return type_of<std::string>();
      case LUA_TLIGHTUSERDATA:
        return type_of<Entity>();
      case LUA_TTABLE:
        return infer_from_table(value, name, depth + 1);
      default:
        fail({"the field ", short_name(name), " cannot hold a ", luaL_typename(lua_, value)});
    }
  }

  const TypeInfo& infer_from_table(int table, const std::string& name, int depth) {
    World& world = Context::of(lua_).world;
    const std::string marker = marker_of(lua_, table);
    if (marker == "Vec2") return type_of<Vec2>();
    if (marker == "Vec3") return type_of<Vec3>();
    if (marker == "Color") return type_of<Color>();
    if (marker == "choice") {
      const std::vector<std::string> names = read_names(lua_, table, "each choice");
      if (names.empty()) fail({"choice needs names, as in choice(\"idle\", \"running\")"});
      std::vector<EnumeratorInfo> enumerators;
      for (const std::string& one : names)
        enumerators.push_back({one, static_cast<std::int64_t>(enumerators.size())});
      return world.keep(or_fail(RuntimeType::enumeration(name, enumerators)));
    }
    constexpr int deepest = 16;
    if (depth > deepest) fail({"the defaults of a type cannot contain themselves"});
    if (lua_rawlen(lua_, table) != 0) {
      require_stack(lua_, LUA_MINSTACK);
      lua_rawgeti(lua_, table, 1);
      return world.keep(or_fail(RuntimeType::vector(infer(lua_gettop(lua_), name, depth))));
    }
    if (named_keys(lua_, table).empty()) {
      fail({"{} does not say what the field ", short_name(name),
            " holds; for an empty list, give an example: list(0.0) or list(no_entity)"});
    }
    return world.keep(structure(table, name, depth));
  }

  lua_State* lua_;
  const Source& source_;
  int line_;
  std::deque<Object> objects_;
  std::deque<std::string> texts_;
};

}  // namespace

RuntimeType type_from_defaults(lua_State* lua, int table, std::string_view name,
                               const Source& source, int line) {
  return TypeMaker{lua, source, line}.structure(table, std::string{name}, 1);
}

}  // namespace vitrine::script
