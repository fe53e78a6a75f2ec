/* Calls every function of release 1.0's C API, and pins its numbers: c_api SCRATCH, a folder. */
#include <vitrine/vitrine.h>

#include <string.h>

#include "check.h"

#define OK(call) CHECK((call) == 0)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static vitrine_world* world;
static char path[4096];

/* Bindings for other languages have these numbers and layouts written into them. */
static void numbers(void) {
  const int statuses[] = {VITRINE_OK, VITRINE_INVALID, VITRINE_NOT_FOUND, VITRINE_FAILED, VITRINE_NO_MEMORY};
  const int kinds[] = {VITRINE_OPAQUE, VITRINE_BOOL, VITRINE_CHAR, VITRINE_INT8, VITRINE_INT16, VITRINE_INT32,
                       VITRINE_INT64, VITRINE_UINT8, VITRINE_UINT16, VITRINE_UINT32, VITRINE_UINT64,
                       VITRINE_FLOAT, VITRINE_DOUBLE, VITRINE_ENUM, VITRINE_ENTITY, VITRINE_STRING,
                       VITRINE_STRUCT, VITRINE_ARRAY, VITRINE_VECTOR, VITRINE_OPTIONAL, VITRINE_POINTER};
  const int uses[] = {VITRINE_READ, VITRINE_WRITE, VITRINE_READ_OPTIONAL, VITRINE_WRITE_OPTIONAL, VITRINE_WITH,
                      VITRINE_WITHOUT, VITRINE_ADDED, VITRINE_CHANGED, VITRINE_REMOVED, VITRINE_WITH_PAIR,
                      VITRINE_WITHOUT_PAIR};
  const int levels[] = {VITRINE_LOG_DEBUG, VITRINE_LOG_INFO, VITRINE_LOG_WARNING, VITRINE_LOG_ERROR};
  const int flags[] = {VITRINE_SPARSE, VITRINE_NOT_SAVED, VITRINE_EXCLUSIVE, VITRINE_SYMMETRIC, VITRINE_ACYCLIC,
                       VITRINE_DIES_WITH_TARGET};
  size_t at;
  for (at = 0; at < COUNT(statuses); ++at) CHECK(statuses[at] == (int)at);
  for (at = 0; at < COUNT(kinds); ++at) CHECK(kinds[at] == (int)at);
  for (at = 0; at < COUNT(uses); ++at) CHECK(uses[at] == (int)at);
  for (at = 0; at < COUNT(levels); ++at) CHECK(levels[at] == (int)at);
  for (at = 0; at < COUNT(flags); ++at) CHECK(flags[at] == 1 << at);
  CHECK(VITRINE_COMPONENT == 0 && VITRINE_RELATION == 2 && VITRINE_RESOURCE == 4);
  CHECK(VITRINE_PROBE_READ_ONLY == 1 && VITRINE_PROBE_RECORD == 2 && VITRINE_PROBE_RECORD_DETAIL == 4);
  CHECK(VITRINE_NO_ENTITY == UINT64_MAX && sizeof(vitrine_term) == 16 && offsetof(vitrine_term, target) == 8);
  if (sizeof(void*) == 8) {
    CHECK(offsetof(vitrine_field, tooltip) == 48 && offsetof(vitrine_type_info, length) == 48);
    CHECK(offsetof(vitrine_component_options, flags) == 36 && offsetof(vitrine_probe_options, flags) == 56);
  }
  CHECK(vitrine_api_version() == VITRINE_API_VERSION && strcmp(vitrine_version(), VITRINE_VERSION_STRING) == 0);
}

/* The structs as a program that was compiled against 1.0 has them. */
typedef struct { size_t struct_size; const char* name; const vitrine_type* type; double min, max; const char *unit, *tooltip; } Field;
typedef struct { size_t struct_size; const char* name; const Field* fields; size_t field_count; int32_t role; uint32_t flags; } Options;

static vitrine_component define(const char* name, const Field* fields, size_t count, int32_t role, uint32_t flags) {
  const Options options = {sizeof options, name, fields, count, role, flags};
  vitrine_component component;
  OK(vitrine_define(world, (const vitrine_component_options*)(const void*)&options, &component));
  return component;
}

static vitrine_component define_hero(void) {
  const char* const teams[] = {"red", "blue"};
  const vitrine_field x = {.struct_size = sizeof x, .name = "x", .type = vitrine_builtin_type(VITRINE_FLOAT)};
  const vitrine_type *team, *point, *points, *coins, *type;
  vitrine_type_info info = {.struct_size = sizeof info};
  const char* name;
  size_t offset;
  OK(vitrine_enum_type(world, "Team", teams, 2, &team));
  OK(vitrine_struct_type(world, "Point", &x, 1, &point));
  OK(vitrine_array_type(world, point, 3, &points));
  OK(vitrine_vector_type(world, vitrine_builtin_type(VITRINE_INT32), &coins));
  OK(vitrine_describe_type(points, &info));
  CHECK(info.kind == VITRINE_ARRAY && info.plain && info.size == 12 && info.element == point && info.length == 3);
  OK(vitrine_describe_type(point, &info));
  CHECK(strcmp(info.name, "Point") == 0 && info.field_count == 1);
  OK(vitrine_describe_field(point, 0, &name, &offset, &type));
  CHECK(strcmp(name, "x") == 0 && offset == 0 && type == x.type);
  const Field fields[] = {{sizeof(Field), "team", team, 0, 0, NULL, NULL},
                          {sizeof(Field), "path", points, 0, 0, "m", "Where it goes"},
                          {sizeof(Field), "coins", coins, 0, 0, NULL, NULL},
                          {sizeof(Field), "rival", vitrine_builtin_type(VITRINE_ENTITY), 0, 0, NULL, NULL}};
  return define("Hero", fields, COUNT(fields), VITRINE_COMPONENT, 0);
}

static void fields(vitrine_entity ann, vitrine_entity bob) {
  const vitrine_component hero = define_hero();
  const char* text;
  double number;
  int64_t integer;
  vitrine_entity entity;
  OK(vitrine_add(world, ann, hero));
  OK(vitrine_set_string(world, ann, hero, "team", "blue"));
  OK(vitrine_set_number(world, ann, hero, "path[2].x", 1.5));
  OK(vitrine_set_integer(world, ann, hero, "coins", 2));
  OK(vitrine_set_integer(world, ann, hero, "coins[1]", 9));
  OK(vitrine_set_entity(world, ann, hero, "rival", bob));
  CHECK(!vitrine_get_string(world, ann, hero, "team", &text) && strcmp(text, "blue") == 0);
  CHECK(!vitrine_get_number(world, ann, hero, "path[2].x", &number) && number == 1.5);
  CHECK(!vitrine_get_integer(world, ann, hero, "coins[1]", &integer) && integer == 9);
  CHECK(!vitrine_get_entity(world, ann, hero, "rival", &entity) && entity == bob);
  CHECK(vitrine_get_number(world, ann, hero, "age", &number) == VITRINE_NOT_FOUND && strstr(vitrine_last_error(), "age"));
  OK(vitrine_remove(world, ann, hero));
  CHECK(!vitrine_has(world, ann, hero));
}

static void heal(void* context, size_t rows, const vitrine_entity* entities, void* const* columns) {
  for (size_t row = 0; row < rows; ++row) ((int32_t*)columns[0])[row] += 1;
  *(vitrine_entity*)context = entities[0];
}

static void snapshots(vitrine_entity ann, const char* scratch) {
  vitrine_snapshot *taken, *copy;
  const void* bytes;
  size_t size;
  uint64_t before, after;
  OK(vitrine_state_hash(world, &before));
  OK(vitrine_snapshot_take(world, &taken));
  OK(vitrine_snapshot_bytes(taken, &bytes, &size));
  OK(vitrine_snapshot_from_bytes(bytes, size, &copy));
  snprintf(path, sizeof path, "%s/c.vsnap", scratch);
  OK(vitrine_save(world, path));
  OK(vitrine_destroy(world, ann));
  CHECK(!vitrine_alive(world, ann) && !vitrine_snapshot_restore(world, copy) && vitrine_alive(world, ann));
  OK(vitrine_destroy(world, ann));
  OK(vitrine_load(world, path));
  CHECK(!vitrine_state_hash(world, &after) && after == before);
  OK(vitrine_snapshot_destroy(taken));
  OK(vitrine_snapshot_destroy(copy));
  CHECK(vitrine_snapshot_from_bytes("junk", 4, &copy) == VITRINE_FAILED);
}

static void frames(const char* scratch) {
  const vitrine_probe_options options = {.struct_size = sizeof options, .address = "off", .name = "c", .world = "w",
                                         .token = "t", .crash_file = NULL, .recorder_memory = 1 << 20,
                                         .flags = VITRINE_PROBE_RECORD_DETAIL};
  const char* problem;
  uint64_t frame;
  OK(vitrine_probe_attach(world, &options));
  CHECK(!vitrine_probe_problem(world, &problem) && problem[0] != 0);
  OK(vitrine_begin_scope(world, "move"));
  OK(vitrine_end_scope(world));
  OK(vitrine_end_frame(world));
  CHECK(!vitrine_frame(world, &frame) && frame == 1);
  snprintf(path, sizeof path, "%s/c.vrec", scratch);
  OK(vitrine_probe_save_recording(world, path));
  OK(vitrine_probe_detach(world));
  OK(vitrine_log(VITRINE_LOG_INFO, "done"));
}

int main(int argc, char** argv) {
  vitrine_entity ann, bob, found;
  vitrine_component component;
  const vitrine_type* type;
  vitrine_query* query;
  const char* name;
  size_t count;
  int32_t value = 5;
  CHECK(argc == 2);
  numbers();
  OK(vitrine_world_create(&world));
  const Field hp = {sizeof hp, "hp", vitrine_builtin_type(VITRINE_INT32), 0, 100, NULL, NULL};
  const vitrine_component health = define("Health", &hp, 1, VITRINE_COMPONENT, 0);
  const vitrine_component owes = define("Owes", &hp, 1, VITRINE_RELATION, VITRINE_EXCLUSIVE);
  const vitrine_component score = define("Score", &hp, 1, VITRINE_RESOURCE, 0);
  CHECK(!vitrine_find_component(world, "Owes", VITRINE_RELATION, &component) && component == owes);
  CHECK(!vitrine_component_type(world, health, &type) && type != NULL);

  OK(vitrine_spawn(world, &ann));
  OK(vitrine_set(world, ann, health, &value, sizeof value));
  OK(vitrine_set(world, VITRINE_NO_ENTITY, score, &value, sizeof value));
  OK(vitrine_clone(world, ann, &bob));
  CHECK(!vitrine_entity_count(world, &count) && count == 2 && vitrine_has(world, VITRINE_NO_ENTITY, score));
  CHECK(!vitrine_components(world, bob, &component, 1, &count) && count == 1 && component == health);
  CHECK(vitrine_set_integer(world, ann, health, "hp", 101) == VITRINE_INVALID);
  fields(ann, bob);

  OK(vitrine_relate(world, ann, owes, bob, &value, sizeof value));
  CHECK(!vitrine_targets(world, ann, owes, &found, 1, &count) && count == 1 && found == bob);
  CHECK(!vitrine_sources(world, bob, owes, &found, 1, &count) && count == 1 && found == ann);
  const vitrine_term terms[] = {{health, VITRINE_WRITE, VITRINE_NO_ENTITY}, {owes, VITRINE_WITHOUT_PAIR, bob}};
  OK(vitrine_query_create(world, terms, 2, &query));
  CHECK(!vitrine_query_count(query, &count) && count == 1);
  CHECK(!vitrine_query_run(query, heal, &found) && found == bob);
  OK(vitrine_query_destroy(query));
  CHECK(!vitrine_get(world, bob, health, &value, sizeof value) && value == 6);
  CHECK(!vitrine_get_pair(world, ann, owes, bob, &value, sizeof value) && value == 5);
  OK(vitrine_unrelate(world, ann, owes, VITRINE_NO_ENTITY));
  CHECK(vitrine_get_pair(world, ann, owes, bob, &value, sizeof value) == VITRINE_NOT_FOUND);

  OK(vitrine_set_name(world, ann, "ann"));
  OK(vitrine_set_name(world, bob, "bob"));
  OK(vitrine_set_parent(world, bob, ann));
  CHECK(!vitrine_get_parent(world, bob, &found) && found == ann);
  CHECK(!vitrine_children(world, ann, &found, 1, &count) && count == 1 && found == bob);
  CHECK(!vitrine_get_name(world, bob, &name) && strcmp(name, "bob") == 0);
  CHECK(!vitrine_find_entity(world, "ann/bob", &found) && found == bob);

  snapshots(ann, argv[1]);
  frames(argv[1]);
  OK(vitrine_world_destroy(world));
  return 0;
}
