#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tvmscript/base/render.h"
#include "tvmscript/base/shown.h"
#include "tvmscript/workspace/diff.h"

namespace tvmscript::workspace {
namespace {

using Json = nlohmann::ordered_json;

const PassStep* FirstBroken(const PassWalk& walk) {
  const auto found = std::ranges::find_if(
      walk.steps, [](const PassStep& step) { return !step.new_errors.empty(); });
  return found != walk.steps.end() ? &*found : nullptr;
}

/// "pass `FuseOps` (dump 7, build.log:120)"
std::string Title(const PassStep& step) {
  const std::string place = fmt::format("{}:{}", step.file, step.label.row);
  if (!step.pass.empty())
    return fmt::format("pass `{}` (dump {}, {})", step.pass, step.label.index, place);
  const std::string name = Describe(step.label);
  return fmt::format("dump {} ({}{}{})", step.label.index, name, name.empty() ? "" : ", ", place);
}

std::string Verdict(const PassWalk& walk) {
  const auto changes = std::ranges::count_if(
      walk.steps, [](const PassStep& step) { return step.restores || !step.comparison.empty(); });
  std::string text = fmt::format("{} of {} steps changed the IR", changes, walk.dumps - 1);
  if (const auto unread = std::ranges::count(walk.steps, false, &PassStep::is_compared))
    text += fmt::format(", and {} could not be compared", unread);
  if (walk.first_errors != 0) text += "; `check` finds fault with the first dump already";
  const PassStep* broken = FirstBroken(walk);
  if (broken == nullptr) return text + "; none brings a new error\n";
  return fmt::format("{}\nthe first new {} comes from {}\n", text,
                     HasErrors(broken->new_errors) ? "error" : "bug", Show(Title(*broken)).text);
}

}  // namespace

std::string RenderText(const PassWalk& walk, const compare::Style& style) {
  if (walk.dumps == 0) return {};
  std::string text;
  for (const PassStep& step : walk.steps) {
    text += Styled("=== " + Show(Title(step)).text, "1;35", style.colour) + '\n';
    if (!step.is_compared) text += "it cannot be read whole, so it is not compared\n";
    if (step.restores)
      text += fmt::format("it brings back functions of dump {}, {}\n", *step.restores,
                          step.comparison.empty() ? "unchanged" : "and is compared with that");
    text += compare::RenderText(step.comparison, style);
    const bool is_brief = style.detail == compare::Detail::kBrief;
    text += (is_brief ? RenderConcise : tvmscript::RenderText)(step.new_errors, style.colour);
    if (!text.ends_with("\n\n")) text += '\n';
  }
  return text + Verdict(walk);
}

std::string RenderJson(const PassWalk& walk) {
  Json document;
  document["dumps"] = walk.dumps;
  const PassStep* broken = FirstBroken(walk);
  document["first_new_error"] = broken != nullptr ? Json(broken->label.index) : Json();
  Json& steps = document["steps"] = Json::array();
  for (const PassStep& step : walk.steps) {
    Json& record = steps.emplace_back();
    record["dump"] = step.label.index;
    record["pass"] = step.pass.empty() ? Json() : Json(step.pass);
    record["filename"] = step.file;
    record["row"] = step.label.row;
    record["compared"] = step.is_compared;
    record["restores"] = step.restores ? Json(*step.restores) : Json();
    record["changes"] = Json::parse(compare::RenderJson(step.comparison));
    record["new_errors"] = Json::parse(tvmscript::RenderJson(step.new_errors));
  }
  return document.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tvmscript::workspace
