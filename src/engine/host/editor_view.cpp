#include "engine/host/editor_view.hpp"

#include <vitrine/engine/input.hpp>

#include <algorithm>

#include "engine/host/editor_view_guides.hpp"
#include "engine/loop/parts.hpp"
#include "engine/math/projection.hpp"
#include "engine/transform/transforms.hpp"

namespace vitrine::host {
namespace {

// After so long without a change, the scene counts as still.
constexpr std::chrono::milliseconds stillness{200};

// Measuring an entity exactly takes a pass over all sprites, so of many only the first few are.
std::optional<Box> bounds_of(Engine& engine, const std::vector<Entity>& entities) {
  constexpr std::size_t most_exact = 64;
  std::optional<Box> all;
  for (std::size_t at = 0; at < entities.size(); ++at) {
    const Entity entity = entities[at];
    if (!engine.world().alive(entity)) continue;
    std::optional<Box> box = at < most_exact ? engine.picker().bounds(entity) : std::nullopt;
    const auto* place = std::as_const(engine.world()).try_get<GlobalTransform>(entity);
    if (!box && place != nullptr) box = geometry::transformed({Vec3{-0.5F}, Vec3{0.5F}}, *place);
    if (box && std::isfinite(glm::length(box->size()))) geometry::include(all, *box);
  }
  return all;
}

}  // namespace

EditorView::EditorView(Supervision& editor, Engine& engine)
    : editor_(editor),
      engine_(engine),
      studio_(engine::Parts::of(engine).assets, engine.options().project) {
  open_renderer();
  engine_.schedule().remove("engine.draw");
  engine_.schedule().add("engine.draw", [this](World&) { present(); }).in("draw");
  // Qt has no gamepads, so the editor cannot pass them on.
  if (!engine.editing()) pads_.emplace();

  auto& handlers = editor.handlers();
  handlers.on<editing::ViewSettings>([this](const auto& settings) { take(settings); });
  handlers.on<editing::FrameTaken>([this](const auto&) { lent_ = false; });
  handlers.on<editing::ViewSelection>([this](editing::ViewSelection&& selection) {
    selection_ = std::move(selection.entities);
    stale_ = true;
  });
  handlers.on<editing::PickInView>([this](const auto& pick) { answer(pick); });
  handlers.on<editing::MeasureInView>([this](const auto& measure) { answer(measure); });
  handlers.on<editing::DrawThumbnail>([this](const auto& wanted) {
    if (problem_.empty()) studio_.queue(wanted.asset);
  });
  handlers.on<editing::GameInput>([this](const auto& input) { feed(input); });
}

void EditorView::open_renderer() {
  engine::Parts& parts = engine::Parts::of(engine_);
  if (parts.options.display == Display::headless) {
    problem_ = "this host was started without graphics";
  } else if (const Status opened = engine::open_display(parts); !opened) {
    problem_ = opened.error().message;
    parts.options.display = Display::headless;
  }
}

void EditorView::take(const editing::ViewSettings& settings) {
  settings_ = settings;
  Vec2& size = settings_.view.size;
  size = glm::clamp(glm::round(size), 0.0F, static_cast<float>(assets::Image::max_side));
  if (size.x > 0 && size.y > 0) engine_.resize(static_cast<int>(size.x), static_cast<int>(size.y));
  stale_ = true;
  if (!problem_.empty()) editor_.send(editing::CannotDraw{problem_});
}

void EditorView::feed(const editing::GameInput& input) {
  using InputKind = editing::GameInput::Kind;
  Input& live = engine_.input();
  switch (input.kind) {
    case InputKind::control:
      return static_cast<void>(live.inject(input.text, input.value.x));
    case InputKind::pointer:
      return live.inject_mouse(input.value);
    case InputKind::motion:
      return live.inject_motion(input.value);
    case InputKind::wheel:
      return live.inject_wheel(input.value.x);
    case InputKind::text:
      return live.inject_text(input.text);
    case InputKind::focus:
      engine_.world().resource<Screen>().focused = input.value.x != 0;
      if (input.value.x == 0) live.release_all();
  }
}

void EditorView::answer(const editing::PickInView& pick) {
  runtime::update_transforms(engine_.world());
  editing::ViewAnswer found{pick.request};
  if (pick.opposite) {
    found.entities = engine_.picker().within(pick.view, pick.pixel, *pick.opposite);
  } else if (const std::optional<SpatialHit> hit = engine_.picker().at(pick.view, pick.pixel)) {
    found = {pick.request, {hit->entity}, hit->point, hit->normal};
  }
  if (!pick.asset.empty()) found.bounds = studio_.measure(pick.asset);
  editor_.send(found);
}

void EditorView::answer(const editing::MeasureInView& measure) {
  World& world = engine_.world();
  runtime::update_transforms(world);
  std::vector<Entity> entities = measure.entities;
  if (entities.empty()) entities = shapes_in(world);
  editing::ViewAnswer found{.request = measure.request, .bounds = bounds_of(engine_, entities)};
  // Measuring is what asks for a model.
  if (engine::Parts::of(engine_).assets.finish()) found.bounds = bounds_of(engine_, entities);
  if (!world.query<const Camera, const GlobalTransform>().empty())
    found.camera = viewpoint(world, {1, 1});
  editor_.send(found);
}

bool EditorView::editing_turn() {
  assets::Library& assets = engine::Parts::of(engine_).assets;
  assets.poll();
  if (std::exchange(assets_version_, assets.version()) != assets.version()) stale_ = true;
  const bool still =
      !settings_.dragging && std::chrono::steady_clock::now() - presented_ > stillness;
  if (can_present() && (stale_ || (draft_ && still))) {
    refining_ = !stale_;
    return true;
  }
  if (still && studio_.has_work()) {
    if (const std::optional<editing::Thumbnail> done = studio_.work()) editor_.send(*done);
  }
  return false;
}

void EditorView::playing_turn() {
  if (pads_) pads_->poll(engine_.input(), engine_.world().resource<Screen>().focused);
}

void EditorView::paused_turn(bool changed) {
  if (changed) runtime::update_transforms(engine_.world());
  if (changed || stale_) present();
}

bool EditorView::can_present() const {
  return !lent_ && problem_.empty() && settings_.view.size.x > 0 && settings_.view.size.y > 0;
}

void EditorView::present() {
  stale_ = !can_present();
  if (stale_) return;
  const render::FrameOptions options{.width = static_cast<std::uint32_t>(settings_.view.size.x),
                                     .height = static_cast<std::uint32_t>(settings_.view.size.y)};
  const auto* screen = std::as_const(engine_.world()).try_resource<Screen>();
  editing::FrameReady frame{.serial = settings_.serial,
                            .view = settings_.view,
                            .captures_mouse = screen != nullptr && screen->capture_mouse};
  Status status = engine_.editing() ? draw_scene(options, frame)
                                    : engine::Parts::of(engine_).renderer->draw(options);
  if (status) status = share(frame);
  if (!status) {
    problem_ = status.error().message;
    return editor_.send(editing::CannotDraw{problem_});
  }
  editor_.send(frame);
  lent_ = true;
  presented_ = std::chrono::steady_clock::now();
}

Status EditorView::draw_scene(render::FrameOptions options, editing::FrameReady& frame) {
  World& world = engine_.world();
  render::Renderer& renderer = *engine::Parts::of(engine_).renderer;
  const bool hurried =
      settings_.dragging || std::chrono::steady_clock::now() - presented_ < stillness;
  frame.draft = draft_ = !std::exchange(refining_, false) && hurried && renderer.device().software;
  if (settings_.markers) frame.markers = markers_in(world, settings_.view);

  const std::vector<Entity> outlined = with_descendants(world, selection_);
  const auto& window = engine::Parts::of(engine_).project.window;
  const std::vector<render::OverlayLine> guides =
      guides_for(world, outlined, settings_,
                 static_cast<float>(window.width) / static_cast<float>(std::max(window.height, 1)));
  options.quality = draft_ ? Quality::low : Quality::high;
  options.view = settings_.view;
  options.mode = settings_.mode;
  options.grid = settings_.grid;
  options.screen_ui = settings_.screen_ui;
  options.outlined = outlined;
  options.overlay = guides;
  return renderer.draw(options);
}

Status EditorView::share(editing::FrameReady& frame) {
  const std::size_t size =
      static_cast<std::size_t>(frame.view.size.x) * static_cast<std::size_t>(frame.view.size.y) * 4;
  if (!memory_ || memory_->bytes().size() < size) {
    // With room to spare, since a window is resized in many small steps.
    auto larger = editing::SharedMemory::create(size + size / 2);
    if (!larger) return larger.error();
    memory_ = std::move(*larger);
  }
  frame.memory = memory_->name();
  frame.memory_size = memory_->bytes().size();
  return engine::Parts::of(engine_).renderer->read(memory_->bytes().first(size),
                                                   render::PixelOrder::bgra);
}

}  // namespace vitrine::host
