#include "engine/assets/image_file.hpp"

#include <csetjmp>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>
#include <png.h>

#include "base/guards.hpp"
#include "engine/assets/asset_file.hpp"

namespace vitrine::assets {

namespace {

// Deflate shrinks a one-bit image 8,256 times at best; JPEG does far less. A file that claims more
// pixels is damaged, and gets no memory for them.
Status make_room(Image& image, std::size_t width, std::size_t height, std::size_t file_size) {
  const std::string size = std::to_string(width) + " x " + std::to_string(height) + " pixels";
  if (width > Image::max_side || height > Image::max_side) {
    return Error{"it has " + size + "; a side may have " + std::to_string(Image::max_side)};
  }
  if (width * height / 8256 > file_size) return Error{"it is too short to hold its " + size};
  image.width = static_cast<int>(width);
  image.height = static_cast<int>(height);
  image.pixels.resize(4 * width * height);
  return {};
}

Result<Image> decode_png(std::span<const std::byte> bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner{&png, png_image_free};
  const auto failure = [&] { return Error{std::string("the PNG is damaged: ") + png.message}; };
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) return failure();
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image;
  if (const Status room = make_room(image, png.width, png.height, bytes.size()); !room) {
    return room.error();
  }
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) return failure();
  for (std::size_t alpha = 3; alpha < image.pixels.size() && image.opaque; alpha += 4) {
    image.opaque = image.pixels[alpha] == 255;
  }
  return image;
}

// libjpeg reports an error by a jump, so the functions that it may leave own nothing.
class JpegReader : detail::Immovable {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    // A warning means damage, such as a file that is cut off.
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      if (level < 0) fail(jpeg);
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  Result<Image> read(std::span<const std::byte> bytes) {
    const auto failure = [&] { return Error{std::string("the JPEG cannot be read: ") + message_}; };
    if (!read_header(bytes)) return failure();
    Image image;
    const Status room = make_room(image, jpeg_.image_width, jpeg_.image_height, bytes.size());
    if (!room) return room.error();
    if (!read_rows(image.pixels.data())) return failure();
    return image;
  }

 private:
  [[noreturn]] static void fail(j_common_ptr jpeg) {
    auto* reader = static_cast<JpegReader*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, reader->message_);
    std::longjmp(reader->escape_, 1);
  }

  bool read_header(std::span<const std::byte> bytes) {
    if (setjmp(escape_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg_, TRUE);
    return true;
  }

  bool read_rows(std::uint8_t* pixels) {
    if (setjmp(escape_) != 0) return false;
    jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = pixels + std::size_t{4} * jpeg_.output_width * jpeg_.output_scanline;
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return true;
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  char message_[JMSG_LENGTH_MAX]{};
};

}  // namespace

Result<Image> decode_image(std::span<const std::byte> bytes) {
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (start.starts_with("\x89PNG")) return decode_png(bytes);
  if (start.starts_with("\xFF\xD8")) return JpegReader().read(bytes);
  return Error{bytes.empty() ? "it is empty" : "it is neither a PNG nor a JPEG"};
}

Result<Image> read_image(const std::string& path) {
  const Result<detail::Buffer> file = read_asset_file(path);
  if (!file) return file.error();
  Result<Image> image = decode_image(file->bytes);
  if (!image) return Error{path + ": " + image.error().message};
  return image;
}

Status write_png(const std::string& path, const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = static_cast<png_uint_32>(image.width);
  png.height = static_cast<png_uint_32>(image.height);
  png.format = PNG_FORMAT_RGBA;
  if (image.pixels.empty() || image.pixels.size() != std::size_t{4} * png.width * png.height) {
    return Error{path + ": the image has no pixels, or not as many as its size says"};
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::byte> bytes(size);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
      0) {
    return Error{path + ": " + png.message};
  }
  return detail::write_file_atomically(path, {bytes.data(), size});
}

}  // namespace vitrine::assets
