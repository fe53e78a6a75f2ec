// The attachment that says which program and build made a snapshot (docs/snapshot-format.md).
#pragma once

#include <vitrine/snapshot.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/lists.hpp"

namespace vitrine::detail {

inline constexpr std::string_view program_attachment = "vitrine.program";
inline constexpr std::uint64_t program_attachment_version = 1;
inline constexpr std::size_t max_program_files = 256;
inline constexpr std::size_t max_program_path_size = 4096;

// A program, or a shared library that it has loaded.
struct ProgramFile {
  std::string path;
  std::string build_id;  // Bytes, not text. Empty if the file has none.

  bool operator==(const ProgramFile&) const = default;
};

// Null if the snapshot does not say.
[[nodiscard]] inline const Attachment* find_program(const Snapshot& snapshot) {
  return first_with(snapshot.attachments, &Attachment::name, program_attachment);
}

inline void encode_program_files(const std::vector<ProgramFile>& files, ByteSink& sink) {
  sink.fixed(program_attachment_version);
  sink.varint(files.size());
  for (const ProgramFile& file : files) {
    sink.text(file.path);
    sink.text(file.build_id);
  }
}

// The program comes first. Nothing if the bytes are damaged, or of a later version.
[[nodiscard]] inline std::optional<std::vector<ProgramFile>> decode_program_files(Bytes bytes) {
  ByteCursor in(bytes);
  if (in.fixed<std::uint64_t>() != program_attachment_version) return std::nullopt;
  const std::size_t count = in.count(2);
  if (count == 0 || count > max_program_files) return std::nullopt;
  std::vector<ProgramFile> files(count);
  for (ProgramFile& file : files) {
    file.path = in.text();
    file.build_id = in.text();
    if (file.path.size() + file.build_id.size() > max_program_path_size) in.fail();
  }
  if (!in.ok()) return std::nullopt;
  return files;
}

}  // namespace vitrine::detail
