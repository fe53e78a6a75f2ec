#pragma once

#include <vitrine/snapshot.hpp>

#include <cstdint>
#include <string>

namespace vitrine::probing {

// Notes in snapshots which program and libraries are running, so that the console can find their
// debug information.
class ProgramNote {
 public:
  ProgramNote();

  // It becomes the last attachment. A snapshot that names a program already stays as it is.
  void add_to(Snapshot& snapshot);
  // For giving a Source back just what it gave.
  static void remove_from(Snapshot& snapshot);

 private:
  std::string program_;  // Asked for early: once the file is rebuilt, the system no longer says.
  std::uint64_t loads_ = 0;
  Attachment attachment_;
};

}  // namespace vitrine::probing
