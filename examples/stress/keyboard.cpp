#include "keyboard.hpp"

#ifdef _WIN32

#include <conio.h>

namespace stress {

Keyboard::Keyboard() = default;
Keyboard::~Keyboard() = default;

std::optional<char> Keyboard::next_key() {
  if (!open_ || !_kbhit()) return std::nullopt;
  return static_cast<char>(_getch());
}

}  // namespace stress

#else

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>

namespace stress {
namespace {

// A signal handler can reach nothing but globals.
termios terminal_before;
volatile std::sig_atomic_t terminal_changed = 0;

// A background job that touches its terminal is stopped.
bool in_background() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground != -1 && foreground != getpgrp();
}

void restore_terminal() {
  if (terminal_changed && !in_background()) tcsetattr(STDIN_FILENO, TCSANOW, &terminal_before);
}

void restore_and_end(int signal) {
  restore_terminal();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Keyboard::Keyboard() {
  // Or else the next socket would become stdin.
  if (fcntl(STDIN_FILENO, F_GETFD) == -1) open_ = open("/dev/null", O_RDONLY) == STDIN_FILENO;
  if (in_background() || tcgetattr(STDIN_FILENO, &terminal_before) != 0) return;
  termios unbuffered = terminal_before;
  unbuffered.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  unbuffered.c_cc[VMIN] = 1;
  terminal_changed = 1;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, restore_and_end);
  tcsetattr(STDIN_FILENO, TCSANOW, &unbuffered);
}

Keyboard::~Keyboard() { restore_terminal(); }

std::optional<char> Keyboard::next_key() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (!open_ || poll(&input, 1, 0) <= 0 || in_background()) return std::nullopt;
  char key = 0;
  open_ = read(STDIN_FILENO, &key, 1) == 1;
  return open_ ? std::optional(key) : std::nullopt;
}

}  // namespace stress

#endif
