// Where C meets C++. Each call runs its body through call(), which turns what the body throws, and
// any misuse that a World reports meanwhile, into a status and a message.
#pragma once

#include <vitrine/vitrine.h>
#include <vitrine/probe.hpp>
#include <vitrine/world.hpp>

#include <algorithm>
#include <cstring>
#include <forward_list>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace vitrine::capi {

struct Refusal {
  vitrine_status status;
  std::string message;
};

// A World's on_misuse. It returns, since a misuse may come to light in a destructor.
void note_misuse(std::string_view message);
// For the calls of a World that cannot go on after a misuse.
[[noreturn]] void throw_misuse(std::string_view message);

vitrine_status run_call(const char* name, void (*run)(void*), void* body) noexcept;

template <class Body>
vitrine_status call(const char* name, Body body) noexcept {
  return run_call(
      name, [](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
}

[[noreturn]] void refuse(std::string message, vitrine_status status = VITRINE_INVALID);

inline void require(const Status& status, vitrine_status otherwise) {
  if (!status) refuse(status.error().message, otherwise);
}

template <class T>
T require(Result<T> result, vitrine_status otherwise) {
  if (!result) refuse(result.error().message, otherwise);
  return *std::move(result);
}

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(std::string(name) + " is null");
  return pointer;
}

// It lasts until this thread's next.
[[nodiscard]] const char* lend(std::string_view text);

// Checks a struct that starts with its size. A later version's fields must be left at zero.
void check_struct(const void* start, std::size_t known_size, const char* name);

template <class Options>
const Options& given_struct(const Options* options, const char* name) {
  check_struct(given(options, name), sizeof(Options), name);
  return *options;
}

template <class Range, class Item, class Convert>
void list(const Range& range, Item* items, std::size_t capacity, std::size_t* count,
          Convert convert) {
  *given(count, "count") = 0;
  if (capacity != 0) given(items, "the list");
  for (const auto item : range) {
    if (*count < capacity) items[*count] = convert(item);
    ++*count;
  }
}

[[nodiscard]] World& world_of(vitrine_world* world);
// For what a running query or an open scope rules out.
[[nodiscard]] World& world_outside_queries(vitrine_world* world);
// Within a query, the World itself names a cycle only when that query ends.
void require_pair(const vitrine_world& world, bool will_hold);
void require_no_scope(const vitrine_world& world);
[[nodiscard]] Entity living(const World& world, vitrine_entity entity);
[[nodiscard]] ComponentInfo info_of(const World& world, vitrine_component component);
[[nodiscard]] ComponentId relation_id(const World& world, vitrine_component relation);
// Checks that the entity can hold the component. None for a resource.
[[nodiscard]] Entity holder(const World& world, vitrine_entity entity, vitrine_component component);
[[noreturn]] void refuse_absent(const World& world, Entity entity, vitrine_component component);
[[nodiscard]] RuntimeType make_struct(const char* name, const vitrine_field* fields,
                                      std::size_t count);

}  // namespace vitrine::capi

struct vitrine_world {
  // They outlive the World. Newest first: a type ends before its parts.
  std::forward_list<vitrine::RuntimeType> types;
  vitrine::World world{{.on_misuse = vitrine::capi::note_misuse}};
  std::optional<vitrine::Probe> probe;
  std::vector<vitrine_query*> queries;
  std::vector<bool> scopes;  // for each that is open, whether the World follows it
  int running_queries = 0;

  // Queries for changes that were run once and destroyed: in how many frames, by their
  // terms.
  struct ShortLived {
    std::uint64_t last_frame = 0;
    std::uint64_t frames = 0;
  };
  std::unordered_map<std::uint64_t, ShortLived> short_lived;
};

struct vitrine_query {
  vitrine_world* owner = nullptr;  // null once that has been destroyed
  std::optional<vitrine::DynamicQuery> query;
  std::uint64_t change_key = 0;
  std::uint64_t frame = 0;  // in which it was made
  std::uint64_t uses = 0;
  bool running = false;
};
