#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// How large a stack is depends on `ulimit -s`, and when that is unlimited a thread gets only 2 MiB. These
// make deep recursion independent of it.
namespace ludex {

// Enough for any recursion that the bounds in limits.h allow, but for a proof.
inline constexpr std::size_t usual_stack_bytes = std::size_t{8} << 20U;

[[gnu::always_inline]] inline std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

// The lowest position that this thread's stack can reach.
std::uintptr_t stack_floor();

// Lends `work` the stack of a new thread, waits for it, and rethrows what it throws.
void run_on_new_stack(std::size_t bytes, const std::function<void()>& work);

// Runs a program's main work so that it, and every thread started later, has a stack of the usual size.
void run_with_usual_stacks(const std::function<void()>& work);

}  // namespace ludex
