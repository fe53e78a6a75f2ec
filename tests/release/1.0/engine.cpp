// Uses the whole engine API of release 1.0: engine FILES SCRATCH, both folders.
// files/engine.scene and files/engine.vsnap are what release 1.0 of this program left in SCRATCH.
#include <vitrine/engine.hpp>

#include <cstring>
#include <tuple>

#include "check.h"

namespace v = vitrine;
using v::Entity;
using v::Vec2;
using v::Vec3;
using Entities = std::vector<Entity>;

static std::string files, scratch;

static bool near(Vec3 a, Vec3 b) { return glm::length(a - b) < 0.01F; }

static bool same(const v::TypeInfo& type, const void* a, const void* b) {
  const auto at = [](const void* object, std::size_t offset) { return static_cast<const char*>(object) + offset; };
  if (type.kind == v::Kind::string) return *static_cast<const std::string*>(a) == *static_cast<const std::string*>(b);
  if (type.kind == v::Kind::vector) return *static_cast<const std::vector<int>*>(a) == *static_cast<const std::vector<int>*>(b);
  for (const v::FieldInfo& field : type.fields) {
    if (!same(*field.type, at(a, field.offset), at(b, field.offset))) return false;
  }
  return type.kind == v::Kind::structure || std::memcmp(a, b, type.size) == 0;
}

template <class T>
static void expect(v::World& world, const char* name, const T& value) {
  const T* found = world.try_get<T>(world.find(name));
  if (!found || !same(v::type_of<T>(), found, &value)) std::printf("%s of %s\n", v::type_of<T>().name.data(), name);
  CHECK(found && (std::is_empty_v<T> || same(v::type_of<T>(), found, &value)));
}

// Files hold the names of these fields, and leave out the values that are the defaults.
template <class... Ts>
static void check_stored(const Ts&... changed) {
  v::World made, scene, save;
  made.spawn(v::EntityName{"changed"}, changed...);
  made.spawn(v::EntityName{"defaults"}, Ts{}...);
  CHECK(v::save_scene(made, scratch + "/engine.scene") && made.save(scratch + "/engine.vsnap"));
  v::set_scene_folder(scene, files, [](const std::string&) { CHECK(false); });
  const v::Result<v::LoadedScene> loaded = v::load_scene(scene, "engine.scene");
  CHECK(loaded && loaded->roots.size() == 2 && loaded->warnings.empty() && save.load(files + "/engine.vsnap"));
  CHECK(!scene.get<v::SceneObject>(loaded->roots[0]).id.empty() && !scene.has<v::UnknownComponents>(loaded->roots[0]));
  for (v::World* world : {&scene, &save}) ((expect(*world, "changed", changed), expect(*world, "defaults", Ts{})), ...);
}

static void stored_components() {
  const v::Color c = v::Color::hex(0x336699, 0.5F);
  check_stored(
      v::Transform{.position = {1, 2, 3}, .rotation = {4, 5, 6}, .scale = {7, 8, 9}},
      v::Interpolated{}, v::Persistent{}, v::Hidden{}, v::Listener{}, v::Menu{.focus = {}},
      v::Collider{.shape = v::Shape::rectangle, .trigger = true, .is_static = true, .radius = 2, .size = {1, 2, 3},
                  .offset = {4, 5, 6}, .layer = 2, .mask = 4, .report = 8},
      v::Camera{.projection = v::Projection::orthographic, .field_of_view = 2, .height = 3, .near_plane = 4,
                .far_plane = 5, .priority = 6},
      v::Mesh{.model = "torus"},
      v::Material{.color = c, .texture = "t", .tiling = {2, 3}, .emissive = c, .metallic = 1, .roughness = 0.25F,
                  .glow = 4, .shading = v::Shading::unlit, .casts_shadow = false, .transparent = true, .pixelated = true},
      v::Sun{.color = c, .intensity = 2, .shadow_strength = 0.5F, .shadow_distance = 4},
      v::PointLight{.color = c, .intensity = 3, .range = 4},
      v::SpotLight{.color = c, .intensity = 2, .range = 3, .angle = 4, .softness = 1},
      v::Environment{.sky = c, .horizon = c, .ground = c, .ambient = c, .fog = 1, .exposure = 2},
      v::Sound{.clip = "c", .volume = 2, .pitch = 3, .range = 4, .loop = false, .playing = false},
      v::Sprite{.image = "i", .size = {2, 3}, .color = c, .pivot = {0, 1}, .columns = 4, .rows = 5, .frame = 6,
                .flash = 1, .glow = 0.5F, .flip_x = true, .flip_y = true, .pixelated = true, .billboard = true},
      v::SpriteAnimation{.first = 1, .last = 2, .rate = 3, .time = 4, .playback = v::Playback::back_and_forth, .playing = false},
      v::TileMap{.image = "i", .columns = 2, .rows = 3, .tile_size = {4, 5}, .color = c, .width = 2, .pixelated = false,
                 .tiles = {1, v::TileMap::empty}},
      v::Text{.text = "t", .font = "f", .size = 2, .color = c, .outline = c, .wrap = 3, .align = v::Align::right, .billboard = true},
      v::Widget{.anchor = v::Anchor::bottom_left, .offset = {1, 2}, .size = {3, 4}, .order = 5},
      v::Layout{.flow = v::Flow::row, .gap = 1, .padding = 2},
      v::Panel{.color = c, .border = c, .border_width = 2, .radius = 3, .shadow = 4},
      v::Label{.text = "t", .font = "f", .size = 2, .color = c, .outline = c, .align = v::Align::left},
      v::Bar{.value = 0.5F, .color = c, .background = c, .radius = 2},
      v::Image{.image = "i", .color = c, .columns = 2, .rows = 3, .frame = 4, .pixelated = true},
      v::Button{.action = "a", .shortcut = "s", .color = c, .accent = c, .radius = 2, .enabled = false, .pressed = false});
}

static void mathematics() {
  const v::Box box{.min = {0, 0, 0}, .max = {2, 2, 2}};
  CHECK(box.center() == Vec3{1} && box.size() == Vec3{2} && box.contains(Vec3{2}) && box.overlaps(box));
  CHECK(v::Ray{.origin = {1, 0, 0}, .direction = {0, 1, 0}}.at(2) == Vec3{1, 2, 0});
  CHECK(v::direction_of(Vec3{0}) == Vec3{0} && v::Color::hex(0xFF0000) == v::Color{.r = 1, .g = 0, .b = 0, .a = 1});
  const v::Quat turn = v::quat_from_angles({10, 20, 30});
  CHECK(near(v::angles_from_quat(turn), {10, 20, 30}));

  v::Transform place{.position = {1, 0, 0}};
  place.look_at({5, 0, 0});
  CHECK(near(place.forward(), {1, 0, 0}) && near(place.right(), {0, 0, 1}) && near(place.up(), {0, 1, 0}));
  const v::Mat4 matrix = place.matrix();
  CHECK(near(v::Transform::from_matrix(matrix).orientation() * Vec3{0, 0, -1}, {1, 0, 0}));
  const v::GlobalTransform global = v::GlobalTransform::of(place);
  CHECK(near(global.point({0, 0, -1}), {2, 0, 0}) && near(global.direction({0, 0, -1}), global.forward()));
  CHECK(near(global.axis(1), {0, 1, 0}) && near(global.scale(), Vec3{1}) && global.matrix()[3] == v::Vec4{1, 0, 0, 1});
  CHECK(near((global * global).position(), {1, 0, 1}) && global.x.w == 1);

  v::TileMap map{.width = 2, .tiles = {0, 0, 0, 0}};
  map.set(1, 1, 7);
  CHECK(map.height() == 2 && map.at(1, 1) == 7 && !map.contains(2, 0));

  // Replays depend on the very numbers.
  v::Random random{7};
  CHECK(random.bits() == 2757016003U && random.integer(1, 1000) == 829 && random.value() == 0x1.98bc400000000p-4F);
  CHECK(random.range(2, 3) >= 2 && random.chance(1) && random != v::Random{});
  CHECK(glm::length(random.in_circle()) <= 1 && glm::length(random.in_sphere()) <= 1);
  CHECK(near({random.on_circle() * 0.0F, glm::length(random.on_sphere())}, {0, 0, 1}));
}

static void input() {
  v::Input input;
  CHECK(input.bind("move", {"key:D", "-key:A"}) && !input.bind("bad", {"key:Nothing"}));
  CHECK(input.bindings("move").size() == 2 && input.actions().size() == 1 && input.knows("pad:a"));
  input.set_dead_zone(0);
  input.inject_pad(v::Input::max_pads, true);
  CHECK(input.inject("key:A", 1));
  input.inject_mouse({3, 4});
  input.inject_wheel(2);
  input.inject_text("hi");
  input.begin_frame();
  CHECK(input.held("move") && input.value("move") == -1 && input.vector("move", "key:W") == Vec2{-1, 0});
  CHECK(input.mouse() == Vec2{3, 4} && input.wheel() == 2 && input.text() == "hi" && input.pads() == 1);
  CHECK(!input.pressed_control().empty());
  input.begin_step();
  CHECK(input.pressed("key:A"));
  input.end_steps();
  input.release_all();
  input.inject_motion({1, 0});
  input.begin_frame();
  input.skip_steps();
  CHECK(input.released("key:A") && input.mouse_motion() == Vec2{1, 0});
}

struct Spin { float speed = 60; };
struct Unused {};

VITRINE_GAME(game) {
  game.component<Unused>();
  game.schedule().add("spin", [](v::Transform& transform, const Spin& spin, v::Time time) {
    transform.rotation.y += spin.speed * time.delta;
  }).in("fixed_update");
  for (const char* phase : {"startup", "input", "pre_update", "physics", "update", "post_update", "render", "draw", "sound"}) {
    game.schedule().add(std::string("in ") + phase, [](v::World&) {}).in(phase);
  }
}

static v::EngineOptions options() {
  return {.display = v::Display::headless, .project = files + "/../project", .scene = "", .title = "Frozen", .width = 200,
          .height = 100, .steps_per_second = 60, .seed = 7, .input_script = "", .frames = 9, .editing = false,
          .sound = false, .watch_files = false, .world = {}};
}

static void places(v::Engine& game) {
  v::World& world = game.world();
  const Entity wall = world.find("wall");
  v::SpatialIndex& index = world.resource<v::SpatialIndex>();
  index.refresh(world);
  const v::SpatialFilter filter{.matching = v::EntityTest{world.query<v::Mesh>()}, .layers = v::all_layers, .except = {},
                                .triggers = true, .max_distance = 50};
  const v::SpatialHit hit = *index.cast({{0, 0, 5}, {0, 0, -1}}, filter);
  CHECK(hit.entity == wall && hit.distance == 4.5F && near(hit.point, {0, 0, 0.5F}) && near(hit.normal, {0, 0, 1}));
  CHECK(index.within(Vec3{0}, 1) == Entities{wall} && index.within(v::Box{}) == Entities{wall});
  CHECK(index.nearest(Vec3{3})->entity == wall && index.nearest_n(2, Vec3{3}).size() == 1);
  CHECK(index.cast_all({}, {.matching = [](Entity) { return false; }}).empty());
  const v::GridCell cell = index.cells().at(0);
  CHECK(cell.colliders == 1 && cell.is_static && cell.min.x < cell.max.x);

  const v::Viewpoint view = game.viewpoint();
  CHECK(view.size == Vec2{200, 100} && view.position.z == 5 && view.rotation.w == 1 && view.camera.priority == 0);
  CHECK(view.world_to_clip() == v::viewpoint(world, {200, 100}).world_to_clip());
  CHECK(near(view.ray({100, 50}).direction, {0, 0, -1}) && near(*view.to_world({100, 50}), Vec3{0}));
  CHECK(near({*view.to_screen(Vec3{0}), 0}, {100, 50, 0}));
  v::Picker& picker = game.picker();
  const std::optional<v::SpatialHit> picked = picker.at(view, {100, 50});
  CHECK(picked && picked->entity == wall && near(picked->point, hit.point));
  CHECK(picker.within(view, {0, 0}, {200, 100}) == Entities{wall} && near(picker.bounds(wall)->size(), Vec3{1}));

  v::forget_prefabs(world);
  const Entity ball = *v::instantiate(world, "prefabs/ball.prefab", {});
  world.set_resource(v::CollisionSettings{.push = 0, .passes = 1, .cell_size = 0, .broad_phase = v::BroadPhase::all_pairs});
  v::EventReader<v::ContactEnded> ended = world.reader<v::ContactEnded>();
  v::teleport(world, ball, {0.75F, 0, 0});
  CHECK(game.step());
  const v::CollidedWith* contact = world.relation<v::CollidedWith>(ball, wall);
  CHECK(contact && contact->began && contact->depth == 0.25F && near(contact->normal, {1, 0, 0}));
  const v::CollisionStats stats = world.resource<v::CollisionStats>();
  CHECK(stats.colliders == 2 && stats.ignored == 0 && stats.nearby_pairs == 1 && stats.published >= 1);
  CHECK(v::set_parent_in_place(world, ball, world.find("camera")) && world.get<v::Transform>(ball).position.z == -5);
  v::teleport(world, ball, Vec3{9});
  CHECK(game.step() && v::global_transform(world, ball).position().z == 14 && ended.size() == 1);
  for (const v::ContactEnded& event : ended) CHECK(event.first == wall || event.second == wall);
}

static void resources(v::Engine& game) {
  v::World& world = game.world();
  v::DebugDraw& draw = world.resource<v::DebugDraw>();
  draw.line(Vec3{0}, Vec3{1}, v::DebugDraw::green, 2);
  draw.arrow(Vec3{0}, Vec3{1});
  draw.rectangle(Vec3{0}, Vec2{1});
  draw.circle(Vec3{0}, 1);
  draw.box(Vec3{0}, Vec3{1});
  draw.sphere(Vec3{0}, 1);
  draw.text(Vec3{0}, "note");
  CHECK(draw.lines.size() > 6 && draw.lines[0].seconds == 2 && draw.notes.at(0).text == "note");

  v::Audio& audio = world.resource<v::Audio>();
  audio.play("none.wav", v::PlayOptions{.volume = 1, .pitch = 2, .position = Vec3{0}, .range = 3});
  CHECK(audio.requests.size() == 1 && audio.volume == 1 && audio.voices < audio.max_voices);

  static std::string heard;
  v::Log& log = game.log();
  log.print_from(v::LogLevel::error);
  log.print_nothing();
  log.listen([](const v::LogMessage& message) { heard += message.text; });
  const v::LogMessage message{.level = v::LogLevel::error, .source = v::LogSource::lua, .text = "w", .file = "f", .line = 2};
  log.debug("a"), log.info("b"), log.warning("c"), log.error("d");
  log.write_once(message), log.write_once(message), log.write(message);
  CHECK(heard == "abcdww" && to_string(message).find("f:2") != std::string::npos);

  const Entity button = world.spawn(v::Button{.action = "go", .shortcut = "jump"}, v::Label{.text = "Go"});
  v::EventReader<v::ButtonPressed> presses = world.reader<v::ButtonPressed>();
  game.resize(320, 200);
  CHECK(game.step() && game.input().inject("key:Space", 1) && game.step() && presses.size() == 1);
  for (const v::ButtonPressed& press : presses) CHECK(press.button == button && press.action == "go");
  const v::Interface& interface = world.resource<v::Interface>();
  CHECK(interface.design_size == Vec2{1280, 720} && interface.font.empty() && !interface.hovered);
  const v::Screen& screen = world.resource<v::Screen>();
  CHECK(screen.size() == Vec2{320, 200} && screen.width > screen.height && screen.focused && !screen.fullscreen && !screen.capture_mouse);
}

static void loop() {
  v::Engine game{options()};
  vitrine_game(game);
  v::World& world = game.world();
  v::EventReader<v::SceneLoaded> loads = world.reader<v::SceneLoaded>();
  game.set_window_place(v::WindowPlace{.x = 1, .y = 2, .width = 3, .height = 4});
  CHECK(game.start() && !game.window_place() && game.options().title == "Frozen" && loads.size() == 1);
  for (const v::SceneLoaded& load : loads) CHECK(load.path == "scenes/main.scene");
  CHECK(world.resource<v::Random>() == v::Random{7} && world.find_component("Unused") != v::ComponentId::none);
  const Entity top = world.spawn(v::Transform{}, Spin{}, v::Persistent{});
  CHECK(game.step(1.0 / 60) && near(world.get<v::Transform>(top).rotation, {0, 1, 0}));
  CHECK(world.resource<v::Clock>().elapsed > 0.016 && world.resource<v::Clock>().real_delta < 0.017);
  places(game);
  resources(game);

  game.set_editing(true);
  CHECK(game.editing());
  game.set_editing(false);
  CHECK(game.load_scene("scenes/main.scene") && !game.load_scene("none.scene") && world.size() == 3 && world.alive(top));
  v::App& app = world.resource<v::App>();
  app.load_scene("scenes/main.scene");
  CHECK(app.scene == app.next_scene && app.time_scale == 1 && !app.paused && !app.quitting);
  CHECK(game.run() && !game.step() && world.save(scratch + "/resume.vsnap"));

  v::Engine resumed{options()};
  CHECK(resumed.resume(scratch + "/resume.vsnap") && resumed.world().has<Spin>(top));
  resumed.world().resource<v::App>().quit();
  CHECK(resumed.run());

  // These two need a graphics device, so only their types are held.
  static_assert(std::is_same_v<decltype(game.picture()), v::Result<v::Picture>>);
  static_assert(std::is_same_v<decltype(game.save_picture("a.png")), v::Status>);
  std::ignore = std::tuple{v::Picture{.width = 1, .height = 1, .pixels = {}}, v::Quality::automatic, v::Display::off_screen};
}

int main(int count, char** words) {
  CHECK(count == 3);
  files = words[1];
  scratch = words[2];
  for (const auto part : {stored_components, mathematics, input, loop}) part();
}
