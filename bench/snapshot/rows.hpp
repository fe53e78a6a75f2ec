// The measurements. Each checks its result, and expects a process of its own.
#pragma once

#include <cstddef>
#include <string>

#include "game_process.hpp"

namespace vitrine::bench {

// From the request until every index of the View is built.
struct Phases {
  double wait_ms, gather_ms, send_ms, decode_ms, index_ms, total_ms;
};

struct TransferResult {
  Phases first;
  Phases repeat;  // the best of several
  double bytes;
  double console_bytes;       // growth with one snapshot, indexed
  double console_peak_bytes;  // while a second one replaces it
  double game_bytes;          // growth of the game with one snapshot
};
TransferResult measure_transfer(Entities entities, std::size_t count);

struct Comparison {
  double ours;
  double peer;
};

struct PauseResult {
  Comparison first;
  Comparison repeat;
  double idle_frame_ms;
};
PauseResult measure_pause(std::size_t count);

// `count` is that of all the maps' entries together, and of the variants.
struct ContainerResult {
  Comparison map;
  Comparison unordered_map;
  Comparison plain_variant;
  Comparison variant_with_text;
};
ContainerResult measure_containers(std::size_t count);

struct SlowLinkResult {
  double preview_ms, first_ms, repeat_ms;
  double first_bytes, repeat_bytes;  // on the wire
};
SlowLinkResult measure_slow_link(std::size_t count);

struct AnalysisResult {
  Comparison filter_few;   // 1% of the rows match
  Comparison filter_half;  // 50% do
  Comparison sort;
};
AnalysisResult measure_analysis(std::size_t count);
// Milliseconds to diff simple entities after 1% have changed and 1% have been replaced.
double measure_diff(std::size_t count);

// The same entities as the JSON of a VECS game. The time is that of making the text.
struct JsonFile {
  double ms;
  double bytes;
};
JsonFile write_vecs_json(Entities entities, std::size_t count, const std::string& path);

struct JsonReading {
  double ms;
  double peak_bytes;
};
// Both start from the file. nlohmann's time leaves out reading it.
JsonReading read_with_vitrine(const std::string& path, std::size_t count);
JsonReading read_with_nlohmann(const std::string& path, std::size_t count);

}  // namespace vitrine::bench
