#include "tvmscript/server/server.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "allocation.h"
#include "commands.h"
#include "settings.h"

namespace tvmscript::cli {
namespace {

struct ServerArguments {
  workspace::SettingsOptions settings;
};

void Declare(Options& options, ServerArguments& arguments) {
  AddVersion(options, arguments.settings);
  AddSettingsFile(options, arguments.settings);
  options.AddIdleFlag("--stdio", "Has no effect, but some editors pass it");
}

constexpr int kForever = -1;

bool HasInput(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, milliseconds) > 0;
}

/// Waits for input, and takes all that has arrived, so that only the newest edit is checked. False
/// at the end of the input.
bool ReadArrived(std::string& bytes) {
  constexpr size_t kMostAtOnce = size_t{4} << 20;
  std::array<char, size_t{64} << 10> block;
  bytes.clear();
  while (bytes.size() < kMostAtOnce && HasInput(bytes.empty() ? kForever : 0)) {
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    if (count <= 0) return count < 0 && (errno == EINTR || errno == EAGAIN);
    bytes.append(block.data(), count);
  }
  return true;
}

Status Run(const ServerArguments& arguments, const Console& console) {
  AllocateForManyFiles();
  server::Server server([&](std::string_view frame) { console.out.Write(frame); },
                        {arguments.settings, TVMSCRIPT_VERSION});
  std::string bytes;
  for (bool is_open = true; is_open && !server.has_exited();) {
    is_open = ReadArrived(bytes);
    server.Receive(bytes);
  }
  // The protocol's statuses are 0 and 1.
  return server.is_shut_down() ? Status::kClean : Status::kFindings;
}

}  // namespace

const Command kServer =
    CommandOf<ServerArguments>("server", "Serve an editor, by the Language Server Protocol");

}  // namespace tvmscript::cli
