#include "console/hub/descriptor_limit.hpp"

#include <algorithm>

#if !defined(_WIN32)
#include <sys/resource.h>
#endif

namespace vitrine::hub {

void allow_descriptors([[maybe_unused]] std::size_t wanted) {
#if !defined(_WIN32)
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return;
  limit.rlim_cur = std::min<rlim_t>(wanted, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
#endif
}

}  // namespace vitrine::hub
