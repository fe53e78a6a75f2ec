#include "game/recording/record.hpp"

#include "base/checksum.hpp"
#include "game/recording/recording.hpp"

#include <algorithm>

namespace vitrine::recording {
namespace {

using detail::load_bytes;
using detail::store_bytes;

constexpr std::string_view recording_magic = "\x89VREC\r\n\x1a";
constexpr std::size_t hashed_header_size = 28;

std::uint32_t short_hash(Bytes bytes) {
  return static_cast<std::uint32_t>(detail::hash_bytes(bytes));
}

}  // namespace

bool has_recording_magic(std::span<const std::byte> bytes) {
  return detail::same_bytes(bytes.first(std::min(bytes.size(), recording_magic.size())),
                            detail::text_bytes(recording_magic));
}

FileHeader file_header() {
  FileHeader header{};
  detail::copy_bytes(header.data(), detail::text_bytes(recording_magic));
  store_bytes(&header[8], format_version);
  store_bytes(&header[12], short_hash(Bytes(header).first(12)));
  return header;
}

Result<bool> check_file_header(Bytes bytes) {
  const FileHeader known = file_header();
  if (detail::same_bytes(bytes, Bytes(known).first(bytes.size())))
    return bytes.size() == known.size();
  if (!has_recording_magic(bytes)) return Error{"it is not a Vitrine recording"};
  if (bytes.size() < sizeof(FileHeader) ||
      load_bytes<std::uint32_t>(&bytes[12]) != short_hash(bytes.first(12))) {
    return Error{"its header is damaged"};
  }
  const auto version = load_bytes<std::uint32_t>(&bytes[8]);
  return Error{"it has version " + std::to_string(version) +
               " of the recording format, and this program reads version " +
               std::to_string(format_version) +
               (version > format_version ? "; open it with a newer Vitrine" : "; record it again")};
}

RecordHeader::Encoded RecordHeader::encode(RecordKind kind, Bytes head, Bytes body) {
  Encoded bytes{};
  store_bytes(bytes.data(), kind);
  store_bytes(&bytes[4], static_cast<std::uint32_t>(head.size()));
  store_bytes(&bytes[8], std::uint64_t{body.size()});
  store_bytes(&bytes[16], detail::hash_bytes(body));
  store_bytes(&bytes[24], short_hash(head));
  store_bytes(&bytes[hashed_header_size], short_hash(Bytes(bytes).first(hashed_header_size)));
  return bytes;
}

std::optional<RecordHeader> RecordHeader::decode(Bytes encoded) {
  detail::ByteCursor in(encoded);
  const RecordHeader header{in.fixed<RecordKind>(), in.fixed<std::uint32_t>(),
                            in.fixed<std::uint64_t>(), in.fixed<std::uint64_t>(),
                            in.fixed<std::uint32_t>()};
  const auto hash = in.fixed<std::uint32_t>();
  if (!in.ok() || hash != short_hash(encoded.first(hashed_header_size)) ||
      header.head_size > max_head_size || header.body_size > max_body_size) {
    return std::nullopt;
  }
  return header;
}

bool RecordHeader::is_head(Bytes head) const { return short_hash(head) == head_hash; }
bool RecordHeader::is_body(Bytes body) const { return detail::hash_bytes(body) == body_hash; }

std::optional<Record> Record::make(detail::BufferPool& pool, RecordKind kind, Bytes head,
                                   Bytes body) {
  detail::Buffer memory = pool.acquire(RecordHeader::size + head.size() + body.size());
  if (!memory.owner) return std::nullopt;
  std::byte* start = memory.bytes.data();
  store_bytes(start, RecordHeader::encode(kind, head, body));
  detail::copy_bytes(start + RecordHeader::size, head);
  detail::copy_bytes(start + RecordHeader::size + head.size(), body);
  return Record(std::move(memory));
}

std::size_t Record::head_size() const { return load_bytes<std::uint32_t>(&memory_.bytes[4]); }

detail::Buffer Record::head() const {
  return {memory_.bytes.subspan(RecordHeader::size, head_size()), memory_.owner};
}

detail::Buffer Record::body() const {
  return {memory_.bytes.subspan(RecordHeader::size + head_size()), memory_.owner};
}

}  // namespace vitrine::recording
