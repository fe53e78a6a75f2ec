#include "engine/platform/controls.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text/text.hpp"

namespace vitrine::runtime {
namespace {

struct ControlNames {
  std::array<std::string, control_count> names;
  std::unordered_map<std::string, Control> by_folded_name;

  ControlNames() {
    for (int i = 0; i < 26; ++i) names[4 + i] = std::string{"key:"} + static_cast<char>('A' + i);
    for (int i = 0; i < 10; ++i) {
      names[30 + i] = "key:" + std::to_string((i + 1) % 10);
      names[89 + i] = "key:Keypad" + std::to_string((i + 1) % 10);
    }
    for (int i = 0; i < 12; ++i) names[58 + i] = "key:F" + std::to_string(i + 1);
    name(40, "key:", "Enter Escape Backspace Tab Space Minus Equals LeftBracket RightBracket");
    name(49, "key:", "Backslash");
    name(51, "key:", "Semicolon Apostrophe Grave Comma Period Slash CapsLock");
    name(70, "key:", "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown");
    name(79, "key:", "Right Left Down Up NumLock");
    name(84, "key:Keypad", "Divide Multiply Minus Plus Enter");
    name(99, "key:", "KeypadPeriod IsoBackslash Menu");
    name(224, "key:Left", "Ctrl Shift Alt Meta");
    name(228, "key:Right", "Ctrl Shift Alt Meta");
    name(mouse_left, "mouse:", "left middle right back forward wheel_up wheel_down");
    for (int pad = 0; pad <= Input::max_pads; ++pad) {
      name(pad_control(pad, 0), pad == 0 ? "pad:" : "pad" + std::to_string(pad) + ":",
           "a b x y back guide start left_stick right_stick left_shoulder right_shoulder "
           "up down left right left_x left_y right_x right_y left_trigger right_trigger "
           "left_x+ left_x- left_y+ left_y- right_x+ right_x- right_y+ right_y-");
    }
    for (Control control = 0; control < control_count; ++control) {
      if (!names[control].empty())
        by_folded_name.emplace(text::lower_case(names[control]), control);
    }
    by_folded_name.emplace("key:return", 40);
    by_folded_name.emplace("key:esc", 41);
  }

  void name(Control first, const std::string& prefix, std::string_view words) {
    for (std::size_t at = 0; at < words.size();) {
      const std::size_t end = std::min(words.find(' ', at), words.size());
      names[first++] = prefix + std::string{words.substr(at, end - at)};
      at = end + 1;
    }
  }
};

const ControlNames& control_names() {
  static const ControlNames names;
  return names;
}

}  // namespace

const std::string& control_name(Control control) { return control_names().names[control]; }

std::optional<Control> find_control(std::string_view name) {
  const auto& known = control_names().by_folded_name;
  const auto found = known.find(text::lower_case(name));
  return found != known.end() ? std::optional{found->second} : std::nullopt;
}

std::string unknown_control(std::string_view name) {
  const auto& names = control_names().names;
  // A name that lacks only its device, or its side.
  const std::string wanted = text::lower_case(name.substr(name.find(':') + 1));
  std::optional<std::size_t> near;
  for (const char* prefix : {"key:", "key:left", "mouse:", "pad:"}) {
    const std::optional<Control> found = find_control(prefix + wanted);
    if (found && !near && name.substr(0, 4) == std::string_view{prefix}.substr(0, 4)) near = *found;
    if (found && !near && wanted.size() == name.size()) near = *found;
  }
  if (!near) near = text::nearest_name(name, names);
  return text::quote(name) + " is not a control; " +
         (near && !names[*near].empty()
              ? "did you mean " + text::quote(names[*near]) + "?"
              : R"(write one like "key:Space", "mouse:left" or "pad:left_x")");
}

std::string unknown_name(std::string_view name, const std::vector<std::string>& actions) {
  if (name.find(':') != std::string_view::npos) return unknown_control(name);
  const std::optional<std::size_t> near = text::nearest_name(name, actions);
  return "there is no action " + text::quote(name) + "; " +
         (near ? "did you mean " + text::quote(actions[*near]) + "?"
               : "add it to project.vitrine, or call Input::bind");
}

}  // namespace vitrine::runtime
