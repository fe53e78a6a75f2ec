#include "diagnosis/wording.hpp"

#include "analysis/text.hpp"

namespace vitrine::diagnosis {

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return analysis::count_text(count) + ' ' + std::string(count == 1 ? one : many);
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  if (names.size() <= 1) return analysis::join(names, "");
  if (names.size() > most + 1) {
    return analysis::join(names.first(most), ", ") + " and " +
           analysis::count_text(names.size() - most) + " more";
  }
  return analysis::join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

}  // namespace vitrine::diagnosis
