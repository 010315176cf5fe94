#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tvmscript::format {

inline constexpr uint32_t kIndentWidth = 4;

/// The columns that one line of text takes on a screen.
uint32_t Width(std::string_view text);

/// When a group breaks.
enum class Breaks : uint8_t {
  kIfLong,
  /// The rest are for the parentheses that a statement may put around its value.
  kWrapIfLong,
  kWrapAsLastResort,  ///< Only if breaking the value's own brackets is not enough.
  kWrapIfItHelps,     ///< Likewise, and only if the value then fits.
};

/// One logical line, as text and the places where it may break. Breaks belong to the innermost
/// group around them, and a group takes all of its breaks or none, outer groups first.
class Layout {
 public:
  /// Starts a line. A trial keeps only the text and no breaks, which is all that most lines need.
  void Clear(bool is_trial);

  /// Printable ASCII.
  void Text(std::string_view text) { Append(text, text.size()); }
  /// Any text, and text that may hold line ends.
  void Word(std::string_view text) { Append(text, Width(text)); }
  void Lines(std::string_view text);
  void IfBroken(std::string_view text);
  void IfFlat(std::string_view text);

  /// A break, which is `flat` if it is not taken.
  void Break(std::string_view flat = " ");
  void BeginGroup();
  void EndGroup();
  /// Breaks the open groups, whatever their width.
  void Force();

  /// The inside of brackets: a break at each end, and one level of indentation.
  void Indent();
  void Dedent();
  /// A group in parentheses that show only if it breaks.
  void BeginParentheses(Breaks breaks);
  void EndParentheses();

  /// Whether the innermost group is the parentheses that a statement may put around its value.
  [[nodiscard]] bool in_value() const {
    return open_.size() > 1 && pieces_[open_[open_.size() - 2]].breaks != Breaks::kIfLong;
  }

  /// Nothing breaks between these two. They nest.
  void BeginAtom() { ++atoms_; }
  void EndAtom() { --atoms_; }
  [[nodiscard]] bool in_atom() const { return atoms_ > 0; }

  /// A comment inside the line, which breaks the groups around it.
  void Comment(std::string_view text, bool has_own_line, bool takes_room);
  /// The comment at its end.
  void LastComment(std::string_view text, bool takes_room);

  /// For a line that must stay as it is written.
  void GiveUp() { is_given_up_ = true; }
  [[nodiscard]] bool is_given_up() const { return is_given_up_; }

  [[nodiscard]] bool FitsFlat(uint32_t column, uint32_t line_length) const {
    return !is_forced_ && column + width_ <= line_length;
  }
  [[nodiscard]] std::string_view flat() const { return {flat_.data(), size_}; }

  /// Appends the line to `out`, which ends in `margin`. Not for a trial. Returns whether all fits.
  bool Print(std::string_view margin, uint32_t line_length, std::string& out) const;

 private:
  class Printer;

  enum class Kind : uint8_t {
    kLines,
    kIfBroken,
    kIfFlat,
    kBreak,
    kIndent,
    kDedent,
    kBegin,
    kEnd,
    kComment,
    kOwnComment,
  };

  /// What is more than plain text, which lies between the pieces in `flat_`.
  struct Piece {
    Kind kind = Kind::kBreak;
    Breaks breaks = Breaks::kIfLong;
    /// Outside all brackets, where Python allows a break only once the value is wrapped.
    bool is_exposed = false;
    bool is_forced = false;
    /// Of a value's parentheses: a comment needs them.
    bool must_wrap = false;
    uint32_t width = 0;
    /// The width of all before it, were nothing broken.
    uint32_t offset = 0;
    /// The `kEnd` of a `kBegin`, the `kDedent` of a `kIndent`, or a `kIfBroken`'s index in
    /// `broken_`.
    uint32_t partner = 0;
    /// Where it lies in `flat_`.
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  [[gnu::always_inline]] void Append(std::string_view text, uint32_t width) {
    if (size_ + text.size() > flat_.size()) Grow(text.size());
    // Most tokens are one character, for which a call of `memcpy` does not pay.
    if (text.size() == 1) {
      flat_[size_] = text[0];
    } else {
      std::char_traits<char>::copy(flat_.data() + size_, text.data(), text.size());
    }
    size_ += text.size();
    width_ += width;
  }
  void Grow(size_t bytes);
  void Add(Kind kind, std::string_view text = {}, uint32_t width = 0);
  void Open(Kind kind);
  void Close(Kind kind);
  [[nodiscard]] bool keeps_breaks() const { return !is_trial_ && !in_atom(); }

  /// The line with no break taken, in its first `size_` bytes.
  std::string flat_;
  uint32_t size_ = 0;
  std::vector<Piece> pieces_;
  std::vector<std::string> broken_;
  /// The pieces that wait for their partner.
  std::vector<uint32_t> open_;
  uint32_t width_ = 0;
  uint32_t brackets_ = 0;
  uint32_t atoms_ = 0;
  bool is_trial_ = false;
  bool is_forced_ = false;
  bool is_given_up_ = false;
};

}  // namespace tvmscript::format
