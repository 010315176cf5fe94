#pragma once

#include <string>

namespace tvmscript::fuzz {

/// Talks to a language server, which must answer each request once, in frames of JSON, and never
/// with an internal error.
///
/// An input that starts with `Content-` is sent as it is. In any other, each line that starts with
/// `{` is a message, and the other lines are the text of `file:///made-up-folder/a.py`, which is
/// opened first. The talk ends before a message that names a file outside that folder.
void Converse(const std::string& input);

}  // namespace tvmscript::fuzz
