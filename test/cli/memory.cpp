// The command's resident memory, which a sanitizer would multiply.
#include "shell.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace {

/// In MiB, from a process of its own, since the peak of a process's children never falls.
int peak_of(const Shell& shell, const std::string& script) {
  if (fork() == 0) {
    shell.run(script + " >/dev/null 2>said; echo $? >status");
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    shell.write("peak", std::to_string(usage.ru_maxrss / 1024));
    _exit(0);
  }
  wait(nullptr);
  return std::stoi(shell.read("peak"));
}

/// Some of the budgets must be kept, and the least refused.
void check_budgets(const Shell& shell, const std::string& command, std::initializer_list<int> budgets) {
  const int idle = peak_of(shell, "ccc pairs samples.tsv");
  std::string statuses;
  for (const int budget : budgets) {
    const int peak = peak_of(shell, command + " --memory " + std::to_string(budget) + "M");
    CHECK_MESSAGE(peak - idle <= budget, command);
    CHECK_MESSAGE((shell.read("status") == "0\n" || has(shell.read("said"), "--memory")), shell.read("said"));
    statuses += shell.read("status").front();
  }
  CHECK_MESSAGE((statuses.front() == '1' && statuses.back() == '0'), command, ": ", statuses);
}

}  // namespace

TEST_CASE("--memory is kept or refused with many categories, a long list of pairs, and filters") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { print "a,b,c,d,e,f,g,h,i,j"; for (i = 0; i < 1000000; ++i)
    printf("label%d%s", 30000 * rand(), i % 10 < 9 ? "," : "\n") }' > words.csv)");
  check_budgets(shell, "ccc pairs words.csv", {25, 40, 60, 90});
  shell.output(R"(awk 'BEGIN { for (i = 0; i < 1000000; ++i) print "1325_at\t37280_at" }' > list.tsv)");
  check_budgets(shell, "ccc pairs genes.tsv --pairs list.tsv --top 1", {25, 45, 70});
  shell.output(R"(awk 'BEGIN { printf "id"; for (j = 0; j < 2000; ++j) printf ",s%d", j; print ""
    for (i = 0; i < 2000; ++i) { printf "g%d", i; for (j = 0; j < 2000; ++j) printf ",%d", 10 * rand(); print "" } }' > wide.csv)");
  check_budgets(shell, "ccc pairs wide.csv --objects 's1*' --most-variable 1900 --top 1", {30, 42, 55, 90});
}

TEST_CASE("many groups are refused at once, with a budget that works, and --skip-self lists no pairs") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { printf "id"; for (j = 0; j < 1000; ++j) printf ",s%d", j; printf "\ndonor"
    for (j = 0; j < 1000; ++j) printf ",%d", j % 200
    for (i = 0; i < 300; ++i) { printf "\ng%d", i; for (j = 0; j < 1000; ++j) printf ",%d", 10 * rand() } }' > t.csv)");
  const std::string command = "ccc pairs t.csv --by donor --bins 200 --against-features g0 --top 1";
  const std::string said = shell.run(command + " --memory 10M").err;
  REQUIRE_MESSAGE(has(said, "Try --memory "), said);
  check_budgets(shell, command, {10, std::stoi(said.substr(said.find("Try --memory ") + 13))});
  shell.output(R"(awk 'BEGIN { printf "id"; for (j = 0; j < 20; ++j) printf ",s%d", j
    for (i = 0; i < 3000; ++i) { printf "\ng%d", i; for (j = 0; j < 20; ++j) printf ",%f", rand() } }' > long.csv)");
  check_budgets(shell, "ccc pairs long.csv --against long.csv --skip-self --top 1", {2, 20});
}

TEST_CASE("the first budget that a test of differences advises works, and holds") {
  const Shell shell;
  for (const std::string value : {"rand()", "int(-log(rand()) * (1 + i % 50) * (1 + j % 7))"}) {
    shell.output(R"(awk 'BEGIN { printf "id"; for (j = 0; j < 1000; ++j) printf ",s%d", j; printf "\nstate"
      for (j = 0; j < 1000; ++j) printf ",%d", j % 2
      for (i = 0; i < 400; ++i) { printf "\ng%d", i; for (j = 0; j < 1000; ++j) printf ",%s", )" +
                 value + " } }' > t.csv");
    const std::string command = "ccc pairs t.csv --by state --combine range --fdr 0.05 --permutations 3";
    const std::string said = shell.run(command + " --memory 10M").err;
    REQUIRE_MESSAGE(has(said, "Try --memory "), said);
    check_budgets(shell, command, {10, std::stoi(said.substr(said.find("Try --memory ") + 13))});
  }
}

TEST_CASE("running out of address space is said in our words") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { print "id,a,b,c"; for (i = 0; i < 30000; ++i) print "g" i ",1,2,3" }' > t.csv)");
  shell.check_fails("ulimit -v 600000; ccc pairs t.csv --min 0 --threads 1 --memory 500G", 1,
                    "ccc: error: out of memory");
}
