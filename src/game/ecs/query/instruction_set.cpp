#include <vitrine/executor.hpp>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace vitrine {
namespace {

InstructionSet widest_on_this_processor() {
#if defined(__x86_64__) && defined(__GNUC__)
  __builtin_cpu_init();  // A World may be built before the runtime has done this.
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

InstructionSet widest_allowed() {
  const char* setting = std::getenv("VITRINE_ISA");
  const std::string_view name = setting != nullptr ? setting : "";
  if (name == "baseline") return InstructionSet::baseline;
  return name == "avx2" ? InstructionSet::avx2 : InstructionSet::avx512;
}

}  // namespace

InstructionSet best_instruction_set() {
  static const InstructionSet best = std::min(widest_on_this_processor(), widest_allowed());
  return best;
}

}  // namespace vitrine
