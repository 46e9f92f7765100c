// Multiplies the 8-bit scores of a block's features, a panel at a time. Sparse scores are spread out only there.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/counting/pair_batch.hpp>
#include <ccc/counting/product/multiply.hpp>

#include <span>

namespace ccc::detail {

/// One score of one feature.
struct ScoreRow {
  const std::int8_t* bytes = nullptr;
  const std::uint32_t* objects = nullptr;  ///< Ascending, if it is sparse. All others score 0.
  std::int32_t size = 0;
  std::int32_t stride = 1;

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t operator[](std::int64_t i) const { return bytes[i * stride]; }
};

/// Scores of one sort, of which a feature may have any number.
struct ScoreLayer {
  const ScoreRow* rows = nullptr;
  const float* fits = nullptr;           ///< By row: its sums over an orthonormal basis, whose product is taken off.
  const std::int32_t* firsts = nullptr;  ///< On the host: each feature's first row, and the end. Or null for one each.

  [[nodiscard]] std::int64_t first(std::int64_t feature) const { return firsts == nullptr ? feature : firsts[feature]; }
};

inline constexpr int most_layers = 3;

/// An item is some scores: on a CPU those of a tile, which share their cache lines. The operand begins as zeros.
struct PackScores {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;

  const ScoreRow* rows;
  std::int32_t first_object;
  std::int32_t together;
  Operand<FourBytes> to;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    for (auto vector = static_cast<std::int32_t>(item * together);
         vector < smaller<std::int64_t>((item + 1) * together, to.vectors); ++vector) {
      const ScoreRow row = rows[vector];
      const auto first_from = [&](std::int64_t object) {
        if (row.objects == nullptr) return static_cast<std::int32_t>(smaller<std::int64_t>(object, row.size));
        return first_where(0, row.size, [&](std::int32_t i) { return row.objects[i] >= object; });
      };
      const std::int32_t first = first_from(first_object);
      const std::int32_t count = first_from(first_object + std::int64_t{4} * to.length) - first;
      const auto byte = [&](std::int32_t i, int place) { return (row[first + i + place] & 0xffU) << 8 * place; };
      worker.each(row.objects == nullptr ? (count + 3) / 4 : 0, [&](std::int32_t word) {
        const std::int32_t i = 4 * word;
        to.at(vector, word) = i + 4 <= count
                                  ? byte(i, 0) | byte(i, 1) | byte(i, 2) | byte(i, 3)
                                  : byte(i, 0) | (i + 1 < count ? byte(i, 1) : 0) | (i + 2 < count ? byte(i, 2) : 0);
      });
      worker.each(row.objects == nullptr ? 0 : count, [&](std::int32_t i) {
        const std::uint32_t place = row.objects[first + i] - first_object;
        // The repeat of an entry has the score 0.
        if (row[first + i] != 0)
          reinterpret_cast<std::int8_t*>(&to.at(vector, place / 4))[place % 4] =
              static_cast<std::int8_t>(row[first + i]);
      });
    }
  }
};

/// Consecutive features. Each layer of their scores begins at a whole square of the panel.
struct PanelSide {
  IndexRange features{};
  const float* means[most_layers] = {};   ///< By row, if the fits have one column, which is not worth a product.
  std::int64_t shifts[most_layers] = {};  ///< From a layer's row to the panel's.
};

struct ScorePanel {
  PanelSide x;
  PanelSide y;
  Slots slots;
  const double* sums;
  const float* fits;
  std::int64_t stride;

  /// The product of two scores, less that of their fits.
  KOKKOS_FUNCTION double operator()(int x_layer, std::int64_t x_row, int y_layer, std::int64_t y_row) const {
    const std::int64_t place = (x_row + x.shifts[x_layer]) * stride + y_row + y.shifts[y_layer];
    return sums[place] - (fits != nullptr
                              ? fits[place]
                              : static_cast<float>(double{x.means[x_layer][x_row]} * y.means[y_layer][y_row]));
  }

  /// Calls visit(slot, x, y) for the wanted pairs of one of its rows and some of its columns.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int64_t row, std::int64_t first, std::int64_t last,
                                        const Visit& visit) const {
    const auto feature = static_cast<std::int32_t>(x.features.first + row);
    const std::int64_t start = slots.row_start(feature);
    first = larger(larger(y.features.first + first, slots.order.first_column(feature)), -start);
    last = smaller(y.features.first + last, slots.last - slots.first - start);
    for (auto column = static_cast<std::int32_t>(first); column < last; ++column)
      visit(start + column, feature, column);
  }
};

/// What is multiplied. Layer 0 of either side meets every layer of the other, and layer 1 meets layer 1.
struct ScoreSides {
  std::span<const ScoreLayer> x;
  std::span<const ScoreLayer> y;
  std::int64_t y_features;
  std::int32_t objects;
  std::int32_t columns;  ///< Of the fits.
};

template <class Exec>
class ScorePanels {
 public:
  /// The panel shrinks until half of the workspace holds its results and fits, and the scores get the rest.
  ScorePanels(const Exec& exec, Counting counting, const ScoreSides& sides, const Block& block)
      : exec_(exec), counting_(counting), sides_(sides), block_(block) {
    if (block.cursor.listed != nullptr) return;
    const std::int64_t least = std::max(std::ssize(sides.x), std::ssize(sides.y)) * product_square;
    const auto rows_of = [&](std::span<const ScoreLayer> layers, IndexRange features, std::int64_t most) {
      return std::clamp(whole_rows(layers, features), least, most);
    };
    rows_ = rows_of(sides.x, row_features(), tuning<Exec>.panel_rows);
    columns_ = rows_of(sides.y, {0, sides.y_features},
                       tuning<Exec>.panel_columns * (on_host<Exec> ? divide_up(exec.concurrency(), 2) : 1));
    while (2 * fixed_bytes() > block.most_workspace && std::max(rows_, columns_) > least) {
      std::int64_t& longer = rows_ > columns_ ? rows_ : columns_;
      longer = std::max(least, longer / 2 / product_square * product_square);
    }
    constexpr std::int64_t step = 4 * product_step;
    const std::int64_t room = (block.most_workspace - fixed_bytes()) / (rows_ + columns_) / step * step;
    span_ = std::min({divide_up(sides.objects, step) * step, std::int64_t{most_multiplied_bytes}, room});
  }

  /// Not for a list, or without room.
  [[nodiscard]] bool applies() const { return span_ > 0; }

  /// `finish` enqueues what is made of each panel.
  void run(Progress& progress, const std::function<void(const ScorePanel&)>& finish) {
    sums_ = reinterpret_cast<double*>((*block_.workspace)(fixed_bytes() + span_ * (rows_ + columns_)));
    fits_ = reinterpret_cast<float*>(sums_ + rows_ * columns_);
    reals_ = reinterpret_cast<double*>(fits_ + rows_ * columns_);
    bytes_ = reinterpret_cast<char*>(reals_ + (rows_ + columns_) * fit_words());
    const PairCursor& cursor = block_.cursor;
    const IndexRange all = row_features();
    for (Side x{}; std::max(all.first, x.features.last) < all.last;) {
      x = side_of(sides_.x, {std::max(all.first, x.features.last), all.last}, rows_, 0);
      const Progress::Step step(progress, x.features.first - all.first, x.features.size(), all.size());
      for (std::int64_t column = cursor.order.first_column(x.features.first); column < sides_.y_features;) {
        progress.poll_behind(exec_, column, sides_.y_features);
        Side y = side_of(sides_.y, {column, sides_.y_features}, columns_, rows_);
        multiply(x, y);
        finish({.x = x,
                .y = y,
                .slots = {.order = cursor.order, .first = cursor.offset, .last = cursor.offset + block_.size},
                .sums = sums_,
                .fits = sides_.columns > 1 ? fits_ : nullptr,
                .stride = columns_});
        column = y.features.last;
      }
    }
  }

 private:
  struct Side : PanelSide {
    std::span<const ScoreLayer> layers{};
    std::int64_t first_vector = 0;  ///< In the workspace.
    std::int64_t packed = -1;       ///< The first of the objects that it holds there.

    [[nodiscard]] std::int64_t start(std::size_t i) const { return layers[i].first(features.first) + shifts[i]; }
    [[nodiscard]] std::int64_t count(std::size_t i) const {
      return layers[i].first(features.last) - layers[i].first(features.first);
    }
  };

  [[nodiscard]] IndexRange row_features() const {
    return {block_.cursor.pair(0).x, block_.cursor.pair(block_.size - 1).x + 1};
  }
  [[nodiscard]] std::int64_t fit_words() const { return divide_up(sides_.columns, product_step) * product_step; }
  [[nodiscard]] std::int64_t fixed_bytes() const {
    return rows_ * columns_ * std::int64_t{sizeof(double) + sizeof(float)} + (rows_ + columns_) * fit_words() * 8;
  }

  static std::int64_t whole_rows(std::span<const ScoreLayer> layers, IndexRange features) {
    std::int64_t rows = 0;
    for (const ScoreLayer& layer : layers)
      rows += whole_squares(layer.first(features.last) - layer.first(features.first));
    return rows;
  }

  /// The first of some features, as far as their scores fit the room.
  static Side side_of(std::span<const ScoreLayer> layers, IndexRange features, std::int64_t room,
                      std::int64_t first_vector) {
    features.last = first_where(features.first, features.last, [&](std::int64_t i) {
      return whole_rows(layers, {features.first, i + 1}) > room;
    });
    Side side{{.features = features}, layers, first_vector};
    for (std::size_t i = 0; i < layers.size(); ++i)
      side.means[i] = layers[i].fits,
      side.shifts[i] = whole_rows(layers.first(i), features) - layers[i].first(features.first);
    return side;
  }

  [[nodiscard]] Operand<double> reals_of(const Side& side, std::size_t layer) const {
    return Operand<double>::in_space<Exec>(reals_ + (side.first_vector + side.start(layer)) * fit_words(),
                                           side.count(layer), sides_.columns);
  }

  [[nodiscard]] Operand<FourBytes> bytes_of(const Side& side, std::size_t layer) const {
    return Operand<FourBytes>::in_space<Exec>(bytes_ + (side.first_vector + side.start(layer)) * span_,
                                              side.count(layer),
                                              divide_up(std::min(span_, sides_.objects - side.packed), 4));
  }

  void pack(Side& side, std::int64_t first_object) const {
    const std::int64_t before = std::exchange(side.packed, first_object);
    for (std::size_t i = 0; before != first_object && i < side.layers.size(); ++i) {
      const std::int64_t row = side.layers[i].first(side.features.first);
      if (before < 0 && sides_.columns > 1)
        pack_reals(exec_,
                   {side.layers[i].fits + row * sides_.columns, sides_.columns, sides_.columns, reals_of(side, i)});
      const Operand<FourBytes> to = bytes_of(side, i);
      fill(exec_, to.words, whole_squares(to.vectors) * to.length, FourBytes{0});
      constexpr std::int32_t together = on_host<Exec> ? tile_vectors : 1;
      launch_workers("ccc::product::pack_scores", exec_, workers_for(exec_, to.length), 0,
                     divide_up(to.vectors, together),
                     PackScores{side.layers[i].rows + row, static_cast<std::int32_t>(first_object), together, to});
    }
  }

  void multiply(Side& x, Side& y) const {
    for (std::int64_t first = 0; first < sides_.objects; first += span_) {
      pack(x, first);
      pack(y, first);
      for (std::size_t i = 0; i < x.layers.size(); ++i) {
        for (std::size_t j = 0; j < y.layers.size() && i * j <= 1; ++j) {
          const std::int64_t corner = x.start(i) * columns_ + y.start(j);
          multiply_bytes(exec_, counting_, {bytes_of(x, i), bytes_of(y, j), sums_ + corner, columns_, first > 0});
          if (first == 0 && sides_.columns > 1)
            multiply_reals(exec_, counting_, {reals_of(x, i), reals_of(y, j), fits_ + corner, columns_});
        }
      }
    }
  }

  Exec exec_;
  Counting counting_;
  ScoreSides sides_;
  Block block_;
  std::int64_t rows_ = 0;
  std::int64_t columns_ = 0;
  std::int64_t span_ = 0;  ///< Of the objects that are packed at once.
  double* sums_ = nullptr;
  float* fits_ = nullptr;
  double* reals_ = nullptr;
  char* bytes_ = nullptr;
};

/// Returns whether panels apply to the block.
template <class Exec>
bool multiply_scores(const Exec& exec, Counting counting, const ScoreSides& sides, const Block& block,
                     Progress& progress, const std::function<void(const ScorePanel&)>& finish) {
  ScorePanels<Exec> panels(exec, counting, sides, block);
  if (panels.applies()) panels.run(progress, finish);
  return panels.applies();
}
CCC_COMPILED(multiply_scores);

}  // namespace ccc::detail
