#include "support.hpp"

TEST_ON_SPACES("every kind of feature, around the sizes at which k lists, words and steps change") {
  Generator random(2);
  for (const int objects : {3, 4, 6, 7, 13, 31, 32, 33, 42, 63, 90, 91, 126, 255, 256, 257, 513}) {
    check_against_oracle<Exec>(random.full_mix(objects));
  }
}

TEST_ON_SPACES("k lists on both sides of each scratch policy and of one-byte cells") {
  Generator random(3);
  for (const std::vector<int>& k_list : {std::vector{2}, {10}, {7, 3, 3, 9}, k_up_to(11), k_up_to(16), {6, 12, 15}}) {
    check_against_oracle<Exec>(random.full_mix(60), k_list);
  }
  for (const std::vector<int>& k_list :
       {k_up_to(17), {6, 30}, {253}, {254}, {2, 256}, {3, 511}, {512}, {513}, {2, 539, 5000}}) {
    check_against_oracle<Exec>(random.full_mix(k_list.back() > 30 ? 540 : 60), k_list, false);
  }
  check_against_oracle<Exec>(random.numeric_mix(4, 120), k_up_to(32), false);
  check_against_oracle<Exec>(random.numeric_mix(2, 70), k_up_to(60), false);
}

TEST_ON_SPACES("chains of halved k, and both sides of each limit of the tensor path") {
  Generator random(11);
  for (const std::vector<int>& k_list : {std::vector{2, 4, 8, 16, 32, 64}, {3, 6, 12, 24}, {11, 13}, {63}, {5, 65}}) {
    check_against_oracle<Exec>(random.numeric_mix(5, 300), k_list, false);
  }
  for (const auto& [k_list, cells] : {std::pair{std::vector{5, 61, 63}, 127}, {{7, 61, 62}, 128}}) {
    REQUIRE(ccc::detail::HostGrid(k_list, 300).cells() == cells);
    check_against_oracle<Exec>(random.numeric_mix(18, 300), k_list, false);
  }
  for (const int objects : {512, 768, 769, 1024, 1025, 1281, 1537, 2048, 2049, 5120, 5121, 10'240, 10'241}) {
    check_against_oracle<Exec>(random.numeric_mix(4, objects));
  }
  check_against_oracle<Exec>(random.numeric_mix(40, 5121));  // both groups of a block have rows
}

TEST_ON_SPACES("seeded random shapes") {
  Generator random(4);
  for (int trial = 0; trial < 25; ++trial) {
    const int objects = 3 + random.below(200);
    std::vector<int> k_list{2};
    for (int i = random.below(4); i > 0; --i) k_list.push_back(2 + random.below(15));
    check_against_oracle<Exec>(random.full_mix(objects), k_list);
  }
}

TEST_ON_SPACES("two-valued features, whose partitions repeat and are as near to one cluster as can be") {
  for (const int objects : {3, 4, 9, 12, 100}) {
    Columns columns{ramp(objects)};
    for (const int low : {1, 2, objects / 2, objects - 2, objects - 1}) {
      columns.push_back(numeric(objects, [=](int i) { return i >= low; }));
      columns.push_back(numeric(objects, [=](int i) { return objects - 1 - i >= low; }));
    }
    for (const std::vector<int>& k_list : {std::vector<int>{}, {2}, {objects - 1}, k_up_to(11)}) {
      check_against_oracle<Exec>(columns, k_list, false);
    }
  }
}

TEST_ON_SPACES("sizes on both sides of each counter width and of each exact type") {
  Generator random(5);
  for (const int objects : {13'777, 13'778, 32'767, 32'768, 46'341, 65'535, 65'536, 77'936, 77'937}) {
    Columns columns{random.uniform(objects), random.zero_heavy(objects, 0.9995)};
    columns.push_back(columns.back());
    check_against_oracle<Exec>(columns, {2, 9});
  }
  check_against_oracle<Exec>(random.numeric_mix(2, 14'000));
}

TEST_ON_SPACES("long features in several spans and bands, whichever cell is their largest") {
  Generator random(12);
  for (const int objects : {65'504, 65'505}) {
    const Column zeros = random.zero_heavy(objects, 0.9);
    const Column ceiling = numeric(objects, [&](int i) { return -zeros.values[i]; });
    const Column plateau = numeric(objects, [&](int i) { return i % 3 == 0 ? random.unit() : 0.5; });
    check_against_oracle<Exec>({ramp(objects), zeros, ceiling, plateau}, {3, 11});
  }
  const auto pairs = ccc::cross_pairs(features_of<Exec>(random.numeric_mix(140, 66'000)),
                                      features_of<Exec>(random.numeric_mix(2, 66'000)))
                         .range(3, 279);
  const Computed expected = compute<Exec>(pairs, {.scratch = ccc::Scratch::global});
  for (const ccc::Policy& policy : every_policy<Exec>()) {
    if (policy.scratch != ccc::Scratch::automatic) continue;
    const Computed actual = compute<Exec>(pairs, policy);
    CHECK_MESSAGE((same_bits(actual.values, expected.values) && actual.details == expected.details), describe(policy));
  }
}

TEST_ON_SPACES("any number of categories") {
  Generator random(6);
  for (const int count : {16, 17, 80, 81, 253, 254, 256, 1100}) {
    const Column wide = labelled(1200, [&](int i) { return i * 7919 % 1200 % count; });
    check_against_oracle<Exec>({random.uniform(1200), wide, random.with_gaps(wide, 0.3), random.categories(1200, count),
                                random.with_gaps(random.tied(1200, 9), 0.1)},
                               {}, count <= 80);
  }
  const auto of_size = [](int size) { return labelled(330, [=](int i) { return i < 200 ? i / size : i; }); };
  check_against_oracle<Exec>({of_size(32), of_size(33), of_size(2), random.categories(330, 300)}, {}, false);
  check_against_oracle<Exec>(
      {labelled(70'000, [](int i) { return i / 2; }), labelled(70'000, [](int i) { return i / 4 % 40; })}, {}, false);
}

TEST_ON_SPACES("feature counts around the tiles of each counting path") {
  Generator random(7);
  for (const int count : {2, 9, 17, 33, 66}) check_against_oracle<Exec>(random.numeric_mix(count, 24), {2, 5});
  const auto pairs = ccc::all_pairs(features_of<Exec>(random.numeric_mix(300, 100)));
  const Computed expected = compute<Exec>(pairs, {.scratch = ccc::Scratch::global});
  const Computed actual = compute<Exec>(pairs);
  CHECK(same_bits(actual.values, expected.values));
  CHECK(actual.details == expected.details);
}

TEST_ON_SPACES("sets against sets, lists and ranges") {
  Generator random(8);
  const Columns xs = random.full_mix(50);
  const Columns ys = random.full_mix(50);
  const auto x = features_of<Exec>(xs);
  const auto y = features_of<Exec>(ys);
  std::vector<ccc::PairIndex> list{{3, 3}, {3, 3}};
  for (int i = 0; i < 60; ++i) list.push_back({random.below(13), random.below(13)});
  const auto cross = ccc::cross_pairs(x, y);
  const auto listed = ccc::listed_pairs(x, y, list);
  for (const auto& pairs :
       {cross, cross.range(14, 20), cross.range(11, 100).range(1, 50), listed, listed.range(5, 40)}) {
    std::vector<oracle::Result> expected;
    for (std::int64_t i = 0; i < pairs.size(); ++i)
      expected.push_back(oracle::coefficient(xs[pairs[i].x], ys[pairs[i].y]));
    for (const ccc::Policy& policy : every_policy<Exec>()) check_results(compute<Exec>(pairs, policy), expected);
  }
  CHECK(cross[14] == ccc::PairIndex{1, 1});
  CHECK(compute<Exec>(cross.range(7, 7)).values.empty());
  CHECK(compute<Exec>(ccc::all_pairs(features_of<Exec>({ramp(5)}))).values.empty());
}

TEST_ON_SPACES("pairs past index 2^32") {
  const HostMatrix values("test::values", 93'000, 8);
  Generator random(9);
  std::generate_n(values.data(), values.size(), [&] { return random.unit(); });
  const auto all = ccc::all_pairs(ccc::partition(Exec{}, values));
  const auto column = [&](std::int64_t row) { return numeric(8, [&](int i) { return values(row, i); }); };
  for (const auto& pairs : {all.range(4'294'967'000, 4'294'968'000), all.range(all.size() - 500, all.size())}) {
    std::vector<oracle::Result> expected;
    for (std::int64_t i = 0; i < pairs.size(); ++i)
      expected.push_back(oracle::coefficient(column(pairs[i].x), column(pairs[i].y)));
    for (const ccc::Policy& policy : every_policy<Exec>()) check_results(compute<Exec>(pairs, policy), expected);
  }
}

TEST_ON_SPACES("outputs of any layout, in float or double, on the space or on the host") {
  Generator random(10);
  const auto x = features_of<Exec>(random.numeric_mix(9, 40));
  const auto y = features_of<Exec>(random.numeric_mix(20, 40));
  const ccc::PermutationOptions permutations{.permutations = 20};
  const Computed expected = compute<Exec>(ccc::cross_pairs(x, y), {}, permutations);
  const auto check_matrix = [](const auto& matrix, const Doubles& wanted) {
    const auto host = on_host(matrix);
    using Value = typename decltype(host)::value_type;
    for (int i = 0; i < 9 * 20; ++i) CHECK(same_bits(host(i / 20, i % 20), static_cast<Value>(wanted[i])));
  };
  const Kokkos::View<float**, Kokkos::LayoutRight, Exec> right("test::right", 9, 20);
  const Kokkos::View<float**, Kokkos::LayoutLeft, Exec> left("test::left", 9, 20);
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> host("test::host", 9, 20);
  ccc::coefficients(Exec{}, x, y, right);
  ccc::coefficients(Exec{}, x, y, left);
  ccc::coefficients(Exec{}, x, y, host);
  check_matrix(right, expected.values);
  check_matrix(left, expected.values);
  check_matrix(host, expected.values);
  ccc::p_values(Exec{}, x, y, left, right, permutations);
  check_matrix(left, expected.values);
  check_matrix(right, expected.p_values);

  const Kokkos::View<double**, Kokkos::LayoutRight, Exec> wide("test::wide", 36, 3);
  ccc::coefficients(Exec{}, x, Kokkos::subview(wide, Kokkos::ALL, 1));
  const Doubles condensed = compute<Exec>(ccc::all_pairs(x)).values;
  const auto columns = on_host(wide);
  for (int i = 0; i < 36; ++i)
    CHECK((columns(i, 0) == 0 && same_bits(columns(i, 1), condensed[i]) && columns(i, 2) == 0));
}

TEST_ON_SPACES("two categoricals are undefined where no listed k is below their complete objects") {
  const Column gapped = labelled(10, [](int i) { return i < 4 ? i % 2 : missing; });
  CHECK(std::isnan(compute<Exec>(ccc::all_pairs(features_of<Exec>({gapped, gapped}, {4, 5})), {}, {9}).p_values[0]));
  CHECK(std::isnan(compute<Exec>(ccc::all_pairs(features_of<Exec>({gapped, gapped}, {4, 5}))).values[0]));
  CHECK(compute<Exec>(ccc::all_pairs(features_of<Exec>({gapped, gapped}, {3, 5}))).values[0] == 1);
}
