// One query: its terms, the non-empty archetypes that match, and a ready-made run for each of their
// chunks. A loop over it reads that list and nothing else.
//
// Matching is incremental. The World keeps a log of archetypes as they become non-empty, and a
// query tests only the entries that are new to it. Empty archetypes cost it nothing.
#pragma once

#include "game/ecs/world_state.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace vitrine::detail::inline ecs {

struct ResolvedTerm {
  TermKind kind;
  Access access = Access::read;
  Component* component = nullptr;
  Entity target;
  void* constant = nullptr;  // The word of a term that is the same for every entity.
};

// The conditions that an archetype decides for all of its entities.
class ArchetypeFilter {
 public:
  void require(Component& component) { add(component, required_mask_, required_); }
  void exclude(Component& component) { add(component, excluded_mask_, excluded_); }
  void require_any(std::vector<Component*> components) { any_of_.push_back(std::move(components)); }

  [[nodiscard]] bool matches(const ComponentMask& mask, const Archetype& archetype) const {
    if (!mask.has_all(required_mask_) || mask.has_any(excluded_mask_)) return false;
    return (required_.empty() && excluded_.empty() && any_of_.empty()) || matches_rest(archetype);
  }
  [[nodiscard]] bool matches(const Archetype& archetype) const {
    return matches(archetype.mask, archetype);
  }

 private:
  static void add(Component& component, ComponentMask& mask, std::vector<Component*>& rest);
  [[nodiscard]] bool matches_rest(const Archetype& archetype) const;

  ComponentMask required_mask_;
  ComponentMask excluded_mask_;
  std::vector<Component*> required_;  // Those that the masks have no bit for.
  std::vector<Component*> excluded_;
  std::vector<std::vector<Component*>> any_of_;
};

struct RunList {
  void* const* words = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;

  [[nodiscard]] void* const* operator[](std::size_t run) const { return words + run * stride; }
  [[nodiscard]] std::size_t rows() const {
    std::size_t total = 0;
    for (std::size_t run = 0; run < count; ++run) total += rows_of((*this)[run]);
    return total;
  }
};

struct RunPosition {
  std::size_t run = 0;
  std::uint32_t row = 0;
};

// The chunk of a cached run, whose count word points to the chunk's first member.
inline Chunk& chunk_of_run(void* const* run) { return *static_cast<Chunk*>(run[0]); }

class QueryData : Immovable {
 public:
  // The first `word_count` terms get a word in each run.
  QueryData(WorldState& owner, std::vector<ResolvedTerm> all_terms, std::size_t word_count,
            bool is_cached);
  ~QueryData();

  // The runs of the matching chunks, before any row is tested.
  [[nodiscard]] RunList chunk_runs() {
    if (dirty_.load(std::memory_order_acquire) || !world->tables.news.empty()) [[unlikely]] {
      refresh();
    }
    return runs_;
  }
  [[nodiscard]] std::span<const Occupancy> archetypes() {
    static_cast<void>(chunk_runs());
    return matched_;
  }
  // Changes whenever the runs do.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  void hear_of(const Archetype& archetype) {
    if (filter.matches(archetype)) dirty_.store(true, std::memory_order_relaxed);
  }
  void forget_archetypes();

  // Writes the words for the rows from `row` on. A null chunk stands for a destroyed entity.
  void fill_words(void** run, const Chunk* chunk, std::uint32_t row) const;
  // Reports a resource that is missing.
  void require_resources() const;
  // Marks what a loop over the runs may have written, for change filters.
  void note_writes(const RunList& runs) const {
    if (!world->registry.tracked.empty()) [[unlikely]] {
      note_tracked_writes(runs);
    }
  }
  // Whether threads may share out its rows without touching each other's data.
  [[nodiscard]] bool splittable() const;
  [[nodiscard]] bool validate() const;

  WorldState* world;  // Null once the World is gone.
  const bool cached;  // Owned by the World, and shared by all who ask for the same terms.
  const std::size_t stride;
  bool per_entity = false;  // False for a system that runs once.
  bool filtered = false;    // Rows must be tested or gathered one by one.
  bool follows = false;     // Some term follows changes.
  bool has_resources = false;
  bool parents_first = false;
  std::atomic<int> handles = 0;

  const std::vector<ResolvedTerm> terms;
  ChangeFollower* changes = nullptr;  // The World owns it, and may exchange it at the first look.
  std::uint64_t site = 0;             // A hash of where such a query was made.
  std::vector<std::uint32_t> row_tests;  // The terms that the filter does not decide.
  std::vector<std::size_t> steps;        // For each word, the bytes from one row to the next.
  ArchetypeFilter filter;
  FlatMap<QueryData*> refinements;

 private:
  void add_term(std::size_t number);
  void add_any_of(std::size_t first);
  void follow_changes();
  void write_run(void** run, Chunk& chunk) const;
  void refresh();
  void match_new_archetypes();
  void note_tracked_writes(const RunList& runs) const;

  std::atomic<bool> dirty_ = true;
  RunList runs_;
  std::vector<void*> words_;
  std::vector<Occupancy> matched_;
  std::uint64_t seen_order_ = 0;
  std::uint64_t revision_ = 0;
  std::size_t place_in_cache_;
};

// Room for the runs of a filtered query.
struct RunBuffer {
  std::vector<void*> words;
  std::vector<Entity> frontier;
  IndexSet candidates;
  std::vector<Entity> gone;
  EditWatches::Watch watch;
};

struct QueryCache {
  // What a loop's body costs, for deciding whether threads are worth it.
  struct Cost {
    double ns_per_row = 0;
    std::uint32_t calls = 0;
  };

  ~QueryCache();

  std::vector<QueryData*> all;
  FlatMap<QueryData*> by_signature;
  std::vector<std::unique_ptr<RunBuffer>> spare_buffers;
  FlatMap<Cost> costs;
  std::vector<RunPosition> cuts;
  std::vector<Archetype*> matched;  // By the bulk change in progress.
};

// Whether only entities that have the term's component can match.
[[nodiscard]] inline bool is_needed(TermKind kind) {
  return kind == TermKind::required || kind == TermKind::with || kind == TermKind::pair ||
         kind == TermKind::instance;
}

[[nodiscard]] ResolvedTerm resolve_term(WorldState& world, const TermSpec& spec);

// Tells every query which archetypes have changed.
void hear_news(WorldState& world);

}  // namespace vitrine::detail::inline ecs
