#include "game/recording/record_store.hpp"

#include "base/file_io.hpp"
#include "game/recording/packing.hpp"
#include "game/snapshot/encoder.hpp"

#include <mutex>
#include <utility>

namespace vitrine::recording {
namespace {

using detail::Buffer;

class MemoryStore final : public RecordStore {
 public:
  explicit MemoryStore(std::vector<Record> records) : records_(std::move(records)) {}

  std::size_t size() const override { return records_.size(); }
  RecordKind kind(std::size_t record) const override { return records_[record].kind(); }
  Result<Buffer> head(std::size_t record) const override { return records_[record].head(); }
  Result<Buffer> body(std::size_t record) const override { return records_[record].body(); }
  Error error(const std::string& message) const override { return {message}; }

 private:
  std::vector<Record> records_;
};

class FileStore final : public RecordStore {
 public:
  FileStore(std::string path, detail::InputFile file)
      : path_(std::move(path)), file_(std::move(file)) {}

  // False if it stops at a garbled record.
  Result<bool> scan(std::uint64_t file_size, const detail::ListLimit& limit) {
    FileHeader start{};
    const Result<std::size_t> got = file_.read(start);
    if (!got) return got.error();
    const Result<bool> whole = check_file_header(Bytes(start).first(*got));
    if (!whole) return error(whole.error().message);
    if (!*whole) return true;

    for (std::uint64_t offset = start.size(); offset + RecordHeader::size <= file_size;) {
      RecordHeader::Encoded encoded{};
      if (const auto read = file_.read_at(offset, encoded); !read) return read.error();
      const std::optional<RecordHeader> header = RecordHeader::decode(encoded);
      if (!header) return false;
      if (header->record_size() > file_size - offset) break;
      const auto kind = static_cast<std::uint32_t>(header->kind);
      const bool packed = (kind & packed_kind) != 0;
      if (packed && !detail::compression_available()) {
        return error("it is compressed, and this program was built without zstd");
      }
      if (entries_.size() == limit.most) break;
      entries_.push_back({*header, offset + RecordHeader::size, packed});
      entries_.back().header.kind = static_cast<RecordKind>(kind & ~packed_kind);
      offset += header->record_size();
    }
    return true;
  }

  std::size_t size() const override { return entries_.size(); }
  RecordKind kind(std::size_t record) const override { return entries_[record].header.kind; }

  Result<Buffer> head(std::size_t record) const override {
    const auto& [header, offset, packed] = entries_[record];
    Result<Buffer> bytes = read(offset, header.head_size);
    if (bytes && !header.is_head(bytes->bytes)) return Error{"its checksum is wrong"};
    return bytes && packed ? unpack_part(bytes->bytes, pool_) : bytes;
  }

  Result<Buffer> body(std::size_t record) const override {
    const auto& [header, offset, packed] = entries_[record];
    Result<Buffer> bytes = read(offset + header.head_size, header.body_size);
    if (bytes && !header.is_body(bytes->bytes)) return Error{"its checksum is wrong"};
    return bytes && packed ? unpack_part(bytes->bytes, pool_) : bytes;
  }

  Error error(const std::string& message) const override { return {path_ + ": " + message}; }

 private:
  struct Entry {
    RecordHeader header;
    std::uint64_t offset;  // of the head
    bool packed;
  };

  Result<Buffer> read(std::uint64_t offset, std::uint64_t size) const {
    Buffer buffer = size <= SIZE_MAX ? pool_.acquire(static_cast<std::size_t>(size)) : Buffer{};
    if (!buffer.owner) return Error{no_memory_for_it};
    if (size > trim_above) pool_.trim(std::chrono::seconds(1));
    const std::lock_guard lock(mutex_);
    const Result<std::size_t> got = file_.read_at(offset, buffer.bytes);
    if (!got) return got.error();
    if (*got != size) return Error{"the file has become shorter since it was opened"};
    return buffer;
  }

  static constexpr std::uint64_t trim_above = 65536;

  std::string path_;
  std::vector<Entry> entries_;
  mutable std::mutex mutex_;
  mutable detail::InputFile file_;
  mutable detail::BufferPool pool_;
};

}  // namespace

std::unique_ptr<const RecordStore> store_in_memory(std::vector<Record> records) {
  return std::make_unique<MemoryStore>(std::move(records));
}

Result<StoredFile> open_store(const std::string& path, const detail::ListLimit& limit) {
  Result<detail::InputFile> file = detail::InputFile::open(path);
  if (!file) return file.error();
  const std::optional<std::uint64_t> size = file->size();
  if (!size) return Error{path + ": a recording cannot be read from a pipe"};
  auto store = std::make_unique<FileStore>(path, std::move(*file));
  const Result<bool> sound = store->scan(*size, limit);
  if (!sound) return sound.error();
  return StoredFile{std::move(store), !*sound};
}

}  // namespace vitrine::recording
