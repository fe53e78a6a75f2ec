#include "vecs/console.hpp"

#include "console_link.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/probe/edit_hold.hpp"
#include "game/probe/misuse_stop.hpp"
#include "vecs/registry.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace vecs {
namespace detail {
namespace {

constexpr std::chrono::milliseconds silence_of_idle_program{50};

}  // namespace

ConsoleLink::ConsoleLink(Store& store, const std::string& address)
    : WorldSource(store.world), store_(store) {
  vitrine::detail::SnapshotTools& tools = vitrine::detail::snapshot_tools(state());
  tools.for_tools = vitrine::SnapshotWriter({.text = vitrine::SnapshotText::always});
  tools.for_rows = vitrine::SnapshotWriter({.text = vitrine::SnapshotText::always});
  store_.world.set_listener(this);
  store_.need_guard(store_.console_need_, Guard::announce);
  probe_.emplace(static_cast<vitrine::Source&>(*this), vitrine::ProbeOptions{.address = address});
}

ConsoleLink::~ConsoleLink() {
  if (store_.world.listener() == this) store_.world.set_listener(nullptr);
}

void ConsoleLink::serve(Serving serving) {
  if (!probe_ || !probe_->wanted()) return;
  // Serving inside a loop runs the World's queued calls, which may move components.
  if (serving == Serving::reads && store_.looping()) return;
  using vitrine::probing::HeldEdits;
  const bool may_remove = serving == Serving::all && !store_.looping();
  const HeldEdits when_editing = may_remove ? HeldEdits::none : HeldEdits::removals;
  const vitrine::detail::ScopedValue hold{
      vitrine::probing::held_edits, serving == Serving::reads ? HeldEdits::all : when_editing};
  const Change change(store_);
  if (state().depth == 0) probe_->serve();
}

vitrine::SourceInfo ConsoleLink::info() {
  return {.library = "Vitrine", .editable = true, .frames = false};
}

void ConsoleLink::console_attached(bool attached) {
  last_seen_busy_ = std::chrono::steady_clock::now();
  store_.need_guard(store_.console_need_, attached ? Guard::lock : Guard::announce);
}

bool ConsoleLink::try_lock_idle() {
  if (!store_.mutex_.try_lock()) return false;
  const auto now = std::chrono::steady_clock::now();
  const bool has_called = std::exchange(calls_seen_, store_.locked_calls_) != store_.locked_calls_;
  if (has_called || store_.unlocked_call_ || store_.loops_open_ || store_.world_exposed_) {
    last_seen_busy_ = now;
  } else if (now - last_seen_busy_ >= silence_of_idle_program) {
    ++store_.locked_depth_;
    return true;
  }
  store_.mutex_.unlock();
  return false;
}

void ConsoleLink::unlock_idle() {
  --store_.locked_depth_;
  store_.mutex_.unlock();
}

void ConsoleLink::frame_ended(vitrine::World&) { const Call call(store_, Serving::all); }

void ConsoleLink::warned(vitrine::World&, std::string_view message) {
  vitrine::log(vitrine::LogLevel::warning, message);
}

void ConsoleLink::misused(vitrine::World&, std::string_view message, std::string_view system,
                          bool readable) {
  if (probe_)
    vitrine::probing::stop_at_misuse(*probe_, message, system, readable && !store_.in_pass_);
}

// Also when the program gives the World a Probe of its own.
void ConsoleLink::detached(vitrine::World&) {
  probe_.reset();
  store_.need_guard(store_.console_need_, Guard::none);
}

}  // namespace detail

namespace {

constexpr std::chrono::milliseconds time_to_answer{500};

std::string console_address(const std::string& host, int port) {
  const bool is_ipv6 = host.find(':') != std::string::npos && !host.starts_with('[');
  return (is_ipv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

}  // namespace

bool VECSConsoleComm::link(Registry* registry, const std::string& address) {
  const std::lock_guard lock(mutex_);
  if (registry == registry_ && address == address_) return false;
  if (registry_) {
    const detail::Call call(registry_->store_, detail::Serving::no);
    registry_->store_.console_.reset();
  }
  registry_ = registry;
  address_ = address;
  if (!registry || address.empty()) return false;
  const detail::Call call(registry->store_, detail::Serving::no);
  registry->store_.console_ = std::make_unique<detail::ConsoleLink>(registry->store_, address);
  return true;
}

bool VECSConsoleComm::IsConnected() {
  const std::lock_guard lock(mutex_);
  return registry_ && registry_->store_.console_ && registry_->store_.console_->connected();
}

bool VECSConsoleComm::ConnectToServer(Registry* registry, const std::string& host, int port) {
  if (link(registry, console_address(host, port))) {
    const auto deadline = std::chrono::steady_clock::now() + time_to_answer;
    while (!IsConnected() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return IsConnected();
}

bool VECSConsoleComm::DisconnectFromServer() {
  const std::lock_guard lock(mutex_);
  link(registry_, {});
  return true;
}

void VECSConsoleComm::SetRegistry(Registry* registry) {
  const std::lock_guard lock(mutex_);
  link(registry, std::string(address_));
}

// A scratch Registry must not take the console away from the program's main one.
void VECSConsoleComm::offer(Registry& registry) {
  const std::lock_guard lock(mutex_);
  if (!registry_) SetRegistry(&registry);
}

void VECSConsoleComm::withdraw(Registry& registry) {
  const std::lock_guard lock(mutex_);
  if (registry_ == &registry) SetRegistry(nullptr);
}

VECSConsoleComm* GetConsoleComm(Registry* registry, const std::string& host, int port) {
  // Never destroyed, since a global Registry may end later.
  static auto* const comm = new VECSConsoleComm;
  if (registry) comm->link(registry, console_address(host, port));
  return comm;
}

}  // namespace vecs
