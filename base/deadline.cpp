#include "base/deadline.h"

#include "base/errors.h"

namespace ludex {

void WorkMeter::check() {
  // Reading the clock costs about as much as ten units.
  constexpr std::uint64_t units_between_checks = 8192;
  if (spent_ > allowance_) throw LimitError(excess_);
  deadline_.check();
  next_check_ = std::min(spent_ + units_between_checks, allowance_ + 1);
}

}  // namespace ludex
