#include "invariants/documents.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tvmscript/base/error.h"
#include "tvmscript/extract/document.h"
#include "tvmscript/extract/log.h"
#include "tvmscript/workspace/format.h"

namespace tvmscript::fuzz {
namespace {

using extract::Block;
using extract::Document;

std::vector<const Block*> BlocksOf(const Document& document) {
  std::vector<const Block*> blocks;
  for (const Document::Part& part : document.parts()) {
    for (const Document::Part::Member& member : part.members) blocks.push_back(member.block);
  }
  std::ranges::sort(blocks, {}, [](const Block* block) { return block->lines[0].in_file.begin; });
  return blocks;
}

/// What the file has before, between and after its blocks.
std::vector<std::string> Surroundings(const Source& file) {
  const Document document(file);
  std::vector<std::string> pieces;
  uint32_t end = 0;
  for (const Block* block : BlocksOf(document)) {
    pieces.emplace_back(file.Text({end, block->lines[0].in_file.begin}));
    for (const Block::Line& line : block->lines) {
      EXPECT_TRUE(end <= line.in_file.begin && line.in_file.begin <= line.in_file.end);
      EXPECT_TRUE(block->is_json || line.place.row == file.Locate(line.in_file.begin).row);
      end = line.in_file.end;
    }
  }
  pieces.push_back(file.text().substr(end));
  return pieces;
}

/// Puts a line that needs escapes after each shared block.
void ExpectInsertionsReadBack(const Source& file, const Document& document) {
  const std::string added = "added = \"\\\\\t\xC3\xA9\"\n";
  const Document::Part& shared = document.parts()[0];
  std::vector<std::vector<Edit>> edits(document.parts().size());
  for (const Document::Part::Member& member : shared.members)
    edits[0].push_back({{member.span.end, member.span.end}, added});
  const std::optional<std::string> text = document.Rewritten(edits);
  if (!text) return;
  const Source changed(file.name(), *text);
  EXPECT_EQ(Surroundings(changed), Surroundings(file));
  const Document again(changed);
  const std::vector<Document::Part::Member>& members = again.parts()[0].members;
  ASSERT_EQ(members.size(), shared.members.size());
  for (size_t i = 0; i < members.size(); ++i)
    EXPECT_EQ(members[i].block->Text(), shared.members[i].block->Text() + added);
}

}  // namespace

void ExpectDumpsInPlace(const Source& log) {
  const extract::Log dumps(log);
  const bool is_plain = log.text().find_first_of("\x1b\r") == std::string::npos;
  const uint32_t rows = log.Locate(log.text().size()).row;
  for (size_t index = 0; index < dumps.labels().size(); ++index) {
    const std::unique_ptr<Source> dump = dumps.Excerpt(index);
    const uint32_t last = dump->Locate(dump->text().size() - 1).row;
    for (uint32_t row = 1; row <= last; ++row) {
      const uint32_t own = dump->InFile({row, 1}).row;
      ASSERT_LE(own, rows);
      const std::string_view line = dump->Text(dump->Line(row));
      EXPECT_TRUE(!is_plain || log.Text(log.Line(own)).find(line) != std::string::npos) << line;
    }
  }
}

void ExpectEditable(const Source& file) {
  std::optional<Document> document;
  try {
    document.emplace(file);
  } catch (const Error& error) {
    EXPECT_LE(error.span().end, file.text().size());
    return;
  }
  ExpectInsertionsReadBack(file, *document);
  const std::optional<std::string> text = TransformSource(file, workspace::Formatting(), {}).text;
  if (!text) return;
  const Source formatted(file.name(), *text);
  EXPECT_EQ(Surroundings(formatted), Surroundings(file));
  EXPECT_EQ(TransformSource(formatted, workspace::Formatting(), {}).text, std::nullopt);
}

}  // namespace tvmscript::fuzz
