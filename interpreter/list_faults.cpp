#include "interpreter/list_faults.h"

#include <fmt/format.h>

#include <map>

namespace ludex::faults {

std::optional<std::string> misuse_of_a_list(Term description, const TermStore& terms, const Spelling& spell) {
  static const std::map<std::string, std::string_view> wordings = {
      {"two_changes",
       "changes {0} twice in a step, or beside another effect; put one after the other, with then"},
      {"called_twice",
       "calls {0} in a step that calls it twice, but its sequence or its change of a list would apply only "
       "once; make one call follow the other, with then"},
      {"still_to_come", "is started again while it waits for chance, but would apply only once"},
      {"no_room",
       "puts more into {0} than the {1} items that it has room for; declare more, as in list(100)"},
      {"no_position", "uses position {1} of {0}, which it does not have"},
      {"not_an_item", "puts {1} into {0}, which is not declared to hold that"},
      {"not_there", "removes {1} from {0}, which has none"}};
  const auto wording = wordings.find(terms.text(terms.functor(description)));
  const std::span<const Term> parts = terms.arguments(description);
  if (wording == wordings.end() || parts.empty()) return std::nullopt;
  return fmt::format(fmt::runtime(wording->second), spell(parts.front()), spell(parts.back()));
}

bool is_miscounted(Term description, const TermStore& terms) {
  return terms.text(terms.functor(description)) == "miscounted";
}

}  // namespace ludex::faults
