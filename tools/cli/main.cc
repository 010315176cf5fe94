#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "command_line.h"
#include "tvmscript/base/stack.h"

namespace {

void ReportFailure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fputs(tvmscript::cli::ErrorLine(error.what()).c_str(), stderr);
  }
}

/// Memory may also run out in a destructor, which no exception can leave.
[[noreturn]] void Terminate() {
  if (!std::current_exception()) std::abort();
  ReportFailure(std::current_exception());
  std::_Exit(static_cast<int>(tvmscript::cli::Status::kFailure));
}

}  // namespace

int main(int argc, char** argv) {
  using tvmscript::cli::Status;
  // A reader that leaves early does not change the status (see `Stream::Write`).
  std::signal(SIGPIPE, SIG_IGN);
  // A file that may not grow is then one that cannot be written.
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_terminate(Terminate);
  Status status = Status::kFailure;
  try {
    tvmscript::RunOnLargeStack([&] { status = tvmscript::cli::RunCommandLine(argc, argv); });
  } catch (const std::exception&) {
    ReportFailure(std::current_exception());
  }
  return static_cast<int>(status);
}
