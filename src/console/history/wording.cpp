#include "console/history/wording.hpp"

#include "base/text/text.hpp"

namespace vitrine::diagnosis {

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  if (names.size() <= 1) return text::join(names, "");
  if (names.size() > most + 1) {
    return text::join(names.first(most), ", ") + " and " + text::count_text(names.size() - most) +
           " more";
  }
  return text::join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

std::string doer(const Moment& when) {
  switch (when.kind) {
    case recording::StepKind::system:
      return "the system " + text::printable(when.system);
    case recording::StepKind::scope:
      return "the scope " + text::printable(when.system);
    case recording::StepKind::outside:
      return "code outside any system";
    case recording::StepKind::console:
      return "the console";
    case recording::StepKind::rewind:
      return "a rewind";
    default:
      return {};
  }
}

std::string by_whom(const Moment& when) { return doer(when).empty() ? "" : " by " + doer(when); }

std::string known_system(const Moment& when) { return doer(when).empty() ? "" : when.system; }

bool is_built_in(std::string_view type_name) {
  constexpr std::string_view prefix = "vitrine::";
  return type_name.starts_with(prefix) &&
         type_name.find_first_of(":<", prefix.size()) == std::string_view::npos;
}

}  // namespace vitrine::diagnosis
