#include "game/probe/program_note.hpp"

#include "game/snapshot/program_files.hpp"
#include "game/wire/process.hpp"

#include <filesystem>
#include <memory>
#include <vector>

#if defined(__linux__)
#include <link.h>
#endif

namespace vitrine::probing {
namespace {

using detail::ProgramFile;

#if defined(__linux__)

// It grows whenever a library is loaded or unloaded.
std::uint64_t count_loads() {
  std::uint64_t count = 0;
  const auto read = [](dl_phdr_info* info, std::size_t, void* result) {
    *static_cast<std::uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(read, &count);
  return count;
}

// From memory, so it is that of the running code even if the file has been replaced.
std::string build_id_of(const dl_phdr_info& file) {
  for (const ElfW(Phdr) & segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto* start = reinterpret_cast<const std::byte*>(file.dlpi_addr + segment.p_vaddr);
    detail::ByteCursor in({start, segment.p_memsz});
    const auto take_padded = [&](std::size_t size) {
      const detail::Bytes bytes = in.take(size);
      const std::size_t read = segment.p_memsz - in.remaining();
      in.take(detail::round_up_to(read, segment.p_align == 8 ? 8 : 4) - read);
      return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    while (in.remaining() != 0) {
      const auto note = in.fixed<ElfW(Nhdr)>();
      const std::string_view owner = take_padded(note.n_namesz);
      const std::string_view content = take_padded(note.n_descsz);
      if (note.n_type == NT_GNU_BUILD_ID &&
          owner == std::string_view(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU)) {
        return std::string(content);
      }
    }
  }
  return {};
}

// The system's libraries hold no components. The kernel's own has no folder.
bool may_hold_components(std::string_view path) {
  return path.find('/') != std::string_view::npos &&
         std::ranges::none_of(std::initializer_list<std::string_view>{"/lib/", "/lib64/",
                                                                      "/usr/lib/", "/usr/lib64/"},
                              [&](std::string_view folder) { return path.starts_with(folder); });
}

std::vector<ProgramFile> loaded_files(const std::string& program) {
  std::vector<ProgramFile> files;
  const auto add = [](dl_phdr_info* info, std::size_t, void* result) {
    auto& found = *static_cast<std::vector<ProgramFile>*>(result);
    if (found.empty()) {
      found.push_back({{}, build_id_of(*info)});
    } else if (info->dlpi_name != nullptr && may_hold_components(info->dlpi_name)) {
      std::error_code ignored;
      found.push_back({std::filesystem::absolute(info->dlpi_name, ignored), build_id_of(*info)});
    }
    return found.size() == detail::max_program_files ? 1 : 0;
  };
  dl_iterate_phdr(add, &files);
  if (files.empty()) files.emplace_back();
  files.front().path = program;
  return files;
}

#else

std::uint64_t count_loads() { return 0; }
std::vector<ProgramFile> loaded_files(const std::string& program) { return {{program}}; }

#endif

}  // namespace

ProgramNote::ProgramNote() : program_(wire::program_path()) {}

void ProgramNote::add_to(Snapshot& snapshot) {
  if (detail::find_program(snapshot) != nullptr) return;
  if (const std::uint64_t loads = count_loads(); loads != loads_ || !attachment_.storage) {
    loads_ = loads;
    const auto sink = std::make_shared<detail::ByteSink>();
    encode_program_files(loaded_files(program_), *sink);
    attachment_ = {std::string(detail::program_attachment), sink->bytes(), sink};
  }
  snapshot.attachments.push_back(attachment_);
}

void ProgramNote::remove_from(Snapshot& snapshot) {
  std::erase_if(snapshot.attachments,
                [](const Attachment& one) { return one.name == detail::program_attachment; });
}

}  // namespace vitrine::probing
