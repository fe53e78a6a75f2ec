// Makes the runs of a query whose rows must be tested one by one: sparse components, relations,
// change filters. It starts from whichever set of candidates is likely the smallest, and joins
// neighbouring rows into one run where the terms allow it.
#pragma once

#include "game/ecs/query/query_data.hpp"

#include <cstddef>
#include <cstdint>

namespace vitrine::detail::inline ecs {

// The count word of a run of this many rows.
[[nodiscard]] void* count_word(std::size_t rows);

[[nodiscard]] RunBuffer* borrow_buffer(WorldState& world);
void return_buffer(WorldState& world, RunBuffer* buffer);

class BorrowedBuffer : Immovable {
 public:
  explicit BorrowedBuffer(WorldState& world) : world_(&world), buffer_(borrow_buffer(world)) {}
  ~BorrowedBuffer() { return_buffer(*world_, buffer_); }

  RunBuffer& operator*() const { return *buffer_; }

 private:
  WorldState* world_;
  RunBuffer* buffer_;
};

// Looks for writes to what the query follows, in all entities or in one. It does nothing where
// threads may be running; whoever starts them has done it.
void settle_followed(QueryData& query, Entity only = {});

class RunBuilder {
 public:
  // A glance looks for no new writes, and so has no bearing on what a later loop finds.
  enum class Changes : std::uint8_t { glance, peek, consume };

  RunBuilder(QueryData& query, RunBuffer& buffer, Changes changes);

  // The runs last as long as the buffer is not used again.
  [[nodiscard]] RunList collect(Pass::Shape shape = Pass::Shape::runs);
  // Calls take(runs) for each batch, which is small enough to stay in the cache.
  template <class F>
  void stream(F take) {
    context_ = &take;
    take_ = [](void* context, const RunList& runs) { (*static_cast<F*>(context))(runs); };
    take(collect());
  }
  [[nodiscard]] bool matches(Entity entity) const;

 private:
  void look_at_changes();
  void visit_changes();
  [[nodiscard]] std::uint64_t may_pass(std::size_t word) const;

  void visit_candidates();
  bool visit_smallest_set();
  void visit_chunks(bool roots_only);
  void visit_hierarchy();
  void visit(Entity entity);

  [[nodiscard]] bool passes(const Chunk& chunk, std::uint32_t row) const;
  [[nodiscard]] bool passes(std::size_t term, const Chunk& chunk, std::uint32_t row) const;
  [[nodiscard]] bool is_candidate(Entity entity) const;
  [[nodiscard]] void* parent_value(const ResolvedTerm& term, Entity entity) const;

  void emit(const Chunk& chunk, std::uint32_t row);
  void emit_dead(const Entity& entity);
  void expand(std::size_t word, const Chunk& chunk, std::uint32_t row);
  void** add_run();
  void end_entity();

  QueryData& query_;
  WorldState& world_;
  RunBuffer& buffer_;
  Changes changes_;
  const Component* child_of_ = nullptr;
  bool joinable_ = true;
  bool expands_ = false;
  std::size_t count_ = 0;
  const Entity* next_in_run_ = nullptr;
  void (*take_)(void* context, const RunList& runs) = nullptr;
  void* context_ = nullptr;
};

// Calls visit(entities) until it has had each matching entity once.
template <class F>
void for_each_match(QueryData& query, RunBuilder::Changes changes, F visit) {
  const auto visit_runs = [&](const RunList& runs) {
    for (std::size_t run = 0; run < runs.count; ++run) {
      if (run != 0 && runs[run][1] == runs[run - 1][1]) continue;
      visit(std::span{static_cast<const Entity*>(runs[run][1]), rows_of(runs[run])});
    }
  };
  if (!query.filtered) return visit_runs(query.chunk_runs());
  const BorrowedBuffer buffer{*query.world};
  RunBuilder{query, *buffer, changes}.stream(visit_runs);
}

}  // namespace vitrine::detail::inline ecs
