// Seeded permutations that do not depend on which thread draws them.
#pragma once

#include <ccc/runtime/arithmetic.hpp>

namespace ccc::detail {

struct PhiloxBlock {
  std::uint32_t words[4];
};

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
KOKKOS_FORCEINLINE_FUNCTION PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.words[2];
    counter = {
        {static_cast<std::uint32_t>(second >> 32) ^ counter.words[1] ^ low_key, static_cast<std::uint32_t>(second),
         static_cast<std::uint32_t>(first >> 32) ^ counter.words[3] ^ high_key, static_cast<std::uint32_t>(first)}};
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return counter;
}

/// The stream of one permutation: the seed is the key, and the counter is (block, permutation, group, 0).
class RandomStream {
 public:
  KOKKOS_FUNCTION RandomStream(std::uint64_t seed, std::uint32_t permutation, std::uint32_t group)
      : seed_(seed), permutation_(permutation), group_(group) {}

  /// Two independent uniform draws, below `first` and below `second`, from one 64-bit word. Lemire's
  /// multiply-and-reject, on the product of the bounds, leaves no bias.
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::pair<std::uint32_t, std::uint32_t> two_below(std::uint32_t first,
                                                                                   std::uint32_t second) {
    const std::uint64_t outcomes = std::uint64_t{first} * second;
    while (true) {
      std::uint64_t rest = next_word();
      const std::uint32_t first_draw = scale(rest, first);
      const std::uint32_t second_draw = scale(rest, second);
      if (rest >= outcomes || rest >= (0 - outcomes) % outcomes) return {first_draw, second_draw};
    }
  }

 private:
  /// Multiplies a 64-bit fraction by `bound`. Returns the whole part and keeps the rest.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t scale(std::uint64_t& fraction, std::uint32_t bound) {
    const std::uint64_t high = (fraction >> 32) * bound + ((fraction & 0xffffffff) * bound >> 32);
    fraction *= bound;
    return static_cast<std::uint32_t>(high >> 32);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t next_word() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const PhiloxBlock block = philox({{block_++, permutation_, group_, 0}}, seed_);
    spare_ = std::uint64_t{block.words[3]} << 32 | block.words[2];
    return std::uint64_t{block.words[1]} << 32 | block.words[0];
  }

  std::uint64_t seed_;
  std::uint64_t spare_ = 0;
  std::uint32_t permutation_;
  std::uint32_t group_;
  std::uint32_t block_ = 0;
  bool has_spare_ = false;
};

/// The inside-out Fisher-Yates shuffle. On its way to n objects it passes through the shuffle of every smaller number.
class Shuffle {
 public:
  KOKKOS_FUNCTION Shuffle(std::uint64_t seed, std::uint32_t permutation, std::uint32_t group = 0)
      : stream_(seed, permutation, group) {}

  /// `order` holds the shuffle so far, and becomes a uniform permutation of 0..objects - 1.
  KOKKOS_FUNCTION void grow(std::uint32_t objects, std::uint32_t* order) {
    Shuffle own = *this;  // or every store to `order` might change it
    const auto insert = [&](std::uint32_t place) {
      if (place != own.objects_) order[own.objects_] = order[place];
      order[place] = own.objects_++;
    };
    if (own.objects_ % 2 == 1 && own.objects_ < objects) insert(own.odd_place_);
    while (own.objects_ < objects) {
      const auto places = own.stream_.two_below(own.objects_ + 1, own.objects_ + 2);
      insert(places.first);
      own.odd_place_ = places.second;
      if (own.objects_ < objects) insert(places.second);
    }
    *this = own;
  }

 private:
  RandomStream stream_;
  std::uint32_t objects_ = 0;
  std::uint32_t odd_place_ = 0;
};

}  // namespace ccc::detail
