// Sparse, tied and gapped features.
#include "support.hpp"
#include "tool_log.hpp"

namespace {

/// Mostly zeros, with every kind of feature that a sparse matrix can hold.
Columns sparse_mix(Generator& random, int features, int objects) {
  Columns columns;
  for (int i = 0; i < features; ++i) {
    const double share = i % 7 == 6 ? random.unit() : 0.3 * random.unit() * random.unit();
    const auto value = [&](int object) -> double {
      switch (i % 7) {
        case 0: return 1 + random.below(3);
        case 1: return columns.back().values[object] * 2 + random.below(2);
        case 2: return random.below(7) - 3;
        case 3: return random.below(5) == 0 ? missing : random.below(4);
        case 4: return i % 2 == 0 ? 0 : -1 - random.below(90);
        default: return random.below(1000);
      }
    };
    columns.push_back(numeric(objects, [&](int object) { return random.unit() < share ? value(object) : 0; }));
  }
  return columns;
}

template <class Index = std::int32_t, class Value = double>
struct Compressed {
  /// An untidy matrix has stored zeros, values in two entries, and indices in any order.
  Compressed(const Columns& columns, bool by_object, Generator* untidy = nullptr)
      : features(std::ssize(columns)), objects(std::ssize(columns[0].values)), is_by_object(by_object) {
    for (std::int64_t line = 0; line < (by_object ? objects : features); ++line) {
      for (std::int64_t i = 0; i < (by_object ? features : objects); ++i) {
        const double value = by_object ? columns[i].values[line] : columns[line].values[i];
        const double part = untidy != nullptr && untidy->below(6) == 0 ? untidy->below(3) : missing;
        if (!std::isnan(part)) add(i, part, untidy);
        if (const double rest = std::isnan(part) ? value : value - part; rest != 0) add(i, rest, untidy);
      }
      offsets.push_back(static_cast<Index>(indices.size()));
    }
  }

  void add(std::int64_t index, double value, Generator* untidy) {
    const int before = static_cast<int>(indices.size() - offsets.back());
    const int back = untidy == nullptr ? 0 : untidy->below(before + 1);
    indices.insert(indices.end() - back, static_cast<Index>(index));
    values.insert(values.end() - back, static_cast<Value>(value));
  }

  [[nodiscard]] auto matrix() const {
    return is_by_object ? ccc::sparse_by_object(features, objects, offsets, indices, values)
                        : ccc::sparse_by_feature(features, objects, offsets, indices, values);
  }

  std::int64_t features;
  std::int64_t objects;
  bool is_by_object;
  std::vector<Index> offsets{0};
  std::vector<Index> indices;
  std::vector<Value> values;
};

}  // namespace

TEST_ON_SPACES("a sparse matrix gives the oracle's coefficients, on every path") {
  Generator random(50);
  for (const int objects : {3, 40, 257, 1100}) {
    const Columns columns = sparse_mix(random, objects < 1000 ? 23 : 14, objects);
    const auto expected = expected_all_pairs(columns);
    for (const bool by_object : {false, true}) {
      for (Generator* untidy : {static_cast<Generator*>(nullptr), &random}) {
        const auto pairs = ccc::all_pairs(ccc::partition(Exec{}, Compressed(columns, by_object, untidy).matrix()));
        for (const ccc::Policy& policy : every_policy<Exec>()) {
          INFO(describe(policy), ", ", objects, " objects, by object ", by_object, ", untidy ", untidy != nullptr);
          check_results(compute<Exec>(pairs, policy), expected);
        }
      }
    }
  }
}

TEST_ON_SPACES("a sparse matrix may have other types, and lie in the space's memory") {
  Generator random(51);
  const Columns columns = sparse_mix(random, 9, 90);
  const auto expected = expected_all_pairs(columns);
  for (const bool by_object : {false, true}) {
    Compressed<std::uint16_t, float> narrow(columns, by_object, &random);
    const auto offsets = on_space<Exec>(view_of(narrow.offsets));
    const auto indices = on_space<Exec>(view_of(narrow.indices));
    const auto values = on_space<Exec>(view_of(narrow.values));
    const auto matrix = by_object ? ccc::sparse_by_object(9, 90, offsets, indices, values)
                                  : ccc::sparse_by_feature(9, 90, offsets, indices, values);
    check_results(compute<Exec>(ccc::all_pairs(ccc::partition(Exec{}, matrix))), expected);
  }
  const Columns whole(columns.begin(), columns.begin() + 3);
  const auto integers = ccc::partition(Exec{}, Compressed<std::int64_t, std::int8_t>(whole, true).matrix());
  check_results(compute<Exec>(ccc::all_pairs(integers)), expected_all_pairs(whole));
}

TEST_ON_SPACES("sparse features work in every call as dense ones do") {
  Generator random(52);
  const Exec exec;
  Columns columns = sparse_mix(random, 15, 120);
  columns[7].is_categorical = true;
  for (const std::vector<int>& k_list : {k_up_to(10), std::vector{3, 20}}) {
    const auto dense = features_of<Exec>(columns, k_list);
    const auto sparse = ccc::partition(exec, Compressed(columns, true).matrix(), {.k = k_list, .categorical = {7}});
    const auto beside = features_of<Exec>(Generator(53).full_mix(120), k_list);
    const auto sets_of = [&](const auto& features) {
      return std::vector{ccc::all_pairs(features), ccc::cross_pairs(features, beside),
                         ccc::cross_pairs(beside, features), ccc::listed_pairs(features, {{3, 1}, {0, 0}, {7, 2}}),
                         ccc::all_pairs(ccc::concatenate(exec, {beside, features}))};
    };
    const auto wanted = sets_of(dense);
    const auto given = sets_of(sparse);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const Computed a = compute<Exec>(wanted[i], {}, {25});
      const Computed b = compute<Exec>(given[i], {}, {25});
      CHECK((same_bits(a.values, b.values) && same_bits(a.p_values, b.p_values) && a.details == b.details));
    }
    const auto labels_of = [&](const auto& features) {
      const Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> labels("labels", 15, 120);
      ccc::cluster_labels(exec, features, 3, labels);
      const auto host = on_host(labels);
      return std::vector(host.data(), host.data() + host.size());
    };
    CHECK(labels_of(sparse) == labels_of(dense));
  }
}

TEST_ON_SPACES("tied features with many objects take the fast paths") {
  Generator random(54);
  for (const int objects : {14'000, 70'000}) {
    const Columns columns{random.tied(objects, 3), random.zero_heavy(objects, 0.93), random.zero_heavy(objects, 0.6),
                          random.uniform(objects)};
    const std::vector<int> k_list{2, 7, 10};
    const auto expected = expected_all_pairs(columns, k_list);
    for (const auto& features :
         {features_of<Exec>(columns, k_list), ccc::partition(Exec{}, Compressed(columns, false).matrix(), {k_list})}) {
      for (const ccc::Policy& policy : every_policy<Exec>()) {
        INFO(describe(policy), ", ", objects, " objects");
        check_results(compute<Exec>(ccc::all_pairs(features), policy), expected);
      }
    }
  }
}

TEST_ON_SPACES("features with the same gaps take the fast paths among themselves") {
  Generator random(55);
  Columns columns = random.numeric_mix(90, 70);
  for (Column& column : columns) column.values[11] = missing;
  const auto pairs = ccc::all_pairs(features_of<Exec>(columns));
  const ToolLog log;
  compute<Exec>(pairs);
  for (const std::string& label : log.kernels) CHECK_MESSAGE(label.find("gaps") == std::string::npos, label);
  for (int i = 0; i < 90; i += 3) columns[i].values[i % 2] = missing;
  for (int i = 1; i < 90; i += 9) columns[i] = random.with_gaps(columns[i], 0.6);
  check_against_oracle<Exec>(columns);
}

TEST_ON_SPACES("pairs with gaps of their own are the oracle's, however few objects they share") {
  Generator random(56);
  for (const int objects : {20, 130, 300, 700, 3000}) {
    Columns columns = random.numeric_mix(objects < 500 ? 40 : 15, objects);
    for (Column& column : columns) column = random.with_gaps(column, random.below(5) * 0.22);
    check_against_oracle<Exec>(columns);
  }
}

TEST_ON_SPACES("a sparse matrix is ranked alike under the least budget, which on a GPU has no room for a copy") {
  const Columns columns = Generator(58).numeric_mix(12, 500);
  for (const bool is_by_object : {false, true}) {
    const Compressed compressed(columns, is_by_object);
    const auto rank = [&](const ccc::Policy& policy) {
      return ccc::partition(Exec{}, compressed.matrix(), {}, policy);
    };
    const auto is_copied = [&](const ccc::Policy& policy) {
      const ToolLog log;
      check_results(compute<Exec>(ccc::all_pairs(rank(policy))), expected_all_pairs(columns, {}));
      return std::count(log.allocations.begin(), log.allocations.end(), "ccc::sparse::given_values") == 1;
    };
    CHECK(is_copied({}) == !ccc::detail::on_host<Exec>);
    CHECK(!is_copied({.memory_budget = 9 * compressed.values.size() + (ccc::detail::on_host<Exec> ? 50'000 : 10'000)}));
  }
}

TEST_ON_SPACES("sparse features take memory by their entries") {
  Generator random(57);
  Columns columns;
  for (int i = 0; i < 30; ++i) columns.push_back(random.zero_heavy(20'000, 0.99));
  const Compressed compressed(columns, false);
  const ccc::Job job{.features = 30, .objects = 20'000, .entries = std::ssize(compressed.values)};
  const ccc::MemoryNeed need = ccc::memory_needed(Exec{}, job);
  const auto in_space = [](const ccc::MemoryBytes& bytes) {
    return ccc::detail::on_host<Exec> ? bytes.host : bytes.device;
  };
  CHECK(in_space(need.features) < 10 * compressed.values.size() + 30 * 1000);
  ToolLog log;
  const auto features = ccc::partition(Exec{}, compressed.matrix());
  CHECK(log.peak[Exec::memory_space::name()] < 30 * 20'000);
  compute<Exec>(ccc::all_pairs(features));
  CHECK(static_cast<std::size_t>(log.peak[Exec::memory_space::name()]) <= in_space(need.peak) + 1024);
}

TEST_ON_SPACES("a broken sparse structure is an error that names the place") {
  using Integers = std::vector<int>;
  const Doubles values{1, 2, 3};
  const auto build = [&](const Integers& offsets, const Integers& indices) {
    return ccc::partition(Exec{}, ccc::sparse_by_feature(2, 5, offsets, indices, values));
  };
  CHECK(build({0, 1, 3}, {4, 0, 1}).nonzero(1) == 2);
  CHECK_REJECTS(build({0, 1, 3}, {4, 0, 5}), "entry 2, of feature 1, has the index 5");
  CHECK_REJECTS(build({0, 1, 3}, {-1, 0, 1}), "entry 0, of feature 0, has the index -1");
  CHECK_REJECTS(build({0, 2, 1}, {0, 1, 2}), "fall from 2 to 1 at feature 1");
  CHECK_REJECTS(build({0, 1, 4}, {0, 1, 2}), "feature 1 ends at offset 4");
  CHECK_REJECTS(build({1, 1, 3}, {0, 1, 2}), "must begin at 0");
  CHECK_REJECTS(build({0, 3}, {0, 1, 2}), "an offset for each of its 2 features");
  CHECK_REJECTS(build({0, 1, 2}, {0, 1}), "values");
}
