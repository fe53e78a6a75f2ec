#pragma once

#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace vitrine::bench {

// The pages that this process has touched, less those of files, such as its code.
inline double resident_bytes() {
  long resident = 0;
  long from_files = 0;
  std::FILE* file = std::fopen("/proc/self/statm", "r");
  if (file == nullptr || std::fscanf(file, "%*d %ld %ld", &resident, &from_files) != 2) {
    std::perror("/proc/self/statm");
    std::_Exit(EXIT_FAILURE);
  }
  std::fclose(file);
  return static_cast<double>((resident - from_files) * sysconf(_SC_PAGESIZE));
}

// What malloc has handed out, touched or not.
inline double allocated_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace vitrine::bench
