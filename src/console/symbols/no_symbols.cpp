// For systems whose debug information Vitrine has no reader for.
#include "console/symbols/symbols.hpp"

namespace vitrine::symbols {
namespace {

constexpr const char* no_reader = "debug information can be read only on Linux";

}  // namespace

Result<std::shared_ptr<const Symbols>> read_symbols(const ProgramFile&,
                                                    std::span<const std::string>,
                                                    const std::stop_token&) {
  return Error{no_reader};
}

Result<std::string> read_build_id(const std::string&) { return Error{no_reader}; }

}  // namespace vitrine::symbols
