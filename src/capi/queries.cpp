#include "capi/boundary.hpp"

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
  if (term.use < 0 || term.use > VITRINE_REMOVED)
    refuse("no use of a term has the number " + std::to_string(term.use));
  return {id, static_cast<QueryTerm::Use>(term.use)};
}

const DynamicQuery& query_behind(const vitrine_query* query) {
  const std::optional<DynamicQuery>& held = given(query, "query")->query;
  if (!held) refuse("the query's World has been destroyed");
  return *held;
}

class ThrowingMisuse {
 public:
  explicit ThrowingMisuse(World& world) : world_(world) { world_.set_misuse_handler(throw_misuse); }
  ~ThrowingMisuse() { world_.set_misuse_handler(note_misuse); }

 private:
  World& world_;
};

class RunningQuery {
 public:
  explicit RunningQuery(vitrine_query& query) : query_(query) {
    if (query_.running) refuse("this query is running already; make a second one");
    query_.running = true;
    ++query_.owner->running_queries;
  }
  ~RunningQuery() {
    query_.running = false;
    --query_.owner->running_queries;
  }

 private:
  vitrine_query& query_;
};

}  // namespace

vitrine_status vitrine_query_create(vitrine_world* world, const vitrine_term* terms, size_t count,
                                    vitrine_query** query) {
  return call(__func__, [&] {
    World& own = world_of(world);
    given(query, "query");
    std::vector<QueryTerm> made;
    for (std::size_t i = 0; i < count; ++i) made.push_back(term_from(given(terms, "terms")[i]));
    const ThrowingMisuse throwing(own);
    auto handle = std::make_unique<vitrine_query>(vitrine_query{world, own.query(made)});
    world->queries.push_back(handle.get());
    *query = handle.release();
  });
}

vitrine_status vitrine_query_destroy(vitrine_query* query) {
  return call(__func__, [&] {
    if (query == nullptr) return;
    if (query->running) refuse("the query is running");
    if (query->owner != nullptr) std::erase(query->owner->queries, query);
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
    const RunningQuery running(*query);
    own.each_chunk([&](const QueryRun& run) {
      function(context, run.entities.size(),
               reinterpret_cast<const vitrine_entity*>(run.entities.data()), run.columns.data());
    });
  });
}
