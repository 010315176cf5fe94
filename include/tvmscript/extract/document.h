#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tvmscript/base/diagnostic.h"
#include "tvmscript/extract/block.h"

namespace tvmscript::extract {

/// Whether a file's name is that of a Jupyter notebook or a Markdown page.
bool NamesDocument(std::string_view name);
bool NamesNotebook(std::string_view name);
/// Whether it is the whole of such a file.
inline bool IsDocument(const Source& source) {
  return NamesDocument(source.name()) && source.origins().empty();
}

/// The code of a notebook or a page, as Python sources whose edits lead back to the file. It
/// borrows the file, and needs a stack of `limits::kStackBytes`.
class Document {
 public:
  /// Blocks that are read as one script.
  struct Part {
    enum class Kind : uint8_t {
      kShared,  ///< All blocks that share their names.
      kOwn,  ///< What TVM printed, or a file that a cell writes. It owes nothing to other blocks.
      kBroken,   ///< A block with a syntax error.
      kSkipped,  ///< A block that `is_skipped`.
    };
    struct Member {
      const Block* block = nullptr;
      /// In `source`.
      Span span;
      /// Whether it is a plain fence that leaves something out, as with `...`.
      bool is_sketch = false;
    };

    Kind kind = Kind::kShared;
    std::shared_ptr<const Source> source;
    std::vector<Member> members;

    /// The last that starts at `offset` or before; else the first. There must be one.
    [[nodiscard]] const Member& MemberAt(uint32_t offset) const;
  };

  /// Throws `Error` for a notebook that is damaged, or a file in UTF-16.
  explicit Document(const Source& file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// The shared part comes first, even if it is empty.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }

  /// Whether what the shared part lacks may bind `name`: a skipped block, a magic, or the part of a
  /// program that a page does not show. With no name, whether there is any such thing.
  [[nodiscard]] bool MayDefine(std::string_view name = {}) const;
  /// Makes the shared part anew, with `names` bound to unknown values.
  void Declare(std::span<const std::string> names);

  /// The edits to the file for edits to a part, both in order and apart. Lines that stay the same
  /// keep their bytes. Nothing if they would join blocks or change a magic.
  [[nodiscard]] static std::optional<std::vector<Edit>> InFile(const Part& part,
                                                               std::span<const Edit> edits);

  /// The file's text after the edits to each of `parts()`. Nothing where `InFile` refuses them, if
  /// they break a block's syntax, or if the result does not hold the code that they give.
  [[nodiscard]] std::optional<std::string> Rewritten(
      std::span<const std::vector<Edit>> edits) const;

 private:
  [[nodiscard]] Part Join(Part::Kind kind, std::vector<Part::Member> members,
                          std::string_view prelude = {}) const;

  const Source& file_;
  std::vector<Block> blocks_;
  std::vector<Part> parts_;
  /// The text of the blocks that are not shared.
  std::string left_out_;
  bool may_define_anything_ = false;
};

}  // namespace tvmscript::extract
