// The same awkward values go in through every door of the product, and each gives the same answer.
#include <vitrine/vitrine.h>
#include <vitrine/ecs.hpp>

#include <gtest/gtest.h>

#include <cfloat>
#include <memory>
#include <string>

#include "base/text/numbers.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/query/edit.hpp"
#include "console/query/view.hpp"
#include "editor/model/component_lists.hpp"
#include "editor/model/console_edits.hpp"
#include "engine/script/scripts.hpp"
#include "game/value/field_path.hpp"
#include "project/document/fields.hpp"
#include "support/files.hpp"

namespace doors {

enum class Team : std::uint8_t { red, green, blue };

struct Awkward {
  float real = 1;
  int count = 1;
  Team team = Team::green;
  char letter = 1;
};

}  // namespace doors

namespace vitrine {
namespace {

using doors::Awkward;
// What the field holds afterwards. A value that is refused leaves it at 1.
using Answer = double;
constexpr Answer refused = 1;

struct Case {
  std::string field;
  std::string text;
  Answer answer;

  [[nodiscard]] double number() const { return text::parse_number(text)->to_double(); }
  [[nodiscard]] Answer read(const void* object) const {
    return document::find_field(type_of<Awkward>(), object, field).number().to_double();
  }
};

std::vector<Case> cases() {
  return {{"real", "1e39", refused},
          {"real", "-1e39", refused},
          {"real", "3.4028235e38", FLT_MAX},
          {"real", "1e-60", 0},
          {"count", "2.5", refused},
          {"count", "3.0", 3},
          {"count", "3000000000", refused},
          {"team", "7", 7},
          {"team", "256", refused},
          {"team", "-1", refused},
          {"letter", "-5", -5},
          {"letter", "200", -56},
          {"letter", "256", refused},
          {"letter", "-129", refused}};
}

// A World whose Awkward once had only this field, as a double.
Entity spawn_wide(World& world, const Case& one) {
  const double number = one.number();
  const auto id = world.define(
      *RuntimeType::structure("doors::Awkward", {{one.field, &type_of<double>(), {}, &number}}));
  const Entity entity = world.spawn();
  world.add(entity, *id);
  return entity;
}

Answer through_a_save(const Case& one) {
  World before;
  const Entity entity = spawn_wide(before, one);
  World after;
  static_cast<void>(after.id<Awkward>());
  return after.restore(*before.save()) ? one.read(&after.get<Awkward>(entity)) : refused;
}

Answer through_redefine(const Case& one) {
  World world;
  const Entity entity = spawn_wide(world, one);
  const Awkward defaults;
  std::vector<RuntimeField> fields;
  for (const FieldInfo& field : type_of<Awkward>().fields)
    fields.push_back({field.name,
                      field.type,
                      {},
                      value::Live(type_of<Awkward>(), &defaults).field(field).record()});
  const auto id = world.redefine(*RuntimeType::structure("doors::Awkward", fields));
  return one.read(world.try_get(entity, *id));
}

Answer set_in_the_game(const Case& one, const wire::FieldValue& sent) {
  Awkward object;
  const Result<value::FieldPath> path = value::FieldPath::find(type_of<Awkward>(), one.field);
  if (value::FieldValues values; path->convert(sent, values))
    static_cast<void>(path->write(&object, values, 0));
  return one.read(&object);
}

Answer through_the_protocol(const Case& one) { return set_in_the_game(one, one.number()); }

Snapshot one_awkward() {
  World world;
  world.spawn(Awkward{});
  return world.snapshot();
}

Answer through_a_cell(const Case& one) {
  const analysis::View view(one_awkward());
  const auto typed = parse_edit(view.schema(), *view.find_field("Awkward." + one.field), one.text);
  return typed ? set_in_the_game(one, typed->front().value) : refused;
}

Answer through_json(const Case& one) {
  std::string json;
  EXPECT_TRUE(formats::write_json_snapshot(one_awkward(), [&](std::string_view part) {
    json += part;
    return Status{};
  }));
  const std::size_t start = json.rfind('"' + one.field + "\": ") + one.field.size() + 4;
  json.replace(start, json.find_first_of(",}", start) - start, one.text);
  Result<Snapshot> read = formats::read_json_snapshot(json);
  if (!read) return refused;
  const analysis::View view(std::move(*read));
  return view.value(0, *view.find_field("Awkward." + one.field)).number().to_double();
}

Answer through_a_scene(const Case& one) {
  Awkward object;
  document::FieldContext no_objects;
  static_cast<void>(read_field(type_of<Awkward>(), &object, one.field, one.text, no_objects));
  return one.read(&object);
}

Answer through_the_editor(const Case& one) {
  const test::TempFolder folder;
  World world;
  editing::TypeLister lister;
  lister.add(world.info(world.id<Awkward>()), "Awkward");
  editing::Scene scene(*document::parse("vitrine scene 1\n\nobject thing\n  Awkward\n", "a.scene"),
                       folder.path(), 1);
  scene.set_catalog(std::make_shared<editing::Catalog>(lister.list()));
  editing::EntityMap entities;
  const Entity entity = world.spawn();
  entities.set("thing", entity);
  static_cast<void>(apply_console_edit(
      scene, entities, wire::SetField{{entity}, {"doors::Awkward"}, one.field, {one.number()}}));
  const editing::Components components = scene.components("thing");
  editing::ObjectNumbers no_objects;
  return one.read(editing::LoadedValue(type_of<Awkward>(), &components.front(), no_objects).get());
}

Answer through_lua(const Case& one) {
  const test::TempFolder folder;
  World world;
  Schedule schedule;
  const Entity entity = world.spawn(Awkward{});
  world.set_name(entity, "thing");
  script::Scripts scripts(world, schedule, {.folder = folder.path()});
  const std::string field = "find('thing').Awkward." + one.field;
  const bool accepted = static_cast<bool>(scripts.evaluate(field + " = " + one.text));
  const Answer answer = one.read(&world.get<Awkward>(entity));
  EXPECT_EQ(accepted, answer != refused);
  if (accepted) {
    EXPECT_EQ(*scripts.evaluate(field + " == " + number_text(answer)), "true");
  }
  return answer;
}

Answer through_c(const Case& one) {
  const test::TempFolder folder;
  World saved;
  const vitrine_entity entity = saved.spawn(Awkward{}).bits();
  EXPECT_TRUE(saved.save(folder.file("a.vsnap")));
  vitrine_world* world = nullptr;
  vitrine_component component = 0;
  Answer answer = 0;
  EXPECT_EQ(vitrine_world_create(&world), VITRINE_OK);
  EXPECT_EQ(vitrine_load(world, folder.file("a.vsnap").c_str()), VITRINE_OK);
  EXPECT_EQ(vitrine_find_component(world, "doors::Awkward", 0, &component), VITRINE_OK);
  const vitrine_status set =
      vitrine_set_number(world, entity, component, one.field.c_str(), one.number());
  EXPECT_EQ(vitrine_get_number(world, entity, component, one.field.c_str(), &answer), VITRINE_OK);
  EXPECT_EQ(set == VITRINE_OK, answer != refused);
  vitrine_world_destroy(world);
  return answer;
}

struct Door {
  const char* name;
  Answer (*pass)(const Case&);
};

class AwkwardValues : public testing::TestWithParam<Door> {};

TEST_P(AwkwardValues, GetTheSameAnswer) {
  for (const Case& one : cases()) {
    SCOPED_TRACE(one.field + " = " + one.text);
    EXPECT_EQ(GetParam().pass(one), one.answer);
  }
}

INSTANTIATE_TEST_SUITE_P(EveryDoor, AwkwardValues,
                         testing::Values(Door{"save", through_a_save},
                                         Door{"redefine", through_redefine},
                                         Door{"protocol", through_the_protocol},
                                         Door{"cell", through_a_cell}, Door{"json", through_json},
                                         Door{"scene", through_a_scene},
                                         Door{"editor", through_the_editor},
                                         Door{"lua", through_lua}, Door{"c", through_c}),
                         [](const auto& door) { return std::string(door.param.name); });

}  // namespace
}  // namespace vitrine
