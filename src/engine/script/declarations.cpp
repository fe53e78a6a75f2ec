#include "engine/script/declarations.hpp"

#include "engine/script/declared_types.hpp"
#include "engine/script/globals.hpp"
#include "engine/script/loader.hpp"
#include "engine/script/values.hpp"

namespace vitrine::script {
namespace {

Declarations& being_loaded(Context& context, std::string_view what) {
  if (context.loading == nullptr)
    fail({what, " can only be declared as a script loads, not by a system or at the prompt"});
  return *context.loading;
}

ComponentOptions read_type_options(lua_State* lua, Role role) {
  if (lua_isnil(lua, 3)) return {};
  if (role == Role::relation) {
    require_known_keys(lua, 3, "a relation",
                       {"exclusive", "symmetric", "acyclic", "dies_with_target"});
  } else if (role == Role::component) {
    require_known_keys(lua, 3, "a component", {"sparse", "saved", "rolled_back"});
  } else {
    require_known_keys(lua, 3, "this type", {"saved", "rolled_back"});
  }
  const auto flag = [&](std::string_view key) { return read_option<bool>(lua, 3, key); };
  return {.storage = flag("sparse") ? Storage::sparse : Storage::table,
          .saved = read_option(lua, 3, "saved", true),
          .exclusive = flag("exclusive"),
          .symmetric = flag("symmetric"),
          .acyclic = flag("acyclic"),
          .on_target_death =
              flag("dies_with_target") ? OnTargetDeath::destroy_source : OnTargetDeath::unrelate,
          .rolled_back = read_option<std::optional<bool>>(lua, 3, "rolled_back")};
}

template <Role TypeRole>
int declare_type(Context& context, lua_State* lua) {
  Declarations& file = being_loaded(context, "a type");
  lua_settop(lua, 3);
  const std::string_view name = require_text(lua, 1, "a type's name");
  const ComponentId known = context.find(name, TypeRole);
  if (known != ComponentId::none && context.world.info(known).name != name)
    fail({name, " is the C++ type ", context.world.info(known).name, "; choose another name"});
  if (lua_isnil(lua, 2)) {
    lua_newtable(lua);
    lua_replace(lua, 2);
  }
  require_type(lua, 2, LUA_TTABLE, "a type's defaults");
  const Place place = current_place(lua);
  file.types.push_back({std::string{name}, place, TypeRole, read_type_options(lua, TypeRole),
                        type_from_defaults(lua, 2, name, *file.source, place.line)});
  lua_settop(lua, 1);
  return 1;
}

void check_parameters(const SystemDeclaration& system, int parameters) {
  const bool per_entity = !system.filter.terms.empty();
  if (per_entity && !system.event.empty())
    fail({"a system runs either for each entity or for each event, not both"});
  const std::size_t most = system.filter.arguments + (per_entity || !system.event.empty() ? 2 : 1);
  if (static_cast<std::size_t>(parameters) <= most) return;
  std::string expected = per_entity ? "entity, " : system.event.empty() ? "" : "event, ";
  for (std::size_t at = 0; at < system.filter.arguments; ++at)
    expected += join({system.filter.terms[at].name, ", "});
  fail({"the function of \"", system.name, "\" has too many parameters; it gets (", expected,
        "dt)"});
}

void declare_system(Context& context, lua_State* lua) {
  Declarations& file = being_loaded(context, "a system");
  if (lua_isfunction(lua, 2)) {
    lua_newtable(lua);
    lua_insert(lua, 2);
  }
  SystemDeclaration system{std::string{require_text(lua, 1, "a system's name")},
                           current_place(lua)};
  require_known_keys(lua, 2, "a system",
                     {"with", "without", "added", "changed", "removed", "event", "phase", "before",
                      "after", "when", "parents_first", "may_match_nothing", "hears_restores"});
  require_type(lua, 3, LUA_TFUNCTION, "the last argument of system");
  system.filter = Filter::read(lua, 2);
  system.event = read_option<std::string>(lua, 2, "event");
  system.phase = read_option<std::string>(lua, 2, "phase", "update");
  system.before = read_option_names(lua, 2, "before");
  system.after = read_option_names(lua, 2, "after");
  system.parents_first = read_option<bool>(lua, 2, "parents_first");
  system.may_match_nothing = read_option<bool>(lua, 2, "may_match_nothing");
  system.hears_restores = read_option<std::optional<bool>>(lua, 2, "hears_restores");
  if (push_field(lua, 2, "when") != LUA_TNIL) require_type(lua, -1, LUA_TFUNCTION, "when");
  system.when = {lua, -1};
  system.function = {lua, 3};

  lua_Debug info;
  lua_pushvalue(lua, 3);
  lua_getinfo(lua, ">Su", &info);
  check_parameters(system, info.nparams);
  if (info.source[0] == '@') system.source = context.loader->source_of(info.source + 1);
  file.systems.push_back(std::move(system));
}

template <ObserverDeclaration::Moment When>
void declare_observer(Context& context, lua_State* lua) {
  Declarations& file = being_loaded(context, "an observer");
  const std::string_view component = require_text(lua, 1, "the component's name");
  require_type(lua, 2, LUA_TFUNCTION, "an observer");
  file.observers.push_back({When, std::string{component}, current_place(lua), {lua, 2}});
}

int declare_prefab(Context& context, lua_State* lua) {
  Declarations& file = being_loaded(context, "a prefab");
  const std::string_view name = require_text(lua, 1, "a prefab's name");
  require_type(lua, 2, LUA_TTABLE, "a prefab's components");
  push_copy_of(lua, 2);
  file.prefabs.push_back({std::string{name}, current_place(lua), {lua, -1}});
  lua_settop(lua, 1);
  return 1;
}

int require_module(Context& context, lua_State* lua) {
  context.loader->require(require_text(lua, 1, "a module's name")).push(lua);
  return 1;
}

}  // namespace

Filter Filter::read(lua_State* lua, int table) {
  using enum QueryTerm::Use;
  Filter filter;
  for (std::string& name : read_names(lua, table, "each component's name")) {
    const bool optional = name.ends_with('?');
    if (optional) name.pop_back();
    filter.terms.push_back({name, optional ? read_optional : QueryTerm::Use::read});
  }
  filter.arguments = filter.terms.size();
  for (const auto& [key, use] : {std::pair{"with", with},
                                 {"without", without},
                                 {"added", added},
                                 {"changed", changed},
                                 {"removed", removed}}) {
    for (const std::string& name : read_option_names(lua, table, key))
      filter.terms.push_back({name, use});
  }
  return filter;
}

std::vector<QueryTerm> Filter::resolve(Context& context) const {
  std::vector<QueryTerm> resolved;
  for (const auto& [name, use] : terms) {
    const bool may_be_relation = use == QueryTerm::Use::with || use == QueryTerm::Use::without;
    ComponentId id = context.find(name, Role::component);
    if (id == ComponentId::none && may_be_relation) id = context.find(name, Role::relation);
    if (id == ComponentId::none) id = context.require(name);
    for (const QueryTerm& earlier : resolved) {
      if (earlier.component == id && resolved.size() < arguments) fail({name, " is listed twice"});
    }
    resolved.push_back({id, use});
  }
  return resolved;
}

void open_declarations(Context& context) {
  using Moment = ObserverDeclaration::Moment;
  add_functions(context.main(), {{"component", native<declare_type<Role::component>>},
                                 {"resource", native<declare_type<Role::resource>>},
                                 {"relation", native<declare_type<Role::relation>>},
                                 {"event", native<declare_type<Role::event>>},
                                 {"system", native<declare_system>},
                                 {"on_add", native<declare_observer<Moment::add>>},
                                 {"on_set", native<declare_observer<Moment::set>>},
                                 {"on_remove", native<declare_observer<Moment::remove>>},
                                 {"prefab", native<declare_prefab>},
                                 {"require", native<require_module>}});
}

}  // namespace vitrine::script
