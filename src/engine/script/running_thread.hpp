// What the watchdog needs of a thread: its processor time, and a way to make it call a function in
// the middle of whatever it is doing.
#pragma once

namespace vitrine::script {

class RunningThread {
 public:
  class Interruption {
   public:
    // May do only what a signal handler may.
    virtual void interrupt() = 0;

   protected:
    ~Interruption() = default;
  };

  RunningThread() = default;
  // The calling thread. The other calls may come from any thread, for as long as that one lives.
  [[nodiscard]] static RunningThread current();
  // What interrupt() does to the calling thread from now on. Returns what it did before.
  static Interruption* on_interrupt(Interruption* interruption);

  [[nodiscard]] double processor_seconds() const;
  void interrupt() const;

 private:
  struct State;
  explicit RunningThread(State* state) : state_(state) {}

  State* state_ = nullptr;
};

}  // namespace vitrine::script
