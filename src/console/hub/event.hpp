#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace vitrine::hub {

class Connection;

// Each says which accessor of the Connection has a new value.
enum class EventKind : std::uint8_t {
  connected,        // a new Connection
  disconnected,     // online() and notice(); `message` says why
  forgotten,        // It has left Hub::connections().
  notice,           // notice()
  progress,         // progress()
  preview,          // progress().preview
  snapshot,         // capture(), and progress() is over
  snapshot_failed,  // `message` says why, progress() is over, and capture() is as it was
  rows,             // rows()
  matches,          // matches()
  watches,          // watches()
  statistics,       // statistics()
  systems,          // systems()
  run_state,        // run_state()
  log,              // log()
  edited,           // history(); `message` is what to tell the user, if anything
  past,             // time_travel().past() and state(); about 30 times a second
  recording,        // time_travel().state(): a file has begun or ended, or follow() was called
  breakpoints,      // time_travel().breakpoints()
  breakpoint_hit,   // time_travel().hit() and breakpoints(); `run_state` follows
  rewound,          // `message` says why not, or is empty
  misuse,           // misuse(); `run_state` follows
  problem,          // `message`. With no connection it is about a stranger or a wrong token.
};

struct Event {
  EventKind kind = EventKind::problem;
  std::shared_ptr<Connection> connection;
  std::string message;
};

// Called with no lock held, on one of the hub's threads or from within the call that caused the
// event, and for different games at once. Return quickly: a window posts it to its own thread.
using EventHandler = std::function<void(const Event&)>;

}  // namespace vitrine::hub
