#include "game/probe/edit_job.hpp"

#include "base/lists.hpp"
#include "game/reflect/scratch_object.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace vitrine::probing {
namespace {

// A short message must not make the game allocate much.
constexpr std::uint64_t growth_per_edit = 16 << 20;
constexpr std::uint64_t growth_per_entity = 256;

std::string owner_name(Entity entity) { return entity ? to_string(entity) : "the World"; }

std::vector<Entity> without_repeats(std::vector<Entity> entities) {
  sort_unique(entities);
  return entities;
}

Error field_error(const wire::ComponentName& component, const std::string& path,
                  const Error& cause) {
  const char* dot = path.empty() || path.front() == '[' ? "" : ".";
  return {component.name + dot + path.substr(0, 200) + ": " + cause.message};
}

// Spares a long list the sorting. One whose indices lie far apart counts as having repeats.
bool may_have_repeats(const std::vector<Entity>& entities) {
  std::size_t highest = 0;
  for (const Entity entity : entities) highest = std::max<std::size_t>(highest, entity.index());
  if (highest / 512 >= entities.size()) return true;
  std::vector<bool> seen(highest + 1);
  for (const Entity entity : entities) {
    if (seen[entity.index()]) return true;
    seen[entity.index()] = true;
  }
  return false;
}

// Where each entity is listed last, in the list's order. With a large value, each repeat would cost
// the game far more than it cost the console.
std::vector<std::size_t> last_places(const std::vector<Entity>& entities) {
  std::vector<std::size_t> places(entities.size());
  std::iota(places.rbegin(), places.rend(), std::size_t{0});
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return entities[place]; });
  const auto same = [&](std::size_t a, std::size_t b) { return entities[a] == entities[b]; };
  places.erase(std::unique(places.begin(), places.end(), same), places.end());
  std::sort(places.begin(), places.end());
  return places;
}

template <class T>
void keep_only(std::vector<T>& items, const std::vector<std::size_t>& places) {
  if (items.size() <= places.size()) return;
  items = mapped(places, [&](std::size_t place) { return std::move(items[place]); });
}

// Those of `entities` that lie below another of them in the hierarchy.
Result<std::unordered_set<Entity>> descendants_among(Source& source, std::vector<Entity> entities) {
  entities = without_repeats(std::move(entities));
  const auto is_listed = [&](Entity entity) {
    return std::binary_search(entities.begin(), entities.end(), entity);
  };
  std::unordered_set<Entity> found;
  const std::vector<Entity> owned = source.dependents(entities);
  if (std::none_of(owned.begin(), owned.end(), is_listed)) return found;

  // Other relations make dependents too, and only a snapshot tells them apart.
  const Result<Snapshot> state = source.snapshot_of(without_repeats(owned));
  if (!state) return state.error();
  std::unordered_multimap<Entity, Entity> children;
  for (const Pool& pool : state->pools) {
    if (state->schema->components[pool.component].name != "vitrine::ChildOf") continue;
    for (const Block& block : pool.blocks) {
      for (std::size_t row = 0; row < block.targets.size(); ++row) {
        children.emplace(block.targets[row], block.entities[row]);
      }
    }
  }
  for (std::vector<Entity> unvisited = entities; !unvisited.empty();) {
    const auto [first, last] = children.equal_range(unvisited.back());
    unvisited.pop_back();
    for (auto child = first; child != last; ++child) {
      if (is_listed(child->second)) {
        found.insert(child->second);
      } else {
        unvisited.push_back(child->second);
      }
    }
  }
  return found;
}

}  // namespace

bool EditJob::is_alive(Entity entity) {
  if (entity && source_.alive(entity)) return true;
  return skip([&] { return to_string(entity) + " is not alive"; });
}

bool EditJob::has(const Subject& subject, Entity entity) {
  if (subject.name.role != Role::resource && !is_alive(entity)) return false;
  return source_.has(subject.slot(entity)) ||
         skip([&] { return owner_name(entity) + " has no " + subject.name.name; });
}

Result<EditJob::Subject> EditJob::find(const wire::ComponentName& name) {
  const bool pair = name.role == Role::relation || name.role == Role::group;
  if (name.role > Role::resource) return Error{"events cannot be edited"};
  const auto live = source_.find_component(name.name, pair ? Role::relation : name.role);
  if (!live)
    return Error{"the game cannot edit a component named '" + name.name.substr(0, 200) + "'"};
  if (pair != static_cast<bool>(name.target)) {
    return Error{name.name + (pair ? " needs a target" : " is not a relation")};
  }
  if (pair && !source_.alive(name.target)) return Error{to_string(name.target) + " is not alive"};
  return Subject{name, *live};
}

Result<value::FieldPath> EditJob::find_field(const Subject& subject, const std::string& path) {
  const TypeInfo* type = subject.live.type;
  if (!type || type->empty) return Error{subject.name.name + " is a tag, and has no value"};
  Result<value::FieldPath> field = value::FieldPath::find(*type, path);
  if (!field) return field_error(subject.name, path, field.error());
  return field;
}

OldState EditJob::state_for_undo(std::span<const Entity> entities) {
  Result<Snapshot> state = source_.snapshot_of(entities);
  if (state) return {std::move(*state)};
  no_undo_ = state.error().message;
  return {};
}

void EditJob::keep_values(OldState& state, ComponentIndex component) {
  Result<OldState::Values> values = restorer_of(state).keep(component);
  if (!values) {
    no_undo_ = values.error().message;
  } else if (values->way != detail::Comeback::record) {
    if (!values->shortfall.empty()) not_kept_.insert(values->shortfall);
    state.values[component] = *std::move(values);
  }
}

void EditJob::keep_components(const Subject& subject, std::vector<Entity> entities) {
  if (entities.empty()) return;
  entities = without_repeats(std::move(entities));
  OldState state = state_for_undo(entities.front() ? entities : std::span<const Entity>());
  const Restorer restorer = restorer_of(state);
  if (const std::optional<ComponentIndex> component = restorer.find(subject.name)) {
    keep_values(state, *component);
    if (no_undo_.empty() && !restorer.can_add(*component))
      no_undo_ = "the game cannot bring back " + state.values[*component].shortfall;
  } else if (no_undo_.empty()) {
    no_undo_ = subject.name.name + " is not in snapshots";
  }
  if (subject.name.target) keep_places(entities);
  undo_.push_back(OldComponents{std::move(entities), subject.name, std::move(state)});
}

void EditJob::keep_places(std::span<const Entity> entities) {
  std::vector<std::size_t> places = source_.places(entities);
  if (places.size() != entities.size()) return;
  undo_.push_back(OldPlaces{{entities.begin(), entities.end()}, std::move(places)});
}

void EditJob::keep_entities(std::span<const Entity> entities) {
  keep_places(entities);
  std::vector<Entity> referrers = source_.referrers(entities);
  if (!referrers.empty()) {
    OldState state = state_for_undo(without_repeats(std::move(referrers)));
    for (const ComponentIndex component : restorer_of(state).relations())
      keep_values(state, component);
    undo_.push_back(OldPairs{{entities.begin(), entities.end()}, std::move(state)});
  }

  OldState state = state_for_undo(entities);
  for (const ComponentIndex component : restorer_of(state).entity_components())
    keep_values(state, component);
  undo_.push_back(OldEntities{std::move(state)});
}

void* EditJob::object_of(const Subject& subject, Entity entity) {
  const bool reachable = subject.name.role == Role::resource || (entity && source_.alive(entity));
  return reachable ? source_.get(subject.slot(entity)) : nullptr;
}

bool EditJob::some_lack(const Subject& subject, const value::FieldPath& field,
                        std::span<const Entity> entities) {
  return std::ranges::any_of(entities, [&](Entity entity) {
    const void* object = object_of(subject, entity);
    return object != nullptr && !field.visit(object, [](value::Live) {});
  });
}

Status EditJob::run(const wire::SetField& edit) {
  const Result<Subject> subject = find(edit.component);
  if (!subject) return subject.error();
  OldValues change{edit.entities, edit.component, edit.path};
  if (edit.component.role == Role::resource) change.entities = {Entity{}};
  const Result<value::FieldPath> plain = find_field(*subject, edit.path);
  std::optional<KeyedPath> keyed;
  if (subject->live.type != nullptr) keyed = KeyedPath::find(*subject->live.type, edit.path);
  if (keyed && plain && !some_lack(*subject, *plain, change.entities)) keyed.reset();
  if (keyed && keyed->field() == nullptr && edit.values != std::vector<wire::FieldValue>{true})
    keyed.reset();
  if (!plain && !keyed) return plain.error();
  if (change.entities.empty()) return {};
  if (edit.values.size() != 1 && edit.values.size() != change.entities.size()) {
    return Error{"give one value, or one for each entity"};
  }

  const value::FieldPath* field = keyed ? keyed->field() : &*plain;
  for (const wire::FieldValue& value : edit.values) {
    Status status = field != nullptr ? field->convert(value, change.values) : Status();
    const auto* link = std::get_if<Entity>(&value);
    if (status && link && *link && !source_.alive(*link)) {
      status = Error{to_string(*link) + " is not alive"};
    }
    if (!status) return field_error(edit.component, edit.path, status.error());
  }
  if (keyed || field->is_length() || field->rearranges() || field->type().kind == Kind::string) {
    if (may_have_repeats(change.entities)) {
      const std::vector<std::size_t> places = last_places(change.entities);
      keep_only(change.entities, places);
      keep_only(change.values.numbers, places);
      keep_only(change.values.texts, places);
    }
    if (Status status = check_growth(*subject, field, change, keyed.has_value()); !status) {
      return field_error(edit.component, edit.path, status.error());
    }
  }
  if (keyed) {
    write_adding_keys(*subject, *keyed, change);
  } else {
    write(*subject, *field, change);
  }
  return {};
}

template <class Path>
void EditJob::write_chosen(const Subject& subject, const Path& path, const OldValues& change,
                           std::span<const std::size_t> chosen) {
  std::vector<Entity> written;
  for (const std::size_t i : chosen) {
    void* object = object_of(subject, change.entities[i]);
    const Status done = object != nullptr
                            ? path.write(object, change.values, change.values.size() == 1 ? 0 : i)
                            : Error{"it has no value"};
    if (done) {
      written.push_back(change.entities[i]);
    } else {
      skip([&] { return field_error(change.component, change.path, done.error()).message; });
    }
  }
  result_.changed += written.size();
  writes_.add(subject.slot({}), std::move(written));
}

void EditJob::write_adding_keys(const Subject& subject, const KeyedPath& path,
                                const OldValues& change) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < change.entities.size(); ++i) {
    if (has(subject, change.entities[i])) chosen.push_back(i);
  }
  resized_ = true;
  keep_components(subject, mapped(chosen, [&](std::size_t i) { return change.entities[i]; }));
  write_chosen(subject, path, change, chosen);
}

Status EditJob::check_growth(const Subject& subject, const value::FieldPath* field,
                             const OldValues& change, bool adds_keys) {
  const value::FieldValues& values = change.values;
  std::uint64_t bytes = 0;
  // A text or a key counts only where it is copied beyond what was sent.
  if (values.texts.size() == 1) bytes = values.texts[0].size() * (change.entities.size() - 1);
  if (adds_keys) bytes += change.path.size() * (change.entities.size() - 1);
  const bool is_length = field != nullptr && field->is_length();
  for (std::size_t i = 0; is_length && i < change.entities.size(); ++i) {
    const void* object = object_of(subject, change.entities[i]);
    std::uint64_t now = 0;
    const auto measure = [&](value::Live list) { now = list.length(); };
    if (object == nullptr || (!adds_keys && !field->visit(object, measure))) continue;
    const std::uint64_t wanted = values.numbers[values.size() == 1 ? 0 : i];
    if (wanted > now) bytes += (wanted - now) * field->type().element->size;
  }
  if (bytes <= growth_per_edit + growth_per_entity * change.entities.size()) return {};
  return Error{"that would take " + std::to_string(bytes >> 20) + " MiB; one edit may take " +
               std::to_string(growth_per_edit >> 20) + " MiB, and " +
               std::to_string(growth_per_entity) + " bytes for each entity"};
}

Status EditJob::run(const OldValues& step) {
  const Result<Subject> subject = find(step.component);
  if (!subject) return subject.error();
  const Result<value::FieldPath> field = find_field(*subject, step.path);
  if (!field) return field.error();
  write(*subject, *field, step);
  return {};
}

void EditJob::write(const Subject& subject, const value::FieldPath& field,
                    const OldValues& change) {
  const auto value_index = [&](std::size_t i) { return change.values.size() == 1 ? 0 : i; };

  // All old values are read before any is written, since an entity may be listed twice.
  OldValues old{{}, change.component, change.path};
  std::vector<std::size_t> chosen;
  bool drops_elements = false;
  for (std::size_t i = 0; i < change.entities.size(); ++i) {
    const Entity entity = change.entities[i];
    if (!has(subject, entity)) continue;
    const void* object = source_.get(subject.slot(entity));
    if (object && field.read(object, old.values)) {
      old.entities.push_back(entity);
      chosen.push_back(i);
      drops_elements |=
          field.is_length() && change.values.numbers[value_index(i)] < old.values.numbers.back();
    } else {
      skip([&] { return owner_name(entity) + " has no element " + change.path.substr(0, 200); });
    }
  }
  if (chosen.empty()) return;
  resized_ |= field.is_length() || field.rearranges();
  if (drops_elements || field.rearranges()) {
    keep_components(subject, std::move(old.entities));
  } else {
    undo_.push_back(std::move(old));
  }
  write_chosen(subject, field, change, chosen);
}

Status EditJob::add(const Subject& subject, Entity entity) {
  const TypeInfo* type = subject.live.type;
  if (subject.name.role == Role::resource) return Error{"resources cannot be added or removed"};
  if (source_.has(subject.slot(entity))) {
    return Error{to_string(entity) + " already has " + subject.name.name};
  }
  if (!type || type->empty) return source_.add(subject.slot(entity), nullptr);
  if (!type->operations.construct) return Error{subject.name.name + " has no default constructor"};
  const reflect::ScratchObject object(*type);
  return source_.add(subject.slot(entity), object.get());
}

Status EditJob::run(const wire::AddComponent& edit) {
  const Result<Subject> subject = find(edit.component);
  if (!subject) return subject.error();
  wire::RemoveComponent inverse{{}, edit.component};
  for (const Entity entity : edit.entities) {
    if (!is_alive(entity)) continue;
    if (const Status status = add(*subject, entity); !status) {
      skip([&] { return status.error().message; });
      continue;
    }
    inverse.entities.push_back(entity);
  }
  result_.changed += inverse.entities.size();
  undo_.push_back(std::move(inverse));
  return {};
}

Status EditJob::run(const wire::RemoveComponent& edit) {
  const Result<Subject> subject = find(edit.component);
  if (!subject) return subject.error();
  if (edit.component.role == Role::resource) return Error{"resources cannot be added or removed"};
  std::vector<Entity> owners = without_repeats(edit.entities);
  std::erase_if(owners, [&](Entity entity) { return !has(*subject, entity); });
  keep_components(*subject, owners);
  for (const Entity entity : owners) {
    if (!has(*subject, entity)) continue;
    if (Status status = source_.remove(subject->slot(entity)); !status) return status;
    ++result_.changed;
  }
  return {};
}

Status EditJob::run(const wire::Spawn& edit) {
  std::vector<Subject> subjects;
  for (const wire::ComponentName& name : edit.components) {
    const Result<Subject> subject = find(name);
    if (!subject) return subject.error();
    subjects.push_back(*subject);
  }
  const Result<Entity> entity = source_.spawn();
  if (!entity) return entity.error();
  for (const Subject& subject : subjects) {
    if (!source_.alive(*entity)) return Error{"the game destroyed the new entity at once"};
    if (source_.has(subject.slot(*entity))) continue;
    if (Status status = add(subject, *entity); !status) {
      if (source_.alive(*entity)) (void)source_.destroy(*entity);
      return status;
    }
  }
  result_.created.push_back(*entity);
  ++result_.changed;
  undo_.push_back(wire::Destroy{{*entity}});
  return {};
}

Status EditJob::run(const wire::Clone& edit) {
  // Sorted out first, or the handle of a clone made earlier in the loop could count as alive.
  std::vector<Entity> originals = edit.entities;
  if (may_have_repeats(originals)) keep_only(originals, last_places(edit.entities));
  std::erase_if(originals, [&](Entity entity) { return !is_alive(entity); });
  // Cloning each link of a chain of parents, from the last, would double the chain each time.
  const Result<std::unordered_set<Entity>> nested = descendants_among(source_, originals);
  if (!nested) return nested.error();
  for (const Entity entity : originals) {
    if (nested->contains(entity)) {
      skip([&] { return to_string(entity) + " is cloned with its parent"; });
      continue;
    }
    if (!is_alive(entity)) continue;
    if (const Result<Entity> clone = source_.clone(entity)) {
      result_.created.push_back(*clone);
      ++result_.changed;
    } else {
      skip([&] { return clone.error().message; });
    }
  }
  undo_.push_back(wire::Destroy{result_.created});
  return {};
}

Status EditJob::run(const wire::Destroy& edit) {
  std::vector<Entity> doomed = without_repeats(edit.entities);
  std::erase_if(doomed, [&](Entity entity) { return !is_alive(entity); });
  if (doomed.empty()) return {};
  std::vector<Entity> all = source_.dependents(doomed);
  all.insert(all.end(), doomed.begin(), doomed.end());
  all = without_repeats(std::move(all));
  keep_entities(all);
  for (const Entity entity : doomed) {
    if (Status status = source_.alive(entity) ? source_.destroy(entity) : Status{}; !status) {
      skip([&] { return status.error().message; });
    }
  }
  result_.changed += static_cast<std::uint64_t>(
      std::count_if(all.begin(), all.end(), [&](Entity entity) { return !source_.alive(entity); }));
  return {};
}

wire::EditResult EditJob::finish(const Status& status, bool wants_receipt) {
  result_.applied = result_.changed > 0;
  std::string& message = result_.message;
  const auto say = [&](const std::string& text) {
    message += (message.empty() ? "" : "; ") + text;
  };
  if (!status) {
    say(status.error().message);
  } else if (result_.skipped > 0) {
    const bool only_one = result_.skipped == 1 && !result_.applied;
    say(only_one ? first_skip_
                 : "skipped " + std::to_string(result_.skipped) + " (" + first_skip_ + ")");
  } else if (!result_.applied) {
    say("there is nothing to edit");
  }
  for (const std::string& shortfall : not_restored_)
    say("could not bring back all of " + shortfall);
  if (result_.applied && no_undo_.empty() && not_restored_.empty()) {
    for (const std::string& shortfall : not_kept_)
      say("undo will not bring back all of " + shortfall);
  }
  if (result_.applied && !no_undo_.empty()) {
    say("this cannot be undone: " + no_undo_);
  } else if (result_.applied && (wants_receipt || resized_)) {
    result_.receipt = store_.keep(std::move(undo_));
  }
  return std::move(result_);
}

}  // namespace vitrine::probing
