#pragma once

#include "game/wire/socket.hpp"

#include <atomic>
#include <functional>
#include <thread>

namespace vitrine::hub {

// A listening socket, and the thread that accepts from it.
class Listener {
 public:
  using Handler = std::function<void(Result<wire::Socket>)>;

  Listener(wire::Socket socket, Handler handler);
  ~Listener();

  [[nodiscard]] const wire::Endpoint& endpoint() const { return endpoint_; }

 private:
  void run(const Handler& handler);

  wire::Socket socket_;
  const wire::Endpoint endpoint_;
  wire::Waker waker_;
  std::atomic<bool> stop_{false};
  std::thread thread_;
};

}  // namespace vitrine::hub
