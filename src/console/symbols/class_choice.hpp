// Decides which class of a program a stored type is. In doubt it is none.
#pragma once

#include <vitrine/schema.hpp>

#include <memory>
#include <span>

#include "console/symbols/symbols.hpp"

namespace vitrine::symbols {

struct ClassChoice {
  SharedLayout layout;         // or null
  bool has_namesakes = false;  // It is null because several classes of that name differ.
};

// `type` is raw. `symbols` are those of the program and of its libraries.
[[nodiscard]] ClassChoice choose_class(const Schema& schema, TypeIndex type,
                                       std::span<const std::shared_ptr<const Symbols>> symbols);

}  // namespace vitrine::symbols
