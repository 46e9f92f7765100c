// Errors that name their cause.
#pragma once

#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

// Ranks, NaN and the last bit of every quotient all rest on IEEE arithmetic.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__RECIPROCAL_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST)
#error "ccc: fast math gives wrong coefficients. Add -fno-fast-math, or with icpx -fp-model=precise."
#endif

// For what runs once in a call, or in an error: a copy in every caller would only lengthen the build.
#ifdef __GNUC__
#define CCC_OUT_OF_LINE [[gnu::noinline]]
#define CCC_RARE [[gnu::noinline, gnu::cold]]
#else
#define CCC_OUT_OF_LINE
#define CCC_RARE
#endif

// For a template of kernels that host code also calls, with lambdas that nvcc would refuse there.
#ifdef __NVCC__
#define CCC_TAKES_HOST_LAMBDAS _Pragma("nv_exec_check_disable")
#else
#define CCC_TAKES_HOST_LAMBDAS
#endif

namespace ccc::detail {

template <class Part>
CCC_RARE void append_text(std::string& text, const Part& part) {
  if constexpr (std::is_floating_point_v<Part>) {
    char digits[32];  // std::to_string would round to six decimals, and hide the cause
    text.append(digits, std::to_chars(digits, digits + sizeof digits, static_cast<double>(part)).ptr);
  } else if constexpr (std::is_arithmetic_v<Part>) {
    text += std::to_string(part);
  } else {
    text += std::string_view(part);
  }
}

template <class... Parts>
[[noreturn]] CCC_RARE void reject(const Parts&... parts) {
  std::string text = "ccc: ";
  (append_text(text, parts), ...);
  throw std::invalid_argument(text);
}

template <class... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) reject(parts...);
}

}  // namespace ccc::detail
