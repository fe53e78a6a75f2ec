/* A C program that uses all of the C API, rightly and wrongly. It writes into the current folder.
 */
#include <vitrine/vitrine.h>

#include <stdio.h>
#include <string.h>

static int failures;

static void check(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n  last error: %s\n", line, what, vitrine_last_error());
  ++failures;
}
#define CHECK(condition) check(!!(condition), #condition, __LINE__)
#define OK(call) CHECK((call) == VITRINE_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(vitrine_last_error(), words))

typedef struct {
  float x, y;
} Vector;

static vitrine_world* world;
static vitrine_component position, velocity;

static vitrine_field field(const char* name, int32_t kind) {
  return (vitrine_field){sizeof(vitrine_field), name, vitrine_builtin_type(kind)};
}

static vitrine_component define(const char* name, const vitrine_field* fields, size_t count,
                                int32_t role, uint32_t flags) {
  const vitrine_component_options options = {sizeof options, name, fields, count, role, flags};
  vitrine_component component = 0;
  OK(vitrine_define(world, &options, &component));
  return component;
}

static vitrine_entity spawn(void) {
  vitrine_entity entity = VITRINE_NO_ENTITY;
  OK(vitrine_spawn(world, &entity));
  return entity;
}

static void begin(void) {
  const vitrine_field xy[] = {field("x", VITRINE_FLOAT), field("y", VITRINE_FLOAT)};
  OK(vitrine_world_destroy(world));
  OK(vitrine_world_create(&world));
  position = define("Position", xy, 2, VITRINE_COMPONENT, 0);
  velocity = define("Velocity", xy, 2, VITRINE_COMPONENT, 0);
}

static void move(void* context, size_t rows, const vitrine_entity* entities, void* const* columns) {
  Vector* positions = columns[0];
  const Vector* velocities = columns[1];
  for (size_t row = 0; row < rows; ++row) positions[row].x += velocities[row].x;
  (void)context, (void)entities;
}

static void a_game(void) {
  vitrine_entity ship;
  vitrine_spawn(world, &ship);
  vitrine_add(world, ship, position);
  vitrine_set(world, ship, velocity, &(Vector){2, 0}, sizeof(Vector));

  const vitrine_term terms[] = {{position, VITRINE_WRITE}, {velocity, VITRINE_READ}};
  vitrine_query* moving;
  vitrine_query_create(world, terms, 2, &moving);
  const vitrine_probe_options probe = {sizeof probe, .flags = VITRINE_PROBE_RECORD_DETAIL};
  vitrine_probe_attach(world, &probe);
  for (int frame = 0; frame < 5; ++frame) {
    vitrine_begin_scope(world, "move");
    vitrine_query_run(moving, move, NULL);
    vitrine_end_scope(world);
    vitrine_end_frame(world);
  }
  vitrine_query_destroy(moving);

  Vector at = {0, 0};
  uint64_t frames = 0;
  const char* problem = "";
  CHECK(!vitrine_get(world, ship, position, &at, sizeof at) && at.x == 10);
  CHECK(!vitrine_frame(world, &frames) && frames == 5);
  CHECK(!vitrine_probe_problem(world, &problem) && strstr(problem, "off"));
  OK(vitrine_log(VITRINE_LOG_INFO, "done"));
  OK(vitrine_probe_save_recording(world, "c game.vrec"));
  CHECK(remove("c game.vrec") == 0);
  OK(vitrine_probe_detach(world));
  FAILS(vitrine_probe_save_recording(world, "none.vrec"), VITRINE_INVALID, "has no probe");
}

static void fields_and_snapshots(void) {
  const char* const moods[] = {"calm", "angry"};
  const vitrine_field xy[] = {field("x", VITRINE_FLOAT), field("y", VITRINE_FLOAT)};
  vitrine_field fields[] = {field("name", VITRINE_STRING), field("hp", VITRINE_INT16),
                            field("foe", VITRINE_ENTITY),  field("home", VITRINE_BOOL),
                            field("mood", VITRINE_BOOL),   field("coins", VITRINE_BOOL),
                            field("slots", VITRINE_BOOL)};
  fields[1].max = 100;
  OK(vitrine_struct_type(world, "Place", xy, 2, &fields[3].type));
  OK(vitrine_enum_type(world, "Mood", moods, 2, &fields[4].type));
  OK(vitrine_vector_type(world, vitrine_builtin_type(VITRINE_INT32), &fields[5].type));
  OK(vitrine_array_type(world, vitrine_builtin_type(VITRINE_BOOL), 3, &fields[6].type));
  const vitrine_component hero = define("Hero", fields, 7, VITRINE_COMPONENT, 0);
  const vitrine_component wind = define("Wind", xy, 2, VITRINE_RESOURCE, 0);
  const vitrine_entity e = spawn();
  const char* const name = "Zoë, whose name is too long to be stored in place";
  const char* text = "";
  double number = 0;
  int64_t whole = 0;
  vitrine_entity foe = VITRINE_NO_ENTITY;

  FAILS(vitrine_set_integer(world, e, hero, "hp", 1), VITRINE_NOT_FOUND, "has no Hero");
  OK(vitrine_add(world, e, hero));
  OK(vitrine_set_string(world, e, hero, "name", name));
  OK(vitrine_set_number(world, e, hero, "home.y", 1.5));
  OK(vitrine_set_entity(world, e, hero, "foe", e));
  OK(vitrine_set_string(world, e, hero, "mood", "angry"));
  OK(vitrine_set_integer(world, e, hero, "coins", 3));
  OK(vitrine_set_integer(world, e, hero, "coins[2]", -7));
  OK(vitrine_set_integer(world, e, hero, "slots[1]", 1));
  OK(vitrine_set(world, VITRINE_NO_ENTITY, wind, &(Vector){4, 0}, sizeof(Vector)));
  FAILS(vitrine_set_integer(world, e, hero, "hp", 101), VITRINE_INVALID, "Hero.hp");
  FAILS(vitrine_set_integer(world, e, hero, "coins[3]", 1), VITRINE_NOT_FOUND, "too short");
  FAILS(vitrine_get_integer(world, e, hero, "home.y", &whole), VITRINE_INVALID, "1.5");
  FAILS(vitrine_get_number(world, e, hero, "name", &number), VITRINE_INVALID, "not a number");
  FAILS(vitrine_get(world, e, hero, &number, 8), VITRINE_INVALID, "field by field");

  const vitrine_type* type = NULL;
  vitrine_type_info info = {sizeof info};
  size_t size = 0;
  OK(vitrine_component_type(world, position, &type));
  CHECK(!vitrine_describe_type(type, &info) && info.size == sizeof(Vector) && info.plain);
  CHECK(!vitrine_describe_field(type, 1, &text, &size, &type) && size == offsetof(Vector, y));

  vitrine_snapshot *taken = NULL, *decoded = NULL;
  const void* bytes = NULL;
  uint64_t before = 0, after = 1;
  OK(vitrine_state_hash(world, &before));
  OK(vitrine_snapshot_take(world, &taken));
  OK(vitrine_snapshot_bytes(taken, &bytes, &size));
  FAILS(vitrine_snapshot_from_bytes(bytes, size / 2, &decoded), VITRINE_FAILED, "cut off");
  OK(vitrine_snapshot_from_bytes(bytes, size, &decoded));
  OK(vitrine_save(world, "c sauvé.vsnap"));
  OK(vitrine_destroy(world, e));
  OK(vitrine_snapshot_restore(world, decoded));
  CHECK(!vitrine_state_hash(world, &after) && after == before);
  OK(vitrine_snapshot_destroy(taken));
  OK(vitrine_snapshot_destroy(decoded));

  /* A World that has never heard of these types. */
  vitrine_component found = 0;
  begin();
  OK(vitrine_load(world, "c sauvé.vsnap"));
#if defined(_WIN32)
  CHECK(_wremove(L"c sauvé.vsnap") == 0);
#else
  CHECK(remove("c sauvé.vsnap") == 0);
#endif
  FAILS(vitrine_load(world, "none.vsnap"), VITRINE_FAILED, "none.vsnap");
  CHECK(!vitrine_components(world, e, &found, 1, &size) && size == 1);
  CHECK(!vitrine_get_string(world, e, found, "name", &text) && !strcmp(text, name));
  CHECK(!vitrine_get_string(world, e, found, "mood", &text) && !strcmp(text, "angry"));
  CHECK(!vitrine_get_number(world, e, found, "home.y", &number) && number == 1.5);
  CHECK(!vitrine_get_integer(world, e, found, "coins", &whole) && whole == 3);
  CHECK(!vitrine_get_integer(world, e, found, "coins[2]", &whole) && whole == -7);
  CHECK(!vitrine_get_integer(world, e, found, "slots[1]", &whole) && whole == 1);
  CHECK(!vitrine_get_entity(world, e, found, "foe", &foe) && foe == e);
  OK(vitrine_find_component(world, "Wind", VITRINE_RESOURCE, &found));
  CHECK(!vitrine_get_number(world, VITRINE_NO_ENTITY, found, "x", &number) && number == 4);
}

static void relations(void) {
  const vitrine_field amount = field("amount", VITRINE_INT32);
  const vitrine_component likes = define("Likes", &amount, 1, VITRINE_RELATION, 0);
  const vitrine_component tag = define("Tag", NULL, 0, VITRINE_COMPONENT, VITRINE_SPARSE);
  const vitrine_entity a = spawn(), b = spawn(), c = spawn();
  vitrine_entity listed = VITRINE_NO_ENTITY;
  vitrine_query* fans = NULL;
  const char* name = "";
  int32_t data = 5;
  size_t count = 0;

  OK(vitrine_set(world, a, tag, NULL, 0));
  CHECK(vitrine_has(world, a, tag) && !vitrine_remove(world, a, tag) &&
        !vitrine_has(world, a, tag));
  OK(vitrine_relate(world, a, likes, b, &data, sizeof data));
  OK(vitrine_relate(world, a, likes, c, NULL, 0));
  CHECK(!vitrine_get_pair(world, a, likes, c, &data, sizeof data) && data == 0);
  CHECK(!vitrine_get_pair(world, a, likes, b, &data, sizeof data) && data == 5);
  CHECK(!vitrine_targets(world, a, likes, &listed, 1, &count) && count == 2 && listed == b);
  CHECK(!vitrine_sources(world, c, likes, &listed, 1, &count) && count == 1 && listed == a);
  OK(vitrine_query_create(world, &(vitrine_term){likes, VITRINE_WITH_PAIR, c}, 1, &fans));
  CHECK(!vitrine_query_count(fans, &count) && count == 1);
  OK(vitrine_unrelate(world, a, likes, c));
  CHECK(!vitrine_query_count(fans, &count) && count == 0);
  OK(vitrine_query_destroy(fans));
  FAILS(vitrine_targets(world, a, position, NULL, 0, &count), VITRINE_INVALID, "not a relation");

  OK(vitrine_set_name(world, a, "ship"));
  OK(vitrine_set_name(world, b, "turret"));
  OK(vitrine_set_parent(world, b, a));
  FAILS(vitrine_set_parent(world, a, b), VITRINE_INVALID, "cycle");
  CHECK(!vitrine_find_entity(world, "ship/turret", &listed) && listed == b);
  CHECK(!vitrine_get_parent(world, b, &listed) && listed == a);
  CHECK(!vitrine_children(world, a, &listed, 1, &count) && listed == b);
  CHECK(!vitrine_clone(world, a, &listed) && !vitrine_get_name(world, listed, &name) &&
        !strcmp(name, "ship"));
  OK(vitrine_destroy(world, a));
  CHECK(!vitrine_alive(world, b) && !vitrine_entity_count(world, &count) && count == 3);
}

static void meddle(void* query, size_t rows, const vitrine_entity* entities, void* const* columns) {
  vitrine_query* changes = NULL;
  CHECK(rows == 1 && columns[0] != NULL && columns[1] == NULL);
  FAILS(vitrine_world_destroy(world), VITRINE_INVALID, "a query is running");
  FAILS(vitrine_end_frame(world), VITRINE_INVALID, "a query is running");
  FAILS(vitrine_query_destroy(query), VITRINE_INVALID, "running");
  FAILS(vitrine_query_run(query, meddle, query), VITRINE_INVALID, "running");
  OK(vitrine_query_create(world, &(vitrine_term){position, VITRINE_CHANGED}, 1, &changes));
  OK(vitrine_query_destroy(changes));
  OK(vitrine_set(world, spawn(), position, &(Vector){1, 2}, sizeof(Vector)));
  OK(vitrine_destroy(world, entities[0]));
}

static void misuse(void) {
  const vitrine_entity e = spawn();
  const vitrine_term terms[] = {{position, VITRINE_READ}, {velocity, VITRINE_READ_OPTIONAL}};
  vitrine_query* query = NULL;
  vitrine_component component = 0;
  size_t count = 0;
  struct {
    vitrine_component_options known;
    size_t later;
  } grown = {{sizeof grown, "Grown"}, 0};

  FAILS(vitrine_world_create(NULL), VITRINE_INVALID, "vitrine_world_create: world is null");
  FAILS(vitrine_add(NULL, e, position), VITRINE_INVALID, "world is null");
  FAILS(vitrine_add(world, e, 9999), VITRINE_INVALID, "9999");
  FAILS(vitrine_add(world, 77, position), VITRINE_NOT_FOUND, "#77 is not alive");
  FAILS(vitrine_add(world, VITRINE_NO_ENTITY, position), VITRINE_NOT_FOUND, "not alive");
  FAILS(vitrine_set(world, e, position, &count, 3), VITRINE_INVALID, "8 bytes, not 3");
  FAILS(vitrine_set(world, e, position, NULL, 8), VITRINE_INVALID, "null");
  FAILS(vitrine_end_scope(world), VITRINE_INVALID, "no scope");
  FAILS(vitrine_query_create(world, &(vitrine_term){9999}, 1, &query), VITRINE_INVALID, "9999");
  FAILS(vitrine_query_create(world, &(vitrine_term){position, 99}, 1, &query), VITRINE_INVALID,
        "99");
  OK(vitrine_define(world, &grown.known, &component));
  grown.later = 1;
  FAILS(vitrine_define(world, &grown.known, &component), VITRINE_INVALID, "later version");
  grown.known = (vitrine_component_options){0, "Position"};
  FAILS(vitrine_define(world, &grown.known, &component), VITRINE_INVALID, "struct_size");
  grown.known.struct_size = sizeof grown.known;
  FAILS(vitrine_define(world, &grown.known, &component), VITRINE_INVALID, "defined twice");

  OK(vitrine_add(world, e, position));
  OK(vitrine_query_create(world, terms, 2, &query));
  OK(vitrine_query_run(query, meddle, query));
  CHECK(!vitrine_alive(world, e) && !vitrine_query_count(query, &count) && count == 1);
  begin();
  FAILS(vitrine_query_count(query, &count), VITRINE_INVALID, "has been destroyed");
  OK(vitrine_query_destroy(query));
}

static void close_a_cycle(void* pair, size_t rows, const vitrine_entity* entities,
                          void* const* columns) {
  const vitrine_entity* ends = pair;
  OK(vitrine_set_parent(world, ends[0], ends[1]));
  FAILS(vitrine_set_parent(world, ends[1], ends[0]), VITRINE_INVALID, "cycle");
  (void)rows, (void)entities, (void)columns;
}

static void count_rows(void* total, size_t rows, const vitrine_entity* entities,
                       void* const* columns) {
  *(size_t*)total += rows;
  (void)entities, (void)columns;
}

static void changes(void) {
  vitrine_entity pair[2] = {spawn(), spawn()};
  const vitrine_term terms[] = {{position, VITRINE_CHANGED}, {velocity, VITRINE_WITH}};
  vitrine_query* query;
  size_t seen = 0;
  OK(vitrine_add(world, pair[0], position));
  OK(vitrine_query_create(world, terms, 2, &query));
  OK(vitrine_query_run(query, count_rows, &seen));
  OK(vitrine_add(world, pair[0], velocity));
  OK(vitrine_query_run(query, count_rows, &seen));
  CHECK(seen == 1);
  OK(vitrine_query_destroy(query));

  OK(vitrine_query_create(world, terms + 1, 1, &query));
  FAILS(vitrine_query_run(query, close_a_cycle, pair), VITRINE_INVALID, "cycle");
  OK(vitrine_query_destroy(query));

  for (int frame = 0; frame < 2; ++frame) {
    OK(vitrine_query_create(world, terms, 1, &query));
    OK(vitrine_query_run(query, count_rows, &seen));
    OK(vitrine_query_destroy(query));
    OK(vitrine_end_frame(world));
  }
  for (int frame = 0; frame < 3; ++frame) {
    FAILS(vitrine_query_create(world, terms, 1, &query), VITRINE_INVALID, "create it once");
    OK(vitrine_end_frame(world));
  }
}

static size_t rows_after_a_restore(int32_t access, int32_t decision) {
  const vitrine_entity entity = spawn();
  const vitrine_term terms[] = {{position, access}, {position, VITRINE_ADDED}, {0, decision}};
  vitrine_query* query;
  vitrine_snapshot* before;
  size_t seen = 0;
  OK(vitrine_add(world, entity, position));
  OK(vitrine_query_create(world, terms, decision != 0 ? 3 : 2, &query));
  OK(vitrine_query_run(query, count_rows, &seen));
  OK(vitrine_snapshot_take(world, &before));
  OK(vitrine_destroy(world, entity));
  OK(vitrine_snapshot_restore(world, before));
  seen = 0;
  OK(vitrine_query_run(query, count_rows, &seen));
  OK(vitrine_query_destroy(query));
  vitrine_snapshot_destroy(before);
  return seen;
}

static void changes_and_restores(void) {
  const vitrine_term misplaced[] = {{0, VITRINE_ROLLS_BACK}, {position, VITRINE_ADDED}};
  vitrine_query* query;
  CHECK(rows_after_a_restore(VITRINE_READ, 0) == 1);
  CHECK(rows_after_a_restore(VITRINE_WRITE, 0) == 0);
  CHECK(rows_after_a_restore(VITRINE_READ, VITRINE_ROLLS_BACK) == 0);
  CHECK(rows_after_a_restore(VITRINE_WRITE, VITRINE_HEARS_RESTORES) == 1);
  FAILS(vitrine_query_create(world, misplaced, 2, &query), VITRINE_INVALID, "the last term");
}

static float x_after_a_restore(const char* name, uint32_t flags) {
  const vitrine_field xy[] = {field("x", VITRINE_FLOAT), field("y", VITRINE_FLOAT)};
  const vitrine_component component = define(name, xy, 2, VITRINE_COMPONENT, flags);
  const vitrine_entity entity = spawn();
  vitrine_snapshot* before;
  Vector value = {1, 0};
  OK(vitrine_set(world, entity, component, &value, sizeof value));
  OK(vitrine_snapshot_take(world, &before));
  value.x = 2;
  OK(vitrine_set(world, entity, component, &value, sizeof value));
  OK(vitrine_snapshot_restore(world, before));
  OK(vitrine_get(world, entity, component, &value, sizeof value));
  vitrine_snapshot_destroy(before);
  return value.x;
}

static void what_is_not_saved(void) {
  CHECK(x_after_a_restore("Cache", VITRINE_NOT_SAVED) == 1);
  CHECK(x_after_a_restore("Window", VITRINE_NOT_SAVED | VITRINE_NOT_ROLLED_BACK) == 2);
}

int main(void) {
  void (*const tests[])(void) = {a_game,  fields_and_snapshots, relations,        misuse,
                                 changes, changes_and_restores, what_is_not_saved};
  CHECK(vitrine_api_version() == VITRINE_API_VERSION && strchr(vitrine_version(), '.'));
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    begin();
    tests[i]();
  }
  OK(vitrine_world_destroy(world));
  return failures != 0;
}
