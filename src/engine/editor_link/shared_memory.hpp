// Memory that one process writes and another reads. The system takes it back when both have let go,
// however they end.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace vitrine::editing {

class SharedMemory {
 public:
  static Result<std::unique_ptr<SharedMemory>> create(std::size_t size);
  // For reading only, and only while its maker has it.
  static Result<std::unique_ptr<SharedMemory>> open(const std::string& name, std::size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  SharedMemory() = default;
  Status map(std::size_t size, bool writable);

  std::string name_;
  std::span<std::uint8_t> bytes_;
#ifdef _WIN32
  void* mapping_ = nullptr;
#else
  int file_ = -1;
#endif
};

}  // namespace vitrine::editing
