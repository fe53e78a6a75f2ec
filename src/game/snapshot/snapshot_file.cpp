#include <vitrine/snapshot.hpp>

#include <algorithm>
#include <cstdio>

#include "base/file_io.hpp"
#include "game/snapshot/decoder.hpp"
#include "game/snapshot/description_codec.hpp"
#include "game/snapshot/encoder.hpp"

namespace vitrine {
namespace {

Status check_readable(const Snapshot& snapshot) {
  if (Status status = validate_snapshot(snapshot); !status) return status;
  detail::ByteSink schema;
  detail::ByteSink outline;
  detail::encode_schema(*snapshot.schema, schema);
  detail::encode_outline(snapshot, outline);
  if (std::max(schema.size(), outline.size()) > detail::max_description_size) {
    return Error{"its description is over the limit of 64 MiB"};
  }
  if (snapshot.byte_count() > detail::default_max_snapshot_bytes)
    return Error{"it is over the limit of 64 GiB"};
  return {};
}

Result<std::vector<std::byte>> encode_readable(const Snapshot& snapshot,
                                               detail::EncodeOptions options) {
  if (Status status = check_readable(snapshot); !status)
    return Error{"the snapshot was not encoded, because " + status.error().message};
  return detail::encode_whole(snapshot, std::move(options));
}

std::vector<std::byte> or_nothing(Result<std::vector<std::byte>> encoded) {
  if (encoded) return *std::move(encoded);
  std::fprintf(stderr, "vitrine: %s\n", encoded.error().message.c_str());
  return {};
}

}  // namespace

Status write_snapshot(const Snapshot& snapshot, const std::string& path,
                      const SnapshotFileOptions& options) {
  // A good file is never replaced by one that cannot be read.
  if (Status status = check_readable(snapshot); !status) {
    return Error{path + ": the snapshot was not written, because " + status.error().message};
  }
  Result<detail::AtomicFile> file = detail::AtomicFile::create(path);
  if (!file) return file.error();
  detail::SnapshotEncoder encoder(snapshot, {.compress = options.compress});
  while (!encoder.done() && file->status()) {
    const detail::EncodedPart part = encoder.next();
    for (const std::span<const std::byte> piece : part.pieces) file->write(piece);
  }
  return file->commit();
}

Result<Snapshot> read_snapshot(const std::string& path) {
  Result<detail::InputFile> file = detail::InputFile::open(path);
  if (!file) return file.error();
  detail::SnapshotDecoder decoder({.stream_size = file->size()});
  constexpr std::size_t step = std::size_t{512} << 10;
  for (std::byte surplus{};;) {
    const std::span<std::byte> space = decoder.done() ? std::span(&surplus, 1) : decoder.space();
    const Result<std::size_t> size = file->read(space.first(std::min(space.size(), step)));
    if (!size) return size.error();
    if (*size == 0 || !decoder.commit(*size)) break;
  }
  Result<Snapshot> snapshot = decoder.finish();
  if (!snapshot) return Error{path + ": " + snapshot.error().message};
  return snapshot;
}

std::vector<std::byte> encode_snapshot(const Snapshot& snapshot) {
  return or_nothing(try_encode_snapshot(snapshot));
}

Result<std::vector<std::byte>> try_encode_snapshot(const Snapshot& snapshot) {
  return encode_readable(snapshot, {});
}

Result<Snapshot> decode_snapshot(std::span<const std::byte> bytes) {
  return detail::decode_whole(bytes, {});
}

std::vector<std::byte> encode_delta(const Snapshot& base, const Snapshot& snapshot) {
  return or_nothing(try_encode_delta(base, snapshot));
}

Result<std::vector<std::byte>> try_encode_delta(const Snapshot& base, const Snapshot& snapshot) {
  if (Status status = validate_snapshot(base); !status)
    return Error{"the delta was not encoded, because in its base " + status.error().message};
  return encode_readable(snapshot, {.base = base});
}

Result<Snapshot> decode_delta(const Snapshot& base, std::span<const std::byte> bytes) {
  return detail::decode_whole(bytes, {.base = base});
}

}  // namespace vitrine
