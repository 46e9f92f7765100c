// The portable path for any pair, under either scratch policy.
#pragma once

#include <ccc/counting/portable/any_pair.hpp>
#include <ccc/counting/portable/launch_pairs.hpp>

namespace ccc::detail {

template <class ScratchPolicy>
constexpr int local_table_words() {
  if constexpr (ScratchPolicy::is_local) {
    return table_words(ScratchPolicy::cells, ScratchPolicy::cells);
  } else {
    return 1;
  }
}

template <class ScratchPolicy>
struct GeneralPairs {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = local_table_words<ScratchPolicy>();
  PairBatch batch;
  SliceLayout layout;
  std::int32_t* workspace;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* local) const {
    const PairItem pair = batch[item];
    if (pair.slot == unwanted) return;
    const Slice slice{.words = workspace + worker.id * layout.words(), .layout = layout};
    const bool may_be_trivial =
        batch.out.skips_trivial && (batch.x.infos[pair.x].is_categorical || batch.y.infos[pair.y].is_categorical);
    PairResult result = any_pair<ScratchPolicy>(worker, batch.x[pair.x], batch.y[pair.y], batch.x.objects, slice, local,
                                                batch.out.details != nullptr || may_be_trivial);
    const std::int32_t objects = result.details.objects;
    if (may_be_trivial && (is_trivial(result.details.k_x, objects) || is_trivial(result.details.k_y, objects)))
      result = {.value = not_a_number, .details = {.objects = objects}};
    worker.once([&] { batch.out.store(pair.slot, result.value, result.details); });
  }
};

template <class Exec, class ScratchPolicy>
class GeneralPath {
 public:
  static constexpr Counting counting = Counting::portable;
  static constexpr Scratch scratch = ScratchPolicy::is_local ? Scratch::local : Scratch::global;

  GeneralPath(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes)
      : exec_(exec),
        traits_(traits),
        layout_(least_slice(traits.objects, std::max(traits.x.cells, traits.y.cells), traits.grid->cells(),
                            traits.has_gaps, traits.has_sparse())) {
    const auto candidates = static_cast<std::int64_t>(traits.candidates());
    std::int64_t table = table_words(traits.x.cells, traits.y.cells);
    // Room for a table that no pair will use would only leave room for fewer workers.
    if (!ScratchPolicy::is_local) table = std::min(table, largest_useful_table(candidates, traits.objects));
    // Large teams idle while a local table is summed, so they pay only where pairs are too few to fill a device.
    const bool are_pairs_many =
        ScratchPolicy::is_local && traits.is_complete && traits.items > exec.concurrency() / small_team;
    const std::int64_t spread = traits.has_sparse() ? traits.objects / 4 : 0;  // whose room limits the teams
    workers_ = workers_for(exec, are_pairs_many ? spread : traits.objects + table + candidates);
    workers_.count = std::min(workers_.count, traits.items);
    const std::int64_t most_words = most_bytes / std::int64_t{sizeof(std::int32_t)} / 32 * 32;
    if constexpr (ScratchPolicy::is_local) {
      workers_.local_words = static_cast<std::int32_t>(table);
      // Only a sparse feature needs room, for a cell byte of each object.
      if (traits.is_complete) layout_ = {.labels = traits.has_sparse() ? divide_up(traits.objects, 4) : 0};
    } else {
      layout_.table = std::min({table, largest_dense_table, most_words - layout_.words()});
    }
    if (layout_.words() > 0) workers_.count = std::min(workers_.count, most_words / layout_.words());
  }

  [[nodiscard]] bool applies() const {
    if constexpr (ScratchPolicy::is_local) {
      return std::max(traits_.x.cells, traits_.y.cells) <= ScratchPolicy::cells &&
             (traits_.k.empty() || traits_.k.back() <= ScratchPolicy::max_k);
    } else {
      return true;
    }
  }

  [[nodiscard]] double nanoseconds() const {
    constexpr bool is_local = ScratchPolicy::is_local;
    const auto items = static_cast<double>(traits_.items);
    if (!on_host<Exec>) {
      const double by_object = (traits_.has_gaps ? 2 * device_dropping_nanoseconds : 0) +
                               (traits_.has_sparse() ? device_expanding_nanoseconds : 0);
      return items *
             (traits_.nanoseconds(is_local ? device_local_costs : device_global_costs) + by_object * traits_.objects);
    }
    // Only the global kernel can do without a table, which pays where the table dwarfs the objects.
    const bool walks = !is_local && traits_.entries() > 2 * traits_.candidates() * traits_.objects;
    return items * host_pair_nanoseconds(traits_, walks) * (is_local || walks ? 1 : global_scratch_penalty);
  }

  [[nodiscard]] std::int64_t workspace_bytes() const { return workers_.count * layout_.words() * 4; }

  void run(const PairBatch& batch, char* workspace, Progress& progress) const {
    const GeneralPairs<ScratchPolicy> kernel{
        .batch = batch, .layout = layout_, .workspace = reinterpret_cast<std::int32_t*>(workspace)};
    launch_pairs(kernel_label<ScratchPolicy>("ccc::coefficients"), exec_, workers_, traits_, kernel, progress);
  }

 private:
  Exec exec_;
  PairTraits traits_;
  SliceLayout layout_;
  Workers workers_;
};

}  // namespace ccc::detail
