// The tiled matrix product, on every path, against a plain loop.
#include "support.hpp"

namespace {

using ccc::detail::FourBytes;
using ccc::detail::Operand;

/// word_of(side, vector, word) gives the operands, and `expected` one result from a word of each.
template <class Exec, class Word, class WordOf, class Term>
void check_product(int rows, int columns, int length, const WordOf& word_of, const Term& term) {
  namespace detail = ccc::detail;
  using Result = typename detail::ProductTypes<Word>::Result;
  const Exec exec;
  detail::Holdings<typename Exec::memory_space> held;
  const auto operand = [&](int side, int vectors) {
    auto own = Operand<Word>::template in_space<Exec>(nullptr, vectors, length);
    std::vector<Word> words(detail::whole_squares(vectors) * own.length);
    own.words = words.data();
    for (int i = 0; i < vectors * length; ++i) own.at(i / length, i % length) = word_of(side, i / length, i % length);
    own.words = held.add(exec, "test::operand", words);
    return own;
  };
  std::vector<Result> expected;
  for (int i = 0; i < rows * columns; ++i) {
    double sum = 0;
    for (int word = 0; word < length; ++word) sum += term(word_of(0, i / columns, word), word_of(1, i % columns, word));
    expected.push_back(static_cast<Result>(sum));
  }
  const std::int64_t stride = detail::whole_squares(columns) + 64;
  detail::Product<Word> product{operand(0, rows), operand(1, columns), nullptr, stride};
  for (const ccc::Policy& policy : every_policy<Exec>()) {
    if (policy.scratch != ccc::Scratch::automatic) continue;
    const auto out = detail::upload(exec, "test::out", std::vector<Result>(detail::whole_squares(rows) * stride, -7));
    product.out = out.data();
    for (const int times : {1, 2}) {
      product.adds = times == 2;
      if constexpr (std::is_same_v<Word, FourBytes>) {
        detail::multiply_bytes(exec, policy.counting, product);
      } else if (times == 1) {
        detail::multiply_reals(exec, policy.counting, product);
      } else {
        break;
      }
      const std::vector<Result> found = detail::download(exec, out);
      int wrong = 0;
      for (int i = 0; i < rows * columns; ++i)
        wrong += found[i / columns * stride + i % columns] != times * expected[i] ? 1 : 0;
      CHECK_MESSAGE(wrong == 0, describe(policy), ", ", rows, " x ", columns, " x ", length);
    }
  }
}

double byte_products(FourBytes x, FourBytes y) {
  double sum = 0;
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::int8_t>(x >> shift) * static_cast<std::int8_t>(y >> shift);
  return sum;
}

std::uint64_t noise(int side, int vector, int word) {
  return ccc::detail::mix(1 + side + 2 * (vector + 1000ULL * word));
}

constexpr std::array<std::array<int, 3>, 4> product_shapes{{{1, 1, 1}, {9, 70, 13}, {130, 33, 8}, {20, 17, 1030}}};

}  // namespace

TEST_ON_SPACES("products of 8-bit scores are exact on every path") {
  const auto bytes = [](int side, int vector, int word) {
    FourBytes own = 0;
    for (int i = 0; i < 4; ++i) own = own << 8 | ((noise(side, vector, 4 * word + i) % 255 - 127) & 0xff);
    return own;
  };
  for (const auto& [rows, columns, length] : product_shapes)
    check_product<Exec, FourBytes>(rows, columns, length, bytes, byte_products);
  const auto extremes = [](int, int vector, int) -> FourBytes { return vector == 0 ? 0x7f7f7f7f : 0x81818181; };
  if constexpr (std::is_same_v<Exec, Kokkos::DefaultExecutionSpace>)
    check_product<Exec, FourBytes>(2, 2, ccc::detail::most_multiplied_bytes / 4, extremes, byte_products);
}

TEST_ON_SPACES("products of floats have the bits of a plain sum in doubles, on every path") {
  const auto reals = [](int side, int vector, int word) -> double {
    return static_cast<float>(noise(side, vector, word) % 100'000) / 77 - 600;
  };
  for (const auto& [rows, columns, length] : product_shapes)
    check_product<Exec, double>(rows, columns, length, reals, std::multiplies());
}
