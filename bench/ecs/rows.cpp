#include "rows.hpp"

#include <cmath>

namespace vitrine::bench {
namespace {

constexpr std::size_t in_cache = 16'384;
constexpr std::size_t million = 1'000'000;

constexpr Unit ns_each{"ns/entity", 1, true};
constexpr Unit bytes_each{"bytes/entity", 1, true};
constexpr Unit kib_each{"KiB/world", 1.0 / 1024, true};
constexpr Unit milliseconds{"ms", 1e-6, false};
constexpr Unit seconds{"s", 1e-9, false};

Target faster(double times, std::string_view than) { return {Target::Kind::faster, times, than}; }
Target within(double times, std::string_view of) { return {Target::Kind::within, times, of}; }
Target under(double limit) { return {Target::Kind::under, limit}; }

void add_single_entity_rows(std::vector<Row>& rows) {
  const auto add = [&](std::string_view workload, std::string_view title,
                       const std::vector<Target>& targets) {
    rows.push_back({workload, title, in_cache, ns_each, targets, {.repeats = 5}});
    rows.push_back({workload, title, million, ns_each, targets});
  };
  add("iterate", "Iterate", {within(1.1, "Arrays")});
  add("spawn", "Spawn one by one", {faster(2.5, best_peer)});
  add("get", "Random get", {faster(1.25, best_peer)});
  add("get_list", "Random get, a list at once", {faster(1.25, "EnTT")});
  add("add_remove", "Add, then remove", {faster(3, "Flecs")});
  add("add_remove_sparse", "Add, then remove: sparse", {faster(1.25, "EnTT")});
  add("destroy", "Destroy", {faster(2, best_peer), faster(4, "EnTT")});
}

void add_seven_system_rows(std::vector<Row>& rows, std::string_view workload,
                           std::string_view title) {
  for (const std::size_t count : {8, 128, 1024, 16'384, 262'144, 2'097'152}) {
    const bool is_large = count > million;
    const Target target = faster(count < in_cache ? 1 : 1.5, best_peer);
    rows.push_back({workload,
                    title,
                    count,
                    ns_each,
                    {target},
                    {.rounds = is_large ? 3 : 5, .in_quick = !is_large}});
  }
}

void add_threaded_rows(std::vector<Row>& rows, std::string_view workload, std::string_view title) {
  rows.push_back({workload, title, 64, ns_each, {within(1.1, "1 thread")}});
  rows.push_back({workload, title, million, ns_each, {faster(1.8, "1 thread")}});
}

std::vector<Row> make_rows() {
  std::vector<Row> rows;
  add_single_entity_rows(rows);
  const Target like_arrays = within(1.5, "Arrays");
  rows.insert(rows.end(),
              {
                  {"spawn_n", "Spawn in bulk", million, ns_each, {like_arrays}},
                  {"destroy_matching", "Destroy all matches", million, ns_each, {like_arrays}},
                  {"tag_matching", "Tag all matches", million, ns_each, {like_arrays}},
                  {"instantiate", "Instantiate a prefab", 100'000, ns_each, {like_arrays}},
                  {"restore", "Restore a snapshot", million, ns_each, {within(2, "Arrays")}},
              });
  add_seven_system_rows(rows, "seven", "Seven systems");
  add_seven_system_rows(rows, "seven_mixed", "Seven systems, mixed");
  add_threaded_rows(rows, "par_each", "par_each");
  add_threaded_rows(rows, "par_schedule", "Parallel schedule");
  rows.insert(rows.end(),
              {
                  {"fragmented_iterate",
                   "10,000 archetypes: iterate",
                   100'000,
                   ns_each,
                   {faster(1.5, "Flecs")}},
                  {"fragmented_query",
                   "10,000 archetypes: new query",
                   100'000,
                   milliseconds,
                   {faster(1.5, "Flecs")}},
                  {"relations", "Relate, then unrelate", 10'000, ns_each, {faster(2, "Flecs")}},
                  {"memory_per_entity",
                   "Memory beyond components",
                   million,
                   bytes_each,
                   {under(24)},
                   {.rounds = 1}},
                  {"memory_empty",
                   "Empty world",
                   32,
                   kib_each,
                   {under(64)},
                   {.rounds = 1, .counts_entities = false}},
                  {"worst_spawn",
                   "Worst single spawn",
                   10 * million,
                   milliseconds,
                   {under(1)},
                   {.rounds = 3}},
                  {"debug_iterate", "Iterate at -O0", in_cache, ns_each, {faster(3, "EnTT")}},
                  {"compile_include",
                   "Compile: include",
                   1,
                   seconds,
                   {faster(1, "EnTT")},
                   {.rounds = 3, .counts_entities = false}},
                  {"compile_game",
                   "Compile: 20 systems",
                   1,
                   seconds,
                   {faster(1, "EnTT")},
                   {.rounds = 2, .in_quick = false, .counts_entities = false}},
              });
  return rows;
}

}  // namespace

const std::vector<Row>& all_rows() {
  static const std::vector<Row> rows = make_rows();
  return rows;
}

const Row* nearest_row(std::string_view workload, std::size_t count) {
  const auto distance = [&](const Row& row) {
    return std::abs(std::log(static_cast<double>(row.count) / static_cast<double>(count)));
  };
  const Row* nearest = nullptr;
  for (const Row& row : all_rows()) {
    if (row.workload != workload) continue;
    if (nearest == nullptr || distance(row) < distance(*nearest)) nearest = &row;
  }
  return nearest;
}

}  // namespace vitrine::bench
