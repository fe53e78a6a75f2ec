// Plays a console against a real Probe on a real World, over a loopback port of its own.
#include "fuzz/choices.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/link_world.hpp"
#include "game/wire/handshake.hpp"
#include "game/wire/loopback.hpp"

#include <vitrine/probe.hpp>

#include <array>
#include <atomic>
#include <thread>

namespace vitrine::fuzz {
namespace {

using namespace std::chrono_literals;
using namespace test;

struct Known {
  wire::ComponentName name;
  const TypeInfo* type = nullptr;
};

template <class T>
Known known(Role role = Role::component) {
  return {{std::string(type_of<T>().name), role}, &type_of<T>()};
}

Known choose_component(Choices& choices) {
  static const std::array all{known<zoo::Numbers>(),
                              known<zoo::Bag>(),
                              known<zoo::Tree>(),
                              known<zoo::Handle>(),
                              known<zoo::Frozen>(),
                              known<zoo::Stunned>(),
                              known<int>(),
                              known<Prefab>(),
                              known<Disabled>(),
                              known<EntityName>(),
                              known<zoo::Likes>(Role::relation),
                              known<zoo::Faction>(Role::group),
                              known<zoo::Needs>(Role::relation),
                              known<ChildOf>(Role::relation),
                              known<VariantOf>(Role::relation),
                              known<zoo::Weather>(Role::resource),
                              Known{{"boss", Role::tag}, &type_of<zoo::Frozen>()}};
  Known chosen = choices.one_of(all);
  wire::ComponentName& name = chosen.name;
  if (choices.rarely()) name.role = static_cast<Role>(choices.below(8));
  if (name.role == Role::relation || name.role == Role::group) name.target = choices.entity();
  if (choices.rarely())
    name = {choices.flag() ? name.name : choices.text(), name.role, choices.entity()};
  return chosen;
}

// Walks down the type, and now and then strays from it.
wire::FieldName choose_field(Choices& choices) {
  auto [name, type] = choose_component(choices);
  std::string path;
  while (!choices.done()) {
    const std::size_t step = choices.below(16);
    if (step == 15) {
      path += choices.flag() ? choices.text() : choices.one_of(std::array{".size", "[*]", "[-1]"});
      break;
    }
    if (!type->fields.empty() && step != 14) {
      const FieldInfo field = choices.one_of(type->fields);
      path += (path.empty() ? "" : ".") + std::string(field.name);
      type = field.type;
    } else if (type->element && type->kind != Kind::enumeration && step < 11) {
      path +=
          step == 10 ? "[*]" : "[" + std::to_string(step == 9 ? choices.number() : step % 3) + "]";
      type = type->element;
    } else {
      break;
    }
  }
  return {name, path};
}

// As a length it is short or refused, since long vectors would make each run slow.
std::uint64_t choose_number(Choices& choices) {
  const std::uint64_t number = choices.number();
  return number > 256 && number <= 1 << 20 ? number << 20 : number;
}

wire::FieldValue choose_value(Choices& choices) {
  switch (choices.below(8)) {
    case 0:
    case 1:
      return choose_number(choices);
    case 2:
      return static_cast<std::int64_t>(0 - choices.number());
    case 3:
      return choices.flag() ? choices.raw<double>() : static_cast<double>(choose_number(choices));
    case 4:
      return choices.flag();
    case 5:
      return choices.entity();
    case 6:
      return std::string("angry");
    default:
      return choices.text();
  }
}

wire::Edit choose_edit(Choices& choices) {
  switch (choices.below(12)) {
    case 0:
      return wire::AddComponent{choices.entities(), choose_component(choices).name};
    case 1:
      return wire::RemoveComponent{choices.entities(), choose_component(choices).name};
    case 2:
      return wire::Spawn{choices.list(3, [&] { return choose_component(choices).name; })};
    case 3:
      return wire::Clone{choices.entities()};
    case 4:
      return wire::Destroy{choices.entities()};
    case 5:
    case 6:
    case 7:
      return wire::Revert{choices.list(3, [&] { return choices.number(); })};
    default:
      const wire::FieldName field = choose_field(choices);
      return wire::SetField{choices.entities(), field.component, field.path,
                            choices.list(3, [&] { return choose_value(choices); })};
  }
}

wire::Breakpoint choose_breakpoint(Choices& choices) {
  wire::Breakpoint breakpoint{choices.number(), static_cast<wire::Trigger>(choices.below(3))};
  if (breakpoint.trigger == wire::Trigger::changes) breakpoint.field = choose_field(choices);
  for (std::size_t term = 0, terms = choices.below(4); term < terms; ++term) {
    const std::size_t test = choices.below(15);  // 11 to 13 are no tests
    breakpoint.where.push_back({static_cast<wire::Operation>(test < 11 ? test : test + 3),
                                choose_field(choices), choose_value(choices),
                                choices.flag() ? choose_field(choices) : wire::FieldName{}});
    if (choices.rarely()) {
      using enum wire::Operation;
      breakpoint.where.push_back(
          {choices.one_of(std::array{negate, source_of, target_of}), choose_field(choices)});
    }
    if (term == 0) continue;
    breakpoint.where.push_back({choices.flag() ? wire::Operation::both : wire::Operation::either});
  }
  return breakpoint;
}

wire::ToGame choose_request(Choices& choices) {
  switch (choices.below(16)) {
    case 0:
      return wire::RequestSnapshot{choices.number(), choices.flag(), choices.flag(), choices.flag(),
                                   choices.number()};
    case 1:
      return wire::CancelSnapshot{choices.number()};
    case 2:
      return wire::Follow{static_cast<wire::Feed>(choices.below(5)), !choices.rarely(),
                          choices.flag(), choices.number(), choices.entities()};
    case 3:
    case 4:
      return wire::Run{static_cast<wire::RunCommand>(choices.below(5))};
    case 5:
      return wire::SwitchSystem{choices.one_of(std::array{"tick", "churn", ""}), choices.flag()};
    case 6:
      return wire::Record{!choices.rarely(), choices.flag(), choices.number(), choices.number()};
    case 7:
      return wire::SetBreakpoints{choices.list(3, [&] { return choose_breakpoint(choices); })};
    case 8:
      return wire::Rewind{choices.number()};
    case 9:
      if (choices.flag()) return wire::AskLastFrame{choices.number()};
      if (choices.flag()) return wire::EditIsPart{};
      return wire::HoldAtMisuse{choices.flag()};
    case 10:
      return wire::FollowMatches{!choices.rarely(), choices.number(),
                                 choose_breakpoint(choices).where};
    default:
      return wire::EditRequest{!choices.rarely(), choose_edit(choices)};
  }
}

wire::Packet choose_packet(Choices& choices) {
  const std::size_t way = choices.below(32);
  if (way == 31) {
    return {static_cast<std::uint32_t>(choices.below(128)), choices.bytes(choices.below(256))};
  }
  wire::Packet packet = pack(choose_request(choices));
  if (way >= 29) choices.damage(packet.payload);
  return packet;
}

// The game runs frames only while the console waits for it, so that an input does much the same
// each time.
class RunningGame {
 public:
  explicit RunningGame(ProbeOptions options)
      : probe(game.world, std::move(options)), thread_([this] { run(); }) {}

  void stop() {
    stop_ = true;
    let_run(true);
    thread_.join();
  }
  void let_run(bool running) {
    running_ = running;
    running_.notify_one();
  }

  zoo::Game game;
  Probe probe;

 private:
  void run() {
    for (; running_.wait(false), !stop_; std::this_thread::sleep_for(50us)) {
      if (probe.wanted()) game.run_frame();
    }
  }

  std::atomic<bool> stop_{false};
  std::atomic<bool> running_{false};
  std::thread thread_;
};

// Reads until the game has answered all that came before. False if it has ended the link.
bool catch_up(wire::Channel& channel, RunningGame& game) {
  channel.send(pack(wire::ToGame{wire::EditRequest{false, wire::AddComponent{{}, {"caught up"}}}}));
  while (channel.flush() && !channel.drained()) await_socket(channel.socket(), true);
  game.let_run(true);
  for (;;) {
    const Result<wire::Packet> packet = next_packet(channel);
    require(packet || packet.error().message != "no packet came", "the game hangs");
    if (!packet) return false;
    if (packet->kind == wire::snapshot_bytes_kind) {
      std::array<std::byte, 16 << 10> bytes;
      await_socket(channel.socket());
      if (!channel.receive_bulk(bytes)) return false;
      continue;
    }
    const auto message = wire::unpack<wire::ToConsole>(*packet);
    require(message && *message, "the game sent what no console can read");
    const auto* result = std::get_if<wire::EditResult>(&**message);
    if (!result) continue;
    require(result->applied || !result->message.empty(), "an edit was refused with no reason");
    if (result->message.ends_with("'caught up'") ||
        result->message.ends_with("probe is read-only")) {
      game.let_run(false);
      return true;
    }
  }
}

void converse(wire::Channel channel, RunningGame& game, Choices& choices) {
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  const auto greeted = wire::greet_game({channel, waker, stop, {}, wire::never});
  require_success(greeted);
  for (int turn = 0; turn < 40 && !choices.done(); ++turn) {
    if (choices.below(64) == 63) {
      // The framing may be anything from here on, so only the link's end can be waited for.
      if (!catch_up(channel, game)) return;
      (void)channel.socket().send(choices.rest());
      channel.socket() = {};
      while (game.probe.connected()) std::this_thread::sleep_for(50us);
      return;
    }
    channel.send(choose_packet(choices));
    if ((choices.done() || !choices.rarely()) && !catch_up(channel, game)) return;
  }
}

void play_session(Choices& choices) {
  static wire::Socket listener = listen_on_free_port();
  unsetenv("VITRINE_CONSOLE");
  unsetenv("VITRINE_TOKEN");
  const bool read_only = choices.rarely();
  RunningGame running({.address = to_string(listener.local().address()),
                       .read_only = read_only,
                       .recorder = {.on = choices.flag(), .memory = 1 << 20, .lossless = true}});
  converse(wire::Channel(accept_one(listener)), running, choices);
  running.stop();
  World& world = running.game.world;
  world.set_listener(nullptr);
  while (*listener.accept()) {
  }

  const std::string damage = running.game.damage();
  require(damage.empty(), damage);
  require_success(validate_snapshot(world.snapshot()));
  if (!read_only) return;
  zoo::Game alone;
  while (alone.world.frame() < world.frame()) alone.run_frame();
  require(alone.world.state_hash() == world.state_hash(), "a read-only game was changed");
}

// No input can know the game's nonce.
void play_handshake(Choices& choices) {
  auto [near, far] = wire::Socket::pair();
  {
    wire::Channel console(std::move(far));
    if (choices.flag()) {
      console.send(pack(wire::ToGame{wire::Challenge{choices.rarely() ? 2U : 1U}}));
      if (choices.flag()) console.send(pack(wire::ToGame{wire::Welcome{}}));
      (void)console.flush();
    }
    (void)console.socket().send(choices.rest());
  }
  wire::Channel channel(std::move(near));
  wire::Waker waker;
  const std::atomic<bool> stop{false};
  require(!wire::greet_console({channel, waker, stop, "secret"}, {}), "a stranger was let in");
}

}  // namespace
}  // namespace vitrine::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vitrine::fuzz;
  // Ten bytes of input are an edit that may take 16 MiB, which undo and the recorder then copy.
  const Budget budget(
      size, {.bytes = 64 << 20, .bytes_per_byte = 8 << 20, .seconds = 20, .seconds_per_byte = 0.5});
  Choices choices(data, size);
  choices.rarely() ? play_handshake(choices) : play_session(choices);
  return 0;
}
