#pragma once

#include <string>

namespace vitrine::script {

// While it lives, the C library, and so Lua, writes and reads numbers and compares text on this
// thread as it does in the "C" locale, whatever the program has chosen.
class ClassicLocale {
 public:
  ClassicLocale();
  ClassicLocale(const ClassicLocale&) = delete;
  ClassicLocale& operator=(const ClassicLocale&) = delete;
  ~ClassicLocale();

 private:
#if defined(_WIN32)
  int outer_mode_ = 0;
  std::string outer_;  // Empty if it was "C" already.
#else
  void* outer_;
#endif
};

}  // namespace vitrine::script
