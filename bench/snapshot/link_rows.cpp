#include <atomic>
#include <cmath>

#include "console/hub/hub.hpp"
#include "console/query/filter.hpp"
#include "ecs/process_memory.hpp"
#include "measure.hpp"
#include "rows.hpp"
#include "slow_link.hpp"

namespace vitrine::bench {
namespace {

constexpr std::chrono::seconds link_patience{120};

std::shared_ptr<hub::Connection> await_game(const hub::Hub& hub) {
  std::shared_ptr<hub::Connection> connection = hub.wait_for_game(link_patience);
  require(connection != nullptr, "the game did not connect");
  return connection;
}

void listen_on_loopback(hub::Hub& hub) {
  require(static_cast<bool>(hub.listen("127.0.0.1:0")), "cannot listen on loopback");
}

struct LocalGame {
  LocalGame(Entities entities, std::size_t count) : process(entities, count) {
    listen_on_loopback(hub);
    process.connect(hub.address()->port);
    connection = await_game(hub);
  }

  GameProcess process;
  hub::Hub hub;
  std::shared_ptr<hub::Connection> connection;
};

// As in the window, the old View stays until the new one is ready.
Phases refresh_view(hub::Connection& game, std::unique_ptr<analysis::View>& view,
                    std::size_t count) {
  const Stopwatch watch;
  const hub::Capture capture = *game.take_snapshot(link_patience);
  const double arrived = watch.ms();
  auto fresh = std::make_unique<analysis::View>(capture.snapshot);
  fresh->build_indices();
  const double ready = watch.ms();

  view = std::move(fresh);
  require(view->row_count() == count && analysis::filter_rows(*view, "int < 100")->size() == 100,
          "the snapshot does not hold the game's entities");
  const hub::SnapshotTimings& timings = capture.timings;
  return {timings.wait_ms,   timings.pause_ms, timings.send_ms,
          timings.decode_ms, ready - arrived,  ready};
}

}  // namespace

TransferResult measure_transfer(Entities entities, std::size_t count) {
  LocalGame game(entities, count);
  const double console_before = resident_bytes();
  const double peak_before = peak_resident_bytes();
  const double game_before = game.process.resident_bytes();
  std::unique_ptr<analysis::View> view;

  TransferResult result{.first = refresh_view(*game.connection, view, count)};
  result.bytes = static_cast<double>(view->snapshot().byte_count());
  result.console_bytes = resident_bytes() - console_before;
  result.game_bytes = game.process.resident_bytes() - game_before;
  result.repeat.total_ms = HUGE_VAL;
  for (int round = 0; round < 5; ++round) {
    const Phases phases = refresh_view(*game.connection, view, count);
    if (phases.total_ms < result.repeat.total_ms) result.repeat = phases;
  }
  result.console_peak_bytes = peak_resident_bytes() - peak_before;
  return result;
}

PauseResult measure_pause(std::size_t count) {
  LocalGame game(Entities::plain, count);
  const auto pause_and_copy = [&] {
    const hub::Capture capture = *game.connection->take_snapshot(link_patience);
    require(capture.snapshot.component_count() == 3 * count, "the snapshot lacks components");
    return Comparison{capture.timings.pause_ms,
                      game.process.memcpy_ms(capture.snapshot.byte_count())};
  };
  PauseResult result{.first = pause_and_copy(), .repeat = {HUGE_VAL, HUGE_VAL}};
  for (int round = 0; round < 10; ++round) {
    const Comparison times = pause_and_copy();
    result.repeat = {std::min(result.repeat.ours, times.ours),
                     std::min(result.repeat.peer, times.peer)};
  }
  result.idle_frame_ms = game.process.idle_frame_cost_ms();
  return result;
}

SlowLinkResult measure_slow_link(std::size_t count) {
  GameProcess process(Entities::simple, count);
  const Stopwatch watch;
  std::atomic<double> first_preview_at{0};
  const auto note_preview = [&](const hub::Event& event) {
    if (event.kind == hub::EventKind::preview && first_preview_at == 0)
      first_preview_at = watch.ms();
  };
  // Through a proxy on loopback the game looks local, which a game on another machine would not.
  hub::Hub hub({.on_event = note_preview, .compression = hub::Compression::always});
  listen_on_loopback(hub);
  const SlowLink link(*hub.address(), 20e6, std::chrono::milliseconds(20));
  process.connect(link.port());
  const std::shared_ptr<hub::Connection> game = await_game(hub);

  const double requested_at = watch.ms();
  const hub::Capture first = *game->take_snapshot(link_patience);
  require(first_preview_at != 0, "no rows came ahead of the snapshot");
  process.change_one_percent();
  const hub::Capture repeat = *game->take_snapshot(link_patience);
  require(repeat.snapshot.entity_count() == count, "the repeat snapshot lacks entities");
  return {first_preview_at - requested_at, first.timings.total_ms, repeat.timings.total_ms,
          static_cast<double>(first.timings.wire_bytes),
          static_cast<double>(repeat.timings.wire_bytes)};
}

}  // namespace vitrine::bench
