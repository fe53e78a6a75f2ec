// The latest values of the entities on screen. Each panel says which it shows, and the game sends
// only those, however large its World.
#pragma once

#include <QObject>
#include <map>
#include <optional>
#include <vector>

#include "console/ui/models/subjects.hpp"

namespace vitrine::app {

// Where to read one entity.
struct Reading {
  enum class State : std::uint8_t {
    stored,  // from the snapshot, and nothing newer is to be had
    stale,   // from the snapshot, until the game answers
    live,
    destroyed,  // from the snapshot, if that has it
  };

  ViewPtr view;  // null if no snapshot has the entity
  analysis::Row row = 0;
  State state = State::stored;
};

class LiveValues : public QObject {
 public:
  explicit LiveValues(Subjects& subjects);

  // Replaces what `reader` follows. With no entities it follows the resources alone.
  void follow(const QObject* reader, std::vector<Entity> entities);
  void unfollow(const QObject* reader);
  void set_enabled(bool enabled);
  [[nodiscard]] bool enabled() const { return enabled_; }

  // The followed entities and the resources, or null.
  [[nodiscard]] ViewPtr view() const { return view_; }
  // The newest there is of an entity: live if possible, or else from `snapshot`.
  [[nodiscard]] Reading read(Entity entity, const ViewPtr& snapshot,
                             std::optional<analysis::Row> known_row = {}) const;

  Notifier<> changed;

 private:
  void send_request();
  void receive();
  void forget();

  Subjects& subjects_;
  bool enabled_ = true;
  std::map<const QObject*, std::vector<Entity>> readers_;
  std::optional<std::vector<Entity>> requested_;
  std::shared_ptr<const hub::LiveRows> rows_;
  ViewPtr view_;
  Job job_;
};

}  // namespace vitrine::app
