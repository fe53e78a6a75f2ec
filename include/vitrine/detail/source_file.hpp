// Names the source file that is being compiled, where type_key.hpp came from a precompiled header
// and so knows only that header's name.
#pragma once

#include <vitrine/detail/type_key.hpp>

namespace vitrine::detail::inline ecs {

template <class T>
static constexpr const char* source_file_of(SourceOf<T>) {
  return VITRINE_SOURCE_FILE;
}

}  // namespace vitrine::detail::inline ecs
