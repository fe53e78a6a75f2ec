// Sends the user's changes to the current game, and tells them how each went.
#pragma once

#include <QObject>
#include <cstdint>
#include <string_view>

#include "console/hub/edit_requests.hpp"
#include "console/ui/models/live_values.hpp"
#include "console/ui/models/row_filter.hpp"
#include "console/ui/models/selection.hpp"
#include "console/ui/models/subjects.hpp"

namespace vitrine::app {

// One value that an editor can change.
struct EditTarget {
  ViewPtr view;  // Keeps `field` and `value` valid.
  analysis::Field field;
  analysis::Value value;
  Entity entity;           // none for a resource
  Entity pair_target;      // for the data of a relation's pair
  std::uint64_t game = 0;  // Edits::game_id() when the editor opened
};

class Edits : public QObject {
 public:
  Edits(Subjects& subjects, const LiveValues& live, Selection& selection, Activity& activity);

  // Why nothing can be edited now, or why this field cannot; or nothing.
  [[nodiscard]] QString obstacle() const { return subjects_.lacks(hub::Capability::editing); }
  [[nodiscard]] QString obstacle(const analysis::Field& field) const;

  // A dialog notes this when it opens, and checks it before it edits: the game may have restarted
  // meanwhile, and its handles mean other entities now.
  [[nodiscard]] std::uint64_t game_id() const;
  [[nodiscard]] Status check_game(std::uint64_t id) const;

  // Changes with the same gesture undo as one.
  [[nodiscard]] std::uint64_t new_gesture() { return ++gestures_; }
  // Each fails at once if `text` does not suit the field.
  Status set(const EditTarget& target, std::string_view text, std::uint64_t gesture = 0);
  // Takes a new snapshot, and sets the field on the entities that `rows` chooses there.
  Status set_all(const RowSettings& rows, const analysis::View& view, const analysis::Field& field,
                 std::string_view text);

  void add_component(const EntityGroup& group, const wire::ComponentName& component);
  void remove_component(const EntityGroup& group, const wire::ComponentName& component);
  void spawn();
  void clone(const EntityGroup& group) { send(group, "Cloned", {wire::Clone{}}); }
  void destroy(const EntityGroup& group) { send(group, "Destroyed", {wire::Destroy{}}); }
  void undo();
  void redo();

  void watch(const EntityGroup& group);
  void unwatch(const EntityGroup& group);

 private:
  // It fills in the entities of each edit.
  void send(const EntityGroup& group, const QString& verb, std::vector<wire::Edit> edits);
  // Reports the answer; with a `verb`, also how many entities changed, and takes a new snapshot.
  [[nodiscard]] hub::EditHandler handler(const QString& verb);
  void conclude(const QString& verb, const wire::EditResult& result);

  Subjects& subjects_;
  const LiveValues& live_;
  Selection& selection_;
  Activity& activity_;
  std::uint64_t gestures_ = 0;
};

}  // namespace vitrine::app
