#include "console/symbols/dwarf/elf_file.hpp"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/text/text.hpp"

namespace vitrine::symbols {

Result<std::unique_ptr<ElfFile>> ElfFile::open(const std::string& path) {
  const auto failure = [&](const std::string& why) { return Error{text::printable(path) + why}; };
  const auto system_failure = [&] {
    if (errno == ENOENT) return failure(" is missing");
    return failure(" cannot be read (" + std::generic_category().message(errno) + ')');
  };
  // The files under /proc, some of which never end, have no size.
  const auto may_be_program = [](const struct stat& status) {
    return S_ISREG(status.st_mode) && status.st_size >= static_cast<off_t>(sizeof(Elf32_Ehdr));
  };
  const Error no_program = failure(" is not a program");

  // Merely opening a device or a pipe can have an effect, so look first.
  struct stat status {};
  if (path.find('\0') != std::string::npos) return no_program;
  if (stat(path.c_str(), &status) != 0) return system_failure();
  if (!may_be_program(status)) return no_program;
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->path_ = path;
  file->descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file->descriptor_ < 0) return system_failure();
  if (fstat(file->descriptor_, &status) != 0 || !may_be_program(status)) return no_program;

  [[maybe_unused]] static const unsigned once = elf_version(EV_CURRENT);
  file->elf_ = elf_begin(file->descriptor_, ELF_C_READ, nullptr);
  if (file->elf_ == nullptr || elf_kind(file->elf_) != ELF_K_ELF) return no_program;
  return file;
}

ElfFile::~ElfFile() {
  dwarf_end(dwarf_);
  elf_end(elf_);
  if (descriptor_ >= 0) close(descriptor_);
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
  if (size <= 0) return {};
  return {static_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

std::string ElfFile::debug_link() const {
  GElf_Word checksum = 0;
  const char* name = dwelf_elf_gnu_debuglink(elf_, &checksum);
  return name != nullptr ? name : "";
}

Dwarf* ElfFile::debug_information() {
  if (dwarf_ == nullptr) dwarf_ = dwarf_begin_elf(elf_, DWARF_C_READ, nullptr);
  return dwarf_;
}

}  // namespace vitrine::symbols
