// Making queries, refining them, and asking them about their matches.
#include "game/ecs/operations.hpp"
#include "game/ecs/query/query_data.hpp"
#include "game/ecs/query/run_builder.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

// A query that remembers something, or names an entity, belongs to its handles.
bool is_shareable(const ResolvedTerm& term) {
  return !follows_changes(term.kind) && !term.target &&
         (term.component == nullptr || term.component->role != Role::group);
}

QueryData* query_for(WorldState& world, const QuerySignature& signature) {
  const auto lock = world.sections.lock_if_parallel();
  const auto address = reinterpret_cast<std::uintptr_t>(&signature);
  QueryData** known = world.queries->by_signature.find(address);
  QueryData* query = known != nullptr ? *known : nullptr;
  if (query == nullptr) {
    std::vector<ResolvedTerm> terms;
    for (const TermSpec& spec : std::span{signature.terms, signature.count}) {
      if (spec.kind >= TermKind::world)
        fail_misuse(world, {"only a system can ask for World, Commands, Time, events or a Query"});
      terms.push_back(resolve_term(world, spec));
    }
    const bool shareable = std::all_of(terms.begin(), terms.end(), is_shareable);
    query = new QueryData{world, std::move(terms), signature.count, shareable};
    if (!shareable) return query;
    world.pins.pin(&signature);
    world.queries->by_signature[address] = query;
  }
  publish_key(world, signature, query);
  return query;
}

QueryData* cached_query_for(Core& core, const QuerySignature& signature) {
  void* known = core.keys.find(signature).object;
  return known != nullptr ? static_cast<QueryData*>(known) : query_for(state_of(core), signature);
}

ResolvedTerm filter_term(WorldState& world, TermKind kind, Component* component, Entity target) {
  if (target && component->options.grouped)
    return {kind, Access::read, &world.registry.group(*component, target)};
  return {kind, Access::read, component, target};
}

ResolvedTerm dynamic_term(WorldState& world, const QueryTerm& term) {
  using enum QueryTerm::Use;
  const auto usable = [&](std::initializer_list<Role> roles) {
    Component* component = require_component(world, "query", term.component, roles);
    if (component == nullptr) fail_misuse(world, {"query: a term cannot be used"});
    return component;
  };
  if (term.use == with || term.use == without) {
    Component* component = term.target ? usable({Role::relation})
                                       : usable({Role::component, Role::tag, Role::relation});
    const TermKind kind = term.use == with ? TermKind::with : TermKind::without;
    return filter_term(world, kind, component, term.target);
  }
  TermKind kind = TermKind::required;
  if (term.use == read_optional || term.use == write_optional) kind = TermKind::optional;
  if (term.use == added) kind = TermKind::added;
  if (term.use == changed) kind = TermKind::changed;
  if (term.use == removed) kind = TermKind::removed;
  const bool writes = term.use == write || term.use == write_optional;
  return {kind, writes ? Access::write : Access::read, usable({Role::component, Role::tag})};
}

QueryData* dynamic_query(WorldState& world, std::span<const QueryTerm> terms) {
  const auto lock = world.sections.lock_if_parallel();
  std::vector<ResolvedTerm> resolved;
  for (const QueryTerm& term : terms) resolved.push_back(dynamic_term(world, term));
  return new QueryData{world, std::move(resolved), terms.size(), false};
}

QueryData* refine(QueryData& base, const ResolvedTerm& term) {
  const bool shareable = base.cached && is_shareable(term);
  const std::uint64_t key = std::uint64_t{static_cast<std::uint8_t>(term.kind)} << 32 |
                            (term.component != nullptr ? term.component->id : 0);
  if (QueryData** known = shareable ? base.refinements.find(key) : nullptr) return *known;
  std::vector<ResolvedTerm> terms = base.terms;
  terms.push_back(term);
  auto* query =
      new QueryData{*base.world, std::move(terms), base.stride - run_header_words, shareable};
  query->site = base.site;
  if (shareable) base.refinements[key] = query;
  return query;
}

}  // namespace

QueryHandle::QueryHandle(Core& core, const QuerySignature& signature)
    : QueryHandle(cached_query_for(core, signature)) {}

QueryHandle::QueryHandle(Core& core, const QuerySignature& signature, const CallSite& site)
    : QueryHandle(query_for(state_of(core), signature)) {
  data_->site = hash_site(site);
}

QueryHandle::QueryHandle(Core& core, std::span<const QueryTerm> terms, const CallSite& site)
    : QueryHandle(dynamic_query(state_of(core), terms)) {
  if (data_->changes != nullptr) data_->site = hash_site(site);
}

QueryHandle::QueryHandle(QueryData* data) : data_(data), counted_(!data->cached) {
  if (counted_) retain();
}

void QueryHandle::retain() const { data_->handles.fetch_add(1, std::memory_order_relaxed); }

void QueryHandle::release() const {
  if (data_->handles.fetch_sub(1, std::memory_order_acq_rel) == 1) delete data_;
}

QueryHandle QueryHandle::refined(TermKind kind, const TypeKey* key, Entity target) const {
  WorldState& world = *data_->world;
  const auto lock = world.sections.lock_if_parallel();
  return QueryHandle{refine(
      *data_, filter_term(world, kind, key != nullptr ? &resolve(world, *key) : nullptr, target))};
}

QueryHandle QueryHandle::refined(TermKind kind, ComponentId component, Entity target) const {
  WorldState& world = *data_->world;
  const auto lock = world.sections.lock_if_parallel();
  const auto use = kind == TermKind::with ? QueryTerm::Use::with : QueryTerm::Use::without;
  return QueryHandle{refine(*data_, dynamic_term(world, {component, use, target}))};
}

QueryHandle QueryHandle::following(TermKind kind, const TypeKey& key, const CallSite& site) const {
  QueryHandle query = refined(kind, &key);
  query.data_->site = hash_site(site);
  return query;
}

std::size_t QueryHandle::count() const {
  if (!data_->filtered) return data_->chunk_runs().rows();
  std::size_t count = 0;
  for_each_match(*data_, RunBuilder::Changes::peek,
                 [&](std::span<const Entity> entities) { count += entities.size(); });
  return count;
}

bool QueryHandle::contains(Entity entity) const {
  const BorrowedBuffer buffer{*data_->world};
  if (data_->follows) settle_followed(*data_, entity);
  return RunBuilder{*data_, *buffer, RunBuilder::Changes::glance}.matches(entity);
}

std::vector<Entity> QueryHandle::entities() const {
  std::vector<Entity> all;
  for_each_match(*data_, RunBuilder::Changes::peek, [&](std::span<const Entity> entities) {
    all.insert(all.end(), entities.begin(), entities.end());
  });
  return all;
}

}  // namespace vitrine::detail::inline ecs

namespace vitrine {

DynamicQuery World::query(std::span<const QueryTerm> terms, detail::CallSite site) {
  return DynamicQuery{{*core_, terms, site}};
}

}  // namespace vitrine
