// The file behind `store`, which keeps high scores and settings from one run to the next.
#include "engine/script/globals.hpp"

#include "base/file_io.hpp"
#include "base/paths.hpp"
#include "base/text/encoding.hpp"
#include "engine/script/values.hpp"

#include <filesystem>

namespace vitrine::script {
namespace {

// Returns the path and the text. There is no text before the first write, and no path if nothing is
// to be kept.
int read_store(Context& context, lua_State* lua) {
  const std::string path = or_fail(context.store_file());
  if (path.empty()) return 0;
  push_text(lua, path);
  if (!std::filesystem::exists(detail::native_path(path))) return 1;
  push_text(lua, or_fail(text::read_utf8_file(path)));
  return 2;
}

void write_store(Context& /*context*/, lua_State* lua) {
  or_fail(
      detail::write_file_atomically(std::string{require_text(lua, 1, "the path")},
                                    std::as_bytes(std::span{require_text(lua, 2, "the text")})));
}

}  // namespace

void open_store(Context& context) {
  add_functions(context.main(),
                {{"read_store", native<read_store>}, {"write_store", native<write_store>}});
}

}  // namespace vitrine::script
