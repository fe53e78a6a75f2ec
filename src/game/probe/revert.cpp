// The part of EditJob that takes earlier edits back. Each step notes its own inverse, for redo.
#include "game/probe/edit_job.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

namespace vitrine::probing {

Status EditJob::run(const wire::Revert& edit) {
  for (const std::uint64_t receipt : edit.receipts) {
    if (!store_.find(receipt)) return Error{"the game no longer has what that edit overwrote"};
  }
  Status outcome;
  for (auto receipt = edit.receipts.rbegin(); receipt != edit.receipts.rend(); ++receipt) {
    const UndoSteps* steps = store_.find(*receipt);
    if (!steps) continue;
    for (auto step = steps->rbegin(); step != steps->rend(); ++step) {
      if (Status status = take_step(*step); !status) outcome = status;
    }
    store_.forget(*receipt);
  }
  return outcome;
}

Status EditJob::take_step(const UndoStep& step) {
  if (!std::holds_alternative<OldValues>(step)) writes_.announce(source_);
  const auto run_with_current_handles = [this](auto kept) {
    if constexpr (requires { kept.entities; }) {
      for (Entity& entity : kept.entities) entity = store_.current(entity);
    }
    if constexpr (requires { kept.component; }) {
      kept.component.target = store_.current(kept.component.target);
    }
    return this->run(kept);
  };
  return std::visit(run_with_current_handles, step);
}

Status EditJob::restore(Restorer& restorer, ComponentIndex component,
                        const Restorer::Filter& wanted) {
  Status status = restorer.restore(component, wanted);
  not_restored_.insert(restorer.shortfalls().begin(), restorer.shortfalls().end());
  return status;
}

Status EditJob::run(const OldComponents& step) {
  const Result<Subject> subject = find(step.component);
  if (!subject) return subject.error();
  Restorer restorer = restorer_of(step.state);
  const std::optional<ComponentIndex> component = restorer.find(step.component);
  if (!component) return Error{step.component.name + " is not in snapshots"};

  std::unordered_set<Entity> chosen;
  std::vector<Entity> overwritten;
  wire::RemoveComponent added{{}, step.component};
  for (const Entity entity : step.entities) {
    if (entity && !is_alive(entity)) continue;
    const bool present = source_.has(subject->slot(entity));
    if (!present && !entity) return Error{"the World has no " + step.component.name};
    (present ? overwritten : added.entities).push_back(entity);
    chosen.insert(entity);
  }
  keep_components(*subject, std::move(overwritten));
  if (!added.entities.empty()) undo_.push_back(std::move(added));
  result_.changed += chosen.size();
  return restore(restorer, *component, [&](Entity entity, Entity target) {
    return target == step.component.target && chosen.contains(entity);
  });
}

Status EditJob::run(const OldEntities& step) {
  // The game may have refused to destroy some, or brought them back itself.
  std::vector<Entity> dead;
  for (const Table& table : step.state.snapshot.tables) {
    for (const Block& block : table.blocks) {
      std::copy_if(block.entities.begin(), block.entities.end(), std::back_inserter(dead),
                   [&](Entity entity) { return !source_.alive(store_.current(entity)); });
    }
  }
  std::sort(dead.begin(), dead.end());
  source_.revive(dead);
  wire::Destroy inverse;
  std::vector<Entity> displaced;
  for (const Entity entity : dead) {
    (source_.alive(entity) ? inverse.entities : displaced).push_back(entity);
  }
  // Only now, or a new entity could take the slot of one that has yet to come back.
  Status outcome;
  for (const Entity entity : displaced) {
    const Result<Entity> successor = source_.spawn();
    if (!successor) return successor.error();
    store_.rename(entity, *successor);
    inverse.entities.push_back(*successor);
    result_.message = to_string(entity) + " came back as " + to_string(*successor);
  }
  if (displaced.size() > 1) {
    result_.message = std::to_string(displaced.size()) + " entities came back under new handles";
  }

  std::vector<Entity>& returned = inverse.entities;
  std::sort(returned.begin(), returned.end());
  const auto has_returned = [&](Entity entity, Entity) {
    return std::binary_search(returned.begin(), returned.end(), entity);
  };
  Restorer restorer = restorer_of(step.state);
  for (const ComponentIndex component : restorer.entity_components()) {
    Status status = restore(restorer, component, has_returned);
    if (!status) outcome = status;
  }
  result_.created.insert(result_.created.end(), inverse.entities.begin(), inverse.entities.end());
  result_.changed += inverse.entities.size();
  undo_.push_back(std::move(inverse));
  return outcome;
}

Status EditJob::run(const OldPlaces& step) {
  OldPlaces living;
  for (std::size_t i = 0; i < step.entities.size(); ++i) {
    if (!source_.alive(step.entities[i])) continue;
    living.entities.push_back(step.entities[i]);
    living.places.push_back(step.places[i]);
  }
  source_.move_to_places(living.entities, living.places);
  return {};
}

Status EditJob::run(const OldPairs& step) {
  const std::unordered_set<Entity> targets(step.entities.begin(), step.entities.end());
  Restorer restorer = restorer_of(step.state);
  Status outcome;
  for (const ComponentIndex component : restorer.relations()) {
    Status status = restore(restorer, component,
                            [&](Entity, Entity target) { return targets.contains(target); });
    if (!status) outcome = status;
  }
  return outcome;
}

}  // namespace vitrine::probing
