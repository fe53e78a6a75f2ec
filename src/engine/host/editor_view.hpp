// The host's end of the editor's scene view: it draws the frames, says what lies under the pointer,
// and feeds a game its input.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "engine/editor_link/shared_memory.hpp"
#include "engine/editor_link/view_messages.hpp"
#include "engine/host/editor_view_studio.hpp"
#include "engine/host/supervision.hpp"
#include "engine/platform/gamepads.hpp"

namespace vitrine::host {

class EditorView {
 public:
  // Before the Engine starts. It takes over the drawing, so that a host with no graphics device
  // still runs.
  EditorView(Supervision& editor, Engine& engine);

  // Some sixty times a second, one of these three. The first says whether it wants a frame.
  [[nodiscard]] bool editing_turn();
  void playing_turn();
  void paused_turn(bool changed);

 private:
  using Time = std::chrono::steady_clock::time_point;

  void open_renderer();
  void take(const editing::ViewSettings& settings);
  void feed(const editing::GameInput& input);
  void answer(const editing::PickInView& pick);
  void answer(const editing::MeasureInView& measure);

  [[nodiscard]] bool can_present() const;
  void present();
  Status draw_scene(render::FrameOptions options, editing::FrameReady& frame);
  Status share(editing::FrameReady& frame);

  Supervision& editor_;
  Engine& engine_;
  Studio studio_;
  std::unique_ptr<editing::SharedMemory> memory_;
  std::optional<runtime::Gamepads> pads_;  // only while a game plays
  editing::ViewSettings settings_;
  std::vector<Entity> selection_;
  std::string problem_;    // why nothing can be drawn
  bool lent_ = false;      // The editor has yet to take the last frame.
  bool stale_ = false;     // The last frame is out of date.
  bool draft_ = false;     // The last frame was drawn in a hurry.
  bool refining_ = false;  // The next one is to replace it.
  std::uint64_t assets_version_ = 0;
  Time presented_;
};

}  // namespace vitrine::host
