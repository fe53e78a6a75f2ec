#include "game/ecs/query/run_builder.hpp"

#include "game/ecs/operations.hpp"
#include "game/ecs/schedule/bound_system.hpp"

#include <algorithm>
#include <array>

namespace vitrine::detail::inline ecs {
namespace {

constexpr std::size_t batch_runs = 128;

constexpr auto row_counts = [] {
  std::array<std::uint32_t, max_chunk_rows + 1> counts{};
  for (std::uint32_t rows = 0; rows <= max_chunk_rows; ++rows) counts[rows] = rows;
  return counts;
}();

bool term_present(const ResolvedTerm& term, const Chunk& chunk, std::uint32_t row) {
  const Component& component = *term.component;
  const Entity entity = chunk.entities[row];
  if (component.sparse) return component.sparse->contains(entity.index());
  if (!component.pairs) return chunk.archetype->has(component);
  if (term.target) return component.pairs->find(entity, term.target) != no_link;
  return component.pairs->members(Side::source).contains(entity.index());
}

}  // namespace

void* count_word(std::size_t rows) { return const_cast<std::uint32_t*>(&row_counts[rows]); }

RunBuffer* borrow_buffer(WorldState& world) {
  const auto lock = world.sections.lock_if_parallel();
  auto& spare = world.queries->spare_buffers;
  if (spare.empty()) return new RunBuffer;
  RunBuffer* buffer = spare.back().release();
  spare.pop_back();
  return buffer;
}

void return_buffer(WorldState& world, RunBuffer* buffer) {
  world.edits.end(buffer->watch);
  const auto lock = world.sections.lock_if_parallel();
  world.queries->spare_buffers.emplace_back(buffer);
}

void settle_followed(QueryData& query, Entity only) {
  WorldState& world = *query.world;
  if (world.sections.threaded() || world.sections.moving_rows()) return;
  for (const ChangeFollower::Term& term : query.changes->terms()) {
    if (term.kind != TermKind::changed) continue;
    ChangeTracker& tracker = *term.component->tracker;
    if (only) {
      tracker.settle(only.index());
      continue;
    }
    tracker.settle();
    if (query.changes->sweep_allowance != 0) tracker.sweep(query.changes->sweep_allowance);
  }
}

RunBuilder::RunBuilder(QueryData& query, RunBuffer& buffer, Changes changes)
    : query_(query), world_(*query.world), buffer_(buffer), changes_(changes) {
  for (const ResolvedTerm& term : query.terms) {
    const TermKind kind = term.kind;
    const bool of_parent = kind == TermKind::parent || kind == TermKind::optional_parent;
    if (of_parent || kind == TermKind::parents_first)
      child_of_ = &resolve(world_, RelationKey<ChildOf>::key);
    expands_ = expands_ || of_parent || kind == TermKind::pair || kind == TermKind::instance;
    const bool sparse_value =
        term.component != nullptr && term.component->sparse &&
        (kind == TermKind::optional || (kind == TermKind::required && term.component->size != 0));
    joinable_ = joinable_ && !expands_ && !sparse_value;
  }
  if (query.follows) look_at_changes();
}

void RunBuilder::look_at_changes() {
  const auto lock = world_.sections.lock_if_parallel();
  const BoundSystem* system = find_running_system(world_);
  const bool is_the_games = changes_ != Changes::glance;
  if (system != nullptr && is_the_games) system->govern(query_);
  if (!query_.changes->bookmark) world_.followers.start(query_);
  if (is_the_games) settle_followed(query_);
  query_.changes->catch_up();
}

// Rules out 64 entities at a time, as far as sets can.
std::uint64_t RunBuilder::may_pass(std::size_t word) const {
  std::uint64_t bits = ~std::uint64_t{0};
  for (const std::uint32_t number : query_.row_tests) {
    const ResolvedTerm& term = query_.terms[number];
    if (term.kind == TermKind::any_of) continue;
    const Component& set = term.kind == TermKind::parent ? *child_of_ : *term.component;
    const std::uint64_t members =
        (set.sparse ? set.sparse->members() : set.pairs->members(Side::source)).word(word);
    if (term.kind != TermKind::without) {
      bits &= members;
    } else if (!term.target) {
      bits &= ~members;
    }
  }
  return bits;
}

void RunBuilder::visit_changes() {
  ChangeFollower& changes = *query_.changes;
  const bool consume = changes_ == Changes::consume;
  const auto watch = [&] {
    if (consume && changes.is_undecided() && !world_.sections.threaded())
      world_.edits.begin(buffer_.watch, changes);
  };
  changes.list_gone(buffer_.gone);
  if (consume) changes.begin_loop();
  if (!buffer_.gone.empty()) watch();
  for (const Entity& entity : buffer_.gone) emit_dead(entity);

  IndexSet& candidates = buffer_.candidates;
  if (!changes.list_candidates(candidates, [&](std::size_t word) { return may_pass(word); }))
    return;
  bool found = false;
  const Archetype* matching = nullptr;
  candidates.for_each([&](std::uint32_t index) {
    const Entity entity = changes.entity_at(index);
    const Record record = world_.entities.record_of(entity);
    const Chunk* chunk = world_.entities.chunk_of(entity, record);
    if (chunk == nullptr || !changes.has(entity)) {
      if (consume) changes.pass_over(index);
    } else if (chunk->archetype != matching && !query_.filter.matches(*chunk->archetype)) {
      if (consume) world_.followers.rest(changes, index);
    } else if (!passes(*chunk, record.row())) {
      if (consume) changes.block(index);
    } else {
      matching = chunk->archetype;
      if (!std::exchange(found, true)) watch();
      if (consume) changes.use_up(index);
      if (!query_.parents_first) emit(*chunk, record.row());
      return;
    }
    candidates.erase(index);
  });
  if (consume) changes.end_loop();
  if (found && query_.parents_first) visit_hierarchy();
}

RunList RunBuilder::collect(Pass::Shape shape) {
  joinable_ = joinable_ && shape == Pass::Shape::runs;
  visit_candidates();
  return {buffer_.words.data(), count_, query_.stride};
}

bool RunBuilder::matches(Entity entity) const {
  const Chunk* chunk = world_.chunk_of(entity);
  if (query_.follows && !query_.changes->has(entity)) return false;
  if (chunk == nullptr) return query_.follows && query_.changes->takes_dead;
  return query_.filter.matches(*chunk->archetype) &&
         passes(*chunk, world_.entities.record(entity.index()).row());
}

void RunBuilder::visit_candidates() {
  if (query_.follows) return visit_changes();
  if (query_.parents_first) return visit_hierarchy();
  for (const std::uint32_t number : query_.row_tests) {
    const ResolvedTerm& term = query_.terms[number];
    if (term.kind != TermKind::with || !term.target) continue;
    const RelationStore& pairs = *term.component->pairs;
    return pairs.for_each(pairs.list(term.target, Side::target), Side::target,
                          [&](const Link& link) { visit(link.source); });
  }
  if (!visit_smallest_set()) visit_chunks(false);
}

inline bool RunBuilder::is_candidate(Entity entity) const {
  return !query_.follows || buffer_.candidates.contains(entity.index());
}

bool RunBuilder::visit_smallest_set() {
  const IndexSet* smallest = nullptr;
  std::size_t smallest_size = 0;
  for (const std::uint32_t number : query_.row_tests) {
    if (!is_needed(query_.terms[number].kind)) continue;
    const Component& component = *query_.terms[number].component;
    const std::size_t size = component.sparse ? component.sparse->size() : component.pairs->size();
    if (smallest != nullptr && size >= smallest_size) continue;
    smallest =
        component.sparse ? &component.sparse->members() : &component.pairs->members(Side::source);
    smallest_size = size;
  }
  if (smallest != nullptr && smallest_size == 0) return true;
  // Finding a member's row costs about as much as testing two rows in place.
  if (smallest == nullptr || 2 * smallest_size > query_.chunk_runs().rows()) return false;
  smallest->for_each([&](std::uint32_t index) { visit(world_.index.at(index)); });
  return true;
}

void RunBuilder::visit_chunks(bool roots_only) {
  const RunList runs = query_.chunk_runs();
  for (std::size_t run = 0; run < runs.count; ++run) {
    const Chunk& chunk = chunk_of_run(runs[run]);
    for (std::uint32_t row = 0; row < chunk.count; ++row) {
      if (roots_only &&
          (child_of_->pairs->members(Side::source).contains(chunk.entities[row].index()) ||
           !is_candidate(chunk.entities[row])))
        continue;
      if (passes(chunk, row)) emit(chunk, row);
    }
  }
}

void RunBuilder::visit_hierarchy() {
  visit_chunks(true);
  const RelationStore& pairs = *child_of_->pairs;
  std::vector<Entity>& parents = buffer_.frontier;
  parents.clear();
  pairs.members(Side::target).for_each([&](std::uint32_t index) {
    if (!pairs.members(Side::source).contains(index)) parents.push_back(world_.index.at(index));
  });
  for (std::size_t next = 0; next < parents.size(); ++next) {
    pairs.for_each(pairs.list_at(parents[next].index(), Side::target), Side::target,
                   [&](const Link& link) {
                     if (is_candidate(link.source)) visit(link.source);
                     if (pairs.members(Side::target).contains(link.source.index()))
                       parents.push_back(link.source);
                   });
  }
}

void RunBuilder::visit(Entity entity) {
  const Record record = world_.entities.record_of(entity);
  const Chunk* chunk = world_.entities.chunk_of(entity, record);
  if (chunk != nullptr && query_.filter.matches(*chunk->archetype) && passes(*chunk, record.row()))
    emit(*chunk, record.row());
}

inline bool RunBuilder::passes(const Chunk& chunk, std::uint32_t row) const {
  for (const std::uint32_t number : query_.row_tests) {
    if (!passes(number, chunk, row)) return false;
  }
  return true;
}

inline bool RunBuilder::passes(std::size_t number, const Chunk& chunk, std::uint32_t row) const {
  const ResolvedTerm& term = query_.terms[number];
  const Entity entity = chunk.entities[row];
  switch (term.kind) {
    case TermKind::without:
      return !term_present(term, chunk, row);
    case TermKind::any_of:
      do {
        if (term_present(query_.terms[number], chunk, row)) return true;
      } while (++number < query_.terms.size() && query_.terms[number].kind == TermKind::or_else);
      return false;
    case TermKind::parent:
      return parent_value(term, entity) != nullptr;
    default:
      return term_present(term, chunk, row);
  }
}

void* RunBuilder::parent_value(const ResolvedTerm& term, Entity entity) const {
  return value_of(world_, *term.component, first_target(*child_of_, entity));
}

void** RunBuilder::add_run() {
  const std::size_t end = ++count_ * query_.stride;
  if (buffer_.words.size() < end) buffer_.words.resize(2 * end);
  void** run = &buffer_.words[end - query_.stride];
  run[0] = count_word(1);
  return run;
}

// Hands over a full batch. The runs of one entity stay together.
void RunBuilder::end_entity() {
  if (take_ == nullptr || count_ < batch_runs) return;
  take_(context_, {buffer_.words.data(), std::exchange(count_, 0), query_.stride});
}

inline void RunBuilder::emit(const Chunk& chunk, std::uint32_t row) {
  const Entity* entity = chunk.entities + row;
  if (entity == std::exchange(next_in_run_, joinable_ ? entity + 1 : nullptr) && row != 0) {
    void*& count = buffer_.words[(count_ - 1) * query_.stride];
    count = static_cast<std::uint32_t*>(count) + 1;
    return;
  }
  end_entity();
  query_.fill_words(add_run(), &chunk, row);
  if (expands_) expand(run_header_words, chunk, row);
}

void RunBuilder::emit_dead(const Entity& entity) {
  end_entity();
  next_in_run_ = nullptr;
  void** run = add_run();
  run[1] = const_cast<Entity*>(&entity);
  query_.fill_words(run, nullptr, 0);
}

// Fills in the words of the last run from `word` on. A term with several values for the entity
// makes a copy of the run for each; one with none takes the run away.
void RunBuilder::expand(std::size_t word, const Chunk& chunk, std::uint32_t row) {
  const std::size_t stride = query_.stride;
  const Entity entity = chunk.entities[row];
  for (; word < stride; ++word) {
    const ResolvedTerm& term = query_.terms[word - run_header_words];
    if (term.kind == TermKind::parent || term.kind == TermKind::optional_parent) {
      buffer_.words[(count_ - 1) * stride + word] = parent_value(term, entity);
    } else if (term.kind == TermKind::pair || term.kind == TermKind::instance) {
      break;
    }
  }
  if (word == stride) return;

  // A run that is taken away stays in the buffer, so there is always one to copy from.
  std::size_t model = --count_;
  const auto with_value = [&](void* value) {
    void** run = add_run();
    if (count_ - 1 != model) std::copy_n(&buffer_.words[model * stride], stride, run);
    model = count_ - 1;
    run[word] = value;
    expand(word + 1, chunk, row);
  };
  const Component& component = *query_.terms[word - run_header_words].component;
  if (component.pairs) {
    component.pairs->for_each(component.pairs->list(entity, Side::source), Side::source,
                              [&](Link& link) { with_value(&link.pair); });
    return;
  }
  const TypeInfo& items = *component.type->fields.front().type;
  void* many = value_in(component, chunk, row);
  auto* first = static_cast<std::byte*>(items.operations.data(items, many));
  for (std::size_t at = 0, size = items.operations.size(items, many); at < size; ++at) {
    with_value(first + at * items.element->size);
  }
}

}  // namespace vitrine::detail::inline ecs
