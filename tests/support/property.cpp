#include "tests/support/property.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace ludex::test {

void for_all(int cases, const std::function<void()>& property) {
  rc::detail::TestParams parameters;
  const char* seed = std::getenv("LUDEX_TEST_SEED");
  parameters.seed = seed != nullptr ? std::stoull(seed) : 1;
  parameters.maxSuccess = cases;

  // A case has thousands of picks, and shrinking them all could take hours.
  int shrinks_left = 2000;
  bool failed = false;
  const auto run_case = [&] {
    if (failed && shrinks_left-- <= 0) return;
    const bool failed_before = std::exchange(failed, true);
    property();
    failed = failed_before;
  };

  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(run_case, rc::detail::TestMetadata{}, parameters, silent);
  ASSERT_FALSE(result.is<rc::detail::FailureResult>()) << result.get<rc::detail::FailureResult>().description;
  ASSERT_TRUE(result.is<rc::detail::SuccessResult>());
}

std::size_t pick(std::size_t count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, count));
}

void demand(bool condition, const std::string& failure) {
  if (!condition) throw std::runtime_error(failure);
}

}  // namespace ludex::test
