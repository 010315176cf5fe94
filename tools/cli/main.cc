#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "command_line.h"
#include "tvmscript/base/stack.h"

int main(int argc, char** argv) {
  using tvmscript::cli::Status;
  // A reader that leaves early does not change the status (see `Stream::Write`).
  std::signal(SIGPIPE, SIG_IGN);
  Status status = Status::kFailure;
  try {
    tvmscript::RunOnLargeStack([&] { status = tvmscript::cli::RunCommandLine(argc, argv); });
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return static_cast<int>(status);
}
