#include "console/formats/files.hpp"

#include <new>
#include <vector>

#include "base/file_io.hpp"
#include "base/file_names.hpp"
#include "base/text/encoding.hpp"
#include "base/text/text.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/formats/row_export.hpp"
#include "console/formats/vecs_snapshot.hpp"
#include "console/query/debug_fields.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::formats {
namespace {

using detail::has_ending;

// Enough of a file to tell its format, also behind a byte-order mark and blank lines.
constexpr std::size_t sniffed_bytes = 4096;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Says why a file that starts so is no snapshot in text, without reading the rest.
Status check_text_start(std::string_view start) {
  if (start.empty()) return Error{"the file is empty"};
  std::string converted;
  const Result<std::string_view> decoded = text::to_utf8(start, converted);
  if (!decoded) return {};  // The rest of the file may complete its last character.
  const std::string_view text = text::trim(*decoded);
  if (text.starts_with('{') || (text.empty() && start.size() >= sniffed_bytes)) return {};
  if (text.empty()) return Error{"the file is empty, but for white space"};
  if (text.starts_with('[') || text.starts_with("entity,") || text.starts_with("entity\t")) {
    return Error{
        "this is a list of rows, not a snapshot; only a whole snapshot, exported as "
        ".vsnap or .json, can be opened"};
  }
  return Error{"this is not a snapshot, or its start is damaged: it begins with " +
               text::quote(text.substr(0, 12)) + ", unlike a .vsnap file or JSON"};
}

Result<Snapshot> read_any(std::span<const std::byte> bytes) {
  if (!bytes.empty() && detail::starts_like_snapshot(bytes)) return decode_snapshot(bytes);
  if (Status fit = check_text_start(as_text(bytes).substr(0, sniffed_bytes)); !fit) {
    return fit.error();
  }
  std::string converted;
  const Result<std::string_view> text = text::to_utf8(as_text(bytes), converted);
  if (!text) return text.error();
  if (!looks_like_vecs_snapshot(*text)) return read_json_snapshot(*text);
  // With its byte-order mark, so that the offsets in errors are those of the file.
  Result<VecsSnapshot> vecs = read_vecs_snapshot(converted.empty() ? as_text(bytes) : *text);
  if (!vecs) return vecs.error();
  return std::move(vecs->snapshot);
}

Result<Snapshot> open_any(const std::string& path) {
  const auto named = [&](const Error& error) { return Error{path + ": " + error.message}; };
  // Kept open to the end: a pipe, which can be read only once, would lose its writer.
  Result<detail::InputFile> file = detail::InputFile::open(path);
  if (!file) return file.error();
  std::vector<std::byte> bytes(sniffed_bytes);
  Result<std::size_t> size = file->read(bytes);
  if (!size) return size.error();
  const std::span<const std::byte> start(bytes.data(), *size);
  const bool binary = !start.empty() && detail::starts_like_snapshot(start);
  const auto check_size = [&](std::uint64_t so_far) {
    return binary ? Status() : check_json_size(so_far);
  };
  if (binary) {
    if (file->size()) return read_snapshot(path);
  } else if (Status fit = check_text_start(as_text(start)); !fit) {
    return named(fit.error());
  }

  Result<detail::Buffer> whole = detail::Buffer{};
  if (file->size()) {
    if (Status fits = check_size(*file->size()); !fits) return named(fits.error());
    whole = detail::read_whole_file(path);
    if (!whole) return whole.error();
  } else {
    std::size_t filled = *size;
    for (; filled == bytes.size(); filled += *size) {
      if (Status fits = check_size(filled); !fits) return named(fits.error());
      bytes.resize(2 * filled);
      size = file->read(std::span(bytes).subspan(filled));
      if (!size) return size.error();
    }
    bytes.resize(filled + detail::file_padding);
    whole->bytes = std::span(bytes).first(filled);
  }
  Result<Snapshot> snapshot = read_any(whole->bytes);
  return snapshot ? std::move(snapshot) : named(snapshot.error());
}

}  // namespace

bool names_a_snapshot(std::string_view path) {
  return has_ending(path, ".vsnap") || has_ending(path, ".json") || has_ending(path, ".csv");
}

Result<Snapshot> open_snapshot(const std::string& path) {
  try {
    return open_any(path);
  } catch (const std::bad_alloc&) {
    return Error{path + ": there is not enough memory to read it"};
  }
}

Status save_snapshot(const Snapshot& snapshot, const std::string& path,
                     const std::stop_token& stop) {
  if (!names_a_snapshot(path)) return Error{path + ": the name must end in .vsnap, .json or .csv"};
  if (stop.stop_requested()) return Error{"cancelled"};
  if (has_ending(path, ".vsnap")) return write_snapshot(analysis::as_stored(snapshot), path);
  if (has_ending(path, ".json")) {
    return write_file(path,
                      [&](const Sink& sink) { return write_json_snapshot(snapshot, sink, stop); });
  }
  const analysis::View view(snapshot);
  return export_rows(view, view.all_rows(), view.columns(), path, stop);
}

}  // namespace vitrine::formats
