#include "game/ecs/schedule/bound_system.hpp"

#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/query/run_builder.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool touches_values(TermKind kind) {
  return kind != TermKind::with && kind != TermKind::without && kind != TermKind::any_of &&
         kind != TermKind::or_else;
}

void describe_terms(const QueryData& of, SystemInfo& info) {
  for (const ResolvedTerm& term : of.terms) {
    if (term.kind == TermKind::without) info.excluded.push_back(term.component->name);
    if (is_needed(term.kind)) info.required.push_back(term.component->name);
  }
}

// A tool that asks must not change what the system sees.
std::size_t count_matches(QueryData& query) {
  std::size_t count = 0;
  if (query.follows && query.changes == nullptr) return count;
  for_each_match(query, RunBuilder::Changes::glance,
                 [&](std::span<const Entity> entities) { count += entities.size(); });
  return count;
}

void list_tables(QueryData& query, std::span<const std::uint64_t> orders,
                 std::vector<std::uint32_t>& tables) {
  for (const Occupancy& match : query.archetypes()) {
    if (!match.current()) continue;
    const auto place = std::lower_bound(orders.begin(), orders.end(), match.order);
    tables.push_back(static_cast<std::uint32_t>(place - orders.begin()));
  }
  sort_unique(tables);
}

}  // namespace

template <class F>
void BoundSystem::for_each_filter(F visit) const {
  if (query->changes != nullptr) visit(*query);
  for (const QueryHandle& parameter : parameters_) {
    if (parameter.data().changes != nullptr) visit(parameter.data());
  }
}

BoundSystem::BoundSystem(WorldState& world, SystemDefinition& system, Time& time)
    : definition(&system), body(world, *system.spec.kernels, system.function->address()) {
  std::vector<ResolvedTerm> terms;
  for (const TermSpec& spec :
       std::span{system.spec.signature->terms, system.spec.signature->count}) {
    terms.push_back(bind_term(world, spec, time));
  }
  query = new QueryData{world, std::move(terms), system.spec.signature->count, false};
  handle_.emplace(query);
  note_access(*query);
  needs_preparing_ = needs_preparing_ || !readers_.empty();
  if (!system.touched.empty()) note_access(parameters_.emplace_back(world, system.touched).data());
  if (has_commands || (takes_world_ && system.touched.empty())) use_ = Use::may_edit;
  if (std::any_of(writes_.begin(), writes_.end(), [](const Component* component) {
        return component->options.saved && component->role != Role::event;
      })) {
    use_ = Use::edits;
  }
  for_each_filter([&](QueryData& filter) {
    govern(filter);
    world.followers.start(filter);
  });
  if (!query->per_entity) {
    once_words_.resize(query->stride);
    once_words_[0] = count_word(1);
    query->fill_words(once_words_.data(), nullptr, 0);
  }
}

ResolvedTerm BoundSystem::bind_term(WorldState& world, const TermSpec& spec, Time& time) {
  ResolvedTerm term = resolve_term(world, spec);
  switch (spec.kind) {
    case TermKind::world:
    case TermKind::commands:
    case TermKind::event_writer:
      (spec.kind == TermKind::world ? takes_world_ : has_commands) = true;
      term.constant = &world.owner;
      break;
    case TermKind::time:
      uses_time = true;
      term.constant = &time;
      break;
    case TermKind::event_reader:
      term.constant =
          readers_.emplace_back(term.component->events->open_for_system(definition->name)).get();
      break;
    case TermKind::query:
      term.constant = &parameters_.emplace_back(world, *spec.query).data();
      note_access(parameters_.back().data());
      break;
    default:
      break;
  }
  return term;
}

void BoundSystem::note_access(const QueryData& of) {
  needs_preparing_ = needs_preparing_ || of.has_resources || of.follows;
  for (const ResolvedTerm& term : of.terms) {
    if (term.component == nullptr || !touches_values(term.kind)) continue;
    std::vector<const Component*>& list = term.access == Access::write ? writes_ : reads_;
    if (!contains(list, term.component)) list.push_back(term.component);
  }
}

void BoundSystem::classify() {
  using Threads = SystemDefinition::Threads;
  const bool unsaid = definition->threads == Threads::as_schedule;
  // A system that writes nothing can only be there for what it does to something outside.
  const bool hides_effects = definition->spec.captures || (writes_.empty() && !has_commands);
  reaches_further_ =
      takes_world_ || definition->threads == Threads::exclusive || (unsaid && hides_effects);
  exclusive = reaches_further_ || (unsaid && !definition->schedule->parallel);
  immediate = exclusive && !query->per_entity && !has_commands;
  splittable =
      query->per_entity && query->splittable() && readers_.empty() && parameters_allow_splitting();
  pure = !exclusive && splittable && !query->filtered && !has_commands && parameters_.empty() &&
         definition->conditions.empty() && query->stride <= max_cut_words;
}

// Another thread's rows must not be written, nor read while they are written.
bool BoundSystem::parameters_allow_splitting() const {
  return std::all_of(parameters_.begin(), parameters_.end(), [&](const QueryHandle& parameter) {
    const QueryData& other = parameter.data();
    return !other.follows && std::ranges::none_of(other.terms, [&](const ResolvedTerm& term) {
      return touches_values(term.kind) && contains(writes_, term.component);
    });
  });
}

bool BoundSystem::conflicts_with(const BoundSystem& other) const {
  // Events wait with the commands, so they are no conflict.
  const auto writes_what_is_used = [](const BoundSystem& writer, const BoundSystem& user) {
    return std::ranges::any_of(writer.writes_, [&](const Component* component) {
      return component->role != Role::event &&
             (contains(user.reads_, component) || contains(user.writes_, component));
    });
  };
  return exclusive || other.exclusive || writes_what_is_used(*this, other) ||
         writes_what_is_used(other, *this);
}

bool BoundSystem::follows(const BoundSystem& other) const {
  return contains(definition->follows, other.definition);
}

bool BoundSystem::conditions_hold(WorldState& world) const {
  world.trace.disturb();
  const auto before_it_begins = world.trace.announce();
  return std::all_of(definition->conditions.begin(), definition->conditions.end(),
                     [&](const auto& condition) { return condition->holds(*world.owner); });
}

void BoundSystem::prepare_parameters() const {
  query->require_resources();
  for (const OwnedCursor& reader : readers_) reader->run_start = reader->position;
  if (!exclusive) for_each_filter([](QueryData& filter) { settle_followed(filter); });
}

void BoundSystem::govern(QueryData& filter) const {
  ChangeFollower& changes = *filter.changes;
  if (changes.system.empty()) {
    changes.system = definition->name;
    changes.system_hash = hash_name(changes.system);
  }
  if (!changes.hears_restores && definition->hears_restores)
    changes.hears_restores = definition->hears_restores;
  // With a query that is no parameter, it has the World at hand whatever its signature says.
  const bool has_world = filter.site != 0 && definition->touched.empty();
  const Use presumed = std::max(use_, has_world ? Use::may_edit : Use::looks);
  if (presumed > changes.use) changes.use = presumed;
}

void BoundSystem::resume_after_restore() const {
  for_each_filter([](QueryData& filter) {
    if (std::exchange(filter.changes->started_over, false)) filter.changes->skip_removals();
  });
}

void BoundSystem::run_alone() const {
  prepare();
  if (immediate) return body.kernel(body.function, once_words_.data(), 1, once_words_.size());
  WorldState& world = *query->world;
  const auto run = [&] { query->per_entity ? run_rows(*query, body) : body(*query, once()); };
  const Hold hold{world};
  if (!exclusive) {
    const auto section = world.sections.allow_threads(has_commands);
    return run();
  }
  if (!has_commands) return run();
  const auto isolation = world.sections.isolate();
  run();
}

void BoundSystem::retire() {
  if (std::exchange(retired, true)) return;
  for_each_filter([](QueryData& filter) {
    filter.world->followers.release(*std::exchange(filter.changes, nullptr), false);
  });
  for (const OwnedCursor& reader : readers_) {
    if (EventQueue* queue = std::exchange(reader->queue, nullptr)) queue->close(reader.get());
  }
}

void BoundSystem::add_span(unsigned thread, std::int64_t start_ns, std::int64_t end_ns) {
  constexpr std::size_t most_spans = 256;
  frame_ns += static_cast<double>(end_ns - start_ns);
  const auto start = static_cast<std::uint64_t>(std::max<std::int64_t>(start_ns, 0));
  const auto end = static_cast<std::uint64_t>(std::max({start_ns, end_ns, std::int64_t{0}}));
  const auto previous = std::find_if(spans.rbegin(), spans.rend(),
                                     [&](const ThreadSpan& span) { return span.thread == thread; });
  if (previous != spans.rend() &&
      (previous->start_ns + previous->duration_ns == start || spans.size() >= most_spans)) {
    previous->duration_ns = std::max(end, previous->start_ns) - previous->start_ns;
  } else {
    spans.push_back({thread, start, end - start});
  }
}

bool BoundSystem::keeps_to_its_writes() const { return !exclusive && !definition->spec.captures; }

bool BoundSystem::writes_only_its_matches(const Component& component) const {
  return parameters_.empty() && std::ranges::none_of(query->terms, [&](const ResolvedTerm& term) {
           return term.component == &component &&
                  (term.kind == TermKind::parent || term.kind == TermKind::optional_parent);
         });
}

void BoundSystem::describe(SystemInfo& info, std::span<const std::uint64_t> tables) const {
  info.has_query = query->per_entity || !parameters_.empty();
  info.may_match_nothing = definition->may_match_nothing;
  info.before = definition->before;
  info.after = definition->after;
  describe_terms(*query, info);
  if (query->per_entity) list_tables(*query, tables, info.tables);
  for (std::size_t at = 0; !query->per_entity && at < parameters_.size(); ++at)
    list_tables(parameters_[at].data(), tables, info.tables);
  info.exclusive = reaches_further_;
  for (const Component* component : reads_) {
    if (!contains(writes_, component)) info.reads.push_back(component->name);
  }
  for (const Component* component : writes_) info.writes.push_back(component->name);
  if (query->per_entity) info.matches = count_matches(*query);
  for (std::size_t at = 0; !query->per_entity && at < parameters_.size(); ++at)
    info.matches += count_matches(parameters_[at].data());
  info.duration_ns = static_cast<std::uint64_t>(std::max(frame_ns, 0.0));
  info.spans = spans;
}

}  // namespace vitrine::detail::inline ecs
