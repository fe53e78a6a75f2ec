#include <vitrine/detail/engine_access.hpp>
#include <vitrine/engine/app.hpp>
#include <vitrine/engine/debug_draw.hpp>
#include <vitrine/engine/input.hpp>
#include <vitrine/engine/sprites.hpp>
#include <vitrine/engine/widgets.hpp>
#include <vitrine/schedule.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "engine/render/canvas/canvas.hpp"
#include "engine/render/canvas/menus.hpp"

namespace vitrine::canvas {
namespace {

MenuControls read_controls(const Input& input) {
  // A project that has the action replaces the usual controls with it.
  const auto pressed = [&](std::string_view action, std::initializer_list<std::string_view> usual) {
    if (input.knows(action)) return input.pressed(action);
    return std::any_of(usual.begin(), usual.end(),
                       [&](std::string_view control) { return input.pressed(control); });
  };
  MenuControls controls;
  controls.mouse = input.mouse();
  controls.mouse_moved = input.mouse_motion() != Vec2{0};
  controls.clicked = input.pressed("mouse:left");
  if (pressed("menu_up", {"key:Up", "key:W", "pad:up", "pad:left_y+"})) --controls.step.y;
  if (pressed("menu_down", {"key:Down", "key:S", "pad:down", "pad:left_y-"})) ++controls.step.y;
  if (pressed("menu_left", {"key:Left", "key:A", "pad:left", "pad:left_x-"})) --controls.step.x;
  if (pressed("menu_right", {"key:Right", "key:D", "pad:right", "pad:left_x+"})) ++controls.step.x;
  controls.next = pressed("menu_next", {"key:Tab"});
  controls.accepted = pressed("menu_accept", {"key:Enter", "key:Space", "pad:a"});
  controls.pressed = [&input](std::string_view shortcut) { return input.pressed(shortcut); };
  return controls;
}

void advance_animation(Sprite& sprite, SpriteAnimation& animation, float delta) {
  if (!animation.playing || !(animation.rate > 0)) return;
  const double span = static_cast<double>(animation.last) - animation.first;
  const double last = std::abs(span);
  const double lap =
      animation.playback == Playback::back_and_forth ? std::max(2 * last, 1.0) : last + 1;
  const double period = lap / animation.rate;
  double time = animation.time + delta;
  if (animation.playback == Playback::once && time >= period) {
    animation.playing = false;
    animation.time = 0;
    sprite.frame = animation.last;
    return;
  }
  if (time >= period) time = std::fmod(time, period);
  if (!(time >= 0)) time = 0;
  animation.time = static_cast<float>(time);
  const double step = std::min(std::floor(time * animation.rate), lap - 1);
  sprite.frame =
      static_cast<int>(animation.first + std::copysign(step > last ? lap - step : step, span));
}

class ButtonSteps final : public detail::StepWatcher {
  void step_begins(World& world, std::size_t clock) override { show_presses_to_step(world, clock); }
  void steps_ended(World& world, std::size_t clock, float) override {
    show_presses_after_steps(world, clock);
  }
};

// The `seconds` of a line or note that a step of this clock drew with none. No delta changes it.
float until_next_step(std::size_t clock) {
  constexpr auto lowest = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::lowest());
  return std::bit_cast<float>(lowest - static_cast<std::uint32_t>(clock));
}

// Keeps what a fixed step draws until its clock's next one, since not every frame has a step.
class MarkKeeper final : public detail::StepWatcher {
 public:
  void begin_frame(DebugDraw& debug, float delta) {
    expire(debug.lines, delta);
    expire(debug.notes, delta);
    kept_.clear();
  }

 private:
  void step_begins(World& world, std::size_t clock) override {
    auto* debug = world.try_resource<DebugDraw>();
    if (debug == nullptr) return;
    const auto is_old = [&](const auto& mark) { return mark.seconds == until_next_step(clock); };
    std::erase_if(debug->lines, is_old);
    std::erase_if(debug->notes, is_old);
    first_line_ = debug->lines.size();
    first_note_ = debug->notes.size();
  }

  void step_ended(World& world, std::size_t clock) override {
    auto* debug = world.try_resource<DebugDraw>();
    if (debug == nullptr) return;
    keep(debug->lines, first_line_, clock);
    keep(debug->notes, first_note_, clock);
  }

  void steps_ended(World&, std::size_t clock, float) override {
    if (!is_kept(until_next_step(clock))) kept_.push_back(until_next_step(clock));
  }

  [[nodiscard]] bool is_kept(float seconds) const {
    return std::ranges::find(kept_, seconds) != kept_.end();
  }

  template <class Mark>
  void expire(std::vector<Mark>& marks, float delta) const {
    for (Mark& mark : marks) mark.seconds -= delta;
    std::erase_if(marks,
                  [&](const Mark& mark) { return !(mark.seconds > 0) && !is_kept(mark.seconds); });
  }

  template <class Mark>
  static void keep(std::vector<Mark>& marks, std::size_t first, std::size_t clock) {
    for (std::size_t at = first; at < marks.size(); ++at) {
      if (!(marks[at].seconds > 0)) marks[at].seconds = until_next_step(clock);
    }
  }

  std::vector<float> kept_;  // until_next_step of each clock that still runs
  std::size_t first_line_ = 0;
  std::size_t first_note_ = 0;
};

template <class... Components>
void make_known(World& world) {
  (static_cast<void>(world.id<Components>()), ...);
}

}  // namespace

void install(World& world, Schedule& schedule, assets::Library& library) {
  make_known<Sprite, SpriteAnimation, TileMap, Text, Widget, Layout, Panel, Label, Bar, Image,
             Button, Menu>(world);
  static_cast<void>(world.id<ButtonPressed, Role::event>());
  static_cast<void>(world.id<ButtonPresses, Role::resource>());
  world.set_resource(Interface{});
  world.set_resource(DebugDraw{});

  auto keeper = std::make_unique<MarkKeeper>();
  const auto expire = [marks = keeper.get()](Res<DebugDraw> debug, Time time) {
    marks->begin_frame(*debug, time.delta);
  };
  detail::watch_steps(schedule, std::move(keeper));
  detail::watch_steps(schedule, std::make_unique<ButtonSteps>());
  const auto menus = [layout = WidgetLayout{library}](World& live, Time time) mutable {
    const World& seen = live;
    layout.update(live, seen.resource<Screen>().size());
    operate_menus(live, layout,
                  layout.widgets().empty() ? MenuControls{} : read_controls(seen.resource<Input>()),
                  time.delta > 0);
  };
  const auto animate = [](Query<Sprite, SpriteAnimation> animated, Time time) {
    animated.each([delta = time.delta](Sprite& sprite, SpriteAnimation& animation) {
      advance_animation(sprite, animation, delta);
    });
  };
  schedule.add("engine.debug_draw", expire).in("pre_update").parallel();
  schedule.add("engine.menus", menus).in("pre_update");
  schedule.add("engine.sprite_animation", animate).in("post_update").parallel().may_match_nothing();
}

}  // namespace vitrine::canvas
