#pragma once

#include <memory>

namespace vitrine::detail {

// While it lives, a crash handler has room to run when this thread has used up its stack.
class StackRoom {
 public:
  StackRoom();
  StackRoom(const StackRoom&) = delete;
  StackRoom& operator=(const StackRoom&) = delete;
  ~StackRoom();

 private:
  std::unique_ptr<char[]> memory_;
};

}  // namespace vitrine::detail
