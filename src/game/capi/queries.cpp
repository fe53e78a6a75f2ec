#include "base/guards.hpp"
#include "game/capi/boundary.hpp"

using namespace vitrine;
using namespace vitrine::capi;

namespace {

static_assert(VITRINE_REMOVED == int(QueryTerm::Use::removed) &&
              sizeof(Entity) == sizeof(vitrine_entity));

QueryTerm term_from(const vitrine_term& term) {
  const ComponentId id{term.component};
  if (term.use == VITRINE_WITH_PAIR || term.use == VITRINE_WITHOUT_PAIR) {
    return {id, term.use == VITRINE_WITH_PAIR ? QueryTerm::Use::with : QueryTerm::Use::without,
            Entity::from_bits(term.target)};
  }
  if (term.use == VITRINE_HEARS_RESTORES || term.use == VITRINE_ROLLS_BACK)
    refuse("VITRINE_HEARS_RESTORES and VITRINE_ROLLS_BACK must be the last term");
  if (term.use < 0 || term.use > VITRINE_REMOVED)
    refuse("no use of a term has the number " + std::to_string(term.use));
  return {id, static_cast<QueryTerm::Use>(term.use)};
}

const DynamicQuery& query_behind(const vitrine_query* query) {
  const std::optional<DynamicQuery>& held = given(query, "query")->query;
  if (!held) refuse("the query's World has been destroyed");
  return *held;
}

// Of its terms; 0 for a query that follows no changes.
std::uint64_t change_key_of(std::span<const QueryTerm> terms) {
  std::uint64_t key = 0;
  bool follows = false;
  for (const QueryTerm& term : terms) {
    follows = follows || term.use >= QueryTerm::Use::added;
    for (const std::uint64_t part : {static_cast<std::uint64_t>(term.component),
                                     static_cast<std::uint64_t>(term.use), term.target.bits()}) {
      key = (key ^ part) * 0x100000001B3 + 1;
    }
  }
  return follows ? key : 0;
}

// C++ knows such a query by its place in the source. Here it would see everything anew each time.
void refuse_if_made_each_frame(vitrine_world& world, std::uint64_t key) {
  const auto known = world.short_lived.find(key);
  if (known == world.short_lived.end() || known->second.frames < 2) return;
  refuse(
      "this query follows changes, but is made anew in frame after frame; create it once and keep "
      "it");
}

void note_end_of(const vitrine_query& query) {
  if (query.change_key == 0 || query.uses != 1) return;
  vitrine_world::ShortLived& known = query.owner->short_lived[query.change_key];
  if (std::exchange(known.last_frame, query.frame) != query.frame || known.frames == 0)
    ++known.frames;
}

}  // namespace

vitrine_status vitrine_query_create(vitrine_world* world, const vitrine_term* terms, size_t count,
                                    vitrine_query** query) {
  return call(__func__, [&] {
    World& own = world_of(world);
    given(query, "query");
    std::vector<QueryTerm> made;
    const std::int32_t last_use = count != 0 ? given(terms, "terms")[count - 1].use : VITRINE_READ;
    const bool decides = last_use == VITRINE_HEARS_RESTORES || last_use == VITRINE_ROLLS_BACK;
    for (std::size_t i = 0; i + (decides ? 1 : 0) < count; ++i) made.push_back(term_from(terms[i]));
    const std::uint64_t key = change_key_of(made);
    refuse_if_made_each_frame(*world, key);
    own.set_misuse_handler(throw_misuse);
    const detail::Cleanup put_back{[&] { own.set_misuse_handler(note_misuse); }};
    DynamicQuery asked = own.query(made, {});
    if (decides) asked = asked.hears_restores(last_use == VITRINE_HEARS_RESTORES);
    // Its first look gives it its name in saves, which so follows the order of creation.
    if (key != 0) static_cast<void>(asked.contains({}));
    auto handle = std::make_unique<vitrine_query>(vitrine_query{world, asked, key, own.frame()});
    world->queries.push_back(handle.get());
    *query = handle.release();
  });
}

vitrine_status vitrine_query_destroy(vitrine_query* query) {
  return call(__func__, [&] {
    if (query == nullptr) return;
    if (query->running) refuse("the query is running");
    if (query->owner != nullptr) {
      note_end_of(*query);
      std::erase(query->owner->queries, query);
    }
    delete query;
  });
}

vitrine_status vitrine_query_count(vitrine_query* query, size_t* count) {
  return call(__func__, [&] { *given(count, "count") = query_behind(query).count(); });
}

vitrine_status vitrine_query_run(vitrine_query* query, vitrine_rows_function function,
                                 void* context) {
  return call(__func__, [&] {
    const DynamicQuery& own = query_behind(query);
    if (function == nullptr) refuse("function is null");
    if (query->running) refuse("this query is running already; make a second one");
    ++query->uses;
    const detail::ScopedValue running{query->running, true};
    const detail::ScopedValue nested{query->owner->running_queries,
                                     query->owner->running_queries + 1};
    own.each_chunk([&](const QueryRun& run) {
      function(context, run.entities.size(),
               reinterpret_cast<const vitrine_entity*>(run.entities.data()), run.columns.data());
    });
  });
}
