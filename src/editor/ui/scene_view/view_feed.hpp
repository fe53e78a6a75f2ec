// The scene view's line to the hosts. It keeps the newest picture of each, and never waits for one.
#pragma once

#include <QImage>
#include <array>
#include <map>

#include "editor/ui/state.hpp"
#include "engine/editor_link/shared_memory.hpp"
#include "engine/editor_link/view_messages.hpp"

namespace vitrine::editor {

class ViewFeed : public QObject {
 public:
  struct Picture {
    QImage image;  // An edit host's stays while its successor starts.
    editing::FrameReady frame;
    QString problem;  // why the host cannot draw
  };
  using Reply = std::function<void(const editing::ViewAnswer&)>;

  explicit ViewFeed(State& state);

  [[nodiscard]] const Picture& picture(editing::HostRole role) const;
  [[nodiscard]] bool settled() const;

  // Goes to the game while there is one, and to each new host.
  void show(const editing::ViewSettings& settings);
  // Asks the edit host. If that ends first, no reply comes.
  template <class Question>
  void ask(Question question, Reply reply) {
    question.request = ++last_request_;
    if (state_.session().status(editing::HostRole::edit).process == 0) return;
    replies_[question.request] = std::move(reply);
    state_.session().send(editing::HostRole::edit, question);
  }
  // Those of the selection that the edit host has.
  [[nodiscard]] std::vector<Entity> selected_entities() const;

  app::Notifier<> changed;

 private:
  struct Source {
    Picture picture;
    std::uint64_t process = 0;
    std::unique_ptr<editing::SharedMemory> memory;
  };

  template <class Message>
  void listen(void (ViewFeed::*take)(editing::HostRole, const Message&));
  void take_frame(editing::HostRole role, const editing::FrameReady& frame);
  void take_problem(editing::HostRole role, const editing::CannotDraw& problem);
  void take_answer(editing::HostRole role, const editing::ViewAnswer& answer);
  void take_thumbnail(editing::HostRole role, const editing::Thumbnail& thumbnail);
  void meet_host(editing::HostRole role);
  void send_settings();
  void send_selection();

  State& state_;
  std::array<Source, 2> sources_;
  editing::ViewSettings settings_;
  std::vector<Entity> outlined_;
  std::map<std::uint64_t, Reply> replies_;
  std::uint64_t last_request_ = 0;
  std::set<std::string> thumbnails_;  // asked for, and not come yet
};

}  // namespace vitrine::editor
