// Keyboard, mouse and gamepads, through named actions (docs/engine.md).
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/log.hpp>
#include <vitrine/engine/math.hpp>
#include <vitrine/status.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

// A resource. Wherever it takes a name, that is an action ("jump") or a control ("key:Space",
// "mouse:left", "pad:a", "pad2:left_x"). An unknown name reads as idle, with one warning.
//
// A press is seen in exactly one frame, and by each fixed phase in exactly one step, however many
// steps a frame has. The same goes for releases, motion, the wheel and text.
class Input {
 public:
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};
  static constexpr int max_pads = 4;

  Input() : Input(Log{}) {}
  explicit Input(Log log);
  Input(Input&& other) noexcept;
  Input& operator=(Input&& other) noexcept;
  ~Input();

  // Makes an action or replaces its bindings. "-key:A" counts as -1; "pad:left_y+" and
  // "pad:left_y-" are the halves of an axis. If one is wrong, nothing changes.
  Status bind(std::string_view action, const std::vector<std::string>& bindings);
  [[nodiscard]] std::vector<std::string> bindings(std::string_view action) const;
  [[nodiscard]] std::vector<std::string> actions() const;
  [[nodiscard]] bool knows(std::string_view name) const;

  // An axis is held from halfway on.
  [[nodiscard]] bool held(std::string_view name) const;
  [[nodiscard]] bool pressed(std::string_view name) const;
  [[nodiscard]] bool released(std::string_view name) const;
  // From -1 to 1. Right and up are positive.
  [[nodiscard]] float value(std::string_view name) const;
  // Two values, no longer than 1 together, so that diagonals are no faster.
  [[nodiscard]] Vec2 vector(std::string_view x, std::string_view y) const;
  // A control that has just been pressed, or nothing: for "press any key", and for rebinding.
  [[nodiscard]] std::string pressed_control() const;

  // In pixels from the top left.
  [[nodiscard]] Vec2 mouse() const { return mouse_; }
  [[nodiscard]] Vec2 mouse_motion() const;
  // In notches; away from the player is positive.
  [[nodiscard]] float wheel() const;
  // What was typed, in UTF-8.
  [[nodiscard]] const std::string& text() const;
  // How many are plugged in.
  [[nodiscard]] int pads() const { return pads_; }

  // The share of a stick's or a trigger's travel that counts as rest; by default 0.2.
  void set_dead_zone(float share);

  // ---- Feeding it: the window, an editor, a test or a bot. It shows from the next frame on.

  // 1 is down and 0 is up. An action keeps the value, on top of its bindings, until it gets
  // another.
  Status inject(std::string_view name, float value);
  void inject_mouse(Vec2 position);
  // Motion that moves no pointer, as while the mouse is captured.
  void inject_motion(Vec2 pixels);
  void inject_wheel(float notches);
  void inject_text(std::string_view text);
  // `pad` counts from 1. Unplugging lets go of its buttons.
  void inject_pad(int pad, bool connected);
  // Lets go of everything, as when the window loses the keyboard.
  void release_all();

  // ---- An Engine makes these calls itself.

  void begin_frame();
  // Fixed phases with another step have a clock of their own. Call end_steps for it in every frame.
  void begin_step(std::size_t clock = 0);
  void end_steps(std::size_t clock = 0);
  // Fixed steps will not hear of what has happened so far.
  void skip_steps();
  // What fixed steps, or the rest of a frame, have yet to see. It is empty if that is nothing.
  [[nodiscard]] std::string save_unseen(bool within_frame) const;
  // In the midst of a frame that is to go on, only fixed steps get what was saved.
  void restore_unseen(std::string_view saved, bool keeps_frame);
  // As before the mouse first moved.
  void forget_mouse();

  friend void vitrine_describe(Description<Input>& type) {
    type.field("actions", &Input::actions_, {.read_only = true});
    type.field("mouse", &Input::mouse_, {.unit = "px", .read_only = true});
    type.field("pads", &Input::pads_, {.read_only = true});
    type.field("dead_zone", &Input::dead_zone_, {.min = 0, .max = 0.9});
  }

 private:
  struct Action {
    std::string name;
    float value = 0;
  };
  struct Devices;

  std::vector<Action> actions_;
  Vec2 mouse_{0};
  int pads_ = 0;
  float dead_zone_ = 0.2F;
  std::unique_ptr<Devices> devices_;
};

}  // namespace vitrine
