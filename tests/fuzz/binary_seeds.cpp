// Writes the seeds of corpus/vsnap and corpus/vrec, and some of corpus/json:
// `binary_seeds tests/fuzz/corpus`.
#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <cstdio>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>

#include "console/formats/json_snapshot.hpp"
#include "fuzz/game_uses.hpp"
#include "fuzz/harness.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/snapshot/program_files.hpp"
#include "product/limits/by_hand.hpp"
#include "support/sample_snapshots.hpp"

namespace r {
struct Pos {
  float x, y;
};
struct Vel {
  float x;
};
struct Bag {
  std::string owner;
  std::vector<int> coins;
};
struct Hot {};
struct Land {
  std::string name;
  std::vector<int> heights;
};
struct Ring {
  int number = 0;
  std::shared_ptr<Ring> next;
};
struct Camp {
  std::map<std::string, int> stock;
  std::unordered_map<int, Pos> posts;
  std::set<vitrine::Entity> guests;
  std::unique_ptr<Pos> fire;
  std::shared_ptr<Land> land;
  std::shared_ptr<Ring> ring;
};
struct Task {
  std::variant<Hot, Pos, std::string> state;
};
}  // namespace r

namespace {

using namespace vitrine;

void write_seed(const std::string& path, std::span<const std::byte> bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  fuzz::require(file != nullptr && std::fwrite(bytes.data(), bytes.size(), 1, file) == 1 &&
                    std::fclose(file) == 0,
                "cannot write " + path);
}

void write_snapshot_seeds(const std::string& folder) {
  write_seed(folder + "village", encode_snapshot(test::village_snapshot()));
  write_seed(folder + "odd-values", encode_snapshot(test::odd_snapshot()));
  const std::vector<Snapshot> game = fuzz::game_snapshots();
  write_seed(folder + "game-zstd", detail::encode_whole(game[1], {.compress = true}));
  for (std::size_t i = 0; i + 1 < game.size(); ++i) {
    std::vector<std::byte> bytes = encode_snapshot(game[i]);
    write_seed(folder + "game-" + std::to_string(i), bytes);
    for (const std::byte byte : encode_delta(game[i], game[i + 1])) bytes.push_back(byte);
    write_seed(folder + "game-delta-" + std::to_string(i), bytes);
  }
}

void write_as_both(const std::string& corpora, const std::string& name, const Snapshot& snapshot) {
  write_seed(corpora + "/vsnap/" + name, encode_snapshot(snapshot));
  std::string json;
  fuzz::require_success(formats::write_json_snapshot(snapshot, [&](std::string_view piece) {
    json += piece;
    return Status();
  }));
  write_seed(corpora + "/json/" + name, detail::text_bytes(json));
}

void write_program_seeds(const std::string& corpora) {
  detail::ByteSink note;
  detail::encode_program_files({{"/games/shop", "\x12\x34\x56\x78"}, {"/games/annex.so", ""}},
                               note);
  Snapshot snapshot = test::one_entity_with({test::empty_struct}, 1);
  snapshot.attachments.push_back({std::string(detail::program_attachment), note.bytes()});
  write_as_both(corpora, "program", snapshot);
}

// Maps, an object too large to be stored with each holder, and a cycle; then also variants.
void write_container_seeds(const std::string& corpora, bool with_variants) {
  const std::string name = with_variants ? "variants" : "maps-and-pointers";
  const auto land = std::make_shared<r::Land>(r::Land{"moor", std::vector<int>(300)});
  const auto ring = std::make_shared<r::Ring>();
  ring->next = ring;
  World world;
  const Entity first = world.spawn(r::Camp{.stock = {{"axe", 1}}, .land = land, .ring = ring});
  world.spawn(r::Camp{{}, {{7, {1, 2}}}, {first}, std::make_unique<r::Pos>(), land, {}});
  if (with_variants) world.spawn_n(2, r::Task{r::Pos{1, 2}});
  write_as_both(corpora, name, world.snapshot());

  Schedule schedule;
  schedule.add("trade", [](r::Camp& camp) {
    ++camp.stock["rope"];
    ++camp.land->heights[0];
  });
  if (with_variants) schedule.add("rest", [](r::Task& task) { task.state = "rest"; });
  Probe probe{world,
              {.address = "off",
               .name = "seed",
               .recorder = {.on = true, .detail = true, .lossless = true}}};
  for (int frame = 0; frame < 3; ++frame) schedule.run(world, 0.01);
  fuzz::require_success(probe.save_recording(corpora + "/vrec/" + name));
  ring->next = nullptr;
}

// A ring too long for one value, of a type that the fuzzed game lacks.
void write_long_ring_seeds(const std::string& corpora) {
  const auto last = std::make_shared<r::Ring>();
  r::Ring first{0, last};
  for (int link = 0; link < 140; ++link) first.next = std::make_shared<r::Ring>(first);
  last->next = first.next;
  World world;
  world.spawn(first);
  write_seed(corpora + "/vsnap/long-ring", encode_snapshot(world.snapshot()));
  Schedule schedule;
  schedule.add("count", [&](const r::Ring&) { ++last->number; });
  Probe probe{world,
              {.address = "off",
               .name = "seed",
               .recorder = {.on = true, .detail = true, .lossless = true}}};
  for (int frame = 0; frame < 2; ++frame) schedule.run(world, 0.01);
  fuzz::require_success(probe.save_recording(corpora + "/vrec/long-ring"));
  last->next = nullptr;
}

// Small files that claim much, within the limits or past them.
void write_greedy_seeds(const std::string& corpora) {
  const auto write = [&](const char* name, const Snapshot& snapshot) {
    write_seed(corpora + "/vsnap/" + name, detail::encode_whole(snapshot, {.compress = true}));
  };
  const SchemaType empties{.kind = Kind::array, .element = 1, .count = 127};
  write("many-empty-values", test::one_entity_with({empties, test::empty_struct}, 100));
  write("many-notes", {.notes = std::vector<std::string>(60'000)});

  Snapshot far = test::one_entity_with({test::empty_struct}, 1);
  const Entity last_index{0xffff'0000, 0};
  far.tables[0].blocks[0].entities = {&last_index, 1};
  write("far-entity", far);
  const std::uint64_t slots[] = {1, 0xffff'0001, 0xffff'0000, 0};
  far.attachments.push_back({"vitrine.slots", std::as_bytes(std::span(slots))});
  write("many-slots", far);

  Snapshot unused = test::snapshot_with({{{.size = 1 << 28, .memory_size = 1 << 28, .raw = true}},
                                         {{.name = "Blob", .role = Role::resource}}});
  unused.pools.emplace_back();
  write("huge-type-without-values", unused);
  Snapshot events =
      test::snapshot_with({{test::empty_struct}, {{.name = "g::Hit", .role = Role::event}}});
  events.pools.push_back({0, {{.rows = max_block_rows, .columns = {{}}}}});
  write("many-empty-events", events);

  const auto write_packed = [&](const char* name, const std::string& plain) {
    std::string packed = plain.substr(0, sizeof(recording::FileHeader));
    detail::BufferPool pool;
    for (auto rest = detail::text_bytes(plain).subspan(packed.size()); !rest.empty();) {
      const auto header = *recording::RecordHeader::decode(rest);
      const auto parts = rest.first(header.record_size()).subspan(header.size);
      const auto record = *recording::Record::make(pool, header.kind, parts.first(header.head_size),
                                                   parts.subspan(header.head_size));
      packed += test::as_string(recording::RecordPacker().pack(record).bytes());
      rest = rest.subspan(header.record_size());
    }
    write_seed(corpora + "/vrec/" + name, detail::text_bytes(packed));
  };
  test::RecordingByHand systems;
  systems.add_key(far);
  for (std::size_t count = 1100; count < 1120; ++count) {
    systems.add_systems(recording::SystemList(count));
    systems.add_frame({.matches = std::vector<recording::SystemMatches>(count)});
  }
  write_packed("many-systems", systems.bytes);
  test::RecordingByHand steps;
  steps.add_key(far);
  const recording::Step step{.kind = recording::StepKind::system, .changed = true};
  steps.add_frame({.steps = std::vector(500, step)}, std::vector<std::byte>(2 * 500));
  write_packed("many-steps", steps.bytes);
}

// A game with something for each of the doctor's checks to look at.
void write_recording_seed(const std::string& path, int frames) {
  World world;
  const Entity hero = world.spawn(r::Pos{}, r::Vel{1}, r::Bag{"hero", {1}});
  world.set_parent(world.spawn(r::Pos{}), hero);
  world.set_resource(r::Vel{2});
  Schedule schedule;
  schedule.add("move", [](r::Pos& at, const r::Vel& speed) { at.x += speed.x; });
  schedule.add("push", [](r::Pos& at) { at.x *= 3e9F; });
  schedule.add("cool", [](r::Vel& speed, With<r::Hot>) { speed.x /= 2; }).after("move");
  Probe probe{world,
              {.address = "off",
               .name = "seed",
               .recorder = {.on = true, .detail = true, .lossless = true}}};
  for (int frame = 0; frame < frames; ++frame) {
    if (frame % 2 == 1) world.spawn(r::Vel{});
    if (frame == 1) world.get<r::Bag>(hero).coins.push_back(frame);
    if (frame % 12 == 2) world.set(hero, r::Hot{});
    if (frame == 3) world.remove<r::Hot>(hero);
    schedule.run(world, 0.01);
  }
  fuzz::require_success(probe.save_recording(path));
}

}  // namespace

int main(int count, char** arguments) {
  fuzz::require(count == 2, "name the folder of the corpora");
  write_snapshot_seeds(std::string(arguments[1]) + "/vsnap/");
  write_greedy_seeds(arguments[1]);
  write_program_seeds(arguments[1]);
  write_long_ring_seeds(arguments[1]);
  write_as_both(arguments[1], "queued", fuzz::snapshot_with_queued_changes());
  write_as_both(arguments[1], "long-chain", fuzz::snapshot_with_long_chain());
  for (const bool with_variants : {false, true}) write_container_seeds(arguments[1], with_variants);
  write_recording_seed(std::string(arguments[1]) + "/vrec/short-game", 4);
  write_recording_seed(std::string(arguments[1]) + "/vrec/long-game", 40);
}
