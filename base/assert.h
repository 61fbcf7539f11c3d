#pragma once

namespace ludex {

// Throws std::logic_error, which the command reports as a fault in Ludex itself.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

#ifdef NDEBUG
inline constexpr bool slow_assertions = false;
#else
inline constexpr bool slow_assertions = true;
#endif

}  // namespace ludex

// For invariants, never for input. It is checked in every build, so it must be cheap beside the code round
// it.
#define LUDEX_ASSERT(...) \
  ((__VA_ARGS__) ? void() : ::ludex::assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))

// Checked only in the debug and sanitizer builds, but compiled in all of them.
#define LUDEX_SLOW_ASSERT(...) (::ludex::slow_assertions ? LUDEX_ASSERT(__VA_ARGS__) : void())
