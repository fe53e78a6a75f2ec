#include "engine/editor_link/shared_memory.hpp"

#include <cerrno>
#include <random>
#include <system_error>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace vitrine::editing {
namespace {

Error sharing_error(int code) {
  return {"cannot share memory for the picture: " + std::system_category().message(code)};
}

[[maybe_unused]] std::string random_memory_name() {
  std::random_device random;
  return "vitrine-" + std::to_string(random()) + std::to_string(random());
}

}  // namespace

#ifdef _WIN32

Status SharedMemory::map(std::size_t size, bool writable) {
  void* start =
      mapping_ == nullptr
          ? nullptr
          : MapViewOfFile(mapping_, writable ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, size);
  if (start == nullptr) return sharing_error(static_cast<int>(GetLastError()));
  bytes_ = {static_cast<std::uint8_t*>(start), size};
  return {};
}

SharedMemory::~SharedMemory() {
  if (!bytes_.empty()) UnmapViewOfFile(bytes_.data());
  if (mapping_ != nullptr) CloseHandle(mapping_);
}

#else

Status SharedMemory::map(std::size_t size, bool writable) {
  struct stat about {};
  if (file_ < 0 || (writable && ::ftruncate(file_, static_cast<off_t>(size)) != 0) ||
      ::fstat(file_, &about) != 0) {
    return sharing_error(errno);
  }
  if (static_cast<std::size_t>(about.st_size) < size) return sharing_error(EINVAL);
  void* start =
      ::mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, file_, 0);
  if (start == MAP_FAILED) return sharing_error(errno);
  bytes_ = {static_cast<std::uint8_t*>(start), size};
  return {};
}

SharedMemory::~SharedMemory() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
  if (file_ >= 0) ::close(file_);
#ifndef __linux__
  ::shm_unlink(name_.c_str());
#endif
}

#endif

Result<std::unique_ptr<SharedMemory>> SharedMemory::create(std::size_t size) {
  std::unique_ptr<SharedMemory> memory(new SharedMemory);
#if defined(_WIN32)
  memory->name_ = "Local\\" + random_memory_name();
  memory->mapping_ = CreateFileMappingA(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE,
                                        static_cast<DWORD>(std::uint64_t{size} >> 32),
                                        static_cast<DWORD>(size), memory->name_.c_str());
#elif defined(__linux__)
  // It is in no folder, so nothing can be left behind.
  memory->file_ = ::memfd_create("vitrine-view", MFD_CLOEXEC);
  memory->name_ = "/proc/" + std::to_string(::getpid()) + "/fd/" + std::to_string(memory->file_);
#else
  memory->name_ = "/" + random_memory_name();
  memory->file_ = ::shm_open(memory->name_.c_str(), O_RDWR | O_CREAT | O_EXCL, 0600);
#endif
  if (const Status mapped = memory->map(size, true); !mapped) return mapped.error();
  return memory;
}

Result<std::unique_ptr<SharedMemory>> SharedMemory::open(const std::string& name,
                                                         std::size_t size) {
  std::unique_ptr<SharedMemory> memory(new SharedMemory);
  memory->name_ = name;
#if defined(_WIN32)
  memory->mapping_ = OpenFileMappingA(FILE_MAP_READ, FALSE, name.c_str());
#elif defined(__linux__)
  memory->file_ = ::open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
#else
  memory->file_ = ::shm_open(name.c_str(), O_RDONLY, 0);
  // Both have it now, so the name can go before either is killed.
  if (memory->file_ >= 0) ::shm_unlink(name.c_str());
#endif
  if (const Status mapped = memory->map(size, false); !mapped) return mapped.error();
  return memory;
}

}  // namespace vitrine::editing
