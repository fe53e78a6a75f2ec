// Carries values over to a type that was redefined. Unlike loading a save, it cannot fail: what
// does not fit keeps the new type's initial value, and the user is told.
#include "game/value/migration.hpp"
#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"

namespace vitrine::detail::inline ecs {
namespace {

using Step = value::MigrationStep<value::LiveType>;

// A part whose old type cannot become its new one at all, as text cannot become a number.
const Step* find_mismatch(const Step& root) {
  std::vector<const Step*> steps{&root};
  const auto reach = [&](const Step* step) {
    if (step != nullptr && !contains(steps, step)) steps.push_back(step);
  };
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const Step& step = *steps[at];
    if (step.action == Step::Action::keep_default && step.may_refuse) return &step;
    for (const Step::Field& field : step.fields) reach(field.step);
    reach(step.element);
  }
  return nullptr;
}

// Returns how many the new options leave no room for.
template <class F>
std::size_t migrate_pairs(WorldState& world, Component& from, Component& to, F carry) {
  const auto links = from.pairs->in_order(from.options.exclusive);
  for (const Link* link : links) {
    const Entity target = link->pair.target;
    if (to.options.acyclic && to.pairs->leads_to(target, link->source, to.options.exclusive))
      continue;
    if (to.options.symmetric && to.pairs->find(link->source, target) != no_link) continue;
    relate_now(world, to, link->source, target, ValueSource::fresh());
    carry(link->pair.data, to.pairs->link(to.pairs->find(link->source, target)).pair.data);
  }
  const auto dropped = std::ranges::count_if(links, [&](const Link* link) {
    return to.pairs->find(link->source, link->pair.target) == no_link;
  });
  unrelate_all_now(world, from);
  return static_cast<std::size_t>(dropped);
}

template <class F>
void migrate_holders(WorldState& world, Component& from, Component& to, F carry) {
  std::vector<Entity> holders;
  if (from.has_resource) holders.emplace_back();
  for_each_holder(world, from, [&](Entity entity, const void*) { holders.push_back(entity); });
  for (const Entity entity : holders) {
    set_now(world, to, entity, ValueSource::fresh());
    carry(value_of(world, from, entity), value_of(world, to, entity));
    remove_now(world, from, entity);
  }
}

}  // namespace

void migrate_values(WorldState& world, Component& from, Component& to) {
  const Hold hold{world};
  const auto filling = world.lifecycle.fill();
  value::Migration<value::LiveType> migration;
  static_cast<void>(migration.match(*from.type, *to.type));
  value::SharedObjects shared;
  std::optional<std::string> mismatch;
  if (const Step* step = find_mismatch(migration.root()))
    mismatch = std::string(step->old->name) + " cannot become " + std::string(step->live->name);
  std::size_t reset = 0;
  std::string reason;
  const auto carry = [&](void* source, void* target) {
    if (source == nullptr || target == nullptr) return;
    std::optional<std::string> misfit = mismatch;
    if (!misfit && migration.may_refuse()) misfit = migration.misfit({*from.type, source}, shared);
    if (misfit && reset++ == 0) reason = *misfit;
    migration.assign({*from.type, source}, target, shared);
  };
  std::size_t dropped = 0;
  if (from.events) {
    dropped = static_cast<std::size_t>(from.events->end() - from.events->first());
    from.events->clear();
  } else if (from.pairs) {
    dropped = migrate_pairs(world, from, to, carry);
  } else {
    migrate_holders(world, from, to, carry);
  }
  std::string losses;
  if (reset != 0)
    losses =
        "reset what did not fit in " + std::to_string(reset) + " of its values (" + reason + ")";
  if (dropped != 0) {
    losses += (reset != 0 ? " and dropped " : "dropped ") + std::to_string(dropped) +
              (from.events ? " of its events" : " of its pairs");
  }
  if (!losses.empty()) world.audience.warn({"redefining ", from.name, " ", losses});
}

}  // namespace vitrine::detail::inline ecs
