#include "shell.hpp"

#include <thread>

namespace {

/// MPI keeps memory until exit, which is no leak of ours.
std::string on_ranks(int ranks) {
  return "ASAN_OPTIONS=detect_leaks=0 OMP_NUM_THREADS=1 \"$MPIEXEC\" -n " + std::to_string(ranks) + " \"$CCC\" ";
}

}  // namespace

TEST_CASE("1, 2 and 3 ranks write the bytes of one process") {
  const Shell shell;
  for (const std::string command :
       {"pairs samples.tsv --permutations 99 --with spearman",
        "pairs genes.tsv --neighbors 2 --top 300 --permutations 99",
        "pairs genes.tsv --most-variable 30 --against samples.tsv --permutations 199 --fdr 0.2",
        "pairs genes.tsv --most-variable 40 --annotations samples.tsv --by sex --max-pearson 0.6 --fdr 0.05",
        "pairs genes.tsv --most-variable 40 --annotations samples.tsv --by sex --combine mean --fdr 0.05",
        "pairs genes.tsv --most-variable 60 --annotations samples.tsv --by sex,age --combine range --top 9 --with p",
        "pairs samples.tsv --permutations auto --max-permutations 500 --min-objects 50",
        "pairs genes.tsv --against samples.tsv --fdr 0.05 --neighbors 3", "pairs samples.tsv --with p",
        "pairs genes.tsv --most-variable 2", "matrix genes.tsv -o m.npy && cat m.npy m.names.txt && rm m.*",
        "matrix samples.tsv -o m.tsv && cat m.tsv && rm m.tsv"}) {
    const Outcome alone = shell.run("ccc " + command);
    REQUIRE((alone.status == 0 && split(alone.out, '\n').size() > 1));
    for (const int ranks : {1, 2, 3})
      CHECK_MESSAGE((shell.output(on_ranks(ranks) + command) == alone.out), ranks, " ranks: ", command);
  }
}

TEST_CASE("an error on any rank ends all, with one message") {
  const Shell shell;
  shell.write("a.tsv", "1325_at\t37280_at\n");
  shell.write("b.tsv", "37280_at\t1325_at\n");
  const std::string one_more = " : -n 1 \"$CCC\" ";
  const std::string long_job = "pairs genes.tsv --permutations 100000000 --top 1 --k 64 --with pearson";
  const std::vector<std::pair<std::string, std::string>> cases{
      {on_ranks(3) + "pairs absent.tsv", "cannot read absent.tsv"},
      {on_ranks(3) + "pairs genes.tsv --top 0", "--top takes"},
      {on_ranks(3) + "pairs genes.tsv -o /dev/full", "No space left"},
      {on_ranks(2) + "pairs genes.tsv -o out.tsv" + one_more + "pairs absent.tsv", "cannot read absent.tsv"},
      {on_ranks(2) + "pairs genes.tsv -o out.tsv" + one_more + "pairs samples.tsv",
       "ranks 0 and 2 read different data"},
      {on_ranks(1) + "pairs genes.tsv --pairs a.tsv" + one_more + "pairs genes.tsv --pairs b.tsv",
       "ranks 0 and 1 read different data"},
      {on_ranks(1) + "pairs genes.tsv --top 5" + one_more + "pairs genes.tsv --top 5 --k 3",
       "were given different options"},
      // Each rank's third fits.
      {on_ranks(3) + "pairs genes.tsv --min 0 --memory 18M -o out.tsv", "merging the 79800 pairs"},
      // The others would compute for hours.
      {on_ranks(2) + long_job + one_more + long_job + " --memory 1200K", "bytes, and"}};
  for (const auto& [script, phrase] : cases) {
    const Outcome outcome = shell.run(script);
    CAPTURE(outcome.err);
    CHECK((outcome.status != 0 && has(outcome.err, phrase)));
    CHECK(outcome.err.find("ccc: error") == outcome.err.rfind("ccc: error"));
  }
  CHECK(shell.run("test -e out.tsv").status == 1);
}

TEST_CASE("bound ranks, standard output and another MPI's launcher are spoken of") {
  const Shell shell;
  CHECK(has(shell.run(on_ranks(2) + "pairs samples.tsv").err, "Give -o FILE"));
  shell.check_fails("ASAN_OPTIONS=detect_leaks=0 PMI_SIZE=2 \"$CCC\" pairs samples.tsv", 2, "belongs to another MPI");
  CHECK(shell.output("PMI_SIZE=2 \"$CCC\" pairs samples.tsv --independent") == shell.output("ccc pairs samples.tsv"));
  CHECK(has(shell.output("PMI_SIZE=4 \"$CCC\" info"), "back end"));
  if (std::thread::hardware_concurrency() < 2) return;
  const auto is_warned = [&](const std::string& binding) {
    const std::string script = "ASAN_OPTIONS=detect_leaks=0 \"$MPIEXEC\" -n 1 --bind-to " + binding;
    return has(shell.run(script + " \"$CCC\" pairs samples.tsv").err, "give mpirun --bind-to none");
  };
  // A rank that drives a GPU loses little by being bound.
  CHECK(is_warned("hwthread") == has(shell.output("ccc info"), "device\tCPU"));
  CHECK(!is_warned("none"));
}
