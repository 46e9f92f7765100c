// Splits pairs into batches whose features are alike, so that an awkward feature slows only its own pairs.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/counting/pair_traits.hpp>
#include <ccc/features/complete.hpp>

namespace ccc::detail {

struct DescribedBatch {
  PairBatch batch;
  PairTraits traits;

  /// Its share of a block's time, roughly.
  [[nodiscard]] std::int64_t weight() const {
    const auto terms =
        static_cast<std::int64_t>(std::min(1e6, traits.x.distinct_clusters * traits.y.distinct_clusters));
    return batch.items() / (batch.is_triangle ? 2 : 1) * pair_weight(batch.x_family, batch.y_family) *
           (1 + terms / 128);
  }
};

template <class Memory>
class Batches {
 public:
  CCC_RARE Batches(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed, const Output& out)
      : x_(*pairs.x),
        y_(*pairs.y),
        grid_(pairs.grid()->host),
        model_{.x = x_.table(), .y = y_.table(), .slots = {.last = range.size(), .listed = listed}, .out = out} {
    if (listed != nullptr) return;
    const PairIndex front = pairs.at(range.first);
    const PairIndex back = pairs.at(range.last - 1);
    // Which partition wins a tie depends on which feature is x, so pairs with details keep their direction.
    const bool has_own_triangle = pairs.order.is_triangle && front.x != back.x;
    model_.slots = Slots{.order = pairs.order,
                         .first = range.first,
                         .last = range.last,
                         .is_folded = has_own_triangle && out.details == nullptr};
    // The last feature has no row of its own, and would be a batch of one column.
    const bool takes_last = has_own_triangle && back.x + 2 == y_.size();
    list(x_, {front.x, takes_last ? y_.size() : back.x + 1});
    rows_ = static_cast<std::int32_t>(features_.size());
    has_own_triangle_ = has_own_triangle;
    if (takes_last) return;
    list(y_,
         front.x == back.x ? IndexRange{front.y, back.y + 1} : IndexRange{pairs.order.first_column(back.x), y_.size()});
  }

  /// The rows and then the columns, which kernels need in their own memory.
  [[nodiscard]] const std::vector<std::int32_t>& features() const { return features_; }

  [[nodiscard]] CCC_RARE std::vector<DescribedBatch> split(const std::int32_t* stored) const {
    std::vector<DescribedBatch> batches;
    if (model_.slots.listed != nullptr) {
      for (int x = 0; x < family_count; ++x) {
        for (int y = 0; y < family_count; ++y) add(batches, members(x_, x), members(y_, y), false, false);
      }
      return batches;
    }
    const FeatureList all{.features = stored,
                          .size = static_cast<std::int32_t>(features_.size()),
                          .host_features = features_.data(),
                          .host_infos = x_.host_infos.data()};
    FeatureList columns = all.part(rows_, all.size);
    columns.host_infos = y_.host_infos.data();
    for (std::int32_t first = 0, last = 0; first < rows_; first = last) {
      while (last < rows_ && batch_key(all.host_info(last)) == batch_key(all.host_info(first))) ++last;
      const FeatureList rows = all.part(first, last);
      const bool is_folded = model_.slots.is_folded;
      if (has_own_triangle_) meet(batches, rows, all.part(is_folded ? first : 0, rows_), is_folded);
      meet(batches, rows, columns, false);
    }
    return batches;
  }

 private:
  void list(const FeatureSet<Memory>& set, IndexRange range) {
    for (const std::int32_t feature : set.counting_order) {
      if (feature >= range.first && feature < range.last) features_.push_back(feature);
    }
  }

  static FeatureList members(const FeatureSet<Memory>& set, int family) {
    const std::vector<std::int32_t>& own = set.members[family];
    return {.size = static_cast<std::int32_t>(own.size()),
            .host_features = own.data(),
            .host_infos = set.host_infos.data()};
  }

  [[nodiscard]] bool share_gaps(const FeatureInfo& x, const FeatureInfo& y) const {
    if (!is_numeric(x.family) || !is_numeric(y.family) || x.gaps == own_gaps || y.gaps == own_gaps) return false;
    if (x.gaps == no_gaps || y.gaps == no_gaps || &x_ == &y_) return x.gaps == y.gaps;
    return x_.shared_gaps[x.gaps - 1] == y_.shared_gaps[y.gaps - 1];
  }

  /// Numeric columns whose gaps are not those of the rows go together, whatever their cuts.
  CCC_RARE void meet(std::vector<DescribedBatch>& batches, const FeatureList& rows, const FeatureList& columns,
                     bool is_triangle) const {
    const FeatureInfo& row = rows.host_info(0);
    const auto end_of_key = [&](std::int32_t first) {
      return first_where(first, columns.size, [&](std::int32_t i) {
        return batch_key(columns.host_info(i)) != batch_key(columns.host_info(first));
      });
    };
    const auto is_ragged = [&](std::int32_t i) {
      return is_numeric(row.family) && is_numeric(columns.host_info(i).family) &&
             !share_gaps(row, columns.host_info(i));
    };
    for (std::int32_t first = 0, last = 0; first < columns.size; first = last) {
      last = end_of_key(first);
      while (last < columns.size && is_ragged(first) && is_ragged(last)) last = end_of_key(last);
      add(batches, rows, columns.part(first, last), share_gaps(row, columns.host_info(first)),
          is_triangle && first == 0);
    }
  }

  [[nodiscard]] CCC_RARE SideTraits describe(const FeatureList& list, std::int32_t partitions) const {
    SideTraits side{.size = list.size};
    for (std::int32_t i = 0; i < list.size; ++i) {
      const FeatureInfo& info = list.host_info(i);
      side.cells = std::max(side.cells, info.cells);
      side.distinct_cuts += info.ties.cuts;
      side.distinct_clusters += info.is_categorical ? info.cells : info.ties.clusters;
      side.walked += info.present - info.ties.largest;
      side.has_sparse |= info.is_sparse();
    }
    for (double* sum : {&side.distinct_cuts, &side.distinct_clusters, &side.walked}) *sum /= list.size;
    const bool is_categorical = list.host_info(0).is_categorical;
    side.partitions = is_categorical ? 1 : partitions;
    side.clusters = is_categorical ? side.cells : std::accumulate(grid_.k().begin(), grid_.k().begin() + partitions, 0);
    return side;
  }

  CCC_RARE void add(std::vector<DescribedBatch>& batches, const FeatureList& rows, const FeatureList& columns,
                    bool shares_gaps, bool is_triangle) const {
    if (rows.size == 0 || columns.size == 0) return;
    PairBatch batch = model_;
    batch.rows = rows;
    batch.columns = columns;
    batch.x_family = rows.host_info(0).family;
    batch.y_family = columns.host_info(columns.size - 1).family;
    batch.present = shares_gaps ? rows.host_info(0).present : x_.objects;
    batch.partitions = grid_.on_host().partitions_for(batch.present);
    batch.is_triangle = is_triangle;
    const bool is_complete = !has_gaps(batch.x_family) && !has_gaps(batch.y_family);
    const bool has_numeric = is_numeric(batch.x_family) || is_numeric(batch.y_family);
    // Shared gaps may leave too few objects for any k, which the kernels for any gaps answer with NaN.
    batches.push_back({.batch = batch,
                       .traits = {.x = describe(rows, batch.partitions),
                                  .y = describe(columns, batch.partitions),
                                  .items = batch.items(),
                                  .objects = x_.objects,
                                  .grid = &grid_,
                                  .k = std::span(grid_.k()).first(has_numeric ? batch.partitions : 0),
                                  .is_numeric = is_numeric(batch.x_family) && is_numeric(batch.y_family),
                                  .is_listed = model_.slots.listed != nullptr,
                                  .has_gaps = !is_complete && (!shares_gaps || batch.partitions == 0),
                                  .is_complete = is_complete}});
  }

  const FeatureSet<Memory>& x_;
  const FeatureSet<Memory>& y_;
  const HostGrid& grid_;
  PairBatch model_;
  std::vector<std::int32_t> features_;
  std::int32_t rows_ = 0;
  bool has_own_triangle_ = false;  ///< The rows meet each other, and the columns are the features after them.
};

}  // namespace ccc::detail
