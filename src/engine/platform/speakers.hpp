#pragma once

#include <vitrine/status.hpp>

#include <cstdint>
#include <memory>

namespace vitrine::runtime {

class Mixer;

// The default sound device, playing a Mixer that must outlive it.
class Speakers {
 public:
  static Result<std::unique_ptr<Speakers>> open(Mixer& mixer);
  Speakers(const Speakers&) = delete;
  Speakers& operator=(const Speakers&) = delete;
  ~Speakers();

 private:
  explicit Speakers(std::uint32_t device) : device_(device) {}

  std::uint32_t device_;
};

}  // namespace vitrine::runtime
