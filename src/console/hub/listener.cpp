#include "console/hub/listener.hpp"

#include "game/wire/process.hpp"

#include <utility>

namespace vitrine::hub {

Listener::Listener(wire::Socket socket, Handler handler)
    : socket_(std::move(socket)),
      endpoint_(socket_.local()),
      thread_(wire::start_background_thread(
          "vitrine listen", [this, handler = std::move(handler)] { run(handler); })) {}

Listener::~Listener() {
  stop_ = true;
  waker_.wake();
  thread_.join();
}

void Listener::run(const Handler& handler) {
  while (!stop_) {
    Result<wire::Socket> caller = socket_.accept();
    if (!caller) {
      handler(caller.error());
      // Out of descriptors, the socket stays readable for ever.
      wait({}, false, waker_, wire::Clock::now() + std::chrono::milliseconds(200));
    } else if (*caller) {
      handler(std::move(caller));
    } else {
      wait(socket_, false, waker_, wire::never);
    }
  }
}

}  // namespace vitrine::hub
