#pragma once

#include <stdexcept>

namespace ludex {

// The user's input is at fault. The message is complete and fit to show as it is.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The input passes one of the bounds in limits.h, or a budget of work.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

// A command or an agent was asked for wrongly, whatever the files hold.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ludex
