// A feature's rank scores, in 8 bits. A categorical is scored as its classes, each of which has two values.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/features/tie_list.hpp>
#include <ccc/math/normal.hpp>
#include <ccc/significance/closed_form/tails.hpp>

#include <numbers>

namespace ccc::detail {

/// With z a value's normal score and u its quantile, four are stored: z, |z|, cos 3 pi u and cos 4 pi u. These six are
/// tested, and are sums of those.
enum Score : std::int32_t { line_score, bowl_score, high_score, low_score, wave_3, wave_4, score_count };
inline constexpr std::int32_t most_stored = 4;
inline constexpr std::int32_t most_classes = 32;

/// A numeric feature, or a class.
struct Scored {
  std::uint32_t* words = nullptr;  ///< By object: a byte for each stored score.
  std::int8_t* entries = nullptr;  ///< Or, if its zeros score 0, its line by entry.
  const std::uint32_t* objects = nullptr;
  std::int32_t size = 0;
  std::int32_t stored = 0;  ///< 1 if it is one-sided, 4 if it is smooth, and else 2.
  std::int32_t feature = 0;
  std::int32_t category = -1;
  std::int32_t layer_rows[3] = {};  ///< Among the lines, the bowls and the waves of its set.
  float* fits[most_stored] = {};    ///< The stored scores' sums over the design's orthonormal basis.
  float* moments = nullptr;         ///< Likewise of each tested score's square and cube, at the variance 1.
  /// Less their fits, these multiples of the stored scores make a tested one of the length 1. All 0 if there is none.
  float parts[score_count][most_stored] = {};
  float skews[score_count] = {};  ///< Of the tested scores, over all objects.
  float unevenness = 0;           ///< Two of these, multiplied, bound how far a pair's variance is under the usual.
  float log_floor = 0;            ///< The chance of one arrangement of its values.
  bool is_classes = false;        ///< It is categorical, or has two values.
  bool is_trait = false;          ///< It is constant within each unit.

  [[nodiscard]] KOKKOS_FUNCTION bool is_defined() const { return parts[line_score][0] != 0; }
  [[nodiscard]] KOKKOS_FUNCTION bool has_bowl() const { return parts[bowl_score][1] != 0; }
  [[nodiscard]] KOKKOS_FUNCTION bool is_smooth() const { return stored == most_stored; }
  [[nodiscard]] KOKKOS_FUNCTION std::int32_t tested() const { return stored == 1 ? 1 : stored + 2; }
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t object(std::int32_t i) const { return words == nullptr ? objects[i] : i; }
  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t word(std::int32_t i) const {
    return words == nullptr ? entries[i] & 0xffU : words[i];
  }
};

KOKKOS_FORCEINLINE_FUNCTION std::int32_t score_in(std::uint32_t word, std::int32_t which) {
  return static_cast<std::int32_t>(word << (24 - 8 * which)) >> 24;
}

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t as_byte(double score, std::int32_t which) {
  return (static_cast<std::uint32_t>(static_cast<std::int32_t>(rint(larger(-127.0, smaller(score, 127.0))))) & 0xff)
         << 8 * which;
}

KOKKOS_INLINE_FUNCTION std::int32_t stored_for(Kind kind) {
  return kind == Kind::smooth ? 4 : kind == Kind::tied ? 2 : 1;
}

/// The stored scores at evenly spaced quantiles.
struct Quantiles {
  static constexpr std::int32_t count = 4096;
  /// Half an object, in 2^-32 of a quantile.
  KOKKOS_FUNCTION static std::uint64_t step(std::int32_t objects) { return (std::uint64_t{count} << 31) / objects; }

  std::uint32_t words[count];
  std::int32_t before[count + 1][most_stored];  ///< Their sums over the lower quantiles.
};

inline std::vector<Quantiles> score_quantiles() {
  std::vector<Quantiles> one(1);
  Quantiles& all = one.front();
  for (std::int32_t i = 0; i < Quantiles::count; ++i) {
    const double u = (i + 0.5) / Quantiles::count;
    const double z = 127 * normal_score(u) / normal_score(1 - 0.5 / Quantiles::count);
    all.words[i] = as_byte(z, 0) | as_byte(std::fabs(z), 1) | as_byte(127 * std::cos(3 * std::numbers::pi * u), 2) |
                   as_byte(127 * std::cos(4 * std::numbers::pi * u), 3);
    for (std::int32_t k = 0; k < most_stored; ++k) all.before[i + 1][k] = all.before[i][k] + score_in(all.words[i], k);
  }
  return one;
}

/// Scores a feature on some of its objects. The others get 0.
class Scorer {
 public:
  /// `kept` has a 1 for each of so many objects, or is null for all that the feature has.
  KOKKOS_FUNCTION Scorer(const Quantiles* quantiles, const FeatureTable& table, std::int32_t index,
                         const std::uint8_t* kept, std::int32_t objects)
      : quantiles_(quantiles),
        info_(table.infos[index]),
        feature_(table[index]),
        kept_(kept),
        objects_(objects),
        step_(Quantiles::step(objects)) {}

  [[nodiscard]] KOKKOS_FUNCTION bool is_untied(const Scored& own) const {
    return !info_.has_ties && !info_.is_sparse() && own.category < 0;
  }

  /// Only the words, and far faster.
  KOKKOS_FORCEINLINE_FUNCTION void write_untied(const Scored& out) const {
    std::uint32_t* words = out.words;
    const std::uint32_t* table = quantiles_->words;
    std::uint64_t place = step_;
    for (std::int32_t i = 0, size = out.size; i < size; ++i) {
      const std::uint32_t object = feature_.object_at(i);
      const std::uint64_t is_kept = 0 - std::uint64_t{kept_[object]};
      words[object] = table[(place >> 32) % Quantiles::count] & static_cast<std::uint32_t>(is_kept);
      place += 2 * step_ & is_kept;
    }
  }

  /// `scratch` is for a TieList.
  template <class Worker>
  CCC_OUT_OF_LINE KOKKOS_FUNCTION void write(const Worker& worker, Scored& out, double* scratch) const {
    const TieList ties(worker, feature_, kept_, objects_, scratch);
    const std::int32_t lowest = first_where(0, ties.count, [&](std::int32_t tie) { return ties.first(tie + 1) > 0; });
    const std::int32_t highest =
        first_where(0, ties.count, [&](std::int32_t tie) { return ties.first(tie + 1) == objects_; });
    const double largest =
        worker.maximum(ties.count, false, [&](std::int32_t tie) { return 1.0 * ties.size(tie); }).value;
    const TieSizes sizes{ties.size(lowest), ties.size(highest), static_cast<std::int32_t>(largest)};
    const Kind kind = out.category >= 0 ? Kind::mostly_lowest : sizes.kind(objects_);
    out.stored = stored_for(kind), out.is_classes = out.category >= 0 || sizes.lowest + sizes.highest == objects_;
    // Those of a class, or of any tie, can be arranged in so many ways.
    constexpr double step = 0x1p-20;
    const auto ways = [&](std::int32_t size) {
      return size < 2 ? 0 : static_cast<std::int64_t>(log_factorial(size) / step);
    };
    const std::int64_t within = out.category >= 0
                                    ? ways(ties.size(out.category)) + ways(objects_ - ties.size(out.category))
                                    : worker.sum(ties.count, [&](std::int32_t tie) { return ways(ties.size(tie)); });
    out.log_floor = static_cast<float>(static_cast<double>(within) * step - log_factorial(objects_));

    const auto savage = [&](std::int32_t tie) {
      return kind == Kind::mostly_lowest
                 ? mean_savage_score(ties.first(tie), ties.first(tie + 1))
                 : -mean_savage_score(objects_ - ties.first(tie + 1), objects_ - ties.first(tie));
    };
    const double base = savage(kind == Kind::mostly_lowest ? lowest : highest);
    const double range = savage(highest) - savage(lowest);
    worker.each(ties.count, [&](std::int32_t tie) {
      ties.word(tie) = out.category >= 0                          ? (tie == out.category ? 127 : 0)
                       : ties.size(tie) == 0 || lowest == highest ? 0
                       : out.stored == 1
                           ? as_byte(127 * (savage(tie) - base) / range, 0)
                           : mean_word(ties.first(tie), ties.first(tie + 1)) & (out.stored == 2 ? 0xffff : ~0U);
    });
    const std::uint32_t of_zeros = ties.of_zeros < 0 ? 0 : ties.word(ties.of_zeros);
    worker.each(out.size, [&](std::int32_t i) { store(out, i, ties.is_kept(i) ? of_zeros : 0); });
    std::int32_t near = 0;
    ties.each_object(worker, [&](std::int32_t tie, std::uint32_t object) {
      store(out, near = find_place(out, object, Worker::is_solo ? near : 0), ties.word(tie));
    });
  }

  KOKKOS_FUNCTION static void store(const Scored& out, std::int32_t place, std::uint32_t word) {
    out.words == nullptr ? void(out.entries[place] = static_cast<std::int8_t>(word)) : void(out.words[place] = word);
  }

  /// The first place with that object or a later one. It is quick if that lies a little past `near`.
  KOKKOS_FUNCTION static std::int32_t find_place(const Scored& own, std::uint32_t object, std::int32_t near = 0) {
    if (own.words != nullptr) return static_cast<std::int32_t>(object);
    const auto has_reached = [&](std::int32_t i) { return own.objects[i] >= object; };
    if (near == 0 || has_reached(near - 1)) return first_where(0, own.size, has_reached);
    std::int32_t step = 4;
    for (; near + step < own.size && !has_reached(near + step); step *= 2) near += step;
    return first_where(near, smaller(near + step, own.size), has_reached);
  }

 private:
  /// Savage's -log(1 - u) stretches the upper tail, which is all that a sparse feature has.
  [[nodiscard]] KOKKOS_FUNCTION double mean_savage_score(std::int32_t first, std::int32_t last) const {
    if (last - first == 1) return -log((objects_ - first - 0.5) / objects_);
    const auto integral = [&](double above) { return above == 0 ? 0 : above * (1 - log(above / objects_)); };
    return (integral(objects_ - first) - integral(objects_ - last)) / (last - first);
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t mean_word(std::int32_t first, std::int32_t last) const {
    const auto from = static_cast<std::int32_t>((2 * std::uint64_t(first) + 1) * step_ >> 32);
    const auto to = static_cast<std::int32_t>((2 * std::uint64_t(last) - 1) * step_ >> 32) + 1;
    std::uint32_t word = to - from == 1 ? quantiles_->words[from] : 0;
    for (std::int32_t k = 0; to - from > 1 && k < most_stored; ++k)
      word |= as_byte(1.0 * (quantiles_->before[to][k] - quantiles_->before[from][k]) / (to - from), k);
    return word;
  }

  const Quantiles* quantiles_;
  const FeatureInfo& info_;
  Feature feature_;
  const std::uint8_t* kept_;
  std::int32_t objects_;
  std::uint64_t step_;
};

}  // namespace ccc::detail
