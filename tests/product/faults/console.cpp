// faults_console ADDRESS [ACTIVITY]: keeps one game after another busy, and writes its files to the
// current folder. With no ACTIVITY it takes each game's name for it. It prints "busy with PID;" and
// "done with PID;".
//
// faults_console ADDRESS census COUNT: waits for that many games, and takes a snapshot of each.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <string>
#include <thread>

#include "console/hub/hub.hpp"
#include "product/faults/stamps.hpp"

namespace vitrine::test {
namespace {

constexpr std::chrono::hours no_hurry{1};

void announce(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void rest() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

[[noreturn]] void give_up(const std::string& why) {
  announce("the console gave up: " + why);
  std::_Exit(1);
}

// Whatever fails must do so because the game has gone.
class Exercise {
 public:
  explicit Exercise(hub::Connection& game) : game_(game) {
    for (std::uint32_t index = 0; index < stamp_count; ++index) stamps_.emplace_back(index, 0);
  }

  // One round of it.
  void perform(const std::string& activity) {
    if (activity == "edit") return edit();
    if (activity == "pause") return pause();
    if (activity == "recording") return record();
    if (activity == "everything" && ++rounds_ == 1) follow_everything();
    const Result<hub::Capture> capture = game_.take_snapshot(no_hurry);
    if (!capture) return expect_gone(capture.error().message);
    if (activity == "everything") game_.request_snapshot();
    if (activity != "saving") return;
    const Status saved = write_snapshot(capture->snapshot, "console.vsnap");
    if (!saved) give_up(saved.error().message);
  }

 private:
  void expect_gone(const std::string& failure) const {
    if (game_.online()) give_up(failure);
  }

  void edit() {
    std::promise<wire::EditResult> answer;
    std::future<wire::EditResult> answered = answer.get_future();
    const auto done = [promise = std::make_shared<decltype(answer)>(std::move(answer))](
                          const wire::EditResult& result) { promise->set_value(result); };
    if (++rounds_ % 2 == 0) {
      game_.undo(done);
    } else {
      game_.edit(wire::SetField{stamps_, {"Stamp"}, "value", {rounds_}}, done);
    }
    if (const wire::EditResult result = answered.get(); !result.applied) {
      expect_gone(result.message);
    }
  }

  void pause() {
    game_.switch_system("tick", false);
    game_.run(++rounds_ % 2 == 0 ? wire::RunCommand::step_system : wire::RunCommand::step_frame);
    do rest();
    while (game_.online() && !game_.run_state().paused);
  }

  void record() {
    hub::TimeTravel& travel = game_.time_travel();
    if (++rounds_ == 1) {
      Status begun = travel.follow(true, true);
      if (begun) begun = travel.start_file({"console.vrec"});
      if (!begun) expect_gone(begun.error().message);
    }
    do rest();
    while (game_.online() && travel.state().frames == 0);
  }

  void follow_everything() {
    game_.follow_rows(stamps_);
    game_.follow_statistics(true);
    game_.follow_systems(true);
    Status begun = game_.watch(stamps_);
    if (begun) begun = game_.time_travel().follow(true, true);
    if (!begun) expect_gone(begun.error().message);
  }

  hub::Connection& game_;
  std::vector<Entity> stamps_;
  std::int64_t rounds_ = 0;
};

void take_census(const hub::Hub& hub, std::size_t count) {
  while (hub.connections().size() < count) rest();
  for (const auto& game : hub.connections()) game->request_snapshot();
  for (const auto& game : hub.connections()) {
    while (game->progress().active) rest();
    if (!game->capture()) give_up(game->notice());
    announce("counted " + game->info().name + ": " + game->capture()->snapshot.name);
  }
  announce("the census is over");
}

}  // namespace
}  // namespace vitrine::test

int main(int count, char** words) {
  using namespace vitrine;
  if (count < 2) return 2;
  hub::Hub hub({.on_event = [](const hub::Event& event) {
    if (event.kind == hub::EventKind::problem) test::announce("problem: " + event.message);
  }});
  if (const Status status = hub.listen(words[1]); !status) test::give_up(status.error().message);
  if (const auto address = hub.address()) test::announce("listening on " + to_string(*address));
  if (count == 4) {
    test::take_census(hub, std::stoul(words[3]));
    return std::getchar() == EOF ? 0 : 2;
  }
  while (const auto game = hub.wait_for_game(test::no_hurry)) {
    const std::string activity = count > 2 ? words[2] : game->info().name;
    const std::string pid = std::to_string(game->info().pid) + ';';
    test::Exercise exercise(*game);
    exercise.perform(activity);
    test::announce("busy with " + pid);
    while (game->online()) exercise.perform(activity);
    test::announce("done with " + pid);
  }
}
