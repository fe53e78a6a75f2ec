// Plays a game against the hub's connection code, on one thread and a socket pair, and then reads
// all that arrived as a front end would. It also feeds the messages between the editor and a host.
#include "base/checksum.hpp"
#include "console/hub/connection.hpp"
#include "console/hub/greeting.hpp"
#include "console/hub/probe_peer.hpp"
#include "console/query/value_text.hpp"
#include "console/query/view.hpp"
#include "engine/editor_link/messages.hpp"
#include "engine/editor_link/view_messages.hpp"
#include "fuzz/choices.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/link_world.hpp"
#include "game/probe/tracer.hpp"
#include "game/recording/player.hpp"
#include "game/snapshot/encoder.hpp"
#include "game/sources/world/world_source.hpp"

namespace vitrine::fuzz {
namespace {

// What a real game would send. The input picks from it in any order, and damages it.
struct Material {
  Material() {
    zoo::Game game;
    probing::WorldSource source(game.world);
    probing::Recorder recorder(1 << 20);
    probing::Tracer tracer(source, nullptr, recorder, {.on = true, .lossless = true}, false, "zoo",
                           [] {});
    std::vector<Snapshot> states{World().snapshot()};
    for (std::uint32_t frame = 1; frame <= 6; ++frame) {
      if (frame == 3) game.world.set(Entity{1, 0}, zoo::Bag{}, 2.5);
      if (frame == 4) {
        tracer.configure({.on = true, .detail = true, .mark = 1});
        game.world.destroy(Entity{2, 0});
      }
      game.run_frame();
      tracer.set_frames(frame);
      tracer.end_frame();
      if (frame <= 4) states.push_back(game.world.snapshot());
    }
    recorder.wait_until_idle();
    records = recorder.ring().records();
    for (std::size_t i = 0; i < states.size(); ++i) {
      snapshots.push_back(detail::encode_whole(states[i], {.compress = i % 2 == 0}));
      if (i == 0) continue;
      snapshots.push_back(
          detail::encode_whole(states[i], {.compress = i % 2 == 1, .base = states[i - 1]}));
    }
  }

  std::vector<std::vector<std::byte>> snapshots;
  std::vector<recording::Record> records;
};

const Material& material() {
  static const Material made;
  return made;
}

std::vector<std::byte> choose_snapshot(Choices& choices) {
  std::vector<std::byte> bytes = choices.one_of(material().snapshots);
  if (choices.rarely()) choices.damage(bytes);
  return bytes;
}

// Its checksums fit, whatever the damage.
std::vector<std::byte> choose_record(Choices& choices) {
  const recording::Record record = choices.one_of(material().records);
  const auto copy = [](recording::Bytes bytes) { return std::vector(bytes.begin(), bytes.end()); };
  std::vector<std::byte> head = copy(record.head().bytes);
  std::vector<std::byte> body = copy(record.body().bytes);
  while (choices.below(4) == 3) choices.damage(choices.flag() ? head : body);
  const auto kind =
      choices.rarely() ? static_cast<recording::RecordKind>(choices.below(7)) : record.kind();
  std::vector<std::byte> bytes = copy(recording::RecordHeader::encode(kind, head, body));
  if (choices.rarely()) {
    // It announces a body of any size.
    detail::store_bytes(&bytes[8], choices.number());
    const std::uint64_t hash = detail::hash_bytes(std::span(bytes).first(28));
    detail::store_bytes(&bytes[28], static_cast<std::uint32_t>(hash));
  }
  bytes.insert(bytes.end(), head.begin(), head.end());
  bytes.insert(bytes.end(), body.begin(), body.end());
  if (choices.rarely()) choices.damage(bytes);
  return bytes;
}

wire::ToConsole choose_report(Choices& choices) {
  const auto texts = [&] { return choices.list(3, [&] { return choices.text(); }); };
  const auto system = [&] {
    SystemInfo info{choices.text(), choices.text()};
    info.duration_ns = choices.number();
    info.reads = texts();
    info.spans = {{0, choices.number(), choices.number()}};
    return info;
  };
  const auto line = [&] {
    return wire::LogLine{choices.raw<std::int64_t>(), choices.raw<LogLevel>(), choices.text()};
  };
  switch (choices.below(16)) {
    case 0:
      return wire::SnapshotPreview{choices.number(), choices.number(), choose_snapshot(choices)};
    case 1:
      return wire::Statistics{choices.number(), choices.number(), choices.number()};
    case 2:
      return wire::SystemsReport{choices.number(), choices.list(3, system)};
    case 3:
      return wire::RunState{choices.flag(), choices.number(), choices.text(), texts()};
    case 4:
      return wire::Log{choices.list(3, line)};
    case 5:
      return wire::EditResult{choices.flag(),   choices.text(),     choices.number(),
                              choices.number(), choices.entities(), choices.number()};
    case 6:
      return wire::Stall{choices.flag()};
    case 7:
      return wire::Failure{choices.number(), choices.text()};
    case 8:
      return wire::BreakpointHit{choices.number(), choices.number(), choices.entity()};
    case 9:
      return wire::Rewound{choices.text()};
    case 10:
    case 11:
      return wire::Rows{static_cast<wire::Feed>(choices.below(3)), choices.number(), choices.flag(),
                        choose_snapshot(choices)};
    case 12:
      if (choices.flag()) return wire::LastFrame{1, choices.number(), choices.number()};
      return wire::Misuse{choices.text(), choices.text(), choices.number(), choices.text(),
                          choices.flag()};
    default:
      return wire::RecordingBytes{choices.rarely() ? choices.number() : 1, choices.flag(),
                                  choose_record(choices)};
  }
}

void speak(wire::Channel game, Choices& choices) {
  std::uint64_t request = 0;
  for (int turn = 0; turn < 32 && !choices.done(); ++turn) {
    const std::size_t way = choices.below(32);
    if (way == 31) break;
    if (way == 30) {
      game.send(
          {static_cast<std::uint32_t>(choices.below(128)), choices.bytes(choices.below(256))});
    } else if (way < 6) {
      game.send(pack(wire::ToConsole{
          wire::SnapshotBegin{choices.rarely() ? choices.number() : ++request, choices.flag(),
                              choices.flag(), choices.number(), choices.number()}}));
      const std::vector<std::byte> bytes = choose_snapshot(choices);
      const auto cut = bytes.begin() + choices.raw<std::uint16_t>() % (bytes.size() + 1);
      game.send({wire::snapshot_bytes_kind, {bytes.begin(), cut}});
      if (choices.flag()) game.send(pack(choose_report(choices)));
      game.send({wire::snapshot_bytes_kind, {cut, bytes.end()}});
      // The console asks for its next snapshot between two turns of reading.
      for (int i = 0; i < 16; ++i) game.send({99});
    } else {
      wire::Packet packet = pack(choose_report(choices));
      if (way >= 28) choices.damage(packet.payload);
      game.send(std::move(packet));
    }
  }
  if (game.flush() && game.drained()) (void)game.socket().send(choices.rest());
}

void show(const Snapshot& snapshot) {
  require_success(validate_snapshot(snapshot));
  const analysis::View view(snapshot);
  for (analysis::Row row = 0; row < std::min<std::size_t>(view.row_count(), 8); ++row) {
    for (const ComponentIndex component : view.components_of(row)) {
      (void)analysis::value_text(view.value(row, component));
    }
  }
}

void react(const hub::Event& event) {
  hub::Connection& game = *event.connection;
  if (event.kind == hub::EventKind::snapshot) show(game.capture()->snapshot);
  if (event.kind == hub::EventKind::preview) show(*game.progress().preview);
  if (event.kind == hub::EventKind::rows) show(game.rows()->snapshot);
  if (event.kind == hub::EventKind::snapshot || event.kind == hub::EventKind::snapshot_failed) {
    if (!game.lacks(hub::Capability::snapshots)) game.request_snapshot();
  }
}

void ask_for_everything(hub::Connection& game) {
  const std::vector<Entity> entities{{1, 0}, {2, 0}};
  game.request_snapshot();
  game.follow_rows(entities);
  (void)game.watch(entities);
  (void)game.time_travel().follow(true, true);
  (void)game.time_travel().add_breakpoint({}, "any");
  game.edit(wire::Clone{entities});
  game.edit(wire::SetField{entities, {"int"}, "", {1.0}}, 1, {});
  game.undo();
  game.redo();
}

void play_game(Choices& choices) {
  auto [near, far] = wire::Socket::pair();
  const wire::Introduction introduction{.read_only = choices.rarely(),
                                        .editable = !choices.rarely(),
                                        .frames = !choices.rarely(),
                                        .systems = !choices.rarely()};
  const bool slow_link = choices.flag();
  speak(wire::Channel(std::move(far)), choices);
  wire::Channel channel(std::move(near));
  channel.trust();
  const auto game = std::make_shared<hub::Connection>(
      1, std::make_unique<hub::ProbePeer>(std::move(channel), introduction, slow_link),
      std::make_shared<hub::EventGate>(react), std::make_shared<hub::WatchMemory>());
  ask_for_everything(*game);
  game->converse();

  require(!game->notice().starts_with("the console could not take"), game->notice());
  for (const wire::LogLine& line : game->log(0).lines) {
    require(line.level <= LogLevel::error, "a log line has an unknown level");
  }
  const auto past = game->time_travel().past();
  recording::Player player(past);
  for (std::size_t position = 0; position < past->frames().size(); ++position) {
    if (const Result<Snapshot> before = player.before_frame(position)) (void)before->byte_count();
    if (const Result<Snapshot> state = player.frame(position)) show(*state);
  }
}

// No input can know the console's nonce.
void play_stranger(Choices& choices) {
  auto [near, far] = wire::Socket::pair();
  {
    wire::Channel game(std::move(far));
    if (choices.flag()) {
      game.send(pack(wire::ToConsole{
          wire::Hello{choices.raw<std::uint8_t>(), choices.raw<std::uint8_t>(), choices.flag()}}));
      if (choices.flag()) game.send(pack(wire::ToConsole{wire::Proof{}}));
      (void)game.flush();
    }
    (void)game.socket().send(choices.rest());
  }
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  const auto peer = hub::greet({std::move(near), waker, stop, "secret"});
  require(!peer || !*peer, "a stranger was let in");
}

template <class Message>
void read_editor_message(Choices& choices) {
  editing::Message bytes = editing::pack(Message{});
  const std::string_view name = type_of<Message>().name;
  bytes.resize(1 + name.size());
  const std::vector<std::byte> rest = choices.rest();
  bytes.insert(bytes.end(), rest.begin(), rest.end());
  Message message{};
  if (!editing::unpack(bytes, type_of<Message>(), &message)) return;
  Message again{};
  require(editing::unpack(editing::pack(message), type_of<Message>(), &again),
          "a message does not repeat");
}

void play_host(Choices& choices) {
  using namespace editing;
  choices.one_of(std::array{read_editor_message<TypeList>, read_editor_message<ChangeScene>,
                            read_editor_message<Mirrored>, read_editor_message<LogLine>,
                            read_editor_message<FrameReady>, read_editor_message<ViewAnswer>,
                            read_editor_message<Thumbnail>})(choices);
}

}  // namespace
}  // namespace vitrine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vitrine::fuzz;
  (void)material();
  // A snapshot that was asked for gets 24 MiB of room on trust.
  const Budget budget(size, {.bytes = 48 << 20, .bytes_per_byte = 64 << 10});
  Choices choices(data, size);
  const std::size_t part = choices.below(16);
  (part == 15 ? play_stranger : part == 14 ? play_host : play_game)(choices);
  return 0;
}
