#include "game/snapshot/stream_format.hpp"

#include <algorithm>
#include <string>

#include "base/checksum.hpp"
#include "game/snapshot/decoder.hpp"

namespace vitrine::detail {
namespace {

// The first byte and the line ending show up a transfer that took the file for text.
constexpr std::string_view stream_magic = "\x89VSNAP\r\n";
constexpr std::uint32_t delta_flag = 1;

std::uint32_t chunk_header_checksum(const HeaderBytes& bytes, std::uint64_t number) {
  return static_cast<std::uint32_t>(hash_bytes(Bytes(bytes).first(28), number));
}

}  // namespace

std::uint32_t version_for(const Schema& schema) {
  const auto has_new_record = [](const SchemaType& type) {
    return type.form == Form::shared || type.form == Form::alternative;
  };
  return std::ranges::any_of(schema.types, has_new_record) ? 2 : 1;
}

bool starts_like_snapshot(Bytes bytes) {
  const std::size_t size = std::min(bytes.size(), stream_magic.size());
  return same_bytes(bytes.first(size), text_bytes(stream_magic).first(size));
}

HeaderBytes encode_stream_header(const StreamHeader& header) {
  HeaderBytes bytes{};
  copy_bytes(&bytes[0], text_bytes(stream_magic));
  store_bytes(&bytes[8], header.version);
  store_bytes(&bytes[12], header.is_delta ? delta_flag : 0);
  store_bytes(&bytes[16], header.content_size);
  store_bytes(&bytes[24], hash_bytes(Bytes(bytes).first(24)));
  return bytes;
}

Result<StreamHeader> decode_stream_header(const HeaderBytes& bytes) {
  const auto version = load_bytes<std::uint32_t>(&bytes[8]);
  const auto flags = load_bytes<std::uint32_t>(&bytes[12]);
  if (load_bytes<std::uint64_t>(&bytes[24]) != hash_bytes(Bytes(bytes).first(24))) {
    return Error{"corrupt: the checksum of the snapshot's header does not match"};
  }
  if (version > snapshot_format_version) {
    return Error{"made by a newer version of Vitrine: it has snapshot format " +
                 std::to_string(version) + ", and this program reads up to " +
                 std::to_string(snapshot_format_version)};
  }
  if (version == 0 || (flags & ~delta_flag) != 0) {
    return Error{"corrupt: the snapshot's header has an unknown version or flags"};
  }
  return StreamHeader{flags == delta_flag, load_bytes<std::uint64_t>(&bytes[16]), version};
}

HeaderBytes encode_chunk_header(const ChunkHeader& header, std::uint64_t number) {
  HeaderBytes bytes{};
  store_bytes(&bytes[0], header.stored_size);
  store_bytes(&bytes[8], header.size);
  store_bytes(&bytes[16], header.checksum);
  store_bytes(&bytes[24], header.kind);
  bytes[25] = header.compressed ? std::byte{1} : std::byte{0};
  store_bytes(&bytes[28], chunk_header_checksum(bytes, number));
  return bytes;
}

std::optional<ChunkHeader> decode_chunk_header(const HeaderBytes& bytes, std::uint64_t number) {
  if (load_bytes<std::uint32_t>(&bytes[28]) != chunk_header_checksum(bytes, number) ||
      bytes[25] > std::byte{1}) {
    return std::nullopt;
  }
  return ChunkHeader{.kind = load_bytes<ChunkKind>(&bytes[24]),
                     .compressed = bytes[25] == std::byte{1},
                     .stored_size = load_bytes<std::uint64_t>(&bytes[0]),
                     .size = load_bytes<std::uint64_t>(&bytes[8]),
                     .checksum = load_bytes<std::uint64_t>(&bytes[16])};
}

}  // namespace vitrine::detail
