#include "game/ecs/query/query_data.hpp"

#include "base/thread_end.hpp"
#include "game/ecs/operations.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

bool reads_column(TermKind kind) {
  return kind == TermKind::required || kind == TermKind::optional;
}

}  // namespace

void ArchetypeFilter::add(Component& component, ComponentMask& mask,
                          std::vector<Component*>& rest) {
  if (component.id < ComponentMask::width) {
    mask.set(component.id);
  } else {
    rest.push_back(&component);
  }
}

bool ArchetypeFilter::matches_rest(const Archetype& archetype) const {
  const auto present = [&](const Component* component) { return archetype.has(*component); };
  return std::ranges::all_of(required_, present) && std::ranges::none_of(excluded_, present) &&
         std::ranges::all_of(any_of_, [&](const std::vector<Component*>& group) {
           return std::ranges::any_of(group, present);
         });
}

ResolvedTerm resolve_term(WorldState& world, const TermSpec& spec) {
  ResolvedTerm term{spec.kind, spec.access,
                    spec.key != nullptr ? &resolve(world, *spec.key) : nullptr};
  if (term.kind == TermKind::resource) term.constant = term.component->resource;
  return term;
}

QueryData::QueryData(WorldState& owner, std::vector<ResolvedTerm> all_terms, std::size_t word_count,
                     bool is_cached)
    : world(&owner),
      cached(is_cached),
      stride(run_header_words + word_count),
      terms(std::move(all_terms)) {
  watch_for_thread_end();
  steps = {0, sizeof(Entity)};
  for (std::size_t number = 0; number < terms.size(); ++number) {
    const ResolvedTerm& term = terms[number];
    add_term(number);
    if (term.access == Access::write && term.component != nullptr)
      term.component->written_by_loops = true;
    if (number >= word_count) continue;
    if (term.kind == TermKind::entity) {
      steps.push_back(sizeof(Entity));
    } else {
      steps.push_back(reads_column(term.kind) ? term.component->size : 0);
    }
  }
  if (follows) follow_changes();
  filtered = filtered || !row_tests.empty();

  Component& disabled = resolve(owner, ComponentKey<Disabled>::key);
  for (Component* hidden : {&disabled, &resolve(owner, ComponentKey<Prefab>::key)}) {
    const bool asked_for = std::any_of(terms.begin(), terms.end(), [&](const ResolvedTerm& term) {
      return term.component == hidden ||
             (term.kind == TermKind::include_disabled && hidden == &disabled);
    });
    if (!asked_for) filter.exclude(*hidden);
  }
  place_in_cache_ = owner.queries->all.size();
  owner.queries->all.push_back(this);
}

QueryData::~QueryData() {
  if (world == nullptr) return;
  const auto lock = world->sections.lock_if_parallel();
  if (changes != nullptr) world->followers.release(*changes, site != 0);
  std::vector<QueryData*>& all = world->queries->all;
  VITRINE_ASSERT(all[place_in_cache_] == this, "a query knows its place in the cache");
  all[place_in_cache_] = all.back();
  all.back()->place_in_cache_ = place_in_cache_;
  all.pop_back();
}

void QueryData::add_term(std::size_t number) {
  const ResolvedTerm& term = terms[number];
  const auto test_rows = [&] { row_tests.push_back(static_cast<std::uint32_t>(number)); };
  switch (term.kind) {
    case TermKind::entity:
    case TermKind::or_else:
    case TermKind::include_disabled:
      break;
    case TermKind::instance:
      filtered = true;
      [[fallthrough]];
    case TermKind::required:
    case TermKind::with:
    case TermKind::pair:
      term.component->in_table ? filter.require(*term.component) : test_rows();
      break;
    case TermKind::optional:
      filtered = filtered || !term.component->in_table;
      break;
    case TermKind::without:
      term.component->in_table ? filter.exclude(*term.component) : test_rows();
      break;
    case TermKind::any_of:
      add_any_of(number);
      break;
    case TermKind::added:
    case TermKind::changed:
    case TermKind::removed:
      filtered = follows = true;
      break;
    case TermKind::parent:
      test_rows();
      [[fallthrough]];
    case TermKind::optional_parent:
    case TermKind::parents_first:
      resolve(*world, RelationKey<ChildOf>::key);
      parents_first = parents_first || term.kind == TermKind::parents_first;
      filtered = true;
      break;
    default:
      has_resources = has_resources || term.kind == TermKind::resource;
      return;
  }
  per_entity = true;
}

void QueryData::add_any_of(std::size_t first) {
  std::vector<Component*> group{terms[first].component};
  for (std::size_t next = first + 1; next < terms.size() && terms[next].kind == TermKind::or_else;
       ++next) {
    group.push_back(terms[next].component);
  }
  if (std::ranges::all_of(group, &Component::in_table)) {
    filter.require_any(std::move(group));
  } else {
    row_tests.push_back(static_cast<std::uint32_t>(first));
  }
}

void QueryData::follow_changes() {
  for (const ResolvedTerm& term : terms) {
    if (follows_changes(term.kind)) track_changes(*world, *term.component);
  }
  changes = &world->followers.add();
  changes->first_frame = world->frame;
  for (const ResolvedTerm& term : terms) {
    using enum TermKind;
    if (follows_changes(term.kind)) changes->add_term(term.kind, *term.component);
    if (term.kind == hears_restores || term.kind == rolls_back)
      changes->hears_restores = term.kind == hears_restores;
    if (term.access == Access::write && term.component != nullptr && term.component->options.saved)
      changes->note_use(Use::edits);
    if (is_needed(term.kind) || term.kind == added || term.kind == changed || term.kind == any_of ||
        term.kind == parent) {
      changes->takes_dead = false;
    }
  }
}

inline void QueryData::write_run(void** run, Chunk& chunk) const {
  run[0] = &chunk.count;
  if (!filtered) fill_words(run, &chunk, 0);
}

void QueryData::refresh() {
  const auto lock = world->sections.lock_if_parallel();
  if (!world->sections.parallel()) hear_news(*world);
  if (!dirty_.load(std::memory_order_relaxed)) return;
  match_new_archetypes();
  std::size_t count = 0;
  words_.resize(std::max(words_.size(), matched_.size() * stride));
  for (const Occupancy& entry : matched_) {
    for (Chunk* chunk : entry.archetype->used_chunks()) {
      if (words_.size() < (count + 1) * stride) words_.resize(2 * (count + 1) * stride);
      write_run(&words_[count++ * stride], *chunk);
    }
  }
  runs_ = {words_.data(), count, stride};
  ++revision_;
  dirty_.store(false, std::memory_order_release);
}

void QueryData::match_new_archetypes() {
  std::erase_if(matched_, [](const Occupancy& entry) { return !entry.current(); });
  const std::span<const Occupancy> log = world->tables.occupancies();
  auto entry = std::ranges::upper_bound(log, seen_order_, {}, &Occupancy::order);
  for (; entry != log.end(); ++entry) {
    if (filter.matches(entry->mask, *entry->archetype) && entry->current())
      matched_.push_back(*entry);
  }
  if (!log.empty()) seen_order_ = std::max(seen_order_, log.back().order);
}

void QueryData::forget_archetypes() {
  matched_ = {};
  words_ = {};
  runs_ = {};
  seen_order_ = 0;
  dirty_.store(true, std::memory_order_relaxed);
}

void QueryData::fill_words(void** run, const Chunk* chunk, std::uint32_t row) const {
  if (chunk != nullptr) run[1] = chunk->entities + row;
  for (std::size_t word = run_header_words; word < stride; ++word) {
    const ResolvedTerm& term = terms[word - run_header_words];
    if (term.kind == TermKind::entity) {
      run[word] = run[1];
    } else if (reads_column(term.kind)) {
      run[word] = chunk != nullptr ? value_in(*term.component, *chunk, row) : nullptr;
    } else {
      run[word] = term.constant;
    }
  }
}

void QueryData::require_resources() const {
  for (const ResolvedTerm& term : terms) {
    if (term.kind == TermKind::resource)
      require_resource(*world, *term.component->keys.front(), Access::read);
  }
}

void QueryData::note_tracked_writes(const RunList& runs) const {
  for (std::size_t word = run_header_words; word < stride; ++word) {
    const ResolvedTerm& term = terms[word - run_header_words];
    if (term.access != Access::write || term.component == nullptr) continue;
    if (runs.count != 0) world->edits.note_write(term.component);
    if (!term.component->tracker) continue;
    ChangeTracker& tracker = *term.component->tracker;
    for (std::size_t run = 0; run < runs.count; ++run) {
      if (runs[run][word] == nullptr) continue;
      for (const Entity entity :
           std::span{static_cast<const Entity*>(runs[run][1]), rows_of(runs[run])}) {
        tracker.suspect(entity.index());
      }
    }
  }
}

bool QueryData::splittable() const {
  const auto is_written = [&](const Component* component) {
    return std::any_of(terms.begin(), terms.end(), [&](const ResolvedTerm& term) {
      return term.component == component && term.access == Access::write;
    });
  };
  return !parents_first && std::none_of(terms.begin(), terms.end(), [&](const ResolvedTerm& term) {
    switch (term.kind) {
      case TermKind::resource:
        return term.access == Access::write;
      case TermKind::parent:
      case TermKind::optional_parent:
        return is_written(term.component);
      case TermKind::pair:
        return term.access == Access::write && term.component->options.symmetric &&
               term.component->size != 0;
      default:
        return false;
    }
  });
}

// Runs that are known to be stale are never read.
bool QueryData::validate() const {
  const auto matches = [&](const Archetype* archetype) { return filter.matches(*archetype); };
  if (dirty_ || std::ranges::any_of(world->tables.news, matches)) return true;
  std::vector<void*> words;
  world->tables.for_each_occupied([&](const Archetype& archetype) {
    if (!filter.matches(archetype)) return;
    for (Chunk* chunk : archetype.used_chunks()) {
      words.resize(words.size() + stride);
      write_run(&words[words.size() - stride], *chunk);
    }
  });
  return std::equal(words.begin(), words.end(), runs_[0], runs_[runs_.count]);
}

QueryCache::~QueryCache() {
  // The handles of the others may outlive the World.
  for (QueryData* query : all) {
    query->world = nullptr;
    if (query->cached) delete query;
  }
}

void hear_news(WorldState& world) {
  for (Archetype* archetype : world.tables.news) {
    archetype->noted = false;
    for (QueryData* query : world.queries->all) query->hear_of(*archetype);
  }
  world.tables.news.clear();
}

}  // namespace vitrine::detail::inline ecs
