#include "editor/ui/scene_view/view_feed.hpp"

#include <cstring>

#include "console/ui/text.hpp"

namespace vitrine::editor {

template <class Message>
void ViewFeed::listen(void (ViewFeed::*take)(HostRole, const Message&)) {
  state_.session().handlers().on<Message>(
      [self = QPointer(this), take](HostRole role, const Message& message) {
        if (self) (self.data()->*take)(role, message);
      });
}

ViewFeed::ViewFeed(State& state) : state_(state) {
  listen(&ViewFeed::take_frame);
  listen(&ViewFeed::take_problem);
  listen(&ViewFeed::take_answer);
  listen(&ViewFeed::take_thumbnail);
  state.host_changed.listen(this, [this](HostRole role) { meet_host(role); });
  state.mirrored.listen(this, [this] { send_selection(); });
  state.selection.changed.listen(this, [this] { send_selection(); });
  state.thumbnail_wanted.listen(this, [this](const std::string& asset) {
    thumbnails_.insert(asset);
    state_.session().send(HostRole::edit, editing::DrawThumbnail{asset});
  });
  meet_host(HostRole::edit);
}

const ViewFeed::Picture& ViewFeed::picture(HostRole role) const {
  return sources_[static_cast<std::size_t>(role)].picture;
}

bool ViewFeed::settled() const {
  const Picture& shown = picture(state_.playing() ? HostRole::play : HostRole::edit);
  return !shown.image.isNull() && shown.frame.serial == settings_.serial && !shown.frame.draft &&
         replies_.empty() && state_.session().in_step();
}

void ViewFeed::show(const editing::ViewSettings& settings) {
  const std::uint64_t serial = settings_.serial + 1;
  settings_ = settings;
  settings_.serial = serial;
  send_settings();
}

void ViewFeed::send_settings() {
  state_.session().send(HostRole::play, settings_);
  editing::ViewSettings for_scene = settings_;
  if (state_.playing()) for_scene.view.size = {0, 0};
  state_.session().send(HostRole::edit, for_scene);
}

std::vector<Entity> ViewFeed::selected_entities() const {
  std::vector<Entity> entities;
  for (const ObjectId& id : state_.selection.ids()) {
    if (const Entity entity = state_.session().entities().entity(id); entity != Entity{})
      entities.push_back(entity);
  }
  return entities;
}

void ViewFeed::send_selection() {
  std::vector<Entity> entities = selected_entities();
  if (entities == outlined_) return;
  outlined_ = std::move(entities);
  state_.session().send(HostRole::edit, editing::ViewSelection{outlined_});
}

void ViewFeed::meet_host(HostRole role) {
  Source& source = sources_[static_cast<std::size_t>(role)];
  const std::uint64_t process = state_.session().status(role).process;
  if (std::exchange(source.process, process) != process) {
    source.memory.reset();
    source.picture.problem.clear();
    source.picture.frame.serial = 0;
    source.picture.frame.markers.clear();
    if (process == 0 && role == HostRole::play) source.picture = {};
    if (role == HostRole::edit) {
      replies_.clear();
      outlined_.clear();
      send_selection();
      // Only once, in case one of them is what the last host died of.
      for (const std::string& asset : std::exchange(thumbnails_, {}))
        state_.session().send(role, editing::DrawThumbnail{asset});
    }
  }
  send_settings();
  changed.notify();
}

void ViewFeed::take_frame(HostRole role, const editing::FrameReady& frame) {
  auto& [picture, process, memory] = sources_[static_cast<std::size_t>(role)];
  if (!memory || memory->name() != frame.memory || memory->bytes().size() != frame.memory_size) {
    auto opened = editing::SharedMemory::open(frame.memory, frame.memory_size);
    if (!opened) return take_problem(role, {opened.error().message});
    memory = std::move(*opened);
  }
  const QSize size(static_cast<int>(frame.view.size.x), static_cast<int>(frame.view.size.y));
  if (picture.image.size() != size) picture.image = QImage(size, QImage::Format_RGB32);
  const auto bytes = static_cast<std::size_t>(picture.image.sizeInBytes());
  if (bytes > 0 && bytes <= memory->bytes().size())
    std::memcpy(picture.image.bits(), memory->bytes().data(), bytes);
  picture.frame = frame;
  state_.session().send(role, editing::FrameTaken{});
  changed.notify();
}

void ViewFeed::take_problem(HostRole role, const editing::CannotDraw& problem) {
  sources_[static_cast<std::size_t>(role)].picture.problem = app::to_qt(problem.problem);
  changed.notify();
}

void ViewFeed::take_answer(HostRole, const editing::ViewAnswer& answer) {
  if (const auto waiting = replies_.extract(answer.request)) waiting.mapped()(answer);
}

void ViewFeed::take_thumbnail(HostRole, const editing::Thumbnail& thumbnail) {
  constexpr int side = editing::Thumbnail::side;
  thumbnails_.erase(thumbnail.asset);
  if (thumbnail.pixels.size() != std::size_t{side} * side * 4) return;
  state_.thumbnail_ready.notify(
      thumbnail.asset, QImage(thumbnail.pixels.data(), side, side, QImage::Format_RGB32).copy());
}

}  // namespace vitrine::editor
