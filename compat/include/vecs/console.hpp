#pragma once

#include <mutex>
#include <string>

namespace vecs {

class Registry;

// Links one Registry at a time to the console. The variable VITRINE_CONSOLE overrides the address.
class VECSConsoleComm {
 public:
  VECSConsoleComm(const VECSConsoleComm&) = delete;
  VECSConsoleComm& operator=(const VECSConsoleComm&) = delete;

  bool IsConnected();
  // Gives a new address half a second to answer, and keeps dialling in the background after that.
  bool ConnectToServer(Registry* registry, const std::string& host = "127.0.0.1", int port = 2000);
  bool DisconnectFromServer();
  // Shows another Registry, or none, at the same address.
  void SetRegistry(Registry* registry);

 private:
  friend class Registry;
  friend VECSConsoleComm* GetConsoleComm(Registry*, const std::string&, int);

  VECSConsoleComm() = default;
  // False if that is the link there is already.
  bool link(Registry* registry, const std::string& address);
  void offer(Registry& registry);
  void withdraw(Registry& registry);

  std::recursive_mutex mutex_;
  Registry* registry_ = nullptr;
  std::string address_ = "127.0.0.1:2000";  // Empty after DisconnectFromServer.
};

// The process's one link. Given a registry, it starts dialling in the background.
VECSConsoleComm* GetConsoleComm(Registry* registry = nullptr, const std::string& host = "127.0.0.1",
                                int port = 2000);

}  // namespace vecs
