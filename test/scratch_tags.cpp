#include "support.hpp"
#include "tool_log.hpp"

#include <set>

static_assert(std::is_same_v<ccc::scratch_for<2>, ccc::LocalScratch<2>>);
static_assert(std::is_same_v<ccc::scratch_for<16>, ccc::LocalScratch<16>>);
static_assert(std::is_same_v<ccc::scratch_for<17>, ccc::GlobalScratch>);

template <class Exec, int MaxK>
void check_tag(const std::string& kernel) {
  constexpr ccc::scratch_for<MaxK> tag;
  Columns columns = Generator(MaxK).full_mix(70);
  columns[9] = Generator(42).with_gaps(Generator(43).categories(70, 30), 0.2);
  const ccc::PermutationOptions permutations{.permutations = 20};
  for (const std::vector<int>& k_list : {k_up_to(MaxK), {MaxK}, {2}}) {
    const auto pairs = ccc::all_pairs(features_of<Exec>(columns, k_list));
    const Doubles p_values = compute<Exec>(pairs, {}, permutations).p_values;
    const ToolLog log;
    check_results(compute<Exec>(pairs, tag), expected_all_pairs(columns, k_list));
    CHECK(same_bits(compute<Exec>(pairs, tag, permutations).p_values, p_values));
    std::set<std::string> counted;
    for (const std::string& label : log.kernels) {
      if (label.starts_with("ccc::coefficients::")) counted.insert(label.substr(19));
    }
    std::set<std::string> own{kernel, "undefined"};
    if (MaxK <= 10) own.insert("fixed_" + std::to_string(MaxK));
    CHECK(counted == own);
  }
}

TEST_ON_SPACES("a scratch tag gives the same bits, from its own kernel alone") {
  check_tag<Exec, 2>("local_2");
  check_tag<Exec, 4>("local_4");
  check_tag<Exec, 10>("local_10");
  check_tag<Exec, 13>("local_13");
  check_tag<Exec, 17>("global");
}

TEST_ON_SPACES("a scratch tag refuses what it cannot hold") {
  const Doubles x = ramp(100).values;
  CHECK(ccc::p_value(Exec{}, x, x, {99}, {.k = 4}, ccc::LocalScratch<4>{}).p_value == 0.01);
  CHECK_REJECTS(ccc::coefficient(Exec{}, x, x, {}, ccc::LocalScratch<4>{}), "local scratch holds k up to 4, not 10");
  CHECK_REJECTS(ccc::p_value(Exec{}, x, x, {9}, {.k = 14}, ccc::LocalScratch<13>{}), "k up to 13, not 14");
  CHECK_REJECTS(ccc::coefficient(Exec{}, x, x, {.categorical = {0}}, ccc::LocalScratch<10>{}),
                "32 categories, not 100");
}

TEST_CASE("local scratch is sized for the cells of its k") {
  []<int... K>(std::integer_sequence<int, K...>) {
    CHECK(((ccc::detail::HostGrid(K + 2, 100).cells() == ccc::LocalScratch<K + 2>::cells) && ...));
  }
  (std::make_integer_sequence<int, 15>{});
}
