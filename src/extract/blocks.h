#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/extract/block.h"

/// From a file to its blocks, and from a block's new text to edits of the file.
namespace tvmscript::extract {

/// The code cells, unless the kernel is for another language. Throws `Error` with a place.
std::vector<Block> ReadNotebook(std::string_view text);

/// `text` as the JSON strings of a cell would have it.
std::string Escaped(const Block& cell, std::string_view text);

/// The fences that are marked as Python, and as skipped blocks the plain ones that show a
/// definition.
std::vector<Block> ReadMarkdown(std::string_view text);

/// Moves the indentation that all lines share into the margin.
void Dedent(Block& block);

/// Puts Python in the place of IPython's commands, line for line.
void MaskMagics(Block& block);

/// Appends the edits that put `text` in the place of the lines from `first` up to `last`. False if
/// a magic would change.
bool Rewrite(const Block& block, size_t first, size_t last, std::string_view text,
             std::vector<Edit>& edits);

}  // namespace tvmscript::extract
