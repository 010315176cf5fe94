#include "console.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "tvmscript/base/render.h"
#include "tvmscript/base/shown.h"

namespace tvmscript::cli {
namespace {

std::string_view Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool WantsColour(int descriptor, Colour colour) {
  if (colour != Colour::kAuto) return colour == Colour::kAlways;
  return Environment("NO_COLOR").empty() && Environment("TERM") != "dumb" &&
         isatty(descriptor) != 0;
}

}  // namespace

std::string ErrorLine(std::string_view message) { return "error: " + Show(message).text + '\n'; }

Stream::Stream(int descriptor, Colour colour)
    : descriptor_(descriptor), colour_(WantsColour(descriptor, colour)) {}

void Stream::Write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EPIPE) {
      return;
    } else if (errno == EAGAIN) {
      // Another program on the same pipe or terminal has made it non-blocking.
      pollfd output{descriptor_, POLLOUT, 0};
      poll(&output, 1, /*timeout=*/-1);
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
  }
}

void Stream::WriteSource(std::string_view text) const {
  isatty(descriptor_) != 0 ? Write(ShowLines(text)) : Write(text);
}

void Stream::Report(const Diagnostics& diagnostics) const {
  Write(RenderText(diagnostics, colour_));
}

Console::Console(Colour colour) : out(STDOUT_FILENO, colour), err(STDERR_FILENO, colour) {}

}  // namespace tvmscript::cli
