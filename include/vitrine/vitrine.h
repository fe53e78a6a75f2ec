/* Vitrine for C, and for any language that can call C (docs/c-api.md). Link vitrine::c.
 *
 * - A call that can fail returns a vitrine_status, and vitrine_last_error() says why it did.
 * - Texts are UTF-8. One that a call gives out lasts until the same thread is given the next.
 * - A struct that begins with `struct_size` may grow. Zero it, and set that to its sizeof.
 * - One thread at a time uses a World and its queries.
 * - A call that lists things fills at most `capacity`, and sets `count` to how many there are. */
#ifndef VITRINE_VITRINE_H
#define VITRINE_VITRINE_H

/* NOLINTBEGIN: this is C. */
#include <vitrine/version.h>

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(VITRINE_C_BUILDING)
#define VITRINE_API __declspec(dllexport)
#elif defined(_WIN32)
#define VITRINE_API __declspec(dllimport)
#else
#define VITRINE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and errors */

/* It rises when calls or fields are added. Nothing is ever taken away. */
#define VITRINE_API_VERSION 2
VITRINE_API uint32_t vitrine_api_version(void);
/* Of the library, such as "1.2.0". */
VITRINE_API const char* vitrine_version(void);

typedef int32_t vitrine_status;
enum {
  VITRINE_OK = 0,
  VITRINE_INVALID = 1,   /* a null, a wrong size or value, or a call that is not allowed now */
  VITRINE_NOT_FOUND = 2, /* a dead entity, or a component, field or pair that is not there */
  VITRINE_FAILED = 3,    /* a file or a snapshot could not be read or written */
  VITRINE_NO_MEMORY = 4
};
/* Of this thread's last call that failed. Never null. */
VITRINE_API const char* vitrine_last_error(void);

/* ---- Worlds and entities */

typedef struct vitrine_world vitrine_world;
typedef uint64_t vitrine_entity;
#define VITRINE_NO_ENTITY UINT64_MAX

VITRINE_API vitrine_status vitrine_world_create(vitrine_world** world);
/* Like every destroy call, it takes null. */
VITRINE_API vitrine_status vitrine_world_destroy(vitrine_world* world);
VITRINE_API vitrine_status vitrine_entity_count(vitrine_world* world, size_t* count);
VITRINE_API vitrine_status vitrine_spawn(vitrine_world* world, vitrine_entity* entity);
/* With its children. */
VITRINE_API vitrine_status vitrine_destroy(vitrine_world* world, vitrine_entity entity);
VITRINE_API vitrine_status vitrine_clone(vitrine_world* world, vitrine_entity original,
                                         vitrine_entity* copy);
/* 1 or 0. */
VITRINE_API int32_t vitrine_alive(vitrine_world* world, vitrine_entity entity);

/* ---- Types. One that is made for a World lasts as long as that World, and serves only it. */

typedef struct vitrine_type vitrine_type;
enum {
  VITRINE_OPAQUE = 0, /* This and the last two come only with a file that C++ saved. */
  VITRINE_BOOL = 1,   /* one byte */
  VITRINE_CHAR = 2,
  VITRINE_INT8 = 3,
  VITRINE_INT16 = 4,
  VITRINE_INT32 = 5,
  VITRINE_INT64 = 6,
  VITRINE_UINT8 = 7,
  VITRINE_UINT16 = 8,
  VITRINE_UINT32 = 9,
  VITRINE_UINT64 = 10,
  VITRINE_FLOAT = 11,
  VITRINE_DOUBLE = 12,
  VITRINE_ENUM = 13,
  VITRINE_ENTITY = 14,
  VITRINE_STRING = 15, /* Its bytes are private: use vitrine_get_string and vitrine_set_string. */
  VITRINE_STRUCT = 16,
  VITRINE_ARRAY = 17,
  VITRINE_VECTOR = 18, /* Private too. As a field it reads and sets as its length. */
  VITRINE_OPTIONAL = 19,
  VITRINE_POINTER = 20
};

typedef struct vitrine_field {
  size_t struct_size;
  const char* name;
  const vitrine_type* type;
  double min, max;  /* the range that may be set; none if both are 0 */
  const char* unit; /* These two are for the console, and may be null. */
  const char* tooltip;
} vitrine_field;

typedef struct vitrine_type_info {
  size_t struct_size;
  const char* name;
  int32_t kind;
  int32_t plain; /* 1 if it can be read and written as bytes */
  size_t size;
  size_t field_count;
  const vitrine_type* element; /* of an array or a vector; an enum's integer */
  size_t length;               /* of an array */
} vitrine_type_info;

/* A number, VITRINE_BOOL, VITRINE_CHAR, VITRINE_ENTITY or VITRINE_STRING. Otherwise null. */
VITRINE_API const vitrine_type* vitrine_builtin_type(int32_t kind);
/* Laid out as a C struct with these members is. */
VITRINE_API vitrine_status vitrine_struct_type(vitrine_world* world, const char* name,
                                               const vitrine_field* fields, size_t count,
                                               const vitrine_type** type);
/* An int32_t, whose values from 0 up have these names. */
VITRINE_API vitrine_status vitrine_enum_type(vitrine_world* world, const char* name,
                                             const char* const* names, size_t count,
                                             const vitrine_type** type);
VITRINE_API vitrine_status vitrine_array_type(vitrine_world* world, const vitrine_type* element,
                                              size_t length, const vitrine_type** type);
VITRINE_API vitrine_status vitrine_vector_type(vitrine_world* world, const vitrine_type* element,
                                               const vitrine_type** type);
VITRINE_API vitrine_status vitrine_describe_type(const vitrine_type* type, vitrine_type_info* info);
VITRINE_API vitrine_status vitrine_describe_field(const vitrine_type* type, size_t index,
                                                  const char** name, size_t* offset,
                                                  const vitrine_type** field_type);

/* ---- Components, resources and relations */

typedef uint32_t vitrine_component;
enum { VITRINE_COMPONENT = 0, VITRINE_RELATION = 2, VITRINE_RESOURCE = 4 };
enum {
  VITRINE_SPARSE = 1, /* quick to add and remove, slower to query */
  VITRINE_NOT_SAVED = 2,
  VITRINE_EXCLUSIVE = 4, /* This and the next three are for relations. */
  VITRINE_SYMMETRIC = 8,
  VITRINE_ACYCLIC = 16,
  VITRINE_DIES_WITH_TARGET = 32,
  VITRINE_NOT_ROLLED_BACK = 64 /* With VITRINE_NOT_SAVED: a restore leaves it alone. */
};

typedef struct vitrine_component_options {
  size_t struct_size;
  const char* name;
  const vitrine_field* fields; /* With none, it is a tag. */
  size_t field_count;
  int32_t role;
  uint32_t flags;
} vitrine_component_options;

/* The same name and layout give the same component again. */
VITRINE_API vitrine_status vitrine_define(vitrine_world* world,
                                          const vitrine_component_options* options,
                                          vitrine_component* component);
VITRINE_API vitrine_status vitrine_find_component(vitrine_world* world, const char* name,
                                                  int32_t role, vitrine_component* component);
VITRINE_API vitrine_status vitrine_component_type(vitrine_world* world, vitrine_component component,
                                                  const vitrine_type** type);
/* Of an entity, or with VITRINE_NO_ENTITY all that the World knows. */
VITRINE_API vitrine_status vitrine_components(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component* components, size_t capacity,
                                              size_t* count);

/* For a resource, the entity is VITRINE_NO_ENTITY. Adding leaves a value that is there already. */
VITRINE_API vitrine_status vitrine_add(vitrine_world* world, vitrine_entity entity,
                                       vitrine_component component);
VITRINE_API vitrine_status vitrine_remove(vitrine_world* world, vitrine_entity entity,
                                          vitrine_component component);
/* 1 or 0. */
VITRINE_API int32_t vitrine_has(vitrine_world* world, vitrine_entity entity,
                                vitrine_component component);
/* The whole of a plain component. Setting adds it if need be. */
VITRINE_API vitrine_status vitrine_set(vitrine_world* world, vitrine_entity entity,
                                       vitrine_component component, const void* value, size_t size);
VITRINE_API vitrine_status vitrine_get(vitrine_world* world, vitrine_entity entity,
                                       vitrine_component component, void* value, size_t size);

/* One field of a component that is there: "hp", "home.x" or "coins[2]". A number that the field
 * cannot hold is refused. Integers also serve for bools and enums, and strings for enums' names. */
VITRINE_API vitrine_status vitrine_set_number(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              double value);
VITRINE_API vitrine_status vitrine_get_number(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              double* value);
VITRINE_API vitrine_status vitrine_set_integer(vitrine_world* world, vitrine_entity entity,
                                               vitrine_component component, const char* field,
                                               int64_t value);
VITRINE_API vitrine_status vitrine_get_integer(vitrine_world* world, vitrine_entity entity,
                                               vitrine_component component, const char* field,
                                               int64_t* value);
VITRINE_API vitrine_status vitrine_set_string(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              const char* value);
VITRINE_API vitrine_status vitrine_get_string(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              const char** value);
VITRINE_API vitrine_status vitrine_set_entity(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              vitrine_entity value);
VITRINE_API vitrine_status vitrine_get_entity(vitrine_world* world, vitrine_entity entity,
                                              vitrine_component component, const char* field,
                                              vitrine_entity* value);

/* `data` is the pair's plain value, or null for zeros. */
VITRINE_API vitrine_status vitrine_relate(vitrine_world* world, vitrine_entity source,
                                          vitrine_component relation, vitrine_entity target,
                                          const void* data, size_t size);
/* VITRINE_NO_ENTITY stands for every target. */
VITRINE_API vitrine_status vitrine_unrelate(vitrine_world* world, vitrine_entity source,
                                            vitrine_component relation, vitrine_entity target);
VITRINE_API vitrine_status vitrine_get_pair(vitrine_world* world, vitrine_entity source,
                                            vitrine_component relation, vitrine_entity target,
                                            void* data, size_t size);
VITRINE_API vitrine_status vitrine_targets(vitrine_world* world, vitrine_entity source,
                                           vitrine_component relation, vitrine_entity* targets,
                                           size_t capacity, size_t* count);
VITRINE_API vitrine_status vitrine_sources(vitrine_world* world, vitrine_entity target,
                                           vitrine_component relation, vitrine_entity* sources,
                                           size_t capacity, size_t* count);

/* ---- Hierarchy. The parent of a root is VITRINE_NO_ENTITY. */

VITRINE_API vitrine_status vitrine_set_parent(vitrine_world* world, vitrine_entity child,
                                              vitrine_entity parent);
VITRINE_API vitrine_status vitrine_get_parent(vitrine_world* world, vitrine_entity child,
                                              vitrine_entity* parent);
VITRINE_API vitrine_status vitrine_children(vitrine_world* world, vitrine_entity parent,
                                            vitrine_entity* children, size_t capacity,
                                            size_t* count);
VITRINE_API vitrine_status vitrine_set_name(vitrine_world* world, vitrine_entity entity,
                                            const char* name);
VITRINE_API vitrine_status vitrine_get_name(vitrine_world* world, vitrine_entity entity,
                                            const char** name);
/* By a path of names: "ship/turret". */
VITRINE_API vitrine_status vitrine_find_entity(vitrine_world* world, const char* path,
                                               vitrine_entity* entity);

/* ---- Queries */

typedef struct vitrine_query vitrine_query;
enum {
  VITRINE_READ = 0,
  VITRINE_WRITE = 1,
  VITRINE_READ_OPTIONAL = 2,
  VITRINE_WRITE_OPTIONAL = 3,
  VITRINE_WITH = 4,
  VITRINE_WITHOUT = 5,
  VITRINE_ADDED = 6, /* These three: since this query last ran. */
  VITRINE_CHANGED = 7,
  VITRINE_REMOVED = 8,
  VITRINE_WITH_PAIR = 9, /* These two use `target`. */
  VITRINE_WITHOUT_PAIR = 10,
  VITRINE_HEARS_RESTORES = 11, /* These two come last, name no component, and decide what a */
  VITRINE_ROLLS_BACK = 12      /* restore does to the terms that follow changes. */
};

/* It never grows: what is new comes as another `use`. */
typedef struct vitrine_term {
  vitrine_component component;
  int32_t use;
  vitrine_entity target;
} vitrine_term;

/* `columns` has an array of `rows` values for each term: null for a filter, or for an optional
 * component that these entities lack. Spawning, destroying, adding and removing wait until the
 * query has finished. The function must return normally. */
typedef void (*vitrine_rows_function)(void* context, size_t rows, const vitrine_entity* entities,
                                      void* const* columns);

VITRINE_API vitrine_status vitrine_query_create(vitrine_world* world, const vitrine_term* terms,
                                                size_t count, vitrine_query** query);
/* Before or after its World. */
VITRINE_API vitrine_status vitrine_query_destroy(vitrine_query* query);
VITRINE_API vitrine_status vitrine_query_count(vitrine_query* query, size_t* count);
VITRINE_API vitrine_status vitrine_query_run(vitrine_query* query, vitrine_rows_function function,
                                             void* context);

/* ---- Snapshots. One never changes, and does not need its World. */

typedef struct vitrine_snapshot vitrine_snapshot;

VITRINE_API vitrine_status vitrine_snapshot_take(vitrine_world* world, vitrine_snapshot** snapshot);
/* The World becomes what it was, handles included. If that fails, nothing changes. */
VITRINE_API vitrine_status vitrine_snapshot_restore(vitrine_world* world,
                                                    const vitrine_snapshot* snapshot);
/* The bytes of a .vsnap file. They last as long as the snapshot. */
VITRINE_API vitrine_status vitrine_snapshot_bytes(vitrine_snapshot* snapshot, const void** bytes,
                                                  size_t* size);
VITRINE_API vitrine_status vitrine_snapshot_from_bytes(const void* bytes, size_t size,
                                                       vitrine_snapshot** snapshot);
VITRINE_API vitrine_status vitrine_snapshot_destroy(vitrine_snapshot* snapshot);
/* A .vsnap file, written atomically, without the components that are VITRINE_NOT_SAVED. */
VITRINE_API vitrine_status vitrine_save(vitrine_world* world, const char* path);
VITRINE_API vitrine_status vitrine_load(vitrine_world* world, const char* path);
/* Equal for Worlds that would save the same. */
VITRINE_API vitrine_status vitrine_state_hash(vitrine_world* world, uint64_t* hash);

/* ---- The console, frames and scopes */

enum { VITRINE_PROBE_READ_ONLY = 1, VITRINE_PROBE_RECORD = 2, VITRINE_PROBE_RECORD_DETAIL = 4 };

/* Zero or null gives each field its default (docs/probe.md, docs/recording.md). */
typedef struct vitrine_probe_options {
  size_t struct_size;
  const char* address; /* "host", "host:port" or "off" */
  const char* name;
  const char* world;
  const char* token;
  const char* crash_file;
  size_t recorder_memory;
  uint32_t flags;
} vitrine_probe_options;

/* Dials the console in the background. `options` may be null. It replaces the World's last probe.
 */
VITRINE_API vitrine_status vitrine_probe_attach(vitrine_world* world,
                                                const vitrine_probe_options* options);
VITRINE_API vitrine_status vitrine_probe_detach(vitrine_world* world);
/* Why there is no link to a console, or "" while there is one. */
VITRINE_API vitrine_status vitrine_probe_problem(vitrine_world* world, const char** problem);
VITRINE_API vitrine_status vitrine_probe_save_recording(vitrine_world* world, const char* path);
/* Serves the console, and blocks while that has the game paused. */
VITRINE_API vitrine_status vitrine_end_frame(vitrine_world* world);
VITRINE_API vitrine_status vitrine_frame(vitrine_world* world, uint64_t* frame);
/* Recordings and breakpoints name the innermost scope as the author of a change. */
VITRINE_API vitrine_status vitrine_begin_scope(vitrine_world* world, const char* name);
VITRINE_API vitrine_status vitrine_end_scope(vitrine_world* world);

enum {
  VITRINE_LOG_DEBUG = 0,
  VITRINE_LOG_INFO = 1,
  VITRINE_LOG_WARNING = 2,
  VITRINE_LOG_ERROR = 3
};
/* To the console's Log panel, from any thread. */
VITRINE_API vitrine_status vitrine_log(int32_t level, const char* text);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
