// The engine, as scripts see it. Only what needs a function is here: components and resources come
// by reflection.
#include "engine/platform/data_folder.hpp"
#include "engine/script/declarations.hpp"
#include "engine/script/entities.hpp"
#include "engine/script/references.hpp"
#include "engine/script/scripts_state.hpp"
#include "engine/script/values.hpp"
#include "project/document/project.hpp"

#include <vitrine/engine/app.hpp>
#include <vitrine/engine/collision.hpp>
#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/input.hpp>
#include <vitrine/engine/loop.hpp>
#include <vitrine/engine/picking.hpp>
#include <vitrine/engine/random.hpp>
#include <vitrine/engine/sound.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/engine/widgets.hpp>

#include <tuple>

namespace vitrine::script {
namespace {

Vec3 read_point(lua_State* lua, int index) { return read<Vec3>(lua, index, "the vector"); }
Vec2 read_pixel(lua_State* lua) { return read<Vec2>(lua, 1, "the pixel"); }
std::string_view read_action(lua_State* lua, int index) {
  return require_text(lua, index, "the name of an action or a control");
}

// `Actions` are the places of the arguments.
template <auto Function, int... Actions>
int ask_input(Context& context, lua_State* lua) {
  return push(lua, (context.world.resource<Input>().*Function)(read_action(lua, Actions)...));
}

int input_pressed_control(Context& context, lua_State* lua) {
  const std::string control = context.world.resource<Input>().pressed_control();
  return push(lua, control.empty() ? std::nullopt : std::optional{control});
}

void input_bind(Context& context, lua_State* lua) {
  or_fail(context.world.resource<Input>().bind(read_action(lua, 1),
                                               read_names(lua, 2, "each binding")));
}

void sound_play(Context& context, lua_State* lua) {
  context.world.resource<Audio>().play(std::string{require_text(lua, 1, "the clip's path")},
                                       read_or(lua, 2, "the options", PlayOptions{}));
}

void app_quit(Context& context, lua_State* /*lua*/) { context.world.resource<App>().quit(); }

void app_load_scene(Context& context, lua_State* lua) {
  context.require_running("load_scene");
  context.world.resource<App>().load_scene(std::string{require_text(lua, 1, "the scene's path")});
}

void app_pause(Context& context, lua_State* lua) {
  context.world.resource<App>().paused = read_or(lua, 1, "paused", true);
}

SpatialFilter read_filter(Context& context, lua_State* lua, int table) {
  SpatialFilter filter;
  if (lua_isnoneornil(lua, table)) return filter;
  require_known_keys(lua, table, "a spatial query",
                     {"with", "without", "layers", "except", "triggers", "max_distance"});
  const std::vector<QueryTerm> terms = Filter::read(lua, table).resolve(context);
  if (!terms.empty()) filter.matching = context.world.query(terms, {});
  filter.layers = read_option(lua, table, "layers", filter.layers);
  filter.except = read_option(lua, table, "except", filter.except);
  filter.triggers = read_option(lua, table, "triggers", filter.triggers);
  filter.max_distance = read_option(lua, table, "max_distance", filter.max_distance);
  return filter;
}

SpatialIndex& index_of(Context& context) { return context.world.resource<SpatialIndex>(); }

int spatial_within(Context& context, lua_State* lua) {
  return push(lua, index_of(context).within(read_point(lua, 1), read<float>(lua, 2, "the radius"),
                                            read_filter(context, lua, 3)));
}

int spatial_in_box(Context& context, lua_State* lua) {
  return push(lua, index_of(context).within(Box{read_point(lua, 1), read_point(lua, 2)},
                                            read_filter(context, lua, 3)));
}

int spatial_nearest(Context& context, lua_State* lua) {
  return push(lua, index_of(context).nearest(read_point(lua, 1), read_filter(context, lua, 2)));
}

int spatial_nearest_n(Context& context, lua_State* lua) {
  return push(lua, index_of(context).nearest_n(read<std::uint32_t>(lua, 1, "the count"),
                                               read_point(lua, 2), read_filter(context, lua, 3)));
}

template <auto Cast>
int spatial_cast(Context& context, lua_State* lua) {
  const Ray ray{read_point(lua, 1), read_point(lua, 2)};
  return push(lua, (index_of(context).*Cast)(ray, read_filter(context, lua, 3)));
}

void spatial_refresh(Context& context, lua_State* /*lua*/) {
  context.touch_any();
  index_of(context).refresh(context.world);
}

// The camera may be the entity whose system is running.
Viewpoint current_view(Context& context) {
  context.touch_any();
  return context.engine->viewpoint();
}

int view_ray(Context& context, lua_State* lua) {
  const Ray ray = current_view(context).ray(read_pixel(lua));
  push(lua, ray.origin);
  return 1 + push(lua, ray.direction);
}

int view_to_world(Context& context, lua_State* lua) {
  const Vec3 normal = lua_isnoneornil(lua, 2) ? Vec3{0, 0, 1} : read_point(lua, 2);
  return push(lua, current_view(context).to_world(read_pixel(lua), normal,
                                                  read_or(lua, 3, "the point", Vec3{0})));
}

int view_to_screen(Context& context, lua_State* lua) {
  return push(lua, current_view(context).to_screen(read_point(lua, 1)));
}

int view_pick(Context& context, lua_State* lua) {
  return push(lua, context.engine->picker().at(current_view(context), read_pixel(lua)));
}

template <class Second, void (DebugDraw::*Draw)(Vec3, Second, Color, float)>
void draw_shape(Context& context, lua_State* lua) {
  (context.world.resource<DebugDraw>().*Draw)(
      read_point(lua, 1), read<Second>(lua, 2, "the second argument"),
      read_or(lua, 3, "the colour", DebugDraw::green), read_or(lua, 4, "the seconds", 0.0F));
}

Entity placed_entity(Context& context, lua_State* lua) {
  const Entity entity = require_entity(lua, 1);
  require_alive(context, entity);
  if (!context.world.has<Transform>(entity))
    fail({"entity ", to_string(entity), " has no Transform"});
  context.touch_any();
  return entity;
}

int entity_world_position(Context& context, lua_State* lua) {
  return push(lua, global_transform(context.world, placed_entity(context, lua)).position());
}

template <auto Direction>
int entity_direction(Context& context, lua_State* lua) {
  return push(lua, (context.world.get<const Transform>(placed_entity(context, lua)).*Direction)());
}

void entity_look_at(Context& context, lua_State* lua) {
  if (!require_changeable(context, lua, 1)) return;
  context.world.get<Transform>(placed_entity(context, lua)).look_at(read_point(lua, 2));
}

void entity_teleport(Context& context, lua_State* lua) {
  if (!require_changeable(context, lua, 1)) return;
  teleport(context.world, placed_entity(context, lua), read_point(lua, 2));
}

void add_library(lua_State* lua, const char* name, std::initializer_list<luaL_Reg> functions) {
  lua_newtable(lua);
  add_functions(lua, functions);
  lua_setglobal(lua, name);
}

void add_libraries(lua_State* lua) {
  add_library(lua, "input",
              {{"held", native<ask_input<&Input::held, 1>>},
               {"pressed", native<ask_input<&Input::pressed, 1>>},
               {"released", native<ask_input<&Input::released, 1>>},
               {"value", native<ask_input<&Input::value, 1>>},
               {"vector", native<ask_input<&Input::vector, 1, 2>>},
               {"mouse", native<ask_input<&Input::mouse>>},
               {"mouse_motion", native<ask_input<&Input::mouse_motion>>},
               {"wheel", native<ask_input<&Input::wheel>>},
               {"text", native<ask_input<&Input::text>>},
               {"pressed_control", native<input_pressed_control>},
               {"bind", native<input_bind>}});
  add_library(lua, "sound", {{"play", native<sound_play>}});
  add_library(lua, "app",
              {{"quit", native<app_quit>},
               {"load_scene", native<app_load_scene>},
               {"pause", native<app_pause>}});
  add_library(lua, "spatial",
              {{"within", native<spatial_within>},
               {"in_box", native<spatial_in_box>},
               {"nearest", native<spatial_nearest>},
               {"nearest_n", native<spatial_nearest_n>},
               {"cast", native<spatial_cast<&SpatialIndex::cast>>},
               {"cast_all", native<spatial_cast<&SpatialIndex::cast_all>>},
               {"refresh", native<spatial_refresh>}});
  add_library(lua, "view",
              {{"ray", native<view_ray>},
               {"to_world", native<view_to_world>},
               {"to_screen", native<view_to_screen>},
               {"pick", native<view_pick>}});
  add_library(lua, "draw",
              {{"line", native<draw_shape<Vec3, &DebugDraw::line>>},
               {"arrow", native<draw_shape<Vec3, &DebugDraw::arrow>>},
               {"rectangle", native<draw_shape<Vec2, &DebugDraw::rectangle>>},
               {"circle", native<draw_shape<float, &DebugDraw::circle>>},
               {"box", native<draw_shape<Vec3, &DebugDraw::box>>},
               {"sphere", native<draw_shape<float, &DebugDraw::sphere>>},
               {"text", native<draw_shape<std::string, &DebugDraw::text>>}});
}

Result<std::string> default_store_file(const std::string& project_folder) {
  const Result<document::Project> project = document::read_project(project_folder);
  if (!project) return project.error();
  const Result<std::string> folder = runtime::data_folder(project->name);
  if (!folder) return folder.error();
  return *folder + "store.lua";
}

ScriptOptions with_project(ScriptOptions options, const Engine& engine) {
  if (options.folder.empty()) options.folder = engine.options().project;
  return options;
}

}  // namespace

Scripts::Scripts(Engine& engine, ScriptOptions options)
    : Scripts(engine.world(), engine.schedule(), with_project(std::move(options), engine)) {
  Context& context = state_->context;
  World& world = engine.world();
  context.engine = &engine;
  if (!context.on_message) {
    context.on_message = [&engine](const Message& message) {
      engine.log().write({message.level, LogSource::lua, message.text, message.file, message.line});
    };
  }
  context.random_bits = [&world] { return world.resource<Random>().bits(); };
  // A replay must not depend on what an earlier run left.
  if (state_->options.store_file.empty() && engine.options().display == Display::window)
    context.store_file = [folder = state_->options.folder] { return default_store_file(folder); };
  std::ignore = world.id<ButtonPressed, Role::event>();
  std::ignore = world.id<ContactEnded, Role::event>();
  std::ignore = world.id<SceneLoaded, Role::event>();

  lua_State* lua = context.main();
  add_libraries(lua);
  state_->inner.push(lua);
  push_field(lua, -1, "Entity");
  add_functions(lua, {{"world_position", native<entity_world_position>},
                      {"forward", native<entity_direction<&Transform::forward>>},
                      {"right", native<entity_direction<&Transform::right>>},
                      {"up", native<entity_direction<&Transform::up>>},
                      {"look_at", native<entity_look_at>},
                      {"teleport", native<entity_teleport>}});
  lua_pop(lua, 2);
}

}  // namespace vitrine::script
