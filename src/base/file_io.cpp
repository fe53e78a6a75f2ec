#include "base/file_io.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/bytes.hpp"

#if defined(_WIN32)
#include <io.h>
#include <process.h>

#include "base/windows_files.hpp"
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "base/paths.hpp"

namespace vitrine::detail {
namespace {

namespace fs = std::filesystem;

// Child processes do not inherit the file.
std::FILE* open_stream(const std::string& path, const std::string& mode) {
#if defined(_WIN32)
  return open_windows_stream(native_path(path), mode);
#else
  return std::fopen(path.c_str(), (mode + 'e').c_str());
#endif
}

std::error_code replace_by_renaming(const std::string& from, const std::string& to) {
#if defined(_WIN32)
  return replace_windows_file(native_path(from), native_path(to));
#else
  std::error_code error;
  fs::rename(from, to, error);
  return error;
#endif
}

bool sync_to_disk(std::FILE* file) {
#if defined(_WIN32)
  return _commit(_fileno(file)) == 0;
#else
#if defined(F_FULLFSYNC)
  // On macOS, fsync leaves the bytes in the drive's cache.
  if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true;
#endif
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
#endif
}

// A rename outlasts a power cut only once its folder is on the disk. Windows waits for that itself.
// Many systems do not let a folder be opened or synced, which is no reason to refuse the file.
bool sync_folder_of([[maybe_unused]] const std::string& path) {
#if defined(_WIN32)
  return true;
#else
  const fs::path parent = fs::path(path).parent_path();
  const std::unique_ptr<std::FILE, CloseFile> folder(
      open_stream(parent.empty() ? "." : parent.native(), "r"));
  return !folder || sync_to_disk(folder.get()) || errno != EIO;
#endif
}

int own_process_id() {
#if defined(_WIN32)
  return _getpid();
#else
  return getpid();
#endif
}

Error file_error(const std::string& path, const char* action, int code) {
  return {path + ": cannot " + action + ": " + std::generic_category().message(code)};
}

fs::path follow_links(fs::path path) {
  std::error_code error;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// Offers `claim` one hidden name beside `target` after another, for as long as it fails with
// EEXIST. Returns the name that it took, or else nothing, with the reason in errno.
template <class Claim>
std::string claim_name_beside(const fs::path& target, Claim claim) {
  const std::string stem = ".vitrine-" + std::to_string(own_process_id()) + "-";
  for (int attempt = 0; attempt < 10'000; ++attempt) {
    std::string name = utf8_path(target.parent_path() / (stem + std::to_string(attempt) + ".tmp"));
    if (claim(name)) return name;
    if (errno != EEXIST) break;
  }
  return {};
}

// A file that has no name until it is whole leaves nothing behind if its process is killed. Few
// systems have them: open_unnamed() gives null on the others.
#if defined(O_TMPFILE) && !defined(__ANDROID__)

std::string descriptor_path(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::FILE* open_unnamed(const fs::path& target, const fs::file_status& existing) {
  const fs::path folder = target.has_parent_path() ? target.parent_path() : fs::path(".");
  const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  if (fs::exists(existing)) fchmod(descriptor, static_cast<mode_t>(existing.permissions()));
  const bool can_be_named = access(descriptor_path(descriptor).c_str(), F_OK) == 0;
  std::FILE* file = can_be_named ? fdopen(descriptor, "wb") : nullptr;
  if (file == nullptr) ::close(descriptor);
  return file;
}

bool give_name(std::FILE* file, const std::string& name) {
  return linkat(AT_FDCWD, descriptor_path(fileno(file)).c_str(), AT_FDCWD, name.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

#else

std::FILE* open_unnamed(const fs::path& /*target*/, const fs::file_status& /*existing*/) {
  return nullptr;
}
bool give_name(std::FILE* /*file*/, const std::string& /*name*/) { return false; }

#endif

}  // namespace

Result<AtomicFile> AtomicFile::create(const std::string& path) {
  if (path.empty()) return Error{"cannot write a file with an empty name"};
  std::error_code ignored;
  const fs::file_status existing = fs::status(native_path(path), ignored);
  if (fs::is_directory(existing)) return file_error(path, "write", EISDIR);

  AtomicFile file;
  file.path_ = path;
  if (fs::is_other(existing)) {
    file.file_.reset(open_stream(path, "wb"));
    if (!file.file_) return file_error(path, "write", errno);
    return file;
  }

  const fs::path target = follow_links(native_path(path));
  file.target_ = utf8_path(target);
  file.file_.reset(open_unnamed(target, existing));
  if (file.file_) return file;
  file.temporary_ = claim_name_beside(target, [&](const std::string& name) {
    file.file_.reset(open_stream(name, "wbx"));
    return file.file_ != nullptr;
  });
  if (!file.file_) return file_error(path, "write", errno);
  if (fs::exists(existing)) {
    fs::permissions(native_path(file.temporary_), existing.permissions(), ignored);
  }
  return file;
}

AtomicFile::~AtomicFile() {
  if (!file_) return;
  file_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(native_path(temporary_), ignored);
}

void AtomicFile::note_failure() {
  if (status_) status_ = file_error(path_, "write", errno);
}

void AtomicFile::write(Bytes bytes) {
  if (!status_ || !file_ || bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) note_failure();
}

void AtomicFile::write(std::string_view text) { write(text_bytes(text)); }

Status AtomicFile::commit() {
  if (!file_) return status_;
  if (std::fflush(file_.get()) != 0) note_failure();
  const bool replaces = !target_.empty();
  if (status_ && replaces && !sync_to_disk(file_.get())) note_failure();
  if (status_ && replaces && temporary_.empty()) {
    temporary_ = claim_name_beside(native_path(target_), [&](const std::string& name) {
      return give_name(file_.get(), name);
    });
    if (temporary_.empty()) note_failure();
  }
  if (std::fclose(file_.release()) != 0) note_failure();
  if (temporary_.empty()) return status_;

  std::error_code error;
  if (status_) error = replace_by_renaming(temporary_, target_);
  if (error) status_ = Error{path_ + ": cannot write: " + error.message()};
  if (!status_) {
    fs::remove(native_path(temporary_), error);
  } else if (!sync_folder_of(target_)) {
    status_ = file_error(path_, "make sure that it is on the disk", EIO);
  }
  return status_;
}

Status write_file_atomically(const std::string& path, Bytes bytes) {
  Result<AtomicFile> file = AtomicFile::create(path);
  if (!file) return file.error();
  file->write(bytes);
  return file->commit();
}

Result<GrowingFile> GrowingFile::create(const std::string& path, Bytes start) {
  std::error_code ignored;
  const bool is_device = fs::is_other(fs::status(native_path(path), ignored));
  if (!is_device) {
    if (const Status status = write_file_atomically(path, start); !status) return status.error();
  }
  GrowingFile file;
  file.path_ = path;
  file.file_.reset(open_stream(path, "ab"));
  if (!file.file_) return file_error(path, "write", errno);
  if (const Status status = file.write(is_device ? start : Bytes{}); !status) return status.error();
  return file;
}

Status GrowingFile::write(Bytes bytes) {
  if (bytes.empty()) return {};
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
  if (!written || std::fflush(file_.get()) != 0) return file_error(path_, "write", errno);
  return {};
}

Status GrowingFile::close() {
  Status status;
  if (!sync_to_disk(file_.get())) status = file_error(path_, "write", errno);
  if (std::fclose(file_.release()) != 0 && status) status = file_error(path_, "write", errno);
  return status;
}

Result<InputFile> InputFile::open(const std::string& path) {
  std::error_code error;
  if (fs::is_directory(native_path(path), error)) return file_error(path, "read", EISDIR);
  InputFile file;
  file.path_ = path;
  file.file_.reset(open_stream(path, "rb"));
  if (!file.file_) return file_error(path, "read", errno);
  const std::uintmax_t size = fs::file_size(native_path(path), error);
  if (!error) file.size_ = size;
  return file;
}

Result<std::size_t> InputFile::read(std::span<std::byte> target) {
  if (target.empty()) return std::size_t{0};
  const std::size_t size = std::fread(target.data(), 1, target.size(), file_.get());
  if (std::ferror(file_.get()) != 0) return file_error(path_, "read", errno);
  return size;
}

Result<std::size_t> InputFile::read_at(std::uint64_t offset, std::span<std::byte> target) {
#if defined(_WIN32)
  const int failed = _fseeki64(file_.get(), static_cast<__int64>(offset), SEEK_SET);
#else
  const int failed = fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET);
#endif
  if (failed != 0) return file_error(path_, "read", errno);
  return read(target);
}

Result<Buffer> read_whole_file(const std::string& path) {
  Result<InputFile> file = InputFile::open(path);
  if (!file) return file.error();
  if (file->size().value_or(0) > SIZE_MAX / 4) return file_error(path, "read", EFBIG);

  BufferPool pool;
  Buffer contents;
  // One byte more than the file has, so that a short read shows its end.
  for (auto room = static_cast<std::size_t>(file->size().value_or(65536)) + 1;; room *= 2) {
    Buffer larger = pool.acquire(room + file_padding);
    if (!larger.owner) return file_error(path, "read", ENOMEM);
    copy_bytes(larger.bytes.data(), contents.bytes);
    const std::size_t had = contents.bytes.size();
    const Result<std::size_t> got = file->read(larger.bytes.subspan(had, room - had));
    if (!got) return got.error();
    std::memset(larger.bytes.data() + had + *got, 0, file_padding);
    contents = {larger.bytes.first(had + *got), std::move(larger.owner)};
    if (contents.bytes.size() < room) return contents;
    pool.trim();
  }
}

}  // namespace vitrine::detail
