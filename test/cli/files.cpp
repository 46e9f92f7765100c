#include "input/bytes.hpp"
#include "shell.hpp"

#include <unistd.h>

TEST_CASE("files that cannot be read") {
  const Shell shell;
  shell.write("book.xlsx", "PK\3\4 and so on");
  shell.check_fails("ccc pairs book.xlsx", 1, "Save the sheet as CSV");
  shell.check_fails("ccc pairs absent.tsv", 1, "cannot read absent.tsv: No such file");
  shell.check_fails("ccc pairs .", 1, "Is a directory");
  shell.check_fails("gzip < genes.tsv | head -c 50000 > cut.gz; ccc pairs cut.gz", 1, "the gzip data is truncated");
  shell.check_fails("yes 'a,1,2' | gzip -1 | ccc pairs - --memory 20M", 1, "more than the 20971520 bytes");
  shell.check_fails("ccc pairs - < /dev/zero", 1, "line 1, column 1: the line is past the limit of 256 MiB");
  shell.check_fails("echo a,b > long; truncate -s 300M long; ccc pairs long", 1, "line 2, column 1: the line is past");
  shell.check_fails("ccc pairs genes.tsv --memory 100K", 1, "more than the 102400 bytes");
  shell.check_fails(": > empty; ccc pairs empty", 1, "holds no table");
}

TEST_CASE("a file that shrinks while it is read is a data error") {
  const Shell shell;
  const std::string path = split(shell.output("pwd"), '\n')[0] + "/genes.tsv";
  const pid_t child = fork();
  if (child == 0) {
    const auto bytes = cli::Bytes::map(path);
    std::filesystem::resize_file(path, 0);
    _exit(bytes && bytes->view().back() == '\n' ? 0 : 2);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK((WIFEXITED(status) && WEXITSTATUS(status) == 1));
}

TEST_CASE("a failed or killed run leaves no file, and harms no older one") {
  const Shell shell;
  shell.write("old.tsv", "older");
  shell.output("mkfifo slow");
  const auto before = shell.files();
  for (const char* command :
       {"pairs genes.tsv -o old.tsv", "pairs genes.tsv -o new.tsv.gz", "matrix genes.tsv -o new.npy"}) {
    shell.check_fails(std::string("ulimit -f 100; ccc ") + command, 1, "File too large");
  }
  // The output is open by the time that the program opens its input, which the shell waits for.
  for (const char* signal : {"TERM", "KILL"}) {
    CHECK(shell.run(std::string("\"$CCC\" pairs slow -o old.tsv & exec 3> slow; kill -") + signal + " $!; wait $!")
              .status > 128);
  }
  shell.check_fails("ccc pairs genes.tsv -o /dev/full", 1, "No space left");
  shell.check_fails("ccc pairs genes.tsv -o absent/out.tsv", 1, "cannot write absent/out.tsv");
  CHECK(shell.files() == before);
  CHECK(shell.read("old.tsv") == "older");
  CHECK(
      shell.output("chmod 600 old.tsv; ln -s old.tsv link; ccc pairs genes.tsv --top 1 -o link; stat -c %a old.tsv") ==
      "600\n");
  CHECK(shell.read("old.tsv").starts_with("x\ty\t"));
}

TEST_CASE("an output never replaces standard input, nor a link that dangles") {
  const Shell shell;
  const std::string genes = shell.read("genes.tsv");
  shell.check_fails("ccc pairs - -o genes.tsv < genes.tsv", 2, "would replace an input");
  CHECK((shell.read("genes.tsv") == genes));
  shell.output("mkdir far && ln -s target far/link && ccc pairs genes.tsv --top 1 -o far/link && test -L far/link");
  CHECK(shell.read("far/target").starts_with("x\ty\t"));
}

TEST_CASE("a closed pipe ends quietly") {
  const Outcome outcome = Shell().run("(ccc pairs genes.tsv --quiet; echo $? >&2) | head -1");
  CHECK((outcome.out == "x\ty\tccc\tn\tk_x\tk_y\n" && outcome.err == "0\n"));
}
