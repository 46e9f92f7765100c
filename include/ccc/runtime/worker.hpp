// A worker is whatever handles one pair or one feature: a CPU thread, a GPU team, or the vector lanes
// of one GPU thread. Kernels are written once against its loops, each of which ends in a barrier.
#pragma once

#include <ccc/runtime/arithmetic.hpp>
#include <ccc/runtime/intrinsics.hpp>

namespace ccc::detail {

/// The first maximum of a list.
struct Maximum {
  double value = -2;  // below every ARI
  std::int64_t index = 0;

  KOKKOS_FUNCTION void offer(double other, std::int64_t other_index) {
    if (other > value || (other == value && other_index < index)) *this = {.value = other, .index = other_index};
  }
};

/// Gives each word to one of a worker's loop items.
template <class Worker, class Holds>
KOKKOS_FORCEINLINE_FUNCTION void pack_bits_by_word(const Worker& worker, std::int32_t count, const Holds& holds,
                                                   std::uint32_t* words) {
  worker.each(count / 32 + 1, [&](std::int32_t word) {
    std::uint32_t bits = 0;
    for (std::int32_t i = 32 * word; i < smaller(count, 32 * word + 32); ++i) bits |= (holds(i) ? 1U : 0U) << i % 32;
    words[word] = bits;
  });
}

/// One thread. Its tables have one writer, so nothing is atomic.
struct SoloWorker {
  static constexpr bool is_solo = true;
  static constexpr int words_per_load = 1;
  std::int64_t id = 0;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    for (std::int32_t i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    body();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t sum(std::int32_t count, const Term& term) const {
    std::int64_t total = 0;
    for (std::int32_t i = 0; i < count; ++i) total += term(i);
    return total;
  }

  /// Calls use(i, sum of the terms before i, term i).
  template <class Term, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void scan(std::int32_t count, const Term& term, const Use& use) const {
    std::int64_t before = 0;
    for (std::int32_t i = 0; i < count; ++i) {
      const std::int64_t own = term(i);
      use(i, before, own);
      before += own;
    }
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool /*with_index*/, const Term& term) const {
    Maximum best;
    for (std::int32_t i = 0; i < count; ++i) {
      const double value = term(i);
      best.index = value > best.value ? i : best.index;
      best.value = larger(best.value, value);
    }
    return best;
  }

  /// Writes holds(i) for each i under `count` into count / 32 + 1 words, whose other bits are 0.
  template <class Holds>
  KOKKOS_FORCEINLINE_FUNCTION void pack_bits(std::int32_t count, const Holds& holds, std::uint32_t* words) const {
    pack_bits_by_word(*this, count, holds, words);
  }

  /// Returns the value before the increment.
  template <class Count>
  KOKKOS_FORCEINLINE_FUNCTION static Count increment(Count* counter) {
    return (*counter)++;
  }

  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION static void add(Number* sum, Number amount) {
    *sum += amount;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void flip(std::uint32_t* word, std::uint32_t bits) { *word ^= bits; }

  /// The bytes begin at a whole word, and none may leave its range.
  KOKKOS_FORCEINLINE_FUNCTION static void add_to_byte(std::uint8_t* bytes, std::uint32_t index, std::int32_t amount) {
    bytes[index] = static_cast<std::uint8_t>(bytes[index] + amount);
  }
};

struct SharedCounters {
  static constexpr bool is_solo = false;
  static constexpr int words_per_load = 4;  // keeps more in flight, in fewer instructions

  template <class Count>
  KOKKOS_FORCEINLINE_FUNCTION static Count increment(Count* counter) {
    return atomic_increment(counter);
  }

  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION static void add(Number* sum, Number amount) {
    if (amount != 0) Kokkos::atomic_add(sum, amount);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void flip(std::uint32_t* word, std::uint32_t bits) {
    Kokkos::atomic_fetch_xor(word, bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void add_to_byte(std::uint8_t* bytes, std::uint32_t index, std::int32_t amount) {
    Kokkos::atomic_fetch_add(reinterpret_cast<std::uint32_t*>(bytes) + index / 4, static_cast<std::uint32_t>(amount)
                                                                                      << index % 4 * 8);
  }
};

/// One thread among several that count into one table.
struct SharingWorker : SoloWorker {
  template <class Count>
  KOKKOS_FORCEINLINE_FUNCTION static Count increment(Count* counter) {
    return atomic_increment(counter);
  }
};

template <class Member>
struct TeamWorker : SharedCounters {
  const Member& team;
  std::int64_t id;

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), body);
    team.team_barrier();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    Kokkos::single(Kokkos::PerTeam(team), body);
    team.team_barrier();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t sum(std::int32_t count, const Term& term) const {
    std::int64_t total = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, count), [&](std::int32_t i, std::int64_t& part) { part += term(i); }, total);
    team.team_barrier();
    return total;
  }

  template <class Term, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void scan(std::int32_t count, const Term& term, const Use& use) const {
    Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, count), [&](std::int32_t i, std::int64_t& before, bool final) {
      const std::int64_t own = term(i);
      if (final) use(i, before, own);
      before += own;
    });
    team.team_barrier();
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool with_index, const Term& term) const {
    Maximum own;
    each(count, [&](std::int32_t i) { own.offer(term(i), i); });
    Maximum best = own;
    team.team_reduce(Kokkos::Max<double>(best.value));
    team.team_barrier();
    if (with_index) {
      if (own.value != best.value) best.index = no_index;
      team.team_reduce(Kokkos::Min<std::int64_t>(best.index));
      team.team_barrier();
    }
    return best;
  }
};

inline constexpr std::int32_t lanes_per_worker = 32;

/// The vector lanes of one thread: no team-wide barrier, for kernels with short steps.
template <class Member>
struct LaneWorker : SharedCounters {
  const Member& team;
  std::int64_t id;

  template <class Term, class Use>
  KOKKOS_FORCEINLINE_FUNCTION void scan(std::int32_t count, const Term& term, const Use& use) const {
    // A lane takes consecutive terms, so that the lanes meet once.
    const std::int32_t share = (count + lanes_per_worker - 1) / lanes_per_worker;
    Kokkos::parallel_scan(Kokkos::ThreadVectorRange(team, std::int32_t{lanes_per_worker}),
                          [&](std::int32_t lane, std::int64_t& before, bool final) {
                            for (std::int32_t i = lane * share; i < smaller(count, (lane + 1) * share); ++i) {
                              const std::int64_t own = term(i);
                              if (final) use(i, before, own);
                              before += own;
                            }
                          });
    each(1, [](std::int32_t) {});  // Kokkos ends no vector scan with a barrier
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int32_t count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, count), body);
    finish_lane_loop();
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    Kokkos::single(Kokkos::PerThread(team), body);
    finish_lane_loop();
  }

  template <class Holds>
  KOKKOS_FORCEINLINE_FUNCTION void pack_bits(std::int32_t count, const Holds& holds, std::uint32_t* words) const {
#ifdef __CUDA_ARCH__
    // By a vote, so that neighbouring lanes read neighbouring values.
    const auto lane = static_cast<std::int32_t>(threadIdx.x);
#pragma unroll 4
    for (std::int32_t first = 0; first <= count; first += lanes_per_worker) {
      const std::uint32_t bits = __ballot_sync(~0U, first + lane < count && holds(first + lane));
      if (lane == 0) words[first / lanes_per_worker] = bits;
    }
    __syncwarp();
#else
    pack_bits_by_word(*this, count, holds, words);
#endif
  }

  template <class Term>
  KOKKOS_FORCEINLINE_FUNCTION Maximum maximum(std::int32_t count, bool with_index, const Term& term) const {
    Maximum best;
    const auto range = Kokkos::ThreadVectorRange(team, count);
    Kokkos::parallel_reduce(
        range, [&](std::int32_t i, double& value) { value = larger(value, term(i)); }, Kokkos::Max<double>(best.value));
    if (with_index) {
      const auto first_equal = [&](std::int32_t i, std::int64_t& index) {
        if (i < index && term(i) == best.value) index = i;
      };
      Kokkos::parallel_reduce(range, first_equal, Kokkos::Min<std::int64_t>(best.index));
    }
    return best;
  }
};

}  // namespace ccc::detail
