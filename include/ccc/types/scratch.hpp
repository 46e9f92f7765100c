// Compile-time policies. Given in place of a `Policy`, one compiles the portable kernel for its scratch, and no other.
#pragma once

#include <ccc/types/policy.hpp>

#include <concepts>
#include <type_traits>

namespace ccc {

/// A pair's table lies in thread-private or level-0 memory, which is sized for the partitions k = 2..MaxK.
template <int MaxK>
struct LocalScratch {
  static_assert(MaxK >= 2 && MaxK <= 16, "ccc: local scratch holds k from 2 to 16; see ccc::scratch_for");
  static constexpr bool is_local = true;
  static constexpr int max_k = MaxK;
  /// Of one feature, and so also the most categories. Every k list within 2..10 shares the 32 cells of that range.
  static constexpr int cells = [] {
    constexpr int from_ten[] = {32, 42, 46, 58, 64, 72, 80};
    return from_ten[MaxK < 10 ? 0 : MaxK - 10];
  }();
};

/// A pair's table lies in a slice of a bounded workspace: any k, and any number of categories.
struct GlobalScratch {
  static constexpr bool is_local = false;
};

/// The faster of the two that holds every k up to MaxK.
template <int MaxK>
using scratch_for = std::conditional_t<(MaxK <= 16), LocalScratch<MaxK>, GlobalScratch>;

namespace detail {

using WidestScratch = LocalScratch<16>;

/// For calls whose features cannot be adjusted.
struct PlainGlobalScratch : GlobalScratch {};

template <class T>
inline constexpr bool is_scratch_tag = std::is_base_of_v<GlobalScratch, T>;
template <int MaxK>
inline constexpr bool is_scratch_tag<LocalScratch<MaxK>> = true;

template <class T>
concept PolicyOrTag = is_scratch_tag<T> || std::convertible_to<const T&, Policy>;

/// A tag leaves the budgets at their defaults.
template <PolicyOrTag Given>
Policy as_policy(const Given& given) {
  if constexpr (is_scratch_tag<Given>) {
    return {.scratch = Given::is_local ? Scratch::local : Scratch::global};
  } else {
    return given;
  }
}

}  // namespace detail

}  // namespace ccc
