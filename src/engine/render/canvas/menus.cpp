#include "engine/render/canvas/menus.hpp"

#include <vitrine/world.hpp>

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace vitrine::canvas {
namespace {

// The Buttons that respond: those from the front Menu on, or all if no Menu shows.
struct LiveButtons {
  Entity menu;
  std::vector<const PlacedWidget*> all;
  std::vector<const PlacedWidget*> in_menu;
  const PlacedWidget* focus = nullptr;
};

LiveButtons live_buttons(const World& world, const WidgetLayout& layout) {
  LiveButtons live;
  std::size_t menu_end = 0;
  for (std::size_t index = 0; index < layout.widgets().size(); ++index) {
    const PlacedWidget& placed = layout.widgets()[index];
    if (world.has<Menu>(placed.entity)) {
      live = {.menu = placed.entity};
      menu_end = placed.end;
    }
    const auto* button = world.try_get<Button>(placed.entity);
    if (button == nullptr || !button->enabled) continue;
    live.all.push_back(&placed);
    if (index >= menu_end) continue;
    live.in_menu.push_back(&placed);
    if (live.focus == nullptr || placed.entity == world.get<Menu>(live.menu).focus) {
      live.focus = &placed;
    }
  }
  return live;
}

// The nearest that way, preferring those in line. Past the last one comes the farthest behind.
const PlacedWidget* neighbour_of(const LiveButtons& live, Vec2 step) {
  constexpr float lap = 1e5F;
  const PlacedWidget* best = live.focus;
  float least = std::numeric_limits<float>::infinity();
  for (const PlacedWidget* candidate : live.in_menu) {
    const Vec2 gap = candidate->center() - live.focus->center();
    const float ahead = glm::dot(gap, step);
    const float reach = std::abs(glm::dot(live.focus->size, step)) / 2;
    if (std::abs(ahead) <= reach) continue;
    const float cost = ahead + 2 * glm::length(gap - step * ahead) + (ahead < 0 ? lap : 0);
    if (cost < least) {
      least = cost;
      best = candidate;
    }
  }
  return best;
}

Entity widget_under(const World& world, const WidgetLayout& layout, Vec2 mouse) {
  Entity found;
  std::size_t button_end = 0;  // A Button's children are part of it.
  for (std::size_t index = 0; index < layout.widgets().size(); ++index) {
    const PlacedWidget& placed = layout.widgets()[index];
    if (!placed.contains(mouse / layout.scale())) continue;
    if (world.has<Button>(placed.entity)) {
      found = placed.entity;
      button_end = placed.end;
    } else if (world.has<Panel>(placed.entity) && index >= button_end) {
      found = placed.entity;
    }
  }
  return found;
}

// Writes only what differs, so that change filters see no more than that.
void show_as_pressed(World& world, std::span<const Entity> buttons) {
  for (auto [entity, button] : world.query<Entity, const Button>().include_disabled()) {
    const bool pressed = std::ranges::find(buttons, entity) != buttons.end();
    if (button.pressed != pressed) world.get<Button>(entity).pressed = pressed;
  }
}

// Moves the focus, and returns the Button that the player pressed, if any.
Entity follow_controls(World& world, const WidgetLayout& layout, const MenuControls& controls) {
  const Entity hovered = widget_under(world, layout, controls.mouse);
  if (auto* settings = world.try_resource<Interface>()) settings->hovered = hovered;

  LiveButtons live = live_buttons(world, layout);
  if (live.focus != nullptr) {
    const auto find = [&](Entity entity) {
      return std::ranges::find(live.in_menu, entity, &PlacedWidget::entity);
    };
    if (controls.step != Vec2{0}) {
      live.focus = neighbour_of(live, direction_of(controls.step));
    } else if (controls.next) {
      const auto after = find(live.focus->entity) + 1;
      live.focus = after != live.in_menu.end() ? *after : live.in_menu.front();
    } else if ((controls.mouse_moved || controls.clicked) && find(hovered) != live.in_menu.end()) {
      live.focus = *find(hovered);
    }
    world.get<Menu>(live.menu).focus = live.focus->entity;
  }

  for (const PlacedWidget* placed : live.all) {
    const Button& button = world.get<const Button>(placed->entity);
    if ((controls.clicked && placed->entity == hovered) ||
        (controls.accepted && placed == live.focus) ||
        (!button.shortcut.empty() && controls.pressed && controls.pressed(button.shortcut))) {
      return placed->entity;
    }
  }
  return {};
}

}  // namespace

void operate_menus(World& world, const WidgetLayout& layout, const MenuControls& controls,
                   bool time_passes) {
  const auto* earlier = std::as_const(world).try_resource<ButtonPresses>();
  ButtonPresses presses{.in_frame = follow_controls(world, layout, controls), .unstepped = {}};
  if (time_passes && earlier != nullptr) presses.unstepped = earlier->unstepped;
  PressedButtons news;
  if (const Entity button = presses.in_frame) {
    if (time_passes) news.buttons.push_back(button);
    world.send(ButtonPressed{button, world.get<const Button>(button).action});
  }
  presses.unstepped.post(std::move(news));
  show_as_pressed(world, {&presses.in_frame, 1});
  const auto waits = [](const auto& share) { return !share.news.buttons.empty(); };
  if (presses.in_frame || std::ranges::any_of(presses.unstepped.shares, waits)) {
    world.set_resource(std::move(presses));
  } else if (earlier != nullptr) {
    world.remove_resource<ButtonPresses>();
  }
}

void show_presses_to_step(World& world, std::size_t clock) {
  if (auto* presses = world.try_resource<ButtonPresses>()) {
    show_as_pressed(world, presses->unstepped.take(clock).buttons);
  }
}

void show_presses_after_steps(World& world, std::size_t clock) {
  if (auto* presses = world.try_resource<ButtonPresses>()) {
    presses->unstepped.collect(clock);
    show_as_pressed(world, {&presses->in_frame, 1});
  }
}

Entity focused_button(const World& world, const WidgetLayout& layout) {
  const LiveButtons live = live_buttons(world, layout);
  if (live.focus != nullptr) return live.focus->entity;
  const auto* settings = world.try_resource<Interface>();
  for (const PlacedWidget* placed : live.all) {
    if (settings != nullptr && placed->entity == settings->hovered) return placed->entity;
  }
  return {};
}

}  // namespace vitrine::canvas
