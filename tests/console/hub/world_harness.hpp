// A real World with a Schedule, running on a thread of its own and connected to a Console.
#pragma once

#include "console/hub/harness.hpp"
#include "console/query/value_text.hpp"
#include "console/query/view.hpp"

#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

namespace game {

struct Health {
  int hp = 100;
};
inline void vitrine_describe(vitrine::Description<Health>& type) {
  type.hints(&Health::hp, {.min = 0, .max = 100});
}
struct Clock {
  int first = 0;
  int second = 0;
};
struct Bag {
  std::vector<std::string> items;
};
struct Frozen {};
struct Likes {
  int much = 0;
};
struct Stunned {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  std::string by;
};
struct Gravity {
  float pull = 9;
};

}  // namespace game

namespace vitrine::test {

struct WorldGame {
  using Setup = std::function<void(World&)>;

  WorldGame(ProbeOptions options, const Setup& setup) {
    setup(world);
    schedule.add("first", [](game::Clock& clock) { ++clock.first; });
    schedule.add("second", [](game::Clock& clock) { ++clock.second; });
    probe.emplace(world, std::move(options));
    thread.emplace([this] { schedule.run(world, 0.01); });
  }
  // The Probe belongs to the game's thread, which may be paused: end the Console first then.
  ~WorldGame() { thread.reset(); }

  World world;
  Schedule schedule;
  std::optional<Probe> probe;
  std::optional<GameThread> thread;
};

struct WorldLinkTest : testing::Test {
  void start(const WorldGame::Setup& setup, bool read_only = false) {
    running.emplace(ProbeOptions{.address = console.address(), .read_only = read_only}, setup);
    link = console.game();
  }
  ~WorldLinkTest() override { console.hub.reset(); }

  template <class Job>
  auto in_game(Job job) {
    return running->thread->between_frames([&] { return job(running->world); });
  }

  template <class Send>
  static wire::EditResult answer_to(Send send) {
    const auto promise = std::make_shared<std::promise<wire::EditResult>>();
    send([promise](const wire::EditResult& result) { promise->set_value(result); });
    return promise->get_future().get();
  }
  wire::EditResult edit(wire::Edit change) {
    return answer_to([&](auto done) { link->edit(std::move(change), done); });
  }
  wire::EditResult undo() {
    return answer_to([&](auto done) { link->undo(done); });
  }
  wire::EditResult redo() {
    return answer_to([&](auto done) { link->redo(done); });
  }

  Console console;
  std::optional<WorldGame> running;
  std::shared_ptr<hub::Connection> link;
};

// A whole-number field of an entity, or -1 if the snapshot lacks the entity.
inline std::int64_t number_in(const Snapshot& snapshot, Entity entity, std::string_view field) {
  const analysis::View view(snapshot);
  const auto row = view.find(entity);
  return row ? std::stoll(analysis::value_text(view.value(*row, *view.find_field(field)))) : -1;
}

}  // namespace vitrine::test
