// A feature's runs of equal values, for a worker that gives each of them a score.
#pragma once

#include <ccc/features/feature.hpp>

namespace ccc::detail {

class TieList {
 public:
  /// For a feature whose order has so many objects.
  KOKKOS_FUNCTION static std::int64_t scratch_doubles(std::int64_t listed) { return listed + 2; }

  /// `kept` has a 1 for each of so many objects, or is null for all that the feature has.
  template <class Worker>
  KOKKOS_FUNCTION TieList(const Worker& worker, const Feature& feature, const std::uint8_t* kept, std::int32_t objects,
                          double* scratch)
      : feature_(feature),
        kept_(kept),
        listed_(feature.index_of(feature.present)),
        ties_(reinterpret_cast<Tie*>(scratch)) {
    // One scan counts both the ties and the kept objects.
    const auto term = [&](std::int32_t i) {
      return std::int64_t{feature.order[i] >> 31} << 32 | (is_kept(feature.object_at(i)) ? 1 : 0);
    };
    const SparseEntries& sparse = feature.sparse;
    const std::int64_t all = worker.sum(listed_, term);
    const std::int64_t under_zeros = worker.sum(sparse.zeros > 0 ? sparse.first_zero : 0, term);
    count = static_cast<std::int32_t>(all >> 32) + (sparse.zeros > 0 ? 1 : 0);
    of_zeros = sparse.zeros > 0 ? static_cast<std::int32_t>(under_zeros >> 32) : -1;
    const std::int32_t zeros = objects - static_cast<std::int32_t>(all);
    worker.scan(listed_, term, [&](std::int32_t i, std::int64_t before, std::int64_t own) {
      if (own >> 32 != 0)
        ties_[(before >> 32) + is_past_zeros(i)].first = static_cast<std::int32_t>(before) + is_past_zeros(i) * zeros;
    });
    worker.once([&] {
      ties_[count].first = objects;
      if (of_zeros >= 0) ties_[of_zeros].first = static_cast<std::int32_t>(under_zeros);
    });
  }

  /// The kept objects in the ties before one.
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t first(std::int32_t tie) const { return ties_[tie].first; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t size(std::int32_t tie) const { return first(tie + 1) - first(tie); }
  /// For the caller's own use.
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t& word(std::int32_t tie) const { return ties_[tie].word; }
  [[nodiscard]] KOKKOS_FUNCTION bool is_kept(std::uint32_t object) const {
    return kept_ == nullptr || kept_[object] != 0;
  }

  /// Calls visit(tie, object) for the kept objects, but for the zeros that a sparse feature leaves out.
  template <class Worker, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_object(const Worker& worker, const Visit& visit) const {
    worker.scan(
        listed_, [&](std::int32_t i) { return std::int64_t{feature_.order[i] >> 31}; },
        [&](std::int32_t i, std::int64_t before, std::int64_t begins) {
          if (is_kept(feature_.object_at(i)))
            visit(static_cast<std::int32_t>(before + begins) - 1 + is_past_zeros(i), feature_.object_at(i));
        });
  }

  std::int32_t count = 0;
  std::int32_t of_zeros = -1;  ///< The tie that is left out, if any.

 private:
  struct Tie {
    std::int32_t first;
    std::uint32_t word;
  };

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t is_past_zeros(std::int32_t i) const {
    return feature_.sparse.zeros > 0 && i >= feature_.sparse.first_zero ? 1 : 0;
  }

  const Feature& feature_;
  const std::uint8_t* kept_;
  std::int32_t listed_;
  Tie* ties_;
};

}  // namespace ccc::detail
