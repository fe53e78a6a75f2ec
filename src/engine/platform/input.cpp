// Controls and actions are both "signals": controls first, then actions. What is injected waits in
// a queue, and begin_frame plays it back one event at a time, so that a tap shorter than a frame
// still counts as a press and a release.
#include <vitrine/engine/input.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engine/platform/controls.hpp"
#include "engine/platform/unstepped.hpp"
#include "game/snapshot/codec.hpp"

namespace vitrine {

using runtime::Control;
using runtime::control_count;
using runtime::pad_control;

namespace {

// News as a save holds it: by name, since the next program may have other actions.
struct StoredNews {
  static constexpr bool varints = false;

  struct Edge {
    std::string signal;
    bool is_press = false;
  };

  std::vector<Edge> edges;
  float right = 0;
  float down = 0;
  float wheel = 0;
  std::string text;

  [[nodiscard]] bool empty() const {
    return edges.empty() && right == 0 && down == 0 && wheel == 0 && text.empty();
  }
};

}  // namespace

struct Input::Devices {
  enum Edge : std::uint8_t { press = 1, release = 2 };

  struct Signal {
    float given = 0;  // as it was injected
    float value = 0;
    bool held = false;
  };

  struct Binding {
    Control control;
    float sign;
  };

  // All that is to be seen once.
  struct News {
    std::vector<std::pair<int, Edge>> edges;
    Vec2 motion{0};
    float wheel = 0;
    std::string text;

    void add(const News& later) {
      for (const auto& edge : later.edges) {
        if (std::ranges::find(edges, edge) == edges.end()) edges.push_back(edge);
      }
      motion += later.motion;
      wheel += later.wheel;
      text += later.text;
    }
  };

  Log log;
  std::vector<Signal> signals = std::vector<Signal>(control_count);
  // Input::actions_ only shows these, since a script can change that through reflection.
  std::vector<std::string> actions;
  std::vector<std::vector<Binding>> bindings;  // by action
  std::array<bool, max_pads> plugged{};

  std::vector<std::pair<int, float>> queue;
  std::optional<Vec2> pointer;
  News coming, frame, step;
  runtime::Unstepped<News> unstepped;
  std::optional<std::size_t> stepping;  // the clock

  [[nodiscard]] const News& news() const { return stepping ? step : frame; }

  [[nodiscard]] bool has_edge(std::optional<int> signal, Edge edge) const {
    const auto& edges = news().edges;
    return signal && std::find(edges.begin(), edges.end(), std::pair{*signal, edge}) != edges.end();
  }

  [[nodiscard]] static std::optional<int> find(const Input& input, std::string_view name) {
    const std::vector<std::string>& actions = input.devices_->actions;
    for (std::size_t i = 0; i < actions.size(); ++i) {
      if (actions[i] == name) return control_count + static_cast<int>(i);
    }
    return runtime::find_control(name);
  }

  [[nodiscard]] std::optional<int> require(const Input& input, std::string_view name) const {
    const std::optional<int> signal = find(input, name);
    if (!signal)
      log.write_once(
          {LogLevel::warning, LogSource::engine, runtime::unknown_name(name, input.actions())});
    return signal;
  }

  [[nodiscard]] StoredNews stored(const News& live) const {
    StoredNews result{{}, live.motion.x, live.motion.y, live.wheel, live.text};
    for (const auto& [signal, edge] : live.edges) {
      result.edges.push_back(
          {signal < control_count ? runtime::control_name(signal) : actions[signal - control_count],
           edge == press});
    }
    return result;
  }

  [[nodiscard]] static News revived(const Input& input, const StoredNews& saved) {
    News result{{}, {saved.right, saved.down}, saved.wheel, saved.text};
    for (const StoredNews::Edge& edge : saved.edges) {
      if (const std::optional<int> signal = find(input, edge.signal))
        result.edges.emplace_back(*signal, edge.is_press ? press : release);
    }
    return result;
  }

  void show(int index, float value) {
    Signal& signal = signals[index];
    signal.value = value;
    // Two thresholds, so that a stick which rests halfway does not chatter.
    const bool held = std::abs(value) >= (signal.held ? 0.4F : 0.5F);
    if (held != signal.held) frame.edges.emplace_back(index, held ? press : release);
    signal.held = held;
  }

  // Opposite directions cancel; the same direction twice is no stronger.
  struct Tally {
    float low = 0;
    float high = 0;
    void add(float value) { low = std::min(low, value), high = std::max(high, value); }
    [[nodiscard]] float value() const { return low + high; }
  };

  void show_pad(int pad, float dead_zone) {
    const auto given = [&](int part) { return signals[pad_control(pad, part)].given; };
    const auto live = [&](float travel) {
      return std::clamp((travel - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
    };
    std::array<float, runtime::pad_parts> values{};
    for (int part = 0; part < runtime::first_stick_axis; ++part) values[part] = given(part);
    // A round dead zone keeps the stick's direction.
    for (int x = runtime::first_stick_axis; x < runtime::first_trigger; x += 2) {
      const Vec2 stick{given(x), given(x + 1)};
      const Vec2 pushed = direction_of(stick) * live(glm::length(stick));
      values[x] = pushed.x;
      values[x + 1] = pushed.y;
    }
    for (int part = runtime::first_trigger; part < runtime::first_half_axis; ++part) {
      values[part] = live(given(part));
    }
    for (int half = 0; half < 8; ++half) {
      const float axis = values[runtime::first_stick_axis + half / 2];
      values[runtime::first_half_axis + half] = std::max(0.0F, half % 2 == 0 ? axis : -axis);
    }
    for (int part = 0; part < runtime::pad_parts; ++part) {
      Tally tally;
      tally.add(values[part]);
      for (int other = 1; pad == 0 && other <= max_pads; ++other) {
        tally.add(signals[pad_control(other, part)].value);
      }
      show(pad_control(pad, part), tally.value());
    }
  }

  void show_actions() {
    for (std::size_t action = 0; action < bindings.size(); ++action) {
      const int index = control_count + static_cast<int>(action);
      Tally tally;
      tally.add(signals[index].given);
      for (const Binding& bound : bindings[action]) {
        tally.add(bound.sign * signals[bound.control].value);
      }
      show(index, tally.value());
    }
  }

  void apply(int index, float value, float dead_zone) {
    signals[index].given = value;
    if (index < runtime::first_pad_control) {
      show(index, value);
    } else if (index < control_count) {
      const int pad = (index - runtime::first_pad_control) / runtime::pad_parts;
      if (pad != 0) show_pad(pad, dead_zone);
      show_pad(0, dead_zone);
    }
    show_actions();
  }

  void let_go(int first, int end) {
    std::vector<bool> busy(signals.size());
    for (const auto& [index, value] : queue) busy[index] = true;
    for (int index = first; index < end; ++index) {
      if (busy[index] || signals[index].given != 0) queue.emplace_back(index, 0.0F);
    }
  }
};

Input::Input(Log log) : devices_(std::make_unique<Devices>()) { devices_->log = std::move(log); }
Input::Input(Input&& other) noexcept = default;
Input& Input::operator=(Input&& other) noexcept = default;
Input::~Input() = default;

Status Input::bind(std::string_view action, const std::vector<std::string>& bindings) {
  const std::string prefix = "the action \"" + std::string{action} + "\": ";
  if (action.empty() || action.find_first_of(": \t") != std::string_view::npos) {
    return Error{prefix + "its name must be one word, with no colon"};
  }
  std::vector<Devices::Binding> parsed;
  for (std::string_view text : bindings) {
    const float sign = text.starts_with('-') ? -1 : 1;
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    const std::optional<Control> control = runtime::find_control(text);
    if (!control) return Error{prefix + runtime::unknown_control(text)};
    parsed.push_back({*control, sign});
  }
  if (const std::optional<int> known = Devices::find(*this, action)) {
    devices_->bindings[*known - control_count] = std::move(parsed);
  } else {
    actions_.push_back({std::string{action}});
    devices_->actions.emplace_back(action);
    devices_->signals.emplace_back();
    devices_->bindings.push_back(std::move(parsed));
  }
  return {};
}

std::vector<std::string> Input::bindings(std::string_view action) const {
  std::vector<std::string> names;
  const std::optional<int> signal = Devices::find(*this, action);
  if (!signal || *signal < control_count) return names;
  for (const Devices::Binding& bound : devices_->bindings[*signal - control_count]) {
    names.push_back((bound.sign < 0 ? "-" : "") + runtime::control_name(bound.control));
  }
  return names;
}

std::vector<std::string> Input::actions() const { return devices_->actions; }

bool Input::knows(std::string_view name) const { return Devices::find(*this, name).has_value(); }

bool Input::held(std::string_view name) const {
  const std::optional<int> signal = devices_->require(*this, name);
  return signal && devices_->signals[*signal].held;
}

bool Input::pressed(std::string_view name) const {
  return devices_->has_edge(devices_->require(*this, name), Devices::press);
}

bool Input::released(std::string_view name) const {
  return devices_->has_edge(devices_->require(*this, name), Devices::release);
}

float Input::value(std::string_view name) const {
  const std::optional<int> signal = devices_->require(*this, name);
  return signal ? devices_->signals[*signal].value : 0;
}

Vec2 Input::vector(std::string_view x, std::string_view y) const {
  const Vec2 both{value(x), value(y)};
  return glm::dot(both, both) > 1 ? direction_of(both) : both;
}

std::string Input::pressed_control() const {
  for (const auto& [signal, edge] : devices_->news().edges) {
    // A stick is told by its half, which has a direction.
    const bool whole_axis = signal >= pad_control(0, runtime::first_stick_axis) &&
                            signal < pad_control(0, runtime::first_trigger);
    if (edge == Devices::press && signal < pad_control(1, 0) && !whole_axis) {
      return runtime::control_name(signal);
    }
  }
  return {};
}

Vec2 Input::mouse_motion() const { return devices_->news().motion; }
float Input::wheel() const { return devices_->news().wheel; }
const std::string& Input::text() const { return devices_->news().text; }

void Input::set_dead_zone(float share) { dead_zone_ = share > 0 ? std::min(share, 0.9F) : 0; }

Status Input::inject(std::string_view name, float value) {
  std::optional<int> signal = Devices::find(*this, name);
  if (!signal) return Error{runtime::unknown_name(name, actions())};
  if (std::isnan(value))
    return Error{"the value for \"" + std::string{name} + "\" is not a number"};
  if (*signal >= runtime::first_pad_control && *signal < control_count) {
    const int part = (*signal - runtime::first_pad_control) % runtime::pad_parts;
    if (const int half = part - runtime::first_half_axis; half >= 0) {
      *signal += runtime::first_stick_axis + half / 2 - part;
      if (half % 2 != 0) value = -value;
    }
  }
  devices_->queue.emplace_back(*signal, std::clamp(value, -1.0F, 1.0F));
  return {};
}

void Input::inject_mouse(Vec2 position) {
  if (!std::isfinite(position.x + position.y)) return;
  inject_motion(position - devices_->pointer.value_or(position));
  devices_->pointer = position;
}

void Input::inject_motion(Vec2 pixels) {
  if (std::isfinite(pixels.x + pixels.y)) devices_->coming.motion += pixels;
}

void Input::inject_wheel(float notches) {
  if (!std::isfinite(notches) || notches == 0) return;
  devices_->coming.wheel += notches;
  const Control control = notches > 0 ? runtime::wheel_up : runtime::wheel_down;
  devices_->queue.emplace_back(control, 1.0F);
  devices_->queue.emplace_back(control, 0.0F);
}

void Input::inject_text(std::string_view text) { devices_->coming.text += text; }

void Input::inject_pad(int pad, bool connected) {
  if (pad < 1 || pad > max_pads) return;
  devices_->plugged[pad - 1] = connected;
  if (!connected) devices_->let_go(pad_control(pad, 0), pad_control(pad + 1, 0));
}

void Input::release_all() { devices_->let_go(0, static_cast<int>(devices_->signals.size())); }

void Input::begin_frame() {
  Devices& devices = *devices_;
  devices.stepping.reset();
  devices.frame = std::exchange(devices.coming, {});
  set_dead_zone(dead_zone_);  // The console can edit it.
  for (const auto& [signal, value] : devices.queue) devices.apply(signal, value, dead_zone_);
  devices.queue.clear();
  devices.show_actions();  // Bindings may have changed.

  mouse_ = devices.pointer.value_or(mouse_);
  pads_ = static_cast<int>(std::count(devices.plugged.begin(), devices.plugged.end(), true));
  actions_.resize(devices.actions.size());
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    actions_[i].name = devices.actions[i];
    actions_[i].value = devices.signals[control_count + i].value;
  }

  devices.unstepped.post(devices.frame);
  devices.unstepped.collect(0);  // A game's own loop need not call end_steps in every frame.
}

void Input::begin_step(std::size_t clock) {
  devices_->step = devices_->unstepped.take(clock);
  devices_->stepping = clock;
}

void Input::end_steps(std::size_t clock) {
  devices_->unstepped.collect(clock);
  devices_->stepping.reset();
}

void Input::skip_steps() {
  devices_->unstepped.latest = {};
  devices_->unstepped.shares.clear();
}

std::string Input::save_unseen(bool within_frame) const {
  const Devices& devices = *devices_;
  const StoredNews frame = within_frame ? devices.stored(devices.frame) : StoredNews{};
  runtime::Unstepped<StoredNews> unstepped;
  if (within_frame) unstepped.latest = devices.stored(devices.unstepped.latest);
  bool has_news = !frame.empty();
  for (const auto& share : devices.unstepped.shares) {
    // A step that is finished after a load takes its share again.
    const bool is_taken = within_frame && devices.stepping == share.clock;
    unstepped.shares.push_back({share.clock, share.has_latest || !within_frame,
                                devices.stored(is_taken ? devices.step : share.news)});
    has_news = has_news || !unstepped.shares.back().news.empty();
  }
  if (!has_news) return {};
  detail::ByteSink sink;
  detail::ByteWriter<StoredNews>{sink}(frame, unstepped);
  return {reinterpret_cast<const char*>(sink.bytes().data()), sink.size()};
}

void Input::restore_unseen(std::string_view saved, bool keeps_frame) {
  StoredNews frame;
  runtime::Unstepped<StoredNews> stored;
  detail::ByteCursor cursor{detail::text_bytes(saved)};
  detail::ByteReader<StoredNews>{cursor}(frame, stored);
  if (!cursor.ok()) frame = {}, stored = {};
  runtime::Unstepped<Devices::News> unstepped{Devices::revived(*this, stored.latest)};
  for (const auto& share : stored.shares)
    unstepped.shares.push_back(
        {share.clock, share.has_latest, Devices::revived(*this, share.news)});
  Devices& devices = *devices_;
  if (keeps_frame) {
    for (auto& share : devices.unstepped.shares) share.news = {};
    for (const auto& share : stored.shares)
      devices.unstepped.collect(share.clock).add(unstepped.take(share.clock));
  } else {
    devices.stepping.reset();
    devices.frame = Devices::revived(*this, frame);
    devices.unstepped = std::move(unstepped);
  }
}

void Input::forget_mouse() {
  devices_->pointer.reset();
  mouse_ = Vec2{0};
}

}  // namespace vitrine
