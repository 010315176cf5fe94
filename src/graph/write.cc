// DOT and Mermaid. Vertices are numbered, so that users' text stands only in labels.

#include <fmt/core.h>

#include <array>
#include <cctype>

#include "tvmscript/base/shown.h"
#include "tvmscript/graph/graph.h"

namespace tvmscript::graph {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view fill;
  bool is_dashed = false;
  bool is_round = false;
};

/// By `Look`.
constexpr auto kSpellings = std::to_array<Spelling>({
    {"relax", "#dbeafe"},
    {"kernel", "#fef3c7"},
    {"external", "#f3f4f6", true},
    {"terminal", "#dcfce7", false, true},
    {"omitted", "#ffffff", true, true},
});

const Spelling& SpellingOf(const Vertex& vertex) {
  return kSpellings[static_cast<size_t>(vertex.look)];
}

/// Graphviz reads escapes after a backslash, and HTML's entities after an ampersand.
std::string DotText(std::string_view text) {
  std::string escaped;
  for (const char c : Show(text).text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
    if (c == '&') escaped += "amp;";
  }
  return escaped;
}

/// Mermaid reads HTML, Markdown, formulas, icons and comments in a label. Its own entities, as in
/// `#60;`, hide a character from all of them.
std::string MermaidText(std::string_view raw) {
  const std::string text = Show(raw).text;
  const auto is_letter = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_inside_word = i > 0 && is_letter(i - 1) && is_letter(i + 1);
    const bool is_plain =
        is_letter(i) || byte > 127 || byte == '(' || byte == ',' ||
        ((byte == '_' || byte == '.') && is_inside_word) ||
        (i > 0 && std::string_view(" +/").find(text[i]) != std::string_view::npos) ||
        (byte == ')' && text.find('(') < i);
    escaped += is_plain ? std::string(1, text[i]) : fmt::format("#{};", static_cast<int>(byte));
  }
  return escaped;
}

std::string Label(const Vertex& vertex, std::string (*escape)(std::string_view),
                  std::string_view line_break) {
  std::string label;
  for (const std::string& line : vertex.lines)
    label.append(&line == vertex.lines.data() ? "" : line_break).append(escape(line));
  return label.empty() ? " " : label;
}

std::string WriteDot(const Graph& graph) {
  std::string text = fmt::format(
      "digraph {{\n"
      "  rankdir={};\n"
      "  nodesep=0.2;\n"
      "  ranksep={};\n"
      "  node [shape=box, fontname=\"Helvetica\", fontsize=11, height=0.3];\n"
      "  edge [fontname=\"Helvetica\", fontsize=9, color=\"#6b7280\", arrowsize=0.7];\n",
      graph.flows_down ? "TB" : "LR", graph.flows_down ? "0.3" : "0.8");
  for (size_t i = 0; i < graph.vertices.size(); ++i) {
    const Spelling& spelling = SpellingOf(graph.vertices[i]);
    text +=
        fmt::format("  n{} [label=\"{}\", style=\"filled{}{}\", fillcolor=\"{}\"];\n", i,
                    Label(graph.vertices[i], DotText, "\\n"), spelling.is_dashed ? ",dashed" : "",
                    spelling.is_round ? ",rounded" : "", spelling.fill);
  }
  for (const Edge& edge : graph.edges) {
    text += fmt::format("  n{} -> n{}", edge.from, edge.to);
    text += edge.label.empty() ? ";\n" : fmt::format(" [label=\" {} \"];\n", DotText(edge.label));
  }
  return text + "}\n";
}

std::string WriteMermaid(const Graph& graph) {
  std::string text = graph.flows_down ? "flowchart TB\n" : "flowchart LR\n";
  std::array<bool, kSpellings.size()> is_used{};
  for (size_t i = 0; i < graph.vertices.size(); ++i) {
    const Vertex& vertex = graph.vertices[i];
    const Spelling& spelling = SpellingOf(vertex);
    is_used[static_cast<size_t>(vertex.look)] = true;
    text += fmt::format("  n{}{}\"{}\"{}:::{}\n", i, spelling.is_round ? "([" : "[",
                        Label(vertex, MermaidText, "<br>"), spelling.is_round ? "])" : "]",
                        spelling.name);
  }
  for (const Edge& edge : graph.edges) {
    const std::string label =
        edge.label.empty() ? "" : fmt::format("|\"{}\"|", MermaidText(edge.label));
    text += fmt::format("  n{} -->{} n{}\n", edge.from, label, edge.to);
  }
  for (size_t i = 0; i < kSpellings.size(); ++i) {
    if (!is_used[i]) continue;
    text += fmt::format("  classDef {} fill:{},color:#000{}\n", kSpellings[i].name,
                        kSpellings[i].fill, kSpellings[i].is_dashed ? ",stroke-dasharray:4" : "");
  }
  return text;
}

}  // namespace

std::string Write(const Graph& graph, Format format) {
  return format == Format::kDot ? WriteDot(graph) : WriteMermaid(graph);
}

}  // namespace tvmscript::graph
