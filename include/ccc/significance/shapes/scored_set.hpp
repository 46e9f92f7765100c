// The scores of a set's features.
#pragma once

#include <ccc/counting/product/score_panels.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/launch_paced.hpp>
#include <ccc/significance/shapes/moments.hpp>

namespace ccc::detail {

/// Objects by their units.
struct Units {
  const std::int32_t* of_object = nullptr;  ///< From 0.
  std::int32_t count = 0;
  double fitted = 1;  ///< The degrees of freedom among them that the design takes.
};

struct ScoredTable {
  FeatureTable features{};  ///< With the values' own order, where a smooth feature's scores are of its residuals.
  Scored* scored = nullptr;
  const std::int32_t* firsts = nullptr;  ///< By feature, and the end.
  const double* counts = nullptr;        ///< If they are kept, with each object's total.
  const double* totals = nullptr;
};

struct WriteScored {
  ScoredTable table;
  FeatureTable residuals;  ///< Of the smooth features, if they are adjusted beside others.
  const Quantiles* quantiles;
  Design adjustment;
  Units units;

  [[nodiscard]] std::int64_t steps() const { return table.features.objects / objects_per_step; }

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, double* scratch) const {
    Scored own = table.scored[item];
    const Feature feature = table.features[own.feature];
    const bool has_residuals = residuals.infos != nullptr && table.features.infos[own.feature].kind == Kind::smooth;
    Scorer(quantiles, has_residuals ? residuals : table.features, own.feature, nullptr, feature.present)
        .write(worker, own, scratch);
    const MeanDesign mean(table.features.objects);
    const Design& design = adjustment.rank > 0 ? adjustment : mean.design;
    const ScoreFitter<Worker> fitter(worker, design, own, scratch);
    if (feature.present < table.features.objects && adjustment.rank > 0)
      fitter.fill_gaps(feature,
                       fitter_for(worker, design, feature,
                                  scratch + fitter.scratch_doubles(design.row_count, design.columns(), own.stored)));
    fitter.find_fits();
    find_parts(worker, own, design.columns());
    fitter.find_moments();
    worker.each(1, [](std::int32_t) {});  // all have read the scratch
    worker.once(
        [&] { table.scored[item] = own, table.scored[item].is_trait = units.count > 0 && is_trait(feature, scratch); });
  }

  /// Whether no unit has two values. `ties` gets each unit's tie, and how many of its objects are not zeros.
  KOKKOS_FUNCTION bool is_trait(const Feature& feature, double* ties) const {
    clear(ties, 2 * std::int64_t{units.count});
    double* listed = ties + units.count;
    bool holds = true;
    for (std::int32_t i = 0, tie = 0; i < table.features.objects - feature.sparse.zeros && holds; ++i) {
      const std::int32_t unit = units.of_object[feature.object_at(i)];
      tie += static_cast<std::int32_t>(feature.order[i] >> 31);
      ++listed[unit];
      if (i >= feature.index_of(feature.present)) continue;
      holds = ties[unit] == 0 || ties[unit] == tie;
      ties[unit] = tie;
    }
    for (std::int32_t i = 0; i < table.features.objects && holds; ++i)
      holds = --listed[units.of_object[i]] >= 0 || ties[units.of_object[i]] == 0;
    return holds;
  }
};

/// What the scores of some features take.
struct ScoredSize {
  std::int64_t features = 0;
  std::int64_t lines = 0;
  std::int64_t bowls = 0;
  std::int64_t smooth = 0;
  std::int64_t words = 0;
  std::int64_t entries = 0;

  [[nodiscard]] std::int64_t rows() const { return lines + bowls + 2 * smooth; }
  [[nodiscard]] std::int64_t moments() const { return 2 * (lines + 3 * bowls + 2 * smooth); }
  [[nodiscard]] Footprint bytes(std::int64_t columns) const {
    const std::size_t lists =
        sizeof(Scored) * lines + sizeof(ScoreRow) * rows() + 3 * sizeof(std::int32_t) * (features + 1);
    return {lists + 4 * words + entries + sizeof(float) * columns * (rows() + moments()), lists};
  }
};

/// How a feature is scored.
struct Scoring {
  std::int32_t count;  ///< None if it is undefined, and else one or its classes.
  std::int32_t stored;
  bool is_by_entry;

  template <class Memory>
  Scoring(const FeatureSet<Memory>& set, std::int32_t feature) {
    const FeatureInfo& plain = set.host_infos[feature];
    const bool has_residuals = set.adjusted && set.adjusted->ranked && plain.kind == Kind::smooth;
    const FeatureInfo& info = has_residuals ? set.adjusted->ranked->host_infos[feature] : plain;
    const bool is_undefined =
        info.family == Family::undefined || (info.is_categorical && is_trivial(info.cells, info.present));
    count = is_undefined ? 0 : info.is_categorical && info.cells > 2 ? std::min(info.cells, most_classes) : 1;
    stored = info.is_categorical ? 1 : stored_for(info.kind);
    is_by_entry = info.is_sparse() && stored == 1 && !info.is_categorical &&
                  info.first_zero == (info.kind == Kind::mostly_lowest ? 0 : info.present - info.zeros) &&
                  info.zeros > 0;
  }
};

template <class Memory>
CCC_RARE ScoredSize scored_size(const FeatureSet<Memory>& set) {
  ScoredSize size{.features = set.size()};
  for (std::int32_t i = 0; i < set.size(); ++i) {
    const Scoring own(set, i);
    size.lines += own.count, size.bowls += own.stored > 1 ? own.count : 0,
        size.smooth += own.stored > 2 ? own.count : 0;
    (own.is_by_entry ? size.entries : size.words) +=
        std::int64_t{own.count} * (own.is_by_entry ? set.host_infos[i].entries : set.objects);
  }
  return size;
}

inline std::int64_t scoring_doubles(std::int64_t objects, std::int64_t rows, std::int64_t columns, std::int64_t fitter,
                                    std::int64_t units, std::int32_t stored) {
  return std::max({ScoreFitter<SoloWorker>::scratch_doubles(std::max<std::int64_t>(rows, 1),
                                                            std::max<std::int64_t>(columns, 1), stored) +
                       fitter,
                   TieList::scratch_doubles(objects), 2 * units});
}

template <class Memory>
class ScoredSet {
 public:
  ScoredTable table;
  std::array<ScoreLayer, most_layers> layers{};
  std::int32_t most_stored = 1;

  template <class Exec>
  CCC_RARE ScoredSet(const Exec& exec, const FeatureSet<Memory>& set, const Quantiles* quantiles, const Units& units,
                     const Footprint& spare, Progress& progress) {
    const Design design = set.adjusted ? set.adjusted->design : Design{};
    const std::int64_t columns = std::max(design.columns(), 1);
    const ScoredSize size = scored_size(set);
    auto* words = held_.template add<std::uint32_t>("ccc::shapes::scores", size.words);
    auto* entries = held_.template add<std::int8_t>("ccc::shapes::scores", size.entries);
    auto* fits = held_.template add<float>("ccc::shapes::moments", columns * (size.rows() + size.moments()));
    float* moments = fits + columns * size.rows();
    const std::array<std::int64_t, most_layers> starts{0, size.lines, size.lines + size.bowls};
    std::vector<Scored> all;
    std::vector<ScoreRow> rows(size.rows());
    firsts_.fill({0});
    for (std::int32_t feature = 0; feature < set.size(); ++feature) {
      const Scoring how(set, feature);
      const FeatureInfo& info = set.host_infos[feature];
      for (std::vector<std::int32_t>& own : firsts_) own.push_back(own.back());
      for (const std::int32_t category : classes_of(exec, set, info, how.count)) {
        Scored own{.size = how.is_by_entry ? info.entries : set.objects,
                   .stored = how.stored,
                   .feature = feature,
                   .category = category};
        if (how.is_by_entry)
          own.entries = std::exchange(entries, entries + own.size),
          own.objects = set.entry_objects.data() + info.first_entry;
        if (!how.is_by_entry) own.words = std::exchange(words, words + own.size);
        own.moments = std::exchange(moments, moments + 2 * own.tested() * columns);
        for (std::int32_t k = 0; k < own.stored; ++k) {
          const std::int32_t layer = std::min(k, most_layers - 1);
          if (k == layer) own.layer_rows[layer] = firsts_[layer].back();
          const std::int64_t row = starts[layer] + firsts_[layer].back()++;
          own.fits[k] = fits + row * columns;
          rows[row] = how.is_by_entry ? ScoreRow{own.entries, own.objects, own.size}
                                      : ScoreRow{reinterpret_cast<std::int8_t*>(own.words) + k, nullptr, own.size, 4};
        }
        most_stored = std::max(most_stored, own.stored);
        all.push_back(own);
      }
    }
    const ScoreRow* stored_rows = held_.add(exec, "ccc::shapes::rows", rows);
    for (int i = 0; i < most_layers; ++i)
      layers[i] = {stored_rows + starts[i], fits + starts[i] * columns, firsts_[i].data()};
    const bool has_totals = set.has_values && set.totals.size() > 0;
    table = {set.table(), held_.add(exec, "ccc::shapes::scored", all),
             held_.add(exec, "ccc::shapes::firsts", firsts_[0]), has_totals ? set.values.data() : nullptr,
             set.totals.data()};
    const std::int64_t doubles =
        scoring_doubles(set.objects, design.row_count, columns, Fitter::scratch_doubles(design, set.has_gaps()),
                        units.count, most_stored);
    paced_with_scratch(
        "ccc::shapes::score", exec, size.lines, doubles, spare, progress,
        adjusting_nanoseconds *
            (1 + static_cast<double>(size.words + size.entries) / static_cast<double>(size.lines + 1)),
        WriteScored{table, set.adjusted && set.adjusted->ranked ? set.adjusted->ranked->table() : FeatureTable{},
                    quantiles, design, units});
  }

  [[nodiscard]] std::span<const ScoreLayer> used_layers() const {
    return std::span(layers).first(std::min(most_stored, most_layers));
  }

 private:
  /// The largest. Of two, the second stands for both, as the 1 of a feature of 0 and 1 would.
  template <class Exec>
  static std::vector<std::int32_t> classes_of(const Exec& exec, const FeatureSet<Memory>& set, const FeatureInfo& info,
                                              std::int32_t count) {
    std::vector<std::int32_t> classes(count > 1 ? info.cells : count, info.is_categorical ? 1 : -1);
    if (count <= 1) return classes;
    const std::vector<std::int32_t> starts = download(exec, set.starts, info.first_start, info.cells + 1);
    std::iota(classes.begin(), classes.end(), 0);
    const auto size_of = [&](std::int32_t own) { return std::pair(starts[own] - starts[own + 1], own); };
    std::sort(classes.begin(), classes.end(), [&](std::int32_t a, std::int32_t b) { return size_of(a) < size_of(b); });
    classes.resize(count);
    return classes;
  }

  Holdings<Memory> held_;
  std::array<std::vector<std::int32_t>, most_layers> firsts_;
};

}  // namespace ccc::detail
