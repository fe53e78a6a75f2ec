#include "engine/script/store.hpp"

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
  const Result<std::string> path = context.store_file();
  if (!path) fail({path.error().message});
  if (path->empty()) return 0;
  push_text(lua, *path);
  if (!std::filesystem::exists(detail::native_path(*path))) return 1;
  const Result<std::string> file = text::read_utf8_file(*path);
  if (!file) fail({file.error().message});
  push_text(lua, *file);
  return 2;
}

int write_store(Context& /*context*/, lua_State* lua) {
  const Status written =
      detail::write_file_atomically(std::string{require_text(lua, 1, "the path")},
                                    std::as_bytes(std::span{require_text(lua, 2, "the text")}));
  if (!written) fail({written.error().message});
  return 0;
}

}  // namespace

void open_store(Context& context) {
  add_functions(context.main(),
                {{"read_store", native<read_store>}, {"write_store", native<write_store>}});
}

}  // namespace vitrine::script
