#include "project/build/binary.hpp"

#include <algorithm>

namespace vitrine::project {
namespace {

// Reading past the end gives zeros, and is remembered.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes) {}

  std::uint64_t number(std::uint64_t offset, std::size_t size) {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      damaged = true;
      return 0;
    }
    std::uint64_t value = 0;
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes_[offset + size]);
    return value;
  }

  BinaryText text(std::uint64_t offset) {
    const std::size_t end = bytes_.find('\0', offset);
    damaged = damaged || end == std::string_view::npos;
    if (damaged) return {};
    return {std::string(bytes_.substr(offset, end - offset)), offset};
  }

  void map(std::uint64_t address, std::uint64_t size, std::uint64_t offset) {
    segments_.push_back({address, size, offset});
  }

  std::uint64_t offset_of(std::uint64_t address) {
    for (const Segment& segment : segments_) {
      if (address - segment.address < segment.size)
        return address - segment.address + segment.offset;
    }
    damaged = true;
    return 0;
  }

  bool damaged = false;

 private:
  struct Segment {
    std::uint64_t address;
    std::uint64_t size;
    std::uint64_t offset;
  };

  std::string_view bytes_;
  std::vector<Segment> segments_;
};

Binary read_elf(BinaryReader& file) {
  enum : std::uint64_t { pt_load = 1, pt_dynamic = 2 };
  enum : std::uint64_t {
    dt_null = 0,
    dt_needed = 1,
    dt_strtab = 5,
    dt_rpath = 15,
    dt_runpath = 29
  };
  const std::size_t word = file.number(4, 1) == 2 ? 8 : 4;
  Binary binary{.machine = static_cast<std::uint32_t>(file.number(18, 2) | word << 16)};

  const std::uint64_t headers = file.number(24 + word, word);
  const std::uint64_t header_size = file.number(30 + 3 * word, 2);
  std::uint64_t dynamic = 0;
  for (std::uint64_t index = file.number(32 + 3 * word, 2); index-- > 0;) {
    const std::uint64_t at = headers + index * header_size;
    const std::uint64_t offset = file.number(at + word, word);
    if (file.number(at, 4) == pt_dynamic) dynamic = offset;
    if (file.number(at, 4) != pt_load) continue;
    file.map(file.number(at + 2 * word, word), file.number(at + 4 * word, word), offset);
  }
  if (dynamic == 0) return binary;

  std::uint64_t strings = 0;
  for (std::uint64_t at = dynamic; file.number(at, word) != dt_null; at += 2 * word) {
    if (file.number(at, word) == dt_strtab) strings = file.offset_of(file.number(at + word, word));
  }
  for (std::uint64_t at = dynamic; file.number(at, word) != dt_null; at += 2 * word) {
    const std::uint64_t tag = file.number(at, word);
    if (tag != dt_needed && tag != dt_rpath && tag != dt_runpath) continue;
    (tag == dt_needed ? binary.needed : binary.search_paths)
        .push_back(file.text(strings + file.number(at + word, word)));
  }
  return binary;
}

Binary read_pe(BinaryReader& file) {
  constexpr std::uint64_t pe32_plus = 0x20B;
  const std::uint64_t header = file.number(0x3C, 4);
  const std::uint64_t optional = header + 24;
  Binary binary{.machine = static_cast<std::uint32_t>(file.number(header + 4, 2))};

  const std::uint64_t sections = optional + file.number(header + 20, 2);
  for (std::uint64_t index = file.number(header + 6, 2); index-- > 0;) {
    const std::uint64_t at = sections + index * 40;
    file.map(file.number(at + 12, 4), file.number(at + 16, 4), file.number(at + 20, 4));
  }
  const std::uint64_t imports =
      file.number(optional + (file.number(optional, 2) == pe32_plus ? 120 : 104), 4);
  if (imports == 0) return binary;
  for (std::uint64_t at = file.offset_of(imports); !file.damaged; at += 20) {
    const std::uint64_t name = file.number(at + 12, 4);
    if (name == 0) break;
    binary.needed.push_back(file.text(file.offset_of(name)));
  }
  return binary;
}

Binary read_mach_o(BinaryReader& file) {
  enum : std::uint64_t {
    load_dylib = 0xC,
    load_weak_dylib = 0x80000018,
    rpath = 0x8000001C,
    reexport_dylib = 0x8000001F,
  };
  Binary binary{.machine = static_cast<std::uint32_t>(file.number(4, 4))};
  std::uint64_t at = 32;
  for (std::uint64_t left = file.number(16, 4); left > 0 && !file.damaged; --left) {
    const std::uint64_t kind = file.number(at, 4);
    if (kind == load_dylib || kind == load_weak_dylib || kind == reexport_dylib || kind == rpath) {
      (kind == rpath ? binary.search_paths : binary.needed)
          .push_back(file.text(at + file.number(at + 8, 4)));
    }
    at += std::max<std::uint64_t>(file.number(at + 4, 4), 8);
  }
  return binary;
}

}  // namespace

Result<Binary> read_binary(std::string_view bytes) {
  BinaryReader file(bytes);
  Binary binary;
  if (bytes.starts_with("\177ELF") && file.number(5, 1) == 1) {
    binary = read_elf(file);
  } else if (bytes.starts_with("MZ")) {
    binary = read_pe(file);
  } else if (bytes.starts_with("\xCF\xFA\xED\xFE")) {
    binary = read_mach_o(file);
  } else {
    return Error{"it is not little-endian ELF, PE, or Mach-O for one 64-bit processor"};
  }
  if (file.damaged) return Error{"it is cut off or damaged"};
  return binary;
}

bool overwrite(std::string& bytes, const BinaryText& old, std::string_view text) {
  if (text.size() > old.text.size()) return false;
  std::string padded(text);
  padded.resize(old.text.size(), '\0');
  bytes.replace(old.offset, padded.size(), padded);
  return true;
}

}  // namespace vitrine::project
