// What the command, Python and R ask of the library, in types that need no Kokkos.
#pragma once

#include <ccc/policy.hpp>
#include <ccc/types/selection.hpp>

#include <string>
#include <variant>

namespace engine {

using Numbers = std::variant<const double*, const float*, const std::int8_t*, const std::int16_t*, const std::int32_t*,
                             const std::int64_t*, const std::uint8_t*, const std::uint16_t*, const std::uint32_t*,
                             const std::uint64_t*>;

inline constexpr int no_gpu = -1;

/// Strides are in elements.
struct Dense {
  Numbers values;
  std::int64_t feature_stride = 0;
  std::int64_t object_stride = 1;
  int gpu = no_gpu;  ///< Whose memory holds the values.
};

/// As for ccc::Sparse.
struct Compressed {
  std::variant<const double*, const float*, const std::int32_t*, const std::int64_t*> values;
  const std::int64_t* offsets = nullptr;
  std::variant<const std::int32_t*, const std::int64_t*> indices;
  std::int64_t entries = 0;
  bool is_by_object = false;
};

struct Matrix {
  std::variant<Dense, Compressed> storage;
  std::int64_t features = 0;
  std::int64_t objects = 0;
  std::vector<std::int64_t> categorical{};
};

struct FeatureSet {
  std::vector<Matrix> matrices;
  std::vector<std::int64_t> places{};  ///< As for ccc::concatenate.

  [[nodiscard]] std::int64_t size() const {
    std::int64_t features = 0;
    for (const Matrix& matrix : matrices) features += matrix.features;
    return features;
  }
};

/// A column to group by. No value is missing: objects without a group are dropped beforehand.
struct Annotation {
  std::vector<double> values;
  std::vector<std::string> categories{};  ///< If the values are codes.
};

struct Grouping {
  std::vector<Annotation> by{};
  bool by_total = false;
  int bins = 10;
  ccc::Combine combine = ccc::Combine::mean;

  [[nodiscard]] bool is_used() const { return by_total || !by.empty(); }
};

struct Job {
  FeatureSet x;
  std::optional<FeatureSet> y{};
  std::vector<ccc::PairIndex> listed{};      ///< Or none, for all pairs.
  std::vector<ccc::PairIndex> self_pairs{};  ///< To leave out where x meets y. They ascend.
  ccc::ClusterCounts k{};
  ccc::Missing missing = ccc::Missing::pairwise;
  std::optional<std::int64_t> min_objects{};
  std::optional<std::string> min_nonzero{};  ///< A count, or a share such as 10%.
  Grouping grouping{};
  /// With an FDR level, 0 permutations mean sequential p-values. Without, they mean none.
  ccc::PermutationOptions permutations{};
  ccc::Selection selection{};  ///< Without its p-values.
  bool with_pearson = false;
  bool with_spearman = false;
  bool with_ranks = false;

  [[nodiscard]] std::optional<ccc::PermutationOptions> p_values() const {
    ccc::PermutationOptions options = permutations;
    if (options.permutations == 0 && selection.fdr) options.permutations = ccc::auto_permutations;
    return options.permutations == 0 ? std::nullopt : std::optional(options);
  }

  [[nodiscard]] bool selects() const { return selection != ccc::Selection{}; }

  [[nodiscard]] bool needs_values() const {
    return with_pearson || selection.min_pearson || selection.max_pearson || grouping.by_total;
  }
};

/// The processes that share a job. Each makes the same calls.
struct Ranks {
  int rank = 0;
  int size = 1;
  /// Runs a step that may fail on some of them.
  std::function<void(const std::function<void()>&)> together = [](const auto& work) { work(); };
  std::function<ccc::PValueCounts(ccc::PValueCounts)> merge_counts = [](ccc::PValueCounts own) { return own; };
  /// All parts on rank 0, and none on the others.
  std::function<std::vector<ccc::SelectedPart>(ccc::SelectedPart)> gather{};
};

enum class Task { partitioning, counting, selecting, computing, describing };

/// The program that asks.
struct Front {
  std::function<ccc::Policy(Task)> policy = [](Task) { return ccc::Policy{}; };
  std::function<void(const std::string&)> warn{};
  std::function<void(const std::string&)> note{};
  /// How its user gives an option such as max_permutations a value.
  std::function<std::string(std::string option, const std::string& value)> spell{};
  Ranks ranks{};
};

/// Throws for options that do not go together, before any data is read.
void check(const Job& job, const Front& front);

/// The count that `min_nonzero` stands for.
std::int64_t least_nonzero(const Job& job, std::int64_t objects, const Front& front);

ccc::Combine combine_named(const std::string& name);

}  // namespace engine
