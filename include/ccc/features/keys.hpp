// Unsigned keys that sort as a caller's values do.
#pragma once

#include <ccc/runtime/sort.hpp>
#include <ccc/runtime/strided.hpp>
#include <ccc/types/options.hpp>

namespace ccc::detail {

inline constexpr std::uint64_t missing_key = ~std::uint64_t{0};
inline constexpr std::uint64_t key_sign = std::uint64_t{1} << 63;

/// An unsigned key that sorts as the value does in its own type.
template <class T>
KOKKOS_INLINE_FUNCTION std::uint64_t ordered_key(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (is_nan(value)) return missing_key;
    const std::uint64_t bits = bits_of(value);
    return (bits & key_sign) != 0 ? key_sign - (bits & ~key_sign) : key_sign + bits;  // -0.0 meets 0.0
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) ^ key_sign;
  } else {
    return value;
  }
}

/// Types wider than 64 bits have no key, so a value's distance from zero among some sorted ones stands in for it.
template <class T>
std::uint64_t key_among(const std::vector<T>& sorted, T value) {
  if (is_nan(value)) return missing_key;
  const auto rank = [&](T other) { return std::lower_bound(sorted.begin(), sorted.end(), other) - sorted.begin(); };
  return ordered_key(rank(value) - rank(0) + (value > 0 ? 1 : 0));
}

/// What the keys of a set mean, once their type is hidden.
struct KeyMeaning {
  enum class Type { floating, signed_integer, unsigned_integer };
  Type type;
  std::uint64_t label_key;  ///< That of NaN if no label is missing.
  std::uint64_t zero_key;
  bool may_be_missing;

  [[nodiscard]] KOKKOS_FUNCTION double value_of(std::uint64_t key) const {
    if (may_be_missing && key == missing_key) return not_a_number;
    if (may_be_missing && key >= label_key) ++key;
    if (type == Type::unsigned_integer) return static_cast<double>(key);
    if (type == Type::signed_integer) return static_cast<double>(static_cast<std::int64_t>(key ^ key_sign));
    return double_of(key >= key_sign ? key - key_sign : (key_sign - key) | key_sign);
  }
};

/// Gives `Options::missing_label` the key of NaN.
template <class T>
struct KeyOf {
  bool has_missing_label = false;
  std::uint64_t label_key = 0;

  explicit KeyOf(const Options& options) {
    require(std::is_integral_v<T> || !options.missing_label,
            "missing_label is for integer values; in floating-point ones NaN is missing");
    if (!options.missing_label) return;
    has_missing_label = std::is_signed_v<T> || *options.missing_label >= 0;
    label_key =
        std::is_signed_v<T> ? ordered_key(*options.missing_label) : static_cast<std::uint64_t>(*options.missing_label);
  }

  [[nodiscard]] KeyMeaning meaning() const {
    using Type = KeyMeaning::Type;
    const Type integer = std::is_signed_v<T> ? Type::signed_integer : Type::unsigned_integer;
    return {.type = std::is_integral_v<T> ? integer : Type::floating,
            .label_key = has_missing_label ? label_key : missing_key,
            .zero_key = (*this)(T{}),
            .may_be_missing = std::is_floating_point_v<T> || has_missing_label};
  }

  KOKKOS_FUNCTION std::uint64_t operator()(T value) const {
    const std::uint64_t key = ordered_key(value);
    // Closing the label's gap frees the top key, which the largest 64-bit integer would take.
    if (!std::is_integral_v<T> || !has_missing_label || key < label_key) return key;
    return key == label_key ? missing_key : key - 1;
  }
};

/// For the keys of key_among.
inline KeyMeaning meaning_of_ranks(const Options& options) {
  require(!options.keeps_values, "long double values cannot be kept: convert them to double");
  return KeyOf<double>(options).meaning();
}

}  // namespace ccc::detail
