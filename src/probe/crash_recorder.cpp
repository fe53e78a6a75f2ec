#include "probe/crash_recorder.hpp"

#include "recording/frame_codec.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <utility>
#include <vector>

#include <fcntl.h>
#if defined(_WIN32)
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <poll.h>
#include <unistd.h>
#endif
#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace vitrine::probing {
namespace {

// How long a handler waits for the recorder's thread, which the crash may have left stuck.
constexpr int patience_ms = 2000;

std::array<std::atomic<CrashRecorder*>, 16> crash_recorders{};
std::atomic<bool> writing_crash{false};
std::mutex handlers_mutex;
bool handlers_installed = false;

void write_all_recordings(int signal);

#if defined(_WIN32)

// Made without the heap, which the crash may have damaged.
struct WidePath {
  explicit WidePath(const char* path) {
    MultiByteToWideChar(CP_UTF8, 0, path, -1, text.data(), static_cast<int>(text.size() - 1));
  }
  std::array<wchar_t, 2048> text{};
};

int create_file(const char* path) {
  return _wopen(WidePath(path).text.data(),
                _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
}
long write_some(int file, const void* bytes, unsigned size) { return _write(file, bytes, size); }
bool sync_file(int file) { return _commit(file) == 0; }
bool close_file(int file) { return _close(file) == 0; }
void remove_file(const char* path) { _wunlink(WidePath(path).text.data()); }
bool replace_file(const char* from, const char* to) {
  return MoveFileExW(WidePath(from).text.data(), WidePath(to).text.data(),
                     MOVEFILE_REPLACE_EXISTING) != 0;
}
void sleep_a_millisecond() { Sleep(1); }

LPTOP_LEVEL_EXCEPTION_FILTER previous_filter = nullptr;
void (*previous_abort)(int) = SIG_DFL;

// The signal that the same fault raises elsewhere, or 0.
int signal_of(DWORD exception) {
  constexpr DWORD thrown_by_gcc = 0x20474343;
  constexpr DWORD thrown_by_msvc = 0xE06D7363;
  if (exception == EXCEPTION_STACK_OVERFLOW) return 0;  // on_first_sight has it.
  if (exception == thrown_by_gcc) return 0;             // std::terminate follows, and it aborts.
  if (exception == thrown_by_msvc) return SIGABRT;
  if (exception == EXCEPTION_ILLEGAL_INSTRUCTION || exception == EXCEPTION_PRIV_INSTRUCTION) {
    return SIGILL;
  }
  const bool is_arithmetic =
      exception >= EXCEPTION_FLT_DENORMAL_OPERAND && exception <= EXCEPTION_INT_OVERFLOW;
  return is_arithmetic ? SIGFPE : SIGSEGV;
}

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  const int signal = signal_of(exception->ExceptionRecord->ExceptionCode);
  if (signal != 0) write_all_recordings(signal);
  return previous_filter ? previous_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

// What is left of a stack may not even reach the filter above, so another thread writes at once.
LONG WINAPI on_first_sight(EXCEPTION_POINTERS* exception) {
  if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW) {
    const auto write = [](void*) -> DWORD { return write_all_recordings(SIGSEGV), 0; };
    if (HANDLE thread = CreateThread(nullptr, 0, write, nullptr, 0, nullptr)) {
      WaitForSingleObject(thread, 30'000);
      CloseHandle(thread);
    }
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

void on_abort(int signal) {
  write_all_recordings(signal);
  std::signal(signal, previous_abort);
  std::raise(signal);
}

void install_handlers() {
  // The handlers stay for good, and so must a DLL that holds them.
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&previous_filter), &module);
  AddVectoredExceptionHandler(1, on_first_sight);
  previous_filter = SetUnhandledExceptionFilter(on_exception);
  previous_abort = std::signal(SIGABRT, on_abort);
}

void prepare_for_stack_overflow() {
  ULONG size = 64 << 10;
  SetThreadStackGuarantee(&size);
}

#else

int create_file(const char* path) {
  return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}
long write_some(int file, const void* bytes, unsigned size) { return ::write(file, bytes, size); }
bool sync_file(int file) { return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP; }
bool close_file(int file) { return close(file) == 0; }
void remove_file(const char* path) { unlink(path); }
bool replace_file(const char* from, const char* to) { return std::rename(from, to) == 0; }
void sleep_a_millisecond() { poll(nullptr, 0, 1); }

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
std::array<struct sigaction, fatal_signals.size()> previous_actions{};

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  write_all_recordings(signal);
  errno = saved_errno;
  const auto place = std::find(fatal_signals.begin(), fatal_signals.end(), signal);
  const struct sigaction& previous =
      previous_actions[static_cast<std::size_t>(place - fatal_signals.begin())];
  const bool is_function = previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN;
  if (!is_function || (static_cast<unsigned>(previous.sa_flags) & SA_RESETHAND) != 0) {
    // It stays blocked until this returns.
    sigaction(signal, &previous, nullptr);
    raise(signal);
  } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else {
    previous.sa_handler(signal);
  }
}

void install_handlers() {
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigemptyset(&action.sa_mask);
  for (const int signal : fatal_signals) sigaddset(&action.sa_mask, signal);
  for (std::size_t i = 0; i < fatal_signals.size(); ++i) {
    sigaction(fatal_signals[i], &action, &previous_actions[i]);
  }
}

// A second stack for the handler, for as long as the thread lives.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    memory_.resize(std::size_t{256} << 10);
    stack = {};
    stack.ss_sp = memory_.data();
    stack.ss_size = memory_.size();
    sigaltstack(&stack, nullptr);
  }
  ~SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || stack.ss_sp != memory_.data()) return;
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
  }

 private:
  std::vector<char> memory_;
};

void prepare_for_stack_overflow() { static thread_local const SignalStack stack; }

#endif

template <class Condition>
bool await_in_handler(Condition holds) {
  for (int waited = 0; waited < patience_ms; ++waited) {
    if (holds()) return true;
    sleep_a_millisecond();
  }
  return false;
}

bool write_fully(int file, recording::Bytes bytes) {
  while (!bytes.empty()) {
    const auto size = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1U << 30));
    const long written = write_some(file, bytes.data(), size);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return true;
}

// A signal handler may not call strerror().
std::string_view cause_of_failed_write(int code) {
  switch (code) {
    case ENOSPC:
      return ": No space left on device";
#if defined(EDQUOT)
    case EDQUOT:
      return ": Disk quota exceeded";
#endif
    case EFBIG:
      return ": File too large";
    case ENOENT:
      return ": No such file or directory";
    case EACCES:
      return ": Permission denied";
    case EROFS:
      return ": Read-only file system";
    default:
      return "";
  }
}

// A second thread that crashes must not end the process while the first is writing.
void write_all_recordings(int signal) {
  if (writing_crash.exchange(true)) {
    while (writing_crash) sleep_a_millisecond();
    return;
  }
  for (const auto& slot : crash_recorders) {
    if (CrashRecorder* recorder = slot) recorder->write(signal);
  }
  writing_crash = false;
}

bool debugger_is_attached() {
#if defined(_WIN32)
  return IsDebuggerPresent() != 0;
#elif defined(__APPLE__)
  int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
  kinfo_proc info{};
  std::size_t size = sizeof info;
  return sysctl(name, 4, &info, &size, nullptr, 0) == 0 && (info.kp_proc.p_flag & P_TRACED) != 0;
#else
  std::FILE* status = std::fopen("/proc/self/status", "re");
  if (status == nullptr) return false;
  constexpr std::string_view label = "TracerPid:\t";
  bool attached = false;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), status) != nullptr;) {
    if (std::string_view(line.data()).starts_with(label)) attached = line[label.size()] != '0';
  }
  std::fclose(status);
  return attached;
#endif
}

}  // namespace

// The handlers stay for good, since later ones may have chained to them.
CrashRecorder::CrashRecorder(Recorder& recorder, const std::string& path)
    : recorder_(recorder), path_(path), temporary_(path + ".part") {
  prepare_for_stack_overflow();
  const std::lock_guard lock(handlers_mutex);
  if (!std::exchange(handlers_installed, true)) install_handlers();
  const auto slot = std::find(crash_recorders.begin(), crash_recorders.end(), nullptr);
  if (slot != crash_recorders.end()) {
    *slot = this;
  } else {
    std::fprintf(stderr, "vitrine: %s will not be written: at most %zu Probes record crashes\n",
                 path.c_str(), crash_recorders.size());
  }
}

CrashRecorder::~CrashRecorder() {
  const std::lock_guard lock(handlers_mutex);
  for (auto& slot : crash_recorders) {
    if (slot == this) slot = nullptr;
  }
  while (writing_crash) sleep_a_millisecond();
}

void CrashRecorder::set_running(std::string_view system) {
  const std::size_t size = std::min(system.size(), max_name_size);
  for (std::size_t i = 0; i < size; ++i) name_[i].store(system[i], std::memory_order_relaxed);
  name_size_.store(size, std::memory_order_release);
}

bool CrashRecorder::write_records(int file, int signal) {
  // First, since the game may go on if another thread has crashed.
  std::array<std::byte, recording::crash_head_size + max_name_size> crash{};
  recording::encode_crash(signal, frame_, crash.data());
  const std::size_t name_size = name_size_;
  for (std::size_t i = 0; i < name_size; ++i) {
    crash[recording::crash_head_size + i] = static_cast<std::byte>(name_[i].load());
  }
  const auto head = recording::Bytes(crash).first(recording::crash_head_size + name_size);

  struct Output {
    int file;
    bool good;
  } output{file, true};
  if (!write_fully(file, recording::file_header())) return false;
  recording::Ring& ring = recorder_.ring();
  await_in_handler([&] { return recorder_.idle(); });
  if (await_in_handler([&] { return ring.freeze(); })) {
    const auto append = [](void* context, recording::Bytes record) {
      Output& to = *static_cast<Output*>(context);
      to.good = to.good && write_fully(to.file, record);
    };
    ring.visit_frozen(append, &output);
  }
  ring.thaw();
  return output.good &&
         write_fully(file,
                     recording::RecordHeader::encode(recording::RecordKind::crash, head, {})) &&
         write_fully(file, head);
}

// A file that is cut short lacks the frames that matter, and must not replace an earlier crash's.
void CrashRecorder::write(int signal) {
  int failure = 0;
  const auto succeeds = [&](bool step) {
    if (!step && failure == 0) failure = errno != 0 ? errno : EIO;
    return failure == 0;
  };
  const int file = create_file(temporary_.c_str());
  if (succeeds(file >= 0)) {
    succeeds(write_records(file, signal) && sync_file(file));
    if (succeeds(close_file(file))) succeeds(replace_file(temporary_.c_str(), path_.c_str()));
    if (failure != 0) remove_file(temporary_.c_str());
  }
  const std::string_view verdict = failure == 0 ? "vitrine: the last frames are in "
                                                : "vitrine: could not write the last frames to ";
  for (const std::string_view text :
       {verdict, std::string_view(path_), cause_of_failed_write(failure), std::string_view("\n")}) {
    write_fully(2, detail::text_bytes(text));
  }
}

void trap_into_debugger() {
  if (!debugger_is_attached()) return;
#if defined(_WIN32)
  DebugBreak();
#else
  raise(SIGTRAP);
#endif
}

}  // namespace vitrine::probing
