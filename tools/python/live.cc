// The decorators' side of the evaluator. What a request does to a Python object is in _live.py.

#include <algorithm>
#include <array>

#include "datum.h"
#include "tvmscript/base/fail.h"
#include "tvmscript/base/stack.h"
#include "tvmscript/eval/detect_version.h"
#include "tvmscript/library/scripts.h"

namespace tvmscript::python {
namespace {

using eval::Datum;
using eval::Request;

constexpr auto kActions =
    std::to_array<std::string_view>({"call", "attribute", "item", "operator", "iterate", "truth",
                                     "node", "parameters", "text", "look_up", "names"});
static_assert(kActions.size() == static_cast<size_t>(Request::Action::kNames) + 1);

/// A file of the running program.
struct LiveFile {
  LiveFile(std::string name, std::string text)
      : source(std::make_shared<Source>(std::move(name), std::move(text))) {
    struct Parsed {
      std::shared_ptr<const Source> source;
      syntax::Tree tree;
    };
    const auto parsed = std::make_shared<Parsed>(Parsed{source, syntax::Parse(*source)});
    tree = {parsed, &parsed->tree};
    Diagnostics conflicts;
    options.version = eval::DetectVersions(*tree, conflicts).last;
    options.is_between_releases = !conflicts.empty();
  }

  /// `version` is the release that the file is read as, or None for its own.
  [[nodiscard]] eval::LiveOptions OptionsFor(nb::handle version) const {
    return version.is_none() || ToVersion(version) == options.version
               ? options
               : eval::LiveOptions{ToVersion(version)};
  }

  std::shared_ptr<const Source> source;
  std::shared_ptr<const syntax::Tree> tree;
  eval::LiveOptions options;
};

/// The evaluation that has called the Python code that this thread is running.
struct Caller {
  eval::Session* session = nullptr;
  Exchange* exchange = nullptr;
};
thread_local Caller caller;

class PythonHost final : public eval::LiveHost {
 public:
  explicit PythonHost(Provenance provenance) : exchange(std::move(provenance)) {}

  Datum Answer(Request& request, eval::Session& session) override {
    const GilHeld acquired;
    const auto restore = [](Caller* outer) { caller = *outer; };
    Caller outer = std::exchange(caller, {&session, &exchange});
    const std::unique_ptr<Caller, decltype(restore)> at_return(&outer, restore);
    try {
      return Ask(request);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw;
      if (!cause) cause = nb::borrow(error.value());
      const nb::object describe = MemberOf("tvmscript._live", "describe");
      throw Error(codes::kInvalidCall, ToText(Call(describe, error.value())));
    }
  }

  /// Runs the evaluator, which may take other threads' turns and call Python.
  void Run(const std::function<void()>& work) {
    const GilReleased released;
    RunOnLargeStack(work);
  }

  Exchange exchange;
  /// The first exception that Python raised.
  nb::object cause;

 private:
  Datum Ask(Request& request) {
    nb::list operands;
    nb::list keywords;
    for (const Datum& operand : request.operands) operands.append(exchange.ToObject(operand));
    for (const std::string& keyword : request.keywords) keywords.append(ToString(keyword));
    const nb::object answer = Call(MemberOf("tvmscript._live", "answer"),
                                   ToString(kActions[static_cast<size_t>(request.action)]),
                                   ToString(request.name), operands, keywords);
    for (size_t i = 0; request.action == Request::Action::kCall && i < operands.size(); ++i) {
      const nb::handle operand = operands[i];
      if (PyList_Check(operand.ptr()) || PyDict_Check(operand.ptr()))
        request.operands[i] = exchange.ToDatum(operand);
    }
    return exchange.ToDatum(answer);
  }
};

/// From `(action, name, operands, keywords)`.
Request ToRequest(Exchange& exchange, const nb::tuple& parts) {
  const auto action = std::ranges::find(kActions, ToText(parts[0])) - kActions.begin();
  if (action == std::ssize(kActions))
    Fail(codes::kInvalidCall, "`{}` is no action", ToText(parts[0]));
  Request request{static_cast<Request::Action>(action), ToText(parts[1]), {}, {}};
  for (const nb::handle operand : parts[2]) request.operands.push_back(exchange.ToDatum(operand));
  for (const nb::handle keyword : parts[3]) request.keywords.push_back(ToText(keyword));
  return request;
}

nb::object PerformInSession(const nb::tuple& parts) {
  const Caller current = caller;
  if (current.session == nullptr) Fail(codes::kInvalidCall, "no definition is being built");
  return current.exchange->ToObject(current.session->Perform(ToRequest(*current.exchange, parts)));
}

/// In the operands' release; else in `version`, which the result then has unless it is the newest.
nb::object PerformAlone(const nb::tuple& parts, nb::handle version) {
  const dialect::Version fallback = ToVersion(version);
  PythonHost host({fallback != dialect::kNewest ? std::optional(fallback) : std::nullopt});
  const Request request = ToRequest(host.exchange, parts);
  const dialect::Version chosen = host.exchange.provenance().version.value_or(fallback);
  Datum result;
  host.Run([&] { result = eval::PerformAlone(request, host, chosen); });
  return host.exchange.ToObject(result);
}

Opaque Defer(const nb::tuple& parts) {
  Exchange exchange({dialect::kNewest});
  Datum datum{ToRequest(exchange, parts)};
  return {std::move(datum), exchange.provenance()};
}

/// The newest first.
nb::list Releases() {
  nb::list names;
  for (int release = static_cast<int>(dialect::kNewest);
       release >= static_cast<int>(dialect::kOldest); --release)
    names.append(ToString(Name(static_cast<dialect::Version>(release))));
  return names;
}

nb::object FindCode(const LiveFile& file, nb::handle name, uint32_t row, nb::handle names) {
  const syntax::Node* statement = eval::FindDefinition(*file.tree, ToText(name), row);
  if (statement == nullptr) return nb::none();
  return nb::cast(Opaque{{eval::LiveCode{file.tree, statement, Share(names)}}, {}});
}

bool IsInModule(const LiveFile& file, const Opaque& code) {
  PythonHost host({});
  bool result = false;
  host.Run([&] {
    result = eval::IsInModule(std::get<eval::LiveCode>(code.datum.value), host, file.options);
  });
  return result;
}

/// If it throws, `causes` gets the exception of a helper that failed.
Node Define(const LiveFile& file, nb::handle decorator, const Opaque& code, nb::handle version,
            nb::list causes) {
  const eval::LiveOptions options = file.OptionsFor(version);
  PythonHost host({options.version, file.source});
  const Datum chosen = host.exchange.ToDatum(decorator);
  eval::Result result;
  host.Run([&] {
    result = eval::EvaluateLive(chosen, std::get<eval::LiveCode>(code.datum.value), host, options);
  });
  if (host.cause) causes.append(host.cause);
  const auto trees =
      std::make_shared<std::vector<std::shared_ptr<const syntax::Tree>>>(host.exchange.trees());
  return {WholeDefinition(std::move(result), file.source, trees).Take(),
          host.exchange.provenance()};
}

}  // namespace

void BindLive(nb::module_& module) {
  const std::array slots{PyType_Slot{Py_tp_traverse, reinterpret_cast<void*>(TraverseOpaque)},
                         PyType_Slot{}};
  const nb::class_<Opaque> opaque(module, "Opaque", nb::type_slots(slots.data()));
  nb::class_<LiveFile>(module, "LiveFile")
      .def("__init__",
           [](LiveFile* self, nb::handle name, nb::handle source) {
             std::string filename = ToText(name);
             std::string text = ToText(source);
             const GilReleased released;
             RunOnLargeStack([&] { new (self) LiveFile(std::move(filename), std::move(text)); });
           })
      .def_prop_ro("version",
                   [](const LiveFile& file) { return ToString(Name(file.options.version)); });
  Def(module, "releases", Releases);
  Def(module, "find_code", FindCode);
  Def(module, "is_in_module", IsInModule);
  Def(module, "define", Define);
  Def(module, "builtin", [](nb::handle path) { return Opaque{{eval::BuiltinName{ToText(path)}}}; });
  Def(module, "in_session", [] { return caller.session != nullptr; });
  Def(module, "perform_in_session", PerformInSession);
  Def(module, "perform_alone", PerformAlone);
  Def(module, "defer", Defer);
}

}  // namespace tvmscript::python
