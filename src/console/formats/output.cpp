#include "console/formats/output.hpp"

#include "base/file_io.hpp"

namespace vitrine::formats {

bool Output::proceed() {
  constexpr std::size_t piece_size = std::size_t{64} << 10;
  if (text_.size() >= piece_size) (void)finish();
  return static_cast<bool>(status_);
}

Status Output::finish() {
  if (status_ && stop_.stop_requested()) status_ = Error{"cancelled"};
  if (status_) status_ = sink_(text_);
  text_.clear();
  return status_;
}

Status write_file(const std::string& path, const std::function<Status(const Sink&)>& write) {
  Result<detail::AtomicFile> file = detail::AtomicFile::create(path);
  if (!file) return file.error();
  const Status written = write([&](std::string_view text) {
    file->write(text);
    return file->status();
  });
  return written ? file->commit() : written;
}

}  // namespace vitrine::formats
