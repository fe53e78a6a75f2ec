#include "game/ecs/save/rollback.hpp"

#include "base/lists.hpp"
#include "game/ecs/save/unsaved_values.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/losses.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

template <class F>
void for_each_owner(const Block& block, F visit) {
  for (std::size_t row = 0; row < block.rows; ++row) {
    visit(block.entities.empty() ? Entity{} : block.entities[row],
          block.targets.empty() ? Entity{} : block.targets[row]);
  }
}

// "2 went back only in part, and 1 (#7) came back partly blank"
std::string outcome_text(const Component& component, const Unrestored& values, bool overlaid) {
  constexpr std::size_t most_named = 3;
  std::string text;
  if (values.kept != 0) {
    text = std::to_string(values.kept) + (overlaid ? " went back only in part" : " stayed as now");
  }
  if (values.lost.empty()) return text;
  text += (text.empty() ? "" : ", and ") + std::to_string(values.lost.size());
  if (values.lost.front()) {
    for (std::size_t at = 0; at < std::min(values.lost.size(), most_named); ++at)
      text += (at == 0 ? " (" : ", ") + to_string(values.lost[at]);
    text += values.lost.size() > most_named ? ", ...)" : ")";
  }
  const bool is_made = !component.events && (overlaid || component.role != Role::resource);
  if (!is_made || !can_construct(*component.type)) return text + " went missing";
  return text + (overlaid ? " came back partly blank" : " came back blank");
}

}  // namespace

Rollback::Rollback(WorldState& world, const Snapshot& snapshot,
                   std::shared_ptr<const KeptValues> kept)
    : world_(world), snapshot_(snapshot), kept_(std::move(kept)) {
  if (!kept_) return;
  // Events that have been sent since must go, also if the snapshot has none of their type.
  for (Component* event : world.registry.event_queues) {
    if (!event->options.saved && comeback_of(*event) != Comeback::part &&
        why_left_alone(*event).empty())
      plans_.push_back({event, Treatment::revived});
  }
}

Status Rollback::plan(ComponentIndex index, Component& component, bool checks_values) {
  if (component.size == 0 && component.role != Role::resource) return {};
  const bool is_cut = kept_ && has_loss(snapshot_, index, Loss::too_large);
  if (component.options.saved && !is_cut && (!kept_ || kept_->find(component) == nullptr))
    return {};
  std::erase_if(plans_, [&](const Plan& plan) { return plan.component == &component; });
  Plan& plan = plans_.emplace_back(Plan{&component});
  for (const BlockRun& run : block_runs(snapshot_)) {
    const auto place = std::ranges::find(run.components, index);
    if (place == run.components.end()) continue;
    const auto column = static_cast<std::size_t>(place - run.components.begin());
    for (const Block& block : run.blocks) plan.blocks.emplace_back(&block, &block.columns[column]);
  }
  const Comeback way = choose_way(plan);
  if (is_cut && plan.copies == nullptr) {
    plan.treatment = Treatment::left;
    plan.why = "it cannot be copied, and a value is too large or too deep for a snapshot";
  }
  if (plan.treatment == Treatment::left || component.size == 0) return {};
  Result<ValueReviver> reviver = ValueReviver::make(
      *snapshot_.schema, snapshot_.schema->components[index].type, *component.type, way);
  if (!reviver) return reviver.error();
  plan.reviver = *std::move(reviver);
  for (const auto& [block, column] : plan.blocks) {
    if (!checks_values) break;
    if (Status fits = plan.reviver->check(*column, block->rows); !fits) return fits;
  }
  return {};
}

// It sets the treatment too.
Comeback Rollback::choose_way(Plan& plan) const {
  Component& component = *plan.component;
  const KeptValues::Column* kept = kept_of(component);
  plan.why = why_left_alone(component);
  if (plan.why.empty() && kept == nullptr) plan.why = "this World has no copy of it";
  if (!plan.why.empty() && !component.options.saved) return Comeback::part;

  const Comeback way = comeback_of(component);
  if (plan.why.empty()) {
    if (way == Comeback::part) {
      plan.why = why_only_in_part(*component.type);
    } else if (!can_move(*component.type) && !component.sparse) {
      plan.why = "it cannot be moved";
    } else if (way == Comeback::copy && !find_copies(plan, *kept)) {
      plan.why = "this World has no copy of it";
    } else {
      plan.treatment = Treatment::revived;
      return way;
    }
  }
  if (component.options.saved || !component.events) plan.treatment = Treatment::overlaid;
  return Comeback::part;
}

// False unless the copies are of just the snapshot's rows.
bool Rollback::find_copies(Plan& plan, const KeptValues::Column& kept) {
  std::size_t rows = 0;
  std::uint64_t owners = 0;
  for (const auto& [block, column] : plan.blocks) {
    plan.first_copies[column] = rows;
    rows += block->rows;
    for_each_owner(*block,
                   [&](Entity one, Entity target) { owners = hash_owner(owners, one, target); });
  }
  if (!kept.copies || kept.copies->size() != rows || kept.owners != owners) return rows == 0;
  plan.copies = kept.copies.get();
  return true;
}

const Rollback::Plan* Rollback::plan_for(const Component& component) const {
  return first_with(plans_, &Plan::component, &component);
}

Treatment Rollback::treatment(const Component& component) const {
  if (leaves_unsaved_ && !component.options.saved) return Treatment::left;
  if (const Plan* plan = plan_for(component)) return plan->treatment;
  return component.options.saved ? Treatment::loaded : Treatment::left;
}

bool Rollback::changes_unseen(const Component& component) const {
  const Plan* plan = plan_for(component);
  return plan != nullptr && plan->copies != nullptr;
}

void Rollback::construct(const Component& component, const Column& column, std::size_t first,
                         std::size_t count, void* memory, value::SharedObjects& shared) const {
  const Plan& plan = *plan_for(component);
  const void* copies =
      plan.copies != nullptr ? plan.copies->at(plan.first_copies.at(&column) + first) : nullptr;
  plan.reviver->construct(column, first, count, copies, memory, shared);
}

void Rollback::overlay(const Component& component, const Column& column, std::size_t row,
                       void* object, value::SharedObjects& shared) const {
  plan_for(component)->reviver->overlay(column, row, object, shared);
}

void Rollback::lend_objects(value::SharedObjects& shared) const {
  if (!kept_) return;
  for (const auto& [component, arrangement] : kept_->arrangements) arrangement.lend_objects(shared);
}

void Rollback::order_tables() const {
  if (kept_) kept_->order_tables(world_);
}

bool Rollback::still_has(const Plan& plan, Entity entity, Entity target) const {
  const Component& component = *plan.component;
  if (component.events) return plan.treatment == Treatment::left;
  if (!component.pairs) return value_of(world_, component, entity) != nullptr;
  return can_move(*component.type) && component.pairs->find(entity, target) != no_link;
}

std::vector<Unrestored> Rollback::list_unrestored() const {
  std::vector<Unrestored> all;
  for (const Plan& plan : plans_) {
    const Component& component = *plan.component;
    if (plan.treatment == Treatment::revived || component.size == 0) continue;
    // Of values that were not meant to go back, only the loss is news.
    const bool is_left = plan.treatment == Treatment::left;
    const bool meant_to_stay = is_left && (!kept_ || component.options.rolled_back == false);
    if (meant_to_stay && (is_blank_on_load(component) || component.role == Role::resource))
      continue;
    Unrestored values{.component = static_cast<ComponentId>(component.id)};
    for (const auto& [block, column] : plan.blocks) {
      for_each_owner(*block, [&](Entity entity, Entity target) {
        if (!still_has(plan, entity, target)) return values.lost.push_back(entity);
        values.kept += meant_to_stay ? 0 : 1;
      });
    }
    if (values.kept == 0 && values.lost.empty()) continue;
    values.message =
        component.name + ", because " + plan.why + ": " + outcome_text(component, values, !is_left);
    all.push_back(std::move(values));
  }
  return all;
}

std::string unrestored_text(std::span<const Unrestored> all) {
  std::string text;
  for (const Unrestored& values : all) text += (text.empty() ? "" : "; ") + values.message;
  return text;
}

}  // namespace vitrine::detail::inline ecs
