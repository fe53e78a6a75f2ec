// The developer's menu (F1), and the overlays that it switches on. Unlike the other menus, which
// are in the scenes, this one is made in code from a table.
#include <algorithm>
#include <functional>

#include "game.hpp"

namespace survivors {

struct Overlays {
  bool ids = false;
  bool bounds = false;
  bool circles = false;
  bool boxes = false;
  bool grid = false;
  bool nearest_enemy = false;
  bool frame_rate = false;
  bool entity_count = false;
  bool mouse = false;
};

struct DeveloperMenu {};
// On the Label that the overlays write to.
struct Statistics {};
// On a Button it changes a setting by `step`; on a Label it shows it.
struct SettingWidget {
  int setting = 0;
  int step = 0;
};

namespace {

struct Setting {
  std::string name;
  int column = 0;
  bool is_switch = false;
  // Applies a step, which may be 0, and returns the value.
  std::function<int(World&, int step)> change;
};

std::vector<Setting> make_settings() {
  const auto upgrade = [](const char* name, Upgrade which) {
    return Setting{name, 0, false, [which](World& world, int step) {
                     change_rank(world.resource<Upgrades>(), which, step);
                     return rank_of(world.resource<Upgrades>(), which);
                   }};
  };
  const auto overlay = [](const char* name, bool Overlays::*field) {
    return Setting{name, 1, true, [field](World& world, int step) {
                     return world.resource<Overlays>().*field ^= step != 0;
                   }};
  };
  const auto cell_size = [](World& world, int step) {
    float& size = world.resource<CollisionSettings>().cell_size;
    if (step != 0) size = std::max(size + 16 * static_cast<float>(step), 16.0F);
    return static_cast<int>(size);
  };
  const auto all_pairs = [](World& world, int step) {
    BroadPhase& phase = world.resource<CollisionSettings>().broad_phase;
    if (step != 0) phase = phase == BroadPhase::grid ? BroadPhase::all_pairs : BroadPhase::grid;
    return phase == BroadPhase::all_pairs;
  };
  const auto bot = [](World& world, int step) {
    return world.resource<Bot>().playing ^= step != 0;
  };
  return {upgrade("Extra daggers", Upgrade::extra),
          upgrade("Pierce", Upgrade::pierce),
          upgrade("Chain", Upgrade::chain),
          upgrade("Bounce", Upgrade::bounce),
          upgrade("Split", Upgrade::split),
          {"Cell size", 0, false, cell_size},
          {"Test all pairs", 0, true, all_pairs},
          {"Bot plays", 0, true, bot},
          overlay("Entity ids", &Overlays::ids),
          overlay("Bounds", &Overlays::bounds),
          overlay("Circles", &Overlays::circles),
          overlay("Boxes", &Overlays::boxes),
          overlay("Grid", &Overlays::grid),
          overlay("Nearest enemy", &Overlays::nearest_enemy),
          overlay("Frame rate", &Overlays::frame_rate),
          overlay("Entity count", &Overlays::entity_count),
          overlay("Mouse position", &Overlays::mouse)};
}

template <class... Ts>
Entity add_widget(World& world, Entity parent, Ts... components) {
  const Entity child = world.spawn(std::move(components)...);
  world.set_parent(child, parent);
  return child;
}

void open_developer_menu(World& world, const std::vector<Setting>& settings) {
  const Entity menu = world.spawn(DeveloperMenu{}, Menu{}, Panel{.shadow = 24},
                                  Layout{.gap = 16, .padding = 24}, Widget{.order = 10});
  add_widget(world, menu, Label{.text = "Developer", .font = "bold", .size = 28});
  const Entity both = add_widget(world, menu, Layout{.flow = Flow::row, .gap = 40});
  const std::array columns{add_widget(world, both, Layout{.gap = 6}, Widget{Anchor::top}),
                           add_widget(world, both, Layout{.gap = 6}, Widget{Anchor::top})};
  int index = 0;
  for (const Setting& setting : settings) {
    const Entity row = add_widget(world, columns[static_cast<std::size_t>(setting.column)],
                                  Layout{.flow = Flow::row, .gap = 6});
    const auto add_button = [&](const char* text, int step, float width) {
      add_widget(world, row, Button{.radius = 6}, Label{.text = text, .size = 18},
                 Widget{.size = {width, 32}}, SettingWidget{index, step});
    };
    add_widget(world, row, Label{.text = setting.name, .size = 18, .align = Align::left},
               Widget{.size = {150, 32}});
    if (setting.is_switch) {
      add_button("", 1, 132);
    } else {
      add_button("-", -1, 40);
      add_widget(world, row, Label{.size = 18}, Widget{.size = {40, 32}}, SettingWidget{index});
      add_button("+", 1, 40);
    }
    ++index;
  }
  add_widget(world, menu, Button{.action = "resume", .shortcut = "developer"},
             Label{.text = "Close", .size = 18});
}

void run_developer_menu(World& world, const std::vector<Setting>& settings) {
  const auto menus = world.query<const DeveloperMenu>();
  if (world.resource<Run>().mode != Mode::developing) {
    if (!menus.empty()) menus.destroy_all();
    return;
  }
  if (menus.empty()) open_developer_menu(world, settings);
  for (auto [widget, label, button] : world.query<const SettingWidget, Label, const Button*>()) {
    const Setting& setting = settings[static_cast<std::size_t>(widget.setting) % settings.size()];
    const int value = setting.change(world, button != nullptr && button->pressed ? widget.step : 0);
    if (setting.is_switch) label.text = value != 0 ? "On" : "Off";
    if (button == nullptr) label.text = std::to_string(value);
  }
}

void draw_colliders(World& world, const Overlays& overlays, const Box& view) {
  auto& debug = world.resource<DebugDraw>();
  for (const Entity entity : world.resource<SpatialIndex>().within(view)) {
    const auto* collider = world.try_get<const Collider>(entity);
    if (collider == nullptr) continue;
    const Vec3 at{position_of(world, entity), 20};
    const bool round = collider->shape == Shape::circle;
    const Vec2 size = round ? Vec2{collider->radius * 2} : Vec2{collider->size};
    if (overlays.bounds) debug.rectangle(at, size, Color::hex(0xFF7AD9));
    if (overlays.circles && round) debug.circle(at, collider->radius);
    if (overlays.boxes && !round) debug.rectangle(at, size, Color::hex(0xFFC857));
    if (overlays.ids) debug.text(at, to_string(entity), Color{});
  }
}

void draw_overlays(World& world) {
  const Overlays overlays = world.resource<Overlays>();
  const Viewpoint view = viewpoint(world, world.resource<Screen>().size());
  const auto under = [&](Vec2 pixel) { return Vec2{view.to_world(pixel).value_or(Vec3{0})}; };
  const Box seen{{under({0, view.size.y}), -100}, {under({view.size.x, 0}), 100}};
  auto& debug = world.resource<DebugDraw>();
  if (overlays.ids || overlays.bounds || overlays.circles || overlays.boxes) {
    draw_colliders(world, overlays, seen);
  }
  if (overlays.grid) {
    for (const GridCell& cell : world.resource<SpatialIndex>().cells()) {
      const Box box{{Vec2{cell.min}, 20}, {Vec2{cell.max}, 20}};
      if (cell.is_static || !box.overlaps(seen)) continue;
      debug.rectangle(box.center(), Vec2{box.size()}, Color::hex(0x6BA8FF, 0.7F));
    }
  }
  if (const Entity player = find_player(world); player && overlays.nearest_enemy) {
    const Vec2 from = position_of(world, player);
    if (const Entity enemy = nearest_enemy(world, from)) {
      debug.arrow({from, 20}, {position_of(world, enemy), 20}, Color::hex(0xFF5A5A));
    }
  }

  std::string text;
  const auto whole = [](double value) { return std::to_string(std::lround(value)); };
  if (overlays.frame_rate) {
    text += whole(1 / std::max(world.resource<Clock>().real_delta, 1e-4)) + " frames/s\n";
  }
  if (overlays.entity_count) text += std::to_string(world.size()) + " entities\n";
  if (overlays.mouse) {
    const Vec2 mouse = under(world.resource<Input>().mouse());
    text += "Mouse at " + whole(mouse.x) + ", " + whole(mouse.y);
  }
  for (auto [label] : world.query<Label, With<Statistics>>()) label.text = text;
}

}  // namespace

void add_developer_tools(Engine& game, Sequence& before_steps, Sequence& after_steps) {
  game.component<DeveloperMenu, Statistics, SettingWidget>();
  game.world().set_resource(Overlays{});
  before_steps.then("developer_menu", [settings = make_settings()](World& world) {
    run_developer_menu(world, settings);
  });
  after_steps.then("draw_overlays", draw_overlays);
}

}  // namespace survivors
