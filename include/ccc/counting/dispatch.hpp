// Sends each group of pairs to its kernel. Run-time sizes become template arguments here, and only here.
#pragma once

#include <ccc/counting.hpp>
#include <ccc/counting/pair_shape.hpp>
#include <ccc/counting/portable/fixed_grid_pairs.hpp>
#include <ccc/counting/portable/general_pairs.hpp>
#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

struct IndexRange {
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] std::int64_t size() const { return last - first; }
};

/// Pairs for one dispatch. All that are wanted lie within `rows` and `columns`.
template <class Memory>
struct PairBatch {
  const FeatureSet<Memory>& x;
  const FeatureSet<Memory>& y;
  IndexRange rows;
  IndexRange columns;
  Slots slots;
};

/// The least global scratch that one worker can do with.
inline SliceLayout least_slice(std::int64_t objects, std::int64_t cells, std::int64_t grid_cells, bool has_gaps) {
  return {.labels = objects, .counters = cells, .dropped = has_gaps ? drop_missing_words(objects, grid_cells) : 0};
}

template <class Exec>
class Dispatcher {
  using Memory = typename Exec::memory_space;

 public:
  Dispatcher(const Exec& exec, const Policy& policy, std::size_t workspace_limit, Progress& progress)
      : exec_(exec),
        policy_(policy),
        workspace_limit_(static_cast<std::int64_t>(workspace_limit)),
        progress_(progress) {}

  /// Throws if the policy forces something that these features or this machine rule out.
  static void check_policy(const Exec& exec, const Policy& policy, const FeatureSet<Memory>& set) {
    require(is_available(exec, policy.counting), "the counting path ", name(policy.counting), " is not available on ",
            Exec::name(), " on this machine");
    if (policy.scratch != Scratch::local) return;
    using Local = LocalScratch<16>;
    const std::vector<int>& k = set.grid->host.k();
    require(k.empty() || k.back() <= Local::max_k, "local scratch holds k up to ", Local::max_k, ", not ",
            k.empty() ? 0 : k.back());
    require(set.widest() <= Local::cells, "local scratch holds up to ", Local::cells, " categories, not ",
            set.widest());
  }

  /// Enqueues the batch.
  void compute(const PairBatch<Memory>& batch, const Output& out) {
    std::vector<PairJob> jobs;
    std::int64_t total = 0;
    for (int x_group = 0; x_group < group_count; ++x_group) {
      const FeatureList rows = members_within(batch.x, Group(x_group), batch.rows);
      for (int y_group = 0; rows.size > 0 && y_group < group_count; ++y_group) {
        const FeatureList columns = members_within(batch.y, Group(y_group), batch.columns);
        if (columns.size == 0) continue;
        jobs.push_back(
            {batch.x.table(), batch.y.table(), rows, columns, batch.slots, out, Group(x_group), Group(y_group)});
        total += jobs.back().items();
      }
    }
    std::int64_t done = 0;
    for (const PairJob& job : jobs) {
      const Progress::Step step(progress_, done, job.items(), total);
      run(job, batch);
      done += job.items();
    }
  }

 private:
  static FeatureList members_within(const FeatureSet<Memory>& set, Group group, const IndexRange& range) {
    const auto members = set.members_of(group);
    const auto first = std::lower_bound(members.begin(), members.end(), range.first);
    const auto last = std::lower_bound(first, members.end(), range.last);
    const std::int64_t offset = set.group_starts[static_cast<int>(group)] + (first - members.begin());
    return {set.members.data() + offset, static_cast<std::int32_t>((last - first) * set.copies), set.copies};
  }

  static PairShape shape_of(const PairJob& job, const PairBatch<Memory>& batch) {
    PairShape shape{job.x.objects,
                    batch.x.most_cells[static_cast<int>(job.x_group)],
                    batch.y.most_cells[static_cast<int>(job.y_group)],
                    1,
                    1,
                    has_gaps(job.x_group) || has_gaps(job.y_group),
                    true};
    const auto add_side = [&](const HostGrid& grid, Group group, std::int32_t cells) {
      const bool may_be_numeric = (group == Group::regular || group == Group::gapped) && !grid.k().empty();
      shape.terms *= may_be_numeric ? grid.clusters() : cells;
      shape.candidates *= may_be_numeric ? static_cast<double>(grid.k().size()) : 1;
      shape.fits_local &=
          cells <= LocalScratch<16>::cells && (!may_be_numeric || grid.k().back() <= LocalScratch<16>::max_k);
    };
    add_side(batch.x.grid->host, job.x_group, shape.x_cells);
    add_side(batch.y.grid->host, job.y_group, shape.y_cells);
    return shape;
  }

  void run(const PairJob& job, const PairBatch<Memory>& batch) {
    if (job.x_group == Group::undefined || job.y_group == Group::undefined) {
      return progress_.paced(exec_, job.items(), 20, [&](std::int64_t first, std::int64_t last) {
        launch_runs("ccc::coefficients::undefined", exec_, first, last, UndefinedPairs{job});
      });
    }
    const PairShape shape = shape_of(job, batch);
    const bool is_regular = job.x_group == Group::regular && job.y_group == Group::regular;
    const HostGrid& grid = batch.x.grid->host;
    if (is_regular && job.slots.listed == nullptr && run_fast_counting(job, shape, grid)) return;

    // Only the global kernel can do without a table, which on a CPU pays once the table dwarfs the objects.
    const bool is_sparse = on_host<Exec> && !is_regular && shape.candidates == 1 &&
                           table_words(shape.x_cells, shape.y_cells) > largest_useful_table(1, shape.objects);
    if (policy_.scratch == Scratch::global ||
        (policy_.scratch == Scratch::automatic && (!shape.fits_local || is_sparse))) {
      run_general<GlobalScratch>(job, shape);
    } else if (is_regular && grid.is_fixed() && shape.objects <= FixedGridPairs<FixedScratch>::max_objects) {
      using Kernel = FixedGridPairs<FixedScratch>;
      const Workers workers{.count = exec_.concurrency(), .local_words = Kernel::max_local_words};
      run_workers("ccc::coefficients::local_10", workers, shape, Kernel{job});
    } else {
      run_general<LocalScratch<16>>(job, shape);
    }
  }

  template <class Kernel>
  void run_workers(const char* label, const Workers& workers, const PairShape& shape, const Kernel& kernel) {
    progress_.paced(
        exec_, kernel.job.items(), shape.portable_nanoseconds(),
        [&](std::int64_t first, std::int64_t last) { launch_workers(label, exec_, workers, first, last, kernel); });
  }

  template <class ScratchPolicy>
  void run_general(const PairJob& job, const PairShape& shape) {
    const auto candidates = static_cast<std::int64_t>(shape.candidates);
    std::int64_t table = table_words(shape.x_cells, shape.y_cells);
    // Room for a table that no pair will use would only leave room for fewer workers.
    if (!ScratchPolicy::is_local) table = std::min(table, largest_useful_table(candidates, shape.objects));
    // Large teams idle while a local table is summed, so they pay only where pairs are too few to fill a device.
    const bool are_pairs_many = ScratchPolicy::is_local && !shape.has_gaps && job.items() > exec_.concurrency() / 64;
    const std::int64_t steps = shape.objects + table + candidates;
    Workers workers = workers_for(exec_, are_pairs_many ? 0 : steps);
    workers.count = std::min(workers.count, job.items());
    SliceLayout layout = least_slice(shape.objects, std::max(shape.x_cells, shape.y_cells),
                                     std::max(job.x.grid.cells, job.y.grid.cells), shape.has_gaps);
    const std::int64_t most_words = workspace_limit_ / std::int64_t{sizeof(std::int32_t)} / 32 * 32;
    if constexpr (ScratchPolicy::is_local) {
      workers.local_words = static_cast<std::int32_t>(table);
      if (!shape.has_gaps) layout = {};
    } else {
      layout.table = std::min({table, largest_dense_table, most_words - layout.words()});
    }
    if (layout.words() > 0) workers.count = std::min(workers.count, most_words / layout.words());
    auto* slices = reinterpret_cast<std::int32_t*>(workspace(workers.count * layout.words() * 4));
    run_workers(ScratchPolicy::is_local ? "ccc::coefficients::local_16" : "ccc::coefficients::global", workers, shape,
                GeneralPairs<ScratchPolicy>{job, layout, slices});
  }

  /// Returns false where the portable kernels are asked for, are faster, or alone can do the job.
  bool run_fast_counting([[maybe_unused]] const PairJob& job, [[maybe_unused]] const PairShape& shape,
                         [[maybe_unused]] const HostGrid& grid) {
    const bool is_forced = policy_.counting != Counting::automatic;
    if (policy_.counting == Counting::portable || (!is_forced && policy_.scratch != Scratch::automatic)) return false;
    if constexpr (on_host<Exec>) {
      if (is_forced) return run_simd(job, shape, policy_.counting);
      // A narrower vector needs less scratch, and wastes less on a few columns.
      for (const Counting counting : {Counting::avx512, Counting::avx2, Counting::simd128}) {
        const int lanes = simd::lanes_of(counting);
        if (!simd::runs_here(counting) || (counting != Counting::simd128 && job.columns.size <= lanes / 2)) continue;
        constexpr double packing_in_rows = 16;
        const simd::TileLayout layout = tile_layout(job, shape, lanes);
        const std::int64_t packings = layout.spans == 1 ? 1 : divide_up(job.rows.size, layout.band);
        if (packings > 1 && layout.band < packing_in_rows) continue;
        const double cost = shape.simd_nanoseconds(lanes) *
                            (job.rows.size + packing_in_rows * static_cast<double>(packings)) *
                            static_cast<double>(divide_up(job.columns.size, lanes) * lanes);
        if (cost > shape.portable_nanoseconds() * static_cast<double>(job.items())) return false;
        if (run_simd(job, shape, counting)) return true;
      }
    } else if constexpr (tensor::is_compiled_for<Exec>) {
      if (!is_forced && default_counting(exec_) != Counting::tensor) return false;
      const tensor::Panel panel = tensor::largest_panel(job.rows.size, job.columns.size, shape.objects,
                                                        std::span(grid.k()).first(job.x.partitions), workspace_limit_);
      if (panel.row_tiles == 0 || panel.column_tiles == 0) return false;
      const std::int64_t tiled_pairs = divide_up(job.rows.size, tensor::tile_rows) * tensor::tile_rows *
                                       divide_up(job.columns.size, tensor::tile_columns) * tensor::tile_columns;
      const double cost = PairShape::tensor_nanoseconds(panel) * static_cast<double>(tiled_pairs);
      if (!is_forced && cost > shape.device_portable_nanoseconds() * static_cast<double>(job.items())) return false;
      run_tensor(job, panel);
      return true;
    }
    return false;
  }

  [[nodiscard]] simd::TileLayout tile_layout(const PairJob& job, const PairShape& shape, int lanes) const {
    return {lanes, shape.objects, shape.y_cells, job.y.partitions, workspace_limit_ / exec_.concurrency()};
  }

  bool run_simd(const PairJob& job, const PairShape& shape, Counting counting) {
    const int lanes = simd::lanes_of(counting);
    const simd::TileLayout layout = tile_layout(job, shape, lanes);
    const std::int64_t threads = std::min<std::int64_t>(exec_.concurrency(), workspace_limit_ / layout.bytes);
    if (shape.y_cells > (layout.spans == 1 ? simd_max_cells : max_byte_cells) || threads == 0) return false;

    const std::int64_t tiles = divide_up(job.columns.size, lanes);
    const double row_nanoseconds = shape.simd_nanoseconds(lanes) * lanes;
    const auto rows_between_polls = static_cast<std::int64_t>(nanoseconds_between_polls / row_nanoseconds);
    // Codes in several spans are written anew for each band, so there an item is a whole one if the threads allow.
    const std::int64_t usual_rows = layout.spans == 1
                                        ? std::min(divide_up(job.rows.size * tiles, 4 * threads), rows_between_polls)
                                        : std::min({divide_up(job.rows.size * tiles, threads), layout.band,
                                                    progress_.is_watched() ? 4 * rows_between_polls : layout.band});
    const std::int64_t rows = std::clamp<std::int64_t>(usual_rows, 1, std::min(simd_rows_per_item, job.rows.size));
    const std::int64_t bands = divide_up(job.rows.size, rows);
    const std::int64_t workers = std::min(threads, tiles * bands);
    char* scratch = workspace(workers * layout.bytes);
    std::vector<std::int32_t> packed(workers, -1);
    const auto compute_item = [&](std::int64_t worker, std::int64_t item, std::int64_t /*last*/) {
      const std::int64_t first_row = item % bands * rows;
      std::int32_t packed_column = packed[worker];
      simd::compute_tile(
          counting,
          {job, layout, scratch + worker * layout.bytes, static_cast<std::int32_t>(item / bands * lanes),
           static_cast<std::int32_t>(first_row),
           static_cast<std::int32_t>(std::min<std::int64_t>(first_row + rows, job.rows.size)), packed_column});
      packed[worker] = packed_column;
    };
    const std::string label = "ccc::coefficients::" + std::string(name(counting));
    progress_.paced(exec_, tiles * bands, row_nanoseconds * static_cast<double>(rows),
                    [&](std::int64_t first, std::int64_t last) {
                      share_on_host(label.c_str(), exec_, workers, first, last, 1, compute_item);
                    });
    return true;
  }

  void run_tensor(const PairJob& job, tensor::Panel panel) {
    const std::int64_t row_tiles = panel.row_tiles;
    const std::int64_t column_tiles = panel.column_tiles;
    panel.x_bits = reinterpret_cast<tensor::Fragment*>(workspace(panel.bytes()));
    panel.y_bits = panel.x_bits + row_tiles * panel.x_tile_fragments();
    const std::int64_t all_row_tiles = divide_up(job.rows.size, tensor::tile_rows);
    const std::int64_t all_column_tiles = divide_up(job.columns.size, tensor::tile_columns);
    for (std::int64_t row_tile = 0; row_tile < all_row_tiles; row_tile += row_tiles) {
      panel.first_row = static_cast<std::int32_t>(row_tile * tensor::tile_rows);
      panel.row_tiles = static_cast<std::int32_t>(std::min(row_tiles, all_row_tiles - row_tile));
      tensor::pack(exec_, job, panel, tensor::Side::rows);
      for (std::int64_t column_tile = 0; column_tile < all_column_tiles; column_tile += column_tiles) {
        if (progress_.is_watched() && row_tile + column_tile > 0) exec_.fence();
        progress_.poll(row_tile, all_row_tiles);
        panel.first_column = static_cast<std::int32_t>(column_tile * tensor::tile_columns);
        panel.column_tiles = static_cast<std::int32_t>(std::min(column_tiles, all_column_tiles - column_tile));
        tensor::pack(exec_, job, panel, tensor::Side::columns);
        tensor::multiply(exec_, job, panel);
      }
    }
  }

  char* workspace(std::int64_t bytes) {
    if (bytes > workspace_.size()) {
      exec_.fence();
      workspace_.reserve("ccc::workspace", bytes);
    }
    return workspace_.data();
  }

  Exec exec_;
  const Policy& policy_;
  std::int64_t workspace_limit_;
  Progress& progress_;
  Buffer<char, Memory> workspace_;
};

}  // namespace ccc::detail
