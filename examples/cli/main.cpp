#include "commands.hpp"

#include <ccc/policy.hpp>

#include <csignal>
#include <iostream>

namespace {

constexpr std::string_view out_of_memory =
    "out of memory. Give --memory a size that this process can have, or take fewer features.";

int report(std::string_view message, int status, std::string_view advice = "") {
  if (message.starts_with("ccc: ")) message.remove_prefix(5);
  std::cerr << cli::text("ccc: error: ", message, advice, '\n');
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  // A closed pipe and a file-size limit then show as failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::optional<cli::Cluster> cluster;  // outlives the message, since a launcher stops all ranks once one exits
  std::optional<cli::Arguments> arguments;
  try {
    cluster.emplace(argc, argv);
    cluster->together([&] { arguments = cli::parse_arguments(argc, argv, cluster->rank() == 0); });
    if (arguments) cli::run_command(*arguments, *cluster);
    return 0;
  } catch (const cli::QuietExit& exit) {
    return exit.status;
  } catch (const cli::UsageError& error) {
    return report(error.what(), 2, "\nSee 'ccc --help'.");
  } catch (const ccc::OverBudget& error) {
    // The step that was refused saw only what the others had left of the budget. Those after it need some too.
    const std::size_t given = arguments ? arguments->settings.memory.value_or(error.allowed()) : error.allowed();
    const std::size_t enough = (std::max(given, error.allowed()) - error.allowed() + error.needed()) / 10 * 11;
    return report(error.what(), 1, ". Try --memory " + engine::as_size(enough) + ", or see --most-variable and --top.");
  } catch (const ccc::OutOfMemory&) {
    return report(out_of_memory, 1);
  } catch (const std::bad_alloc&) {
    return report(out_of_memory, 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
}
