// Draws the nulls of a batch: shuffles, and then the method's kernels.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/significance/draws/task.hpp>

namespace ccc::detail {

struct GrowShuffles {
  Shuffle* states;
  std::uint32_t* orders;
  std::int64_t pitch;
  std::uint64_t seed;
  std::int64_t first_draw;
  std::uint32_t group;
  std::uint32_t objects;
  bool is_fresh;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (is_fresh) states[i] = Shuffle(seed, static_cast<std::uint32_t>(first_draw + i), group);
    states[i].grow(objects, orders + i * pitch);
  }
};

/// A batch with its copy in the execution space.
template <class Exec>
class StoredBatch {
  using Memory = typename Exec::memory_space;

 public:
  StoredBatch(const Exec& exec, NullBatch batch, const Grid& grid) : host(std::move(batch)), table(host.table()) {
    if constexpr (!on_host<Exec>) {
      nulls_ = upload(exec, "ccc::nulls::list", host.nulls);
      records_ = upload(exec, "ccc::nulls::patterns", host.records);
      words_ = upload(exec, "ccc::nulls::cuts", host.words);
      together_ = upload(exec, "ccc::nulls::together", host.together);
      table = {.nulls = nulls_.data(),
               .records = records_.data(),
               .words = words_.data(),
               .together = together_.data(),
               .grid = grid};
    }
  }
  StoredBatch(const StoredBatch&) = delete;
  StoredBatch& operator=(const StoredBatch&) = delete;

  NullBatch host;
  NullTable table;

 private:
  Buffer<Null, Memory> nulls_;
  Buffer<PatternRecord, Memory> records_;
  Buffer<std::int32_t, Memory> words_;
  Buffer<std::int64_t, Memory> together_;
};

template <class Exec>
class Drawer {
  using Memory = typename Exec::memory_space;

 public:
  Drawer(const Exec& exec, const DrawMethod<Exec>& method, const Policy& policy, const TestPlan& plan,
         std::uint64_t seed, Progress& progress)
      : method_(method), bench_{.exec = exec, .policy = policy, .plan = plan, .progress = progress}, seed_(seed) {}

  /// The nulls come from sort_nulls.
  [[nodiscard]] std::unique_ptr<StoredBatch<Exec>> prepare(const PatternBook& book, std::span<const Null> nulls,
                                                           const Grid& grid) const {
    return std::make_unique<StoredBatch<Exec>>(
        bench_.exec, NullBatch(book, nulls, method_.limits(bench_, book[nulls.back().fixed].objects())), grid);
  }

  /// Enqueues the draws. One pass of a shuffle serves the bands of every number of objects.
  void draw(const StoredBatch<Exec>& batch, std::int32_t group, IndexRange draws, DrawOutput out) {
    const std::vector<Band>& bands = batch.host.bands;
    const std::int64_t pitch = bands.back().objects;
    const std::int64_t most = most_shuffles(batch.host, draws.size());
    auto* states =
        reinterpret_cast<Shuffle*>(shuffles_(bench_.exec, most * (4 * pitch + std::int64_t{sizeof(Shuffle)})));
    auto* orders = reinterpret_cast<std::uint32_t*>(states + most);
    for (std::int64_t done = 0; done < draws.size(); done += most, out.values += most) {
      const std::int64_t count = std::min(most, draws.size() - done);
      const Progress::Step step(bench_.progress, done, count, draws.size());
      for (auto first = bands.begin(), last = first; first != bands.end(); first = last) {
        last = std::find_if(first, bands.end(), [&](const Band& band) { return band.objects != first->objects; });
        const Progress::Step part(bench_.progress, first->first_null, (last - 1)->last_null - first->first_null,
                                  bands.back().last_null);
        launch("ccc::nulls::shuffle", bench_.exec, count,
               GrowShuffles{.states = states,
                            .orders = orders,
                            .pitch = pitch,
                            .seed = seed_,
                            .first_draw = draws.first + done,
                            .group = static_cast<std::uint32_t>(group),
                            .objects = static_cast<std::uint32_t>(first->objects),
                            .is_fresh = first == bands.begin()});
        method_.draw(bench_, {.batch = batch.host,
                              .table = batch.table,
                              .bands = {first, last},
                              .shuffles = orders,
                              .pitch = pitch,
                              .draws = count,
                              .out = out});
      }
    }
  }

 private:
  /// Whole vectors and warps where it can. A CPU's stay in the cache while many numbers of objects pass.
  [[nodiscard]] std::int64_t most_shuffles(const NullBatch& batch, std::int64_t draws) const {
    std::int64_t most = bench_.plan.shuffles;
    if (on_host<Exec> && batch.bands.front().objects != batch.bands.back().objects)
      most = std::min<std::int64_t>(most, host_growing_shuffles * bench_.exec.concurrency());
    return std::min(draws, most > 32 ? most / 32 * 32 : most);
  }

  DrawMethod<Exec> method_;
  DrawBench<Exec> bench_;
  std::uint64_t seed_;
  Workspace<Exec> shuffles_;
};

}  // namespace ccc::detail
