#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "interpreter/cache/cache_folder.h"
#include "interpreter/compile.h"
#include "interpreter/native/code/instructions.h"

namespace ludex {

// Keeps the parts of one compiled game between runs. A part must follow from the program and the options
// alone, and not from the order in which terms were made. compile_cache.cpp lists the types that it can have.
class CompileCache {
 public:
  // It keeps nothing if the user has no cache folder, or if somebody watches the passes.
  CompileCache(const gdl::Program& program, const CompileOptions& options, native::Target target);

  template <class Value>
  [[nodiscard]] std::optional<Value> find(std::string_view part) const;
  // Unless it was so quick to build that a file would gain nothing.
  template <class Value>
  void keep(std::string_view part, const Value& value, Clock::time_point began) const;

  template <class Build, class Value = std::invoke_result_t<Build>>
  Value find_or_build(std::string_view part, const Build& build) const {
    if (std::optional<Value> found = find<Value>(part)) return std::move(*found);
    const Clock::time_point began = Clock::now();
    Value value = build();
    keep(part, value, began);
    return value;
  }

 private:
  std::optional<CacheFolder> folder_;
  std::shared_ptr<TermStore> terms_;
  std::string key_;
};

}  // namespace ludex
