#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tvmscript/base/diagnostic.h"

namespace tvmscript::cli {

enum class Colour : uint8_t { kAuto, kAlways, kNever };

/// The line for a failure that has no place in a file. The message may hold users' text.
std::string ErrorLine(std::string_view message);

/// Standard output or standard error, unbuffered.
class Stream {
 public:
  Stream(int descriptor, Colour colour);

  [[nodiscard]] bool colour() const { return colour_; }

  /// Text for a reader that has left, as `head` does, is dropped. Any other failure throws
  /// `std::system_error`.
  void Write(std::string_view text) const;
  /// For users' own lines: a file or a pipe gets their bytes, and a terminal what it can show.
  void WriteSource(std::string_view text) const;
  void Report(const Diagnostics& diagnostics) const;

 private:
  int descriptor_;
  bool colour_;
};

struct Console {
  explicit Console(Colour colour);
  Stream out;
  Stream err;
};

}  // namespace tvmscript::cli
