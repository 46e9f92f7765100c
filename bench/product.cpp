// The tiled matrix product. An item is one multiplication.
#include "support.hpp"

namespace {

template <class Word>
void measure_product(benchmark::State& state, ccc::Counting counting, std::int64_t vectors, std::int64_t terms) {
  using namespace ccc::detail;
  constexpr bool is_bytes = std::is_same_v<Word, FourBytes>;
  auto operand = Operand<Word>::template in_space<Exec>(nullptr, vectors, is_bytes ? terms / 4 : terms);
  std::vector<Word> words(vectors * operand.length);
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = static_cast<Word>(mix(i) & (is_bytes ? 0xbfbfbfbf : 0xfff)) + 1;
  const auto stored = upload(Exec{}, "bench::operand", words);
  operand.words = stored.data();
  const Kokkos::View<typename ProductTypes<Word>::Result*> out("bench::out", vectors * vectors);
  measure(state, vectors * vectors * terms, [&] {
    if constexpr (is_bytes) {
      multiply_bytes(Exec{}, counting, {operand, operand, out.data(), vectors});
    } else {
      multiply_reals(Exec{}, counting, {operand, operand, out.data(), vectors});
    }
    Exec{}.fence();
  });
}

}  // namespace

void add_product_benchmarks() {
  const std::int64_t vectors = on_gpu ? 4096 : 1024;
  for (const std::string path : {"portable", "simd128", "avx2", "avx512", "tensor"}) {
    const auto policy = policy_named(path);
    if (!policy) continue;
    for (const std::int64_t terms : {768, 10'240}) {
      add_benchmark("product/bytes/" + std::to_string(terms) + "/" + path, [=](benchmark::State& state) {
        measure_product<ccc::detail::FourBytes>(state, policy->counting, vectors, terms);
      });
    }
    add_benchmark("product/reals/512/" + path,
                  [=](benchmark::State& state) { measure_product<double>(state, policy->counting, vectors, 512); });
  }
}
