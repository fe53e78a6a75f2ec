// Checks the World's structures against each other. The property tests call it after every step.
#include "game/ecs/query/query_data.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

class Validator {
 public:
  explicit Validator(const WorldState& world) : world_(world) {}

  Status run() {
    for (const auto& archetype : world_.graph.all()) check_archetype(*archetype);
    std::size_t logged = 0;
    world_.tables.for_each_occupied([&](const Archetype&) { ++logged; });
    expect(logged == occupied_, "the log of non-empty archetypes is incomplete");
    check_slots();
    world_.registry.for_each([&](const Component& component) { check_component(component); });
    for (const QueryData* query : world_.queries->all)
      expect(query->validate(), "a query's runs are not those of its matching chunks");
    expect(world_.commands.validate(), "the promised handles are not those of the commands");
    expect(!world_.idle() || world_.commands.empty(), "a command has outlasted every loop");
    return problem_.empty() ? Status{} : Error{problem_};
  }

 private:
  void expect(bool holds, std::string_view problem) {
    if (!holds && problem_.empty()) problem_ = problem;
  }

  void claim(Entity entity) {
    expect(entity.index() < world_.entities.next_unused && !claimed_.contains(entity.index()),
           "a slot is used twice, or was never handed out");
    claimed_.insert(entity.index());
    ++claims_;
  }

  void check_archetype(const Archetype& archetype) {
    occupied_ += archetype.used != 0 ? 1 : 0;
    expect((archetype.order != 0) == (archetype.used != 0),
           "an archetype's order does not fit its rows");
    expect(archetype.last ==
                   (archetype.used != 0 ? archetype.chunks[archetype.used - 1] : &full_chunk) ||
               archetype.last->capacity == 0,
           "an archetype's last chunk is wrong");
    expect(!archetype.hooked || archetype.open->capacity == 0, "a spawn can bypass its observers");
    std::size_t capacity = 0;
    for (std::size_t at = 0; at < archetype.chunks.size(); ++at) {
      const Chunk& chunk = *archetype.chunks[at];
      capacity += chunk.capacity;
      expect(chunk.archetype == &archetype && chunk.count <= chunk.capacity,
             "a chunk is not its archetype's, or is overfull");
      expect((chunk.count != 0) == (at < archetype.used),
             "a used chunk is empty, or a spare one is not");
      check_chunk(chunk);
    }
    expect(capacity == archetype.capacity, "an archetype's capacity is wrong");
  }

  void check_chunk(const Chunk& chunk) {
    const Archetype& archetype = *chunk.archetype;
    for (std::size_t column = 0; column < archetype.columns.size(); ++column) {
      const Component& component = *archetype.columns[column].component;
      expect(value_in(component, chunk, 0) == chunk.columns[column],
             "a component's base is not its column");
      expect(reinterpret_cast<std::uintptr_t>(chunk.columns[column]) %
                     std::max(component.type->alignment, Allocator::line) ==
                 0,
             "a column is not aligned");
    }
    for (std::uint32_t row = 0; row < chunk.count; ++row) {
      const Entity entity = chunk.entities[row];
      claim(entity);
      expect(world_.chunk_of(entity) == &chunk && world_.entities.record_of(entity).row() == row,
             "a record does not lead to its row");
      for (const Component* group : archetype.components) {
        expect(group->group_of == nullptr ||
                   group->group_of->pairs->find(entity, group->target) != no_link,
               "a group has no pair");
      }
    }
  }

  void check_slots() {
    expect(claims_ == world_.entities.alive, "the count of entities is wrong");
    std::vector<std::span<const Entity>> dead = world_.index.free_handles();
    dead.push_back(world_.index.retired());
    for (const std::span<const Entity> handles : dead) {
      for (const Entity entity : handles) {
        claim(entity);
        expect(!world_.alive(world_.index.at(entity.index())), "a free slot looks alive");
      }
    }
    world_.commands.promised_slots().for_each([&](std::uint32_t index) { claim({index, 0}); });
    expect(claims_ == world_.entities.next_unused, "a slot is neither in use nor free");
  }

  void check_component(const Component& component) {
    for (std::uint32_t id = 0; id < component.bases.size(); ++id) {
      const Archetype* archetype =
          id < world_.entities.chunk_count ? world_.entities.chunks[id]->archetype : nullptr;
      expect(
          (component.bases[id] != nullptr) == (archetype != nullptr && archetype->has(component)),
          "a component has a stale base");
    }
    if (component.sparse) {
      std::size_t members = 0;
      for_each_holder(world_, component, [&](Entity entity, void*) {
        ++members;
        expect(world_.alive(entity), "a dead entity has a sparse component");
      });
      expect(members == component.sparse->size(), "a sparse set's size is wrong");
    }
    if (component.pairs) {
      check_pairs(component, Side::source);
      check_pairs(component, Side::target);
    }
  }

  void check_pairs(const Component& relation, Side side) {
    const RelationStore& pairs = *relation.pairs;
    std::size_t links = 0;
    pairs.members(side).for_each([&](std::uint32_t index) {
      const RelationStore::List list = pairs.list_at(index, side);
      expect(!relation.options.exclusive || side == Side::target || list.size == 1,
             "an exclusive relation has several targets");
      pairs.for_each(list, side, [&](const Link& link) {
        ++links;
        expect(link.end(side).index() == index && world_.alive(link.end(side)),
               "a pair is in the wrong list, or names a dead entity");
        const std::size_t s = RelationStore::index_of(side);
        expect(&pairs.link(pairs.link(link.next[s]).previous[s]) == &link, "a list is broken");
        expect(!relation.options.symmetric || pairs.find(link.pair.target, link.source) != no_link,
               "a symmetric pair lacks its twin");
      });
    });
    expect(links == pairs.size(), "a relation's size is wrong");
  }

  const WorldState& world_;
  std::string problem_;
  IndexSet claimed_;
  std::size_t claims_ = 0;
  std::size_t occupied_ = 0;
};

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

Status World::validate() const { return detail::Validator{detail::state_of(*core_)}.run(); }

}  // namespace vitrine
