#include "game/probe/crash_recorder.hpp"

#include "game/probe/crash_handlers.hpp"
#include "game/recording/frame_codec.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <utility>

#include <fcntl.h>
#if defined(_WIN32)
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <poll.h>
#include <unistd.h>
#endif

namespace vitrine::probing {
namespace {

// How long a handler waits for each frame of the recorder, which the crash may have left stuck.
constexpr int patience_ms = 5000;

std::array<std::atomic<CrashRecorder*>, 16> crash_recorders{};
std::atomic<bool> writing_crash{false};
std::mutex handlers_mutex;
bool handlers_installed = false;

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
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}
void sleep_a_millisecond() { Sleep(1); }

#else

int create_file(const char* path) {
  return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}
long write_some(int file, const void* bytes, unsigned size) { return ::write(file, bytes, size); }
bool sync_file(int file) { return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP; }
bool close_file(int file) { return close(file) == 0; }
void remove_file(const char* path) { unlink(path); }

// The rename is on the disk only once its folder is.
bool replace_file(const char* from, const char* to) {
  if (std::rename(from, to) != 0) return false;
  const std::string_view path(to);
  std::array<char, 4096> folder{'.'};
  path.copy(folder.data(), std::min(path.rfind('/') + 1, folder.size() - 1));
  if (const int file = open(folder.data(), O_RDONLY | O_CLOEXEC); file >= 0) {
    sync_file(file);
    close_file(file);
  }
  return true;
}

void sleep_a_millisecond() { poll(nullptr, 0, 1); }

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
void write_all_recordings(int signal, std::string_view cause) {
  // First, so that a fault in this still leaves a file.
  for (const auto& slot : crash_recorders) {
    if (CrashRecorder* recorder = slot; recorder && !cause.empty()) recorder->add_last_steps();
  }
  if (writing_crash.exchange(true)) {
    while (writing_crash) sleep_a_millisecond();
    return;
  }
  for (const auto& slot : crash_recorders) {
    if (CrashRecorder* recorder = slot) recorder->write(signal, cause);
  }
  writing_crash = false;
}

}  // namespace

CrashRecorder::CrashRecorder(Recorder& recorder, const std::string& path,
                             std::function<void()> last_steps)
    : recorder_(recorder),
      path_(path),
      temporary_(path + ".part"),
      last_steps_(std::move(last_steps)) {
  prepare_for_stack_overflow();
  const std::lock_guard lock(handlers_mutex);
  if (!std::exchange(handlers_installed, true)) install_crash_handlers(write_all_recordings);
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

void CrashRecorder::write_all(int signal, std::string_view cause) {
  write_all_recordings(signal, cause);
}

void CrashRecorder::set_running(std::string_view system) {
  const std::size_t size = std::min(system.size(), max_name_size);
  for (std::size_t i = 0; i < size; ++i) name_[i].store(system[i], std::memory_order_relaxed);
  name_size_.store(size, std::memory_order_release);
}

bool CrashRecorder::write_records(int file, int signal, std::string_view cause) {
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
  const std::uint64_t all = recorder_.finished() + recorder_.unfinished();
  for (std::uint64_t done = recorder_.finished(); done < all && !recorder_.idle();
       done = recorder_.finished()) {
    if (!await_in_handler([&] { return recorder_.finished() != done || recorder_.idle(); })) break;
  }
  if (await_in_handler([&] { return ring.freeze(); })) {
    const auto append = [](void* context, recording::Bytes record) {
      Output& to = *static_cast<Output*>(context);
      to.good = to.good && write_fully(to.file, record);
    };
    ring.visit_frozen(append, &output);
  }
  ring.thaw();
  const auto add = [&](recording::RecordKind kind, recording::Bytes its_head) {
    return write_fully(file, recording::RecordHeader::encode(kind, its_head, {})) &&
           write_fully(file, its_head);
  };
  return output.good &&
         (cause.empty() || add(recording::RecordKind::cause, detail::text_bytes(cause))) &&
         add(recording::RecordKind::crash, head);
}

// A file that is cut short lacks the frames that matter, and must not replace an earlier crash's.
void CrashRecorder::write(int signal, std::string_view cause) {
  // The abort that follows a known cause has nothing to add.
  if (cause_is_known_.exchange(cause_is_known_ || !cause.empty())) return;
  int failure = 0;
  const auto succeeds = [&](bool step) {
    if (!step && failure == 0) failure = errno != 0 ? errno : EIO;
    return failure == 0;
  };
  const int file = create_file(temporary_.c_str());
  if (succeeds(file >= 0)) {
    succeeds(write_records(file, signal, cause) && sync_file(file));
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

}  // namespace vitrine::probing
