// The lists of counting paths, and the choice of the cheapest. Run-time sizes become template arguments here alone.
#pragma once

#include <ccc/counting/adjusted/path.hpp>
#include <ccc/counting/availability.hpp>
#include <ccc/counting/cuda/path.hpp>
#include <ccc/counting/cuda/tile_product.hpp>
#include <ccc/counting/masks/path.hpp>
#include <ccc/counting/portable/fixed_grid_pairs.hpp>
#include <ccc/counting/portable/gapped_pairs.hpp>
#include <ccc/counting/portable/general_pairs.hpp>
#include <ccc/counting/simd/gaps_path.hpp>
#include <ccc/counting/simd/path.hpp>
#include <ccc/counting/workbench.hpp>
#include <ccc/runtime/compiled.hpp>

#include <tuple>

namespace ccc::detail {

template <class Exec, CountingPath<Exec>... Paths>
class PathList {
 public:
  static void run(Workbench<Exec>& bench, const PairBatch& batch, const PairTraits& traits) {
    const std::tuple<Paths...> paths{Paths(bench.exec, traits, bench.most_bytes)...};
    const Rank ranks[] = {rank_of(std::get<Paths>(paths), bench)...};
    const std::ptrdiff_t cheapest = std::min_element(std::begin(ranks), std::end(ranks)) - ranks;
    std::ptrdiff_t index = 0;
    const auto run_if_cheapest = [&](const auto& path) {
      if (index++ == cheapest) path.run(batch, bench.workspace(bench.exec, path.workspace_bytes()), bench.progress);
    };
    (run_if_cheapest(std::get<Paths>(paths)), ...);
  }

  static std::int64_t most_workspace(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes) {
    const auto bytes = [](const auto& path) {
      return path.applies() && path.counting != Counting::portable ? path.workspace_bytes() : 0;
    };
    return std::max({bytes(Paths(exec, traits, most_bytes))...});
  }

 private:
  enum class Permission { forced, allowed, ruled_out };
  using Rank = std::pair<Permission, double>;

  template <class Path>
  static Rank rank_of(const Path& path, const Workbench<Exec>& bench) {
    if (!path.applies()) return {Permission::ruled_out, 0};
    const Policy& policy = bench.policy;
    const bool is_scratch_open = policy.scratch == Scratch::automatic;
    bool is_allowed = is_scratch_open || policy.scratch == Path::scratch || Path::scratch == Scratch::automatic;
    if constexpr (Path::counting != Counting::portable) {
      if (policy.counting == Path::counting) return {Permission::forced, path.nanoseconds()};
      is_allowed = is_scratch_open && is_taken_unasked(bench.exec, Path::counting) &&
                   (policy.counting == Counting::automatic || Path::counting == Counting::masks);
    }
    return {is_allowed ? Permission::allowed : Permission::ruled_out, path.nanoseconds()};
  }
};

template <class Exec, class... Faster>
using GeneralPathsAnd = PathList<Exec, GeneralPath<Exec, WidestScratch>, GeneralPath<Exec, GlobalScratch>,
                                 MaskPath<Exec, masks::PortableProduct>, Faster...>;

template <class Exec, class... Faster>
using PortablePathsAnd =
    std::conditional_t<has_all_kernels<Exec>,
                       GeneralPathsAnd<Exec, FixedGridPath<Exec, FixedScratch>, GappedPath<Exec>, Faster...>,
                       GeneralPathsAnd<Exec, Faster...>>;

template <class Exec, Counting... Sets>
using HostPaths = PortablePathsAnd<Exec, SimdPath<Exec, Sets>..., SimdGapsPath<Exec, Sets>...>;

template <class Exec>
auto all_paths() {
  if constexpr (on_host<Exec>) {
    return HostPaths<Exec, CCC_INSTRUCTION_SETS>();
  } else if constexpr (tensor::is_compiled_for<Exec>) {
    return PortablePathsAnd<Exec, TensorPath<Exec, tensor::Taker::warps>, TensorPath<Exec, tensor::Taker::warp_groups>,
                            MaskPath<Exec, tensor::MaskProduct>>();
  } else {
    return PortablePathsAnd<Exec>();
  }
}

/// Of the paths that are faster than the general kernels.
template <class Exec>
std::int64_t most_workspace(const Exec& exec, const PairTraits& traits, std::int64_t most_bytes) {
  return decltype(all_paths<Exec>())::most_workspace(exec, traits, most_bytes);
}
CCC_COMPILED(most_workspace);

template <class Exec>
void count_on_any_path(Workbench<Exec>& bench, const PairBatch& batch, const PairTraits& traits) {
  decltype(all_paths<Exec>())::run(bench, batch, traits);
}
CCC_COMPILED(count_on_any_path);

template <class Exec, Counting... Units>
using TablePaths = PathList<Exec, TablePairsPath<Exec>, TablePath<Exec, Counting::masks>, TablePath<Exec, Units>...>;

template <class Exec>
void count_by_tables(Workbench<Exec>& bench, const PairBatch& batch, const PairTraits& traits) {
  std::conditional_t<on_host<Exec>, TablePaths<Exec, CCC_INSTRUCTION_SETS>, TablePaths<Exec, Counting::tensor>>::run(
      bench, batch, traits);
}
CCC_COMPILED(count_by_tables);

template <class Exec, class Tag>
void count_with_scratch(Workbench<Exec>& bench, const PairBatch& batch, const PairTraits& traits) {
  if constexpr (has_fixed_grid<Tag>) {
    PathList<Exec, FixedGridPath<Exec, Tag>, GeneralPath<Exec, Tag>>::run(bench, batch, traits);
  } else {
    PathList<Exec, GeneralPath<Exec, Tag>>::run(bench, batch, traits);
  }
}

/// The method for a policy, which may take any path, or for a scratch tag, which compiles its own alone.
template <class Exec, PolicyOrTag Given>
Method<Exec> method_for(const Exec& exec, const Given& given) {
  Method<Exec> method{.policy = as_policy(given)};
  if constexpr (is_scratch_tag<Given>) {
    method.count = count_with_scratch<Exec, Given>;
    if constexpr (!std::is_same_v<Given, PlainGlobalScratch>)
      method.count_by_tables = PathList<Exec, TablePairsPath<Exec>>::run;
    if constexpr (Given::is_local) method.local = {.max_k = Given::max_k, .cells = Given::cells};
  } else {
    require(has_path(exec, method.policy.counting), "the counting path ", name(method.policy.counting),
            " is not available on ", Exec::name(), " on this machine");
    method.count = count_on_any_path<Exec>;
    method.count_by_tables = count_by_tables<Exec>;
  }
  return method;
}

}  // namespace ccc::detail
