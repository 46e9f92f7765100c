// The profiles of two feature sets, and of any pair between them.
#pragma once

#include <ccc/significance/closed_form/pair_evidence.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

struct ProfiledSet {
  FeatureTable table;
  Profile* profiles;  ///< By feature, on all the objects that it has.
};

struct WriteProfiles {
  ProfiledSet set;
  AdjustedTable adjusted;
  Moments* moments;
  std::int32_t partitions;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    Feature feature = set.table[static_cast<std::int32_t>(item)];
    if (!feature.is_categorical) feature.partitions = feature.grid.partitions_for(feature.present);
    if (set.table.infos[item].family == Family::undefined) feature.partitions = 0;
    Profile& own = set.profiles[item] = write_profile(feature, moments + item * partitions);
    if (!adjusted.is_by_tables() || feature.present < set.table.objects) return;
    const AdjustedSide side{.table = &adjusted, .feature = static_cast<std::int32_t>(item)};
    own.first.spread = side.least_spread(own.first.index);
    own.widest.spread = side.least_spread(own.widest.index);
  }
};

/// An item is a number of distinct values.
struct WriteUntiedProfiles {
  Grid grid;
  Profile* profiles;
  Moments* moments;
  std::int32_t* starts;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto objects = static_cast<std::int32_t>(item);
    std::int32_t* own = starts + item * (grid.cells + 1);
    own[0] = 0;
    own[grid.cells] = objects;
    for (std::int32_t cell = 1; cell < grid.cells; ++cell)
      own[cell] = untied_cell_start(grid.thresholds[cell - 1], objects);
    const Feature feature{.starts = own,
                          .present = objects,
                          .cells = grid.cells,
                          .partitions = grid.partitions_for(objects),
                          .grid = grid};
    profiles[item] = write_profile(feature, moments + item * grid.partitions);
  }
};

/// One thread's scratch: for a rare cluster, and with gaps for two profiles and the features that they are of.
struct EvidenceScratch {
  std::int64_t partitions = 0;
  SliceLayout dropping{};

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t doubles() const {
    return rare_cluster_scratch + 2 * partitions * std::int64_t{sizeof(Moments) / sizeof(double)} +
           dropping.words() / 2;
  }
  [[nodiscard]] KOKKOS_FUNCTION Moments* moments(double* scratch, int side) const {
    return reinterpret_cast<Moments*>(scratch + rare_cluster_scratch) + side * partitions;
  }
  [[nodiscard]] KOKKOS_FUNCTION Slice slice(double* scratch) const {
    return {.words = reinterpret_cast<std::int32_t*>(moments(scratch, 2)), .layout = dropping};
  }
};

struct PairProfiles {
  ProfiledSet x{};
  ProfiledSet y{};
  const Profile* untied = nullptr;  ///< By the number of objects, if they are worth storing.
  Grid grid{};
  EvidenceScratch layout{};
  bool has_gaps = false;

  /// Of a feature on so many of its objects, or null if that depends on which they are.
  [[nodiscard]] KOKKOS_FUNCTION const Profile* stored(const ProfiledSet& set, std::int32_t feature,
                                                      std::int32_t common) const {
    if (!has_gaps || common == set.profiles[feature].objects) return set.profiles + feature;
    const FeatureInfo& info = set.table.infos[feature];
    return untied == nullptr || info.is_categorical || info.has_ties ? nullptr : untied + common;
  }

  /// The least that the p-value of a coefficient on so many objects can be.
  [[nodiscard]] KOKKOS_FUNCTION double log_least(std::int32_t x_feature, std::int32_t y_feature, std::int32_t common,
                                                 double coefficient) const {
    const Profile* of_x = stored(x, x_feature, common);
    const Profile* of_y = stored(y, y_feature, common);
    if (of_x != nullptr && of_y != nullptr) return log_least_chance(*of_x, *of_y, coefficient);
    if (!has_even_halves(x, x_feature, common) || !has_even_halves(y, y_feature, common)) return log_of_zero;
    // Halves of 3/8 and 5/8 give a table whose z is less than 1.5 times that of equal ones.
    const Scale& halves = untied[common].first;
    return NormalBound(halves, halves, common, 1.5 * coefficient).log_chance();
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t objects(const Results& results, std::int64_t i, std::int32_t x_feature,
                                                     std::int32_t y_feature) const {
    if (!has_gaps) return x.table.objects;
    return results.details != nullptr ? results.details[i].objects
                                      : common_objects(x.table[x_feature], y.table[y_feature], x.table.objects);
  }

  /// Of a feature on a pair's objects. It lives in the scratch.
  CCC_OUT_OF_LINE KOKKOS_FUNCTION Profile dropped(std::int32_t x_feature, std::int32_t y_feature, int side,
                                                  double* scratch) const {
    const Slice slice = layout.slice(scratch);
    const std::int32_t objects = x.table.objects;
    const Feature of_x = expand(SoloWorker{}, x.table[x_feature], objects, slice.expanded(0));
    const Feature of_y = expand(SoloWorker{}, y.table[y_feature], objects, slice.expanded(1));
    return write_profile(
        drop_missing(SoloWorker{}, side == 0 ? of_x : of_y, side == 0 ? of_y : of_x, objects, slice.dropped(side)),
        layout.moments(scratch, side));
  }

 private:
  /// Whether its ties are too short to move the cut of k = 2 far, whichever objects remain.
  [[nodiscard]] KOKKOS_FUNCTION bool has_even_halves(const ProfiledSet& set, std::int32_t feature,
                                                     std::int32_t common) const {
    const FeatureInfo& info = set.table.infos[feature];
    return untied != nullptr && !info.is_categorical && grid.k(0) == 2 &&
           4 * (std::int64_t{info.ties.largest} + 1) <= common;
  }
};

}  // namespace ccc::detail
