#include <algorithm>
#include <map>
#include <optional>
#include <random>

#include "console/query/diff.hpp"
#include "console/query/fixtures.hpp"

namespace diff_test {

struct Body {
  float x;
  std::int16_t level;
  std::string name;
  std::vector<int> list;

  bool operator==(const Body&) const = default;
};
struct Flag {};

struct OldStats {
  int hp;
  float speed;
};
struct NewStats {
  double speed;
  std::int64_t hp;
};
struct MoreStats {
  int hp;
  bool angry;
};

struct Model {
  Body body;
  bool flagged = false;
  std::optional<int> sparse;
  std::optional<vitrine::Entity> parent;

  bool operator==(const Model&) const = default;
};

}  // namespace diff_test

namespace vitrine::analysis {
namespace {

using ModelWorld = std::map<Entity, diff_test::Model>;

Snapshot snapshot_of_model(const ModelWorld& world, std::mt19937& random) {
  std::vector<std::pair<Entity, diff_test::Model>> all(world.begin(), world.end());
  if (random() % 2 == 0) std::shuffle(all.begin() + std::ssize(all) / 2, all.end(), random);
  SnapshotBuilder builder;
  if (random() % 2 == 0) builder.declare<diff_test::Flag>();
  for (const bool flagged : {false, true}) {
    std::vector<Entity> entities;
    std::vector<diff_test::Body> bodies;
    for (const auto& [entity, model] : all) {
      if (model.flagged != flagged) continue;
      entities.push_back(entity);
      bodies.push_back(model.body);
    }
    std::vector<ComponentIndex> marks;
    if (flagged) marks.push_back(builder.declare<diff_test::Flag>());
    builder.marked_table(entities, marks, bodies);
  }
  std::vector<Entity> holders, children, parents;
  std::vector<int> values;
  for (const auto& [entity, model] : all) {
    if (model.sparse) holders.push_back(entity);
    if (model.sparse) values.push_back(*model.sparse);
  }
  // Unlike that of rows, the order of pairs is a part of the state.
  for (const auto& [entity, model] : world) {
    if (model.parent) children.push_back(entity);
    if (model.parent) parents.push_back(*model.parent);
  }
  builder.pool({.storage = Storage::sparse}, values, holders);
  builder.pool({.name = "Under", .role = Role::relation},
               std::vector<diff_test::Flag>(children.size()), children, parents);
  return builder.finish();
}

void change_at_random(ModelWorld& world, std::mt19937& random) {
  const auto draw = [&](std::uint32_t count) {
    return static_cast<std::uint32_t>(random() % count);
  };
  const Entity entity(draw(200), draw(2));
  diff_test::Model& model = world[entity];
  const int value = static_cast<int>(draw(3));
  switch (draw(8)) {
    case 0:
      model.body.x = static_cast<float>(value);
      break;
    case 1:
      model.body.level = static_cast<std::int16_t>(value);
      break;
    case 2:
      model.body.name = std::to_string(value);
      break;
    case 3:
      model.body.list.assign(draw(3), value);
      break;
    case 4:
      model.flagged = !model.flagged;
      break;
    case 5:
      model.sparse = value == 0 ? std::nullopt : std::optional(value);
      break;
    case 6:
      model.parent = value == 0 ? std::nullopt : std::optional(Entity(draw(3), 0));
      break;
    default:
      world.erase(entity);
  }
}

std::vector<Entity> sorted_entities(const View& view, const RowList& rows) {
  std::vector<Entity> entities = view.entities(rows);
  std::sort(entities.begin(), entities.end());
  return entities;
}

TEST(Diff, AgreesWithAModelThroughRandomChanges) {
  std::mt19937 random(7);
  ModelWorld world;
  for (int round = 0; round < 30; ++round) {
    const ModelWorld earlier = world;
    for (auto count = random() % 150; count > 0; --count) change_at_random(world, random);
    const View before(snapshot_of_model(earlier, random));
    const View after(snapshot_of_model(world, random));
    const ChangeFinder finder(before, after);
    std::vector<Entity> spawned, destroyed, changed;
    for (const auto& [entity, model] : world) {
      const bool is_new = !earlier.contains(entity);
      const bool differs = is_new || earlier.at(entity) != model;
      if (differs) (is_new ? spawned : changed).push_back(entity);
      ASSERT_EQ(!finder.of(entity).empty(), differs);
    }
    for (const auto& [entity, model] : earlier) {
      if (!world.contains(entity)) destroyed.push_back(entity);
    }
    const Diff found = *diff(before, after);
    ASSERT_EQ(sorted_entities(after, found.spawned), spawned);
    ASSERT_EQ(sorted_entities(before, found.destroyed), destroyed);
    ASSERT_EQ(sorted_entities(after, found.changed), changed);
  }
}

TEST(Diff, ASnapshotEqualsItselfNanIncluded) {
  for (Snapshot (*make)() : {test::village_snapshot, test::odd_snapshot}) {
    const View before(make());
    const View after(make());
    const Diff found = *diff(before, after);
    EXPECT_EQ(found.spawned.size() + found.destroyed.size() + found.changed.size(), 0U);
    EXPECT_FALSE(diff(before, after, {}, stopped()));
  }
}

TEST(Diff, TheToleranceIsForFloatingPointAlone) {
  const View before(snapshot_of<diff_test::OldStats>({{1, 1}, {1, 1}, {1, 1}}));
  const View after(snapshot_of<diff_test::OldStats>({{1, 2}, {1, 4}, {2, 1}}));
  EXPECT_EQ(listed(after, diff(before, after, {.tolerance = 2})->changed), "#1 #2");
  EXPECT_THAT(entity_changes(before, after, Entity(0, 0), {.tolerance = 2}), ElementsAre());
}

template <class T>
Snapshot as_stats(const std::vector<T>& values) {
  Snapshot snapshot = snapshot_of(values);
  Schema schema = *snapshot.schema;
  schema.components[0].name = "Stats";
  snapshot.schema = std::make_shared<const Schema>(schema);
  return snapshot;
}

TEST(Diff, PairsFieldsByNameAcrossBuilds) {
  using Sort = Change::Sort;
  const View before(as_stats<diff_test::OldStats>({{1, 0.5}, {2, 0.5}}));
  const View widened(as_stats<diff_test::NewStats>({{0.5, 1}, {0.5, 3}}));
  EXPECT_EQ(listed(widened, diff(before, widened)->changed), "#1");
  EXPECT_THAT(entity_changes(before, widened, Entity(1, 0)),
              ElementsAre(Change{Sort::changed, "Stats.hp", "2", "3"}));
  const View other(as_stats<diff_test::MoreStats>({{1, true}}));
  EXPECT_THAT(entity_changes(before, other, Entity(0, 0)),
              ElementsAre(Change{Sort::added, "Stats.angry", "", "true"},
                          Change{Sort::removed, "Stats.speed", "0.5", ""}));
}

TEST(Diff, NamesElementsPairsAndResources) {
  using Sort = Change::Sort;
  const Entity e(0, 0);
  const auto make = [&](int value) {
    return SnapshotBuilder()
        .table<diff_test::Body>({e}, {{.list = {1, value}}})
        .pool<diff_test::Flag>({.name = "Under", .role = Role::relation}, {{}}, {e},
                               {Entity(static_cast<std::uint32_t>(value), 0)})
        .pool<int>({.role = Role::resource}, {value})
        .finish();
  };
  const View before(make(2));
  const View after(make(3));
  EXPECT_THAT(entity_changes(before, after, e),
              ElementsAre(Change{Sort::changed, "Body.list[1]", "2", "3"},
                          Change{Sort::removed, "Under(#2)"}, Change{Sort::added, "Under(#3)"}));
  EXPECT_THAT(resource_changes(before, after), ElementsAre(Change{Sort::changed, "int", "2", "3"}));
}

}  // namespace
}  // namespace vitrine::analysis
