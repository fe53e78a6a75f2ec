// Makes calls of the C library fail with ENOSPC, in a test that links this library and in programs
// that preload it. The orders for a folder lie beside it, in FOLDER.full: see full_disk.hpp.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace {

using Path = std::array<char, PATH_MAX + 8>;
constexpr long plenty = LONG_MAX;

// The size that a file at `path` may reach if `call` fails there, or else plenty. It allocates
// nothing, since a crashing game calls it from a signal handler.
long room_at(Path path, std::string_view call) {
  for (int depth = 0; char* slash = std::strrchr(path.data(), '/'); ++depth) {
    std::memcpy(slash, ".full", sizeof ".full");
    const long file = syscall(SYS_openat, AT_FDCWD, path.data(), O_RDONLY | O_CLOEXEC);
    *slash = '\0';
    if (file < 0) continue;
    std::array<char, 64> order{};
    syscall(SYS_read, file, order.data(), order.size() - 1);
    syscall(SYS_close, file);
    std::array<char, 16> failing{};
    long room = 0;
    int deepest = 0;
    const int fields = std::sscanf(order.data(), "%15s %ld %d", failing.data(), &room, &deepest);
    return fields == 3 && call == failing.data() && depth <= deepest ? room : plenty;
  }
  return plenty;
}

long room_for(int descriptor, std::string_view call) {
  const int before = errno;
  long room = plenty;
  struct stat about {};
  if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) &&
      (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
    std::array<char, 32> link{};
    std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
    Path path{};
    if (readlink(link.data(), path.data(), PATH_MAX) > 0) room = room_at(path, call);
    if (room != plenty) room = room > about.st_size ? room - about.st_size : 0;
  }
  errno = before;
  return room;
}

bool fails_at(const char* name, std::string_view call) {
  Path path{};
  if (name[0] != '/' && getcwd(path.data(), PATH_MAX) == nullptr) return false;
  const std::size_t used = std::strlen(path.data());
  std::snprintf(path.data() + used, PATH_MAX - used, "%s%s", used == 0 ? "" : "/", name);
  return room_at(path, call) != plenty;
}

int no_space() {
  errno = ENOSPC;
  return -1;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// As the kernel does: what fits is written, and the next call fails.
template <class Write>
ssize_t write_what_fits(int descriptor, std::size_t size, Write write_some) {
  const auto room = static_cast<std::size_t>(room_for(descriptor, "write"));
  return room == 0 && size > 0 ? no_space() : write_some(size < room ? size : room);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int descriptor, const void* bytes, std::size_t size) {
  return write_what_fits(descriptor, size, [&](std::size_t fits) {
    return syscall(SYS_write, descriptor, bytes, fits);
  });
}

ssize_t sendfile(int descriptor, int source, off_t* offset, std::size_t size) noexcept {
  return write_what_fits(descriptor, size, [&](std::size_t fits) {
    return syscall(SYS_sendfile, descriptor, source, offset, fits);
  });
}

// The C library's own call of write() cannot be replaced.
std::size_t fwrite(const void* items, std::size_t size, std::size_t count, std::FILE* file) {
  auto* const real =
      original<std::size_t(const void*, std::size_t, std::size_t, std::FILE*)>("fwrite");
  if (size == 0 || room_for(fileno(file), "write") == plenty) return real(items, size, count, file);
  const std::size_t fits = static_cast<std::size_t>(room_for(fileno(file), "write")) / size;
  const std::size_t written = real(items, size, count < fits ? count : fits, file);
  std::fflush(file);
  if (written < count) no_space();
  return written;
}

int fsync(int descriptor) {
  if (room_for(descriptor, "fsync") != plenty) return no_space();
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

int close(int descriptor) {
  const bool fails = room_for(descriptor, "close") != plenty;
  const int status = static_cast<int>(syscall(SYS_close, descriptor));
  return fails ? no_space() : status;
}

int fclose(std::FILE* file) {
  const bool fails = room_for(fileno(file), "close") != plenty;
  const int status = original<int(std::FILE*)>("fclose")(file);
  return fails ? no_space() : status;
}

int rename(const char* from, const char* to) noexcept {
  return fails_at(to, "rename") ? no_space() : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
