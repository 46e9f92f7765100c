// Runs the real binary. CTest sets CCC, DATA, DOCS, EXPECTED and MPIEXEC.
#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <vector>

using Fields = std::vector<std::string>;

inline Fields split(const std::string& text, char delimiter) {
  Fields fields;
  std::istringstream stream(text);
  for (std::string field; std::getline(stream, field, delimiter);) fields.push_back(field);
  return fields;
}

inline std::vector<Fields> rows_in(const std::string& text) {
  std::vector<Fields> rows;
  for (const std::string& line : split(text, '\n')) rows.push_back(split(line, '\t'));
  return rows;
}

inline bool has(const std::string& text, const std::string& phrase) { return text.find(phrase) != std::string::npos; }

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A scratch folder, in which `ccc` is the program, and genes.tsv and samples.tsv are the example data.
class Shell {
 public:
  Shell() : folder_(std::filesystem::temp_directory_path() / "ccc-test-XXXXXX") {
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
    REQUIRE(run(R"(cp "$DATA/all_top400.tsv" genes.tsv && cp "$DATA/all_samples.tsv" samples.tsv)").status == 0);
  }
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() { std::filesystem::remove_all(folder_); }

  Outcome run(const std::string& script) const {  // NOLINT(modernize-use-nodiscard)
    const int status = std::system(
        ("cd '" + folder_ + R"('; ccc() { "$CCC" "$@"; }; ()" + script + ") >.out 2>.err </dev/null").c_str());
    return {WEXITSTATUS(status), read(".out"), read(".err")};
  }

  /// The standard output of a script that must succeed.
  std::string output(const std::string& script) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = run(script);
    REQUIRE_MESSAGE(outcome.status == 0, script, ": ", outcome.err);
    return outcome.out;
  }

  void check_fails(const std::string& script, int status, const std::string& phrase) const {
    const Outcome outcome = run(script);
    CHECK_MESSAGE((outcome.status == status && has(outcome.err, phrase) && outcome.out.empty()), script, " gave ",
                  outcome.status, ": ", outcome.err);
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(folder_ + "/" + name, std::ios::binary).rdbuf();
    return content.str();
  }

  void write(const std::string& name, const std::string& content) const {
    std::ofstream(folder_ + "/" + name, std::ios::binary) << content;
  }

  [[nodiscard]] std::set<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(folder_), std::filesystem::directory_iterator()};
  }

 private:
  std::string folder_;
};
