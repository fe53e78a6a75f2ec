// The values of watched fields over time, sampled whenever the game reports a change.
#pragma once

#include <QObject>
#include <memory>
#include <string>
#include <vector>

#include "console/ui/models/subjects.hpp"
#include "console/ui/widgets/chart.hpp"

namespace vitrine::app {

struct Trace {
  QString game;  // Its name and World, so that a trace goes on when the game restarts.
  Entity entity;
  std::string key;  // of the field
  QString title;
  Series series;
  bool absent = false;  // The entity has died, or lacks the field.
};

// None if the entity is not there, or lacks the field.
[[nodiscard]] std::optional<double> traced_number(const analysis::View& view, Entity entity,
                                                  const std::string& key);

class Traces : public QObject {
 public:
  explicit Traces(Subjects& subjects);

  // Why nothing can be plotted, or nothing.
  [[nodiscard]] QString obstacle() const;
  // In a game, it watches the entity too.
  Status add(Entity entity, const analysis::Field& field);
  void remove(const Trace& trace);
  // Those of the current game.
  [[nodiscard]] std::vector<std::shared_ptr<Trace>> current() const;

  Notifier<> listed;
  Notifier<> sampled;

 private:
  [[nodiscard]] QString game_key() const;
  void sample();

  Subjects& subjects_;
  std::vector<std::shared_ptr<Trace>> traces_;
  hub::Clock::time_point start_ = hub::Clock::now();
  Job job_;
};

}  // namespace vitrine::app
