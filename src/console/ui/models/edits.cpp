#include "console/ui/models/edits.hpp"

#include <QCoreApplication>

#include "console/hub/standstill.hpp"
#include "console/query/debug_fields.hpp"
#include "console/ui/models/color_value.hpp"

namespace vitrine::app {
namespace {

constexpr std::chrono::seconds snapshot_patience{30};

std::vector<wire::Edit> set_fields(const std::vector<analysis::Assignment>& assignments,
                                   const wire::ComponentName& component,
                                   const std::vector<Entity>& entities) {
  std::vector<wire::Edit> edits;
  for (const analysis::Assignment& assignment : assignments)
    edits.emplace_back(hub::set_field(entities, component, assignments, assignment));
  return edits;
}

// Keeps the game still until the last part of a value has been answered.
hub::EditHandler holding_still(const std::shared_ptr<hub::Connection>& game, std::size_t parts,
                               hub::EditHandler done) {
  if (parts < 2) return done;
  return [still = std::make_shared<hub::Standstill>(game),
          done = std::move(done)](const wire::EditResult& result) { done(result); };
}

}  // namespace

Edits::Edits(Subjects& subjects, const LiveValues& live, Selection& selection, Activity& activity)
    : subjects_(subjects), live_(live), selection_(selection), activity_(activity) {}

QString Edits::obstacle(const analysis::Field& field) const {
  const QString reason = obstacle();
  return reason.isEmpty() && field.read_only ? to_qt(why_read_only(field) + '.') : reason;
}

std::uint64_t Edits::game_id() const { return subjects_.game() ? subjects_.game()->id() : 0; }

Status Edits::check_game(std::uint64_t id) const {
  if (id == game_id()) return {};
  return Error{"Nothing was changed: this edit was meant for another run of the game."};
}

Status Edits::set(const EditTarget& target, std::string_view text, std::uint64_t gesture) {
  if (Status status = check_game(target.game); !status) return status;
  if (const QString reason = obstacle(); !reason.isEmpty()) return Error{reason.toStdString()};
  const Schema& schema = target.view->schema();
  const auto assignments = analysis::parse_edit(schema, target.field, text);
  if (!assignments) return assignments.error();
  // A colour follows its dialog, too fast to pause for each step.
  const bool is_color = color_of(target.value, target.field.hints).isValid();
  const hub::EditHandler done =
      holding_still(subjects_.game(), is_color ? 1 : assignments->size(), handler({}));
  if (gesture == 0) gesture = new_gesture();
  const auto component = hub::component_name(schema, target.field.component, target.pair_target);
  const auto entities = target.entity ? std::vector{target.entity} : std::vector<Entity>{};
  for (wire::Edit& edit : set_fields(*assignments, component, entities)) {
    subjects_.game()->edit(std::move(edit), gesture, done);
  }
  return {};
}

Status Edits::set_all(const RowSettings& rows, const analysis::View& view,
                      const analysis::Field& field, std::string_view text) {
  if (const QString reason = obstacle(); !reason.isEmpty()) return Error{reason.toStdString()};
  const auto assignments = analysis::parse_edit(view.schema(), field, text);
  if (!assignments) return assignments.error();
  const auto match = [game = subjects_.game(),
                      rows](const std::stop_token& stop) -> Result<EntityGroup> {
    const Result<hub::Capture> capture = game->take_snapshot(snapshot_patience);
    if (!capture) return capture.error();
    auto entities = chosen_entities(analysis::View(capture->snapshot), rows, stop);
    if (!entities) return entities.error();
    return EntityGroup::of(std::move(*entities));
  };
  activity_.start(
      "Finding the entities to edit", match,
      [this, id = game_id(), verb = QString("Set " + to_qt(field.name) + " on"),
       edits = set_fields(*assignments, hub::component_name(view.schema(), field.component), {})](
          const EntityGroup& group) {
        if (!activity_.check(check_game(id))) return;
        if (group.count == 0) return activity_.warn("Nothing was changed: no entity matches now.");
        send(group, verb, edits);
      });
  return {};
}

void Edits::add_component(const EntityGroup& group, const wire::ComponentName& component) {
  send(group, "Added " + printable_text(component.name) + " to",
       {wire::AddComponent{{}, component}});
}

void Edits::remove_component(const EntityGroup& group, const wire::ComponentName& component) {
  send(group, "Removed " + printable_text(component.name) + " from",
       {wire::RemoveComponent{{}, component}});
}

void Edits::spawn() {
  if (const auto game = subjects_.game()) game->edit(wire::Spawn{}, handler("Spawned"));
}

void Edits::undo() {
  const auto game = subjects_.game();
  if (game) game->undo(handler("Undone: " + printable_text(game->history().undo) + ","));
}

void Edits::redo() {
  const auto game = subjects_.game();
  if (game) game->redo(handler("Redone: " + printable_text(game->history().redo) + ","));
}

void Edits::watch(const EntityGroup& group) {
  if (!subjects_.game() || group.count == 0) return;
  if (group.count > hub::max_followed_entities) {
    return activity_.warn(count_text(group.count) + " entities are selected, and at most " +
                          count_text(hub::max_followed_entities) + " can be watched.");
  }
  activity_.check(subjects_.game()->watch(group.list()));
}

void Edits::unwatch(const EntityGroup& group) {
  const auto game = subjects_.game();
  if (!game || group.count == 0) return;
  activity_.start("Removing watches", [game, group](const std::stop_token&) {
    game->unwatch(group.list());
    return Status();
  });
}

void Edits::send(const EntityGroup& group, const QString& verb, std::vector<wire::Edit> edits) {
  const auto game = subjects_.game();
  if (!game || group.count == 0) return;
  auto work = [game, group, edits = std::move(edits), gesture = new_gesture(),
               done = handler(verb)](const std::stop_token& stop) mutable {
    const auto address = [entities = group.list()](auto& edit) {
      if constexpr (requires { edit.entities; }) edit.entities = entities;
    };
    for (wire::Edit& edit : edits) std::visit(address, edit);
    if (stop.stop_requested()) return Status();
    const hub::EditHandler each = holding_still(game, edits.size(), done);
    for (wire::Edit& edit : edits) game->edit(std::move(edit), gesture, each);
    return Status();
  };
  if (group.count <= hub::max_followed_entities) return static_cast<void>(work({}));
  activity_.start("Editing " + count_text(group.count, "entity", "entities"), std::move(work));
}

hub::EditHandler Edits::handler(const QString& verb) {
  return [self = QPointer(this), verb, id = subjects_.game()->id()](const wire::EditResult& full) {
    // Of the entities made, which may be millions, only the first gets selected.
    wire::EditResult result{.applied = full.applied,
                            .message = full.message,
                            .changed = full.changed,
                            .skipped = full.skipped};
    if (!full.created.empty()) result.created = {full.created.front()};
    call_later(qApp, [self, verb, id, result] {
      const auto game = self ? self->subjects_.game() : nullptr;
      if (game && (game->id() == id || !result.applied)) self->conclude(verb, result);
    });
  };
}

void Edits::conclude(const QString& verb, const wire::EditResult& result) {
  if (!result.applied) return activity_.fail({result.message});
  if (!result.message.empty()) activity_.warn(printable_text(result.message));
  // One value shows by itself among the live ones.
  if (!verb.isEmpty() || !live_.enabled()) subjects_.take_snapshot();
  if (verb.isEmpty()) return;
  QString text = verb + ' ' + count_text(result.changed, "entity", "entities");
  if (result.skipped > 0) text += "; skipped " + count_text(result.skipped);
  activity_.tell(text);
  if (!result.created.empty()) selection_.select(result.created.front());
}

}  // namespace vitrine::app
