// Puts the systems and observers that scripts declare into the Schedule and the World.
#pragma once

#include "base/guards.hpp"
#include "engine/script/declarations.hpp"

#include <vitrine/schedule.hpp>

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace vitrine::script {

class ScriptSystem;

class Installation : detail::Immovable {
 public:
  Installation(Context& context, Schedule& schedule);
  ~Installation();

  // Call it before the declarations change.
  void withdraw();
  void install(std::span<const Declarations* const> files);
  [[nodiscard]] std::vector<Message> problems() const;

 private:
  struct Observer {
    const ObserverDeclaration* declared;
    ObserverId id{};
    std::optional<Message> problem{};
    std::uint64_t frame = 0;
    // What it has run for in that frame: at first by the clock, and then in processor time.
    double clocked = 0;
    double seconds = 0;
  };

  struct Notice {
    Observer* observer;
    ComponentId component;
    Entity entity;
  };

  void add_observer(const ObserverDeclaration& declared);
  void hear(const Notice& notice);
  void notify(Observer& observer, ComponentId component, Entity entity);
  [[nodiscard]] std::optional<Message> call_on_budget(Observer& observer);
  void mend_order();

  Context& context_;
  Schedule& schedule_;
  std::vector<std::unique_ptr<ScriptSystem>> systems_;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::vector<Notice> notices_;  // About an entity that is not yet whole.
  std::vector<Message> refused_;
  std::set<std::string> scheduled_;
  std::set<std::string> ever_scheduled_;
  std::set<std::string> switched_off_;  // From the console, say.
  bool installed_ = false;
};

}  // namespace vitrine::script
