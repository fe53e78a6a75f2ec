// Says in one line why this compiler or these flags cannot build a game. An installed Vitrine's
// CMake targets and pkg-config files define the VITRINE_BUILT_WITH macros.
#pragma once

#include <cstddef>

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) <= 201703L
#error "Vitrine needs C++20: add -std=c++20, or /std:c++20"
#endif

#if defined(VITRINE_BUILT_WITH_LIBSTDCXX) && \
    (!defined(__GLIBCXX__) || !_GLIBCXX_USE_CXX11_ABI || defined(_GLIBCXX_DEBUG))
#error \
    "This Vitrine was built with libstdc++, its new ABI and no _GLIBCXX_DEBUG, and your flags choose otherwise. Use add_subdirectory or FetchContent, which build it with your flags"
#elif defined(VITRINE_BUILT_WITH_LIBCXX) && !defined(_LIBCPP_VERSION)
#error \
    "This Vitrine was built with libc++: add -stdlib=libc++. Or use add_subdirectory or FetchContent, which build it with your flags"
#endif
