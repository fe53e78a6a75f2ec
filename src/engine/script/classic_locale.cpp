#include "engine/script/classic_locale.hpp"

#include <clocale>
#include <string_view>
#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace vitrine::script {

#if defined(_WIN32)

ClassicLocale::ClassicLocale() {
  const char* const outer = std::setlocale(LC_ALL, nullptr);
  if (outer == nullptr || std::string_view(outer) == "C") return;
  outer_ = outer;
  outer_mode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::setlocale(LC_ALL, "C");
}

ClassicLocale::~ClassicLocale() {
  if (outer_.empty()) return;
  std::setlocale(LC_ALL, outer_.c_str());
  if (outer_mode_ != -1) _configthreadlocale(outer_mode_);
}

#else

ClassicLocale::ClassicLocale() {
  static const locale_t classic = newlocale(LC_ALL_MASK, "C", locale_t{});
  outer_ = uselocale(classic);
}

ClassicLocale::~ClassicLocale() { uselocale(static_cast<locale_t>(outer_)); }

#endif

}  // namespace vitrine::script
