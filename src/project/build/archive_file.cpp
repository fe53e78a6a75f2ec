#include "project/build/archive_file.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <memory>
#include <span>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/file_io.hpp"

namespace vitrine::project {
namespace {

#ifndef _WIN32
// libarchive takes names to be in the thread's locale.
class Utf8Locale {
 public:
  Utf8Locale() {
    for (const char* name : {"C.UTF-8", "en_US.UTF-8"}) {
      if (locale_ == nullptr) locale_ = newlocale(LC_CTYPE_MASK, name, nullptr);
    }
    if (locale_ != nullptr) before_ = uselocale(locale_);
  }
  ~Utf8Locale() {
    if (locale_ == nullptr) return;
    uselocale(before_);
    freelocale(locale_);
  }

 private:
  locale_t locale_ = nullptr;
  locale_t before_ = nullptr;
};
#endif

la_ssize_t write_to_file(archive*, void* file, const void* bytes, std::size_t size) {
  static_cast<detail::AtomicFile*>(file)->write(
      std::span(static_cast<const std::byte*>(bytes), size));
  return static_cast<la_ssize_t>(size);
}

Error archive_error(archive* writer, const fs::path& file) {
  const char* reason = archive_error_string(writer);
  return {utf8_path(file) + ": " + (reason != nullptr ? reason : "cannot be archived")};
}

Status add_to_archive(archive* writer, const fs::path& file, const fs::path& name,
                      const Reporter& reporter) {
  constexpr std::time_t year_2000 = 946'728'000;
  Result<detail::InputFile> input = detail::InputFile::open(utf8_path(file));
  if (!input) return input.error();
  std::error_code ignored;
  const bool runs =
      (fs::status(file, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none;

  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
#ifdef _WIN32
  archive_entry_copy_pathname_w(entry.get(), name.generic_wstring().c_str());
#else
  archive_entry_copy_pathname(entry.get(), name.c_str());
#endif
  archive_entry_set_filetype(entry.get(), AE_IFREG);
  archive_entry_set_perm(entry.get(), runs ? 0755 : 0644);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(input->size().value_or(0)));
  archive_entry_set_mtime(entry.get(), year_2000, 0);
  if (archive_write_header(writer, entry.get()) < ARCHIVE_WARN) return archive_error(writer, file);

  for (std::array<std::byte, 65536> block{};;) {
    if (Status wanted = reporter.go_on(); !wanted) return wanted;
    const Result<std::size_t> count = input->read(block);
    if (!count) return count.error();
    if (*count == 0) return {};
    if (archive_write_data(writer, block.data(), *count) < 0) return archive_error(writer, file);
  }
}

}  // namespace

Status write_archive(const fs::path& folder, const std::string& root, const fs::path& file,
                     const Reporter& reporter) {
#ifndef _WIN32
  const Utf8Locale locale;
#endif
  const Result<std::vector<fs::path>> files = files_below(folder);
  if (!files) return files.error();
  Result<detail::AtomicFile> output = detail::AtomicFile::create(utf8_path(file));
  if (!output) return output.error();

  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                       archive_write_free);
  if (file.extension() == ".zip") {
    archive_write_set_format_zip(writer.get());
    archive_write_set_options(writer.get(), "hdrcharset=UTF-8");
  } else {
    archive_write_set_format_gnutar(writer.get());
    archive_write_add_filter_gzip(writer.get());
    archive_write_set_options(writer.get(), "gzip:!timestamp");
  }
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  if (archive_write_open(writer.get(), &*output, nullptr, write_to_file, nullptr) != ARCHIVE_OK) {
    return archive_error(writer.get(), file);
  }
  double done = 0;
  for (const fs::path& one : *files) {
    reporter.on_progress("Compressing", done++ / static_cast<double>(files->size()));
    Status added = add_to_archive(writer.get(), folder / one, native_path(root) / one, reporter);
    if (!added) return added;
  }
  if (archive_write_close(writer.get()) != ARCHIVE_OK) return archive_error(writer.get(), file);
  return output->commit();
}

bool archive_holds(const fs::path& file, std::string_view name) {
  constexpr std::size_t block = 65536;
  const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                      archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_zip(reader.get());
#ifdef _WIN32
  if (archive_read_open_filename_w(reader.get(), file.c_str(), block) != ARCHIVE_OK) return false;
#else
  const Utf8Locale locale;
  if (archive_read_open_filename(reader.get(), file.c_str(), block) != ARCHIVE_OK) return false;
#endif
  for (archive_entry* entry = nullptr;;) {
    const int read = archive_read_next_header(reader.get(), &entry);
    if (read != ARCHIVE_OK && read != ARCHIVE_WARN) return false;
    const char* text = archive_entry_pathname_utf8(entry);
    const std::string_view path = text != nullptr ? text : "";
    if (path.substr(path.find('/') + 1) == name) return true;
  }
}

}  // namespace vitrine::project
