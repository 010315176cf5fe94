#pragma once

#include "tvmscript/dialect/version.h"
#include "tvmscript/ir/module.h"

namespace tvmscript::dialect {

/// `T.target(description, host)`, with the defaults of its kind filled in. A description is a
/// `String` (a kind, a tag, or in 0.23 a command line), a `Map` or a `Target`; `host` may be null.
ir::Ref<ir::Target> MakeTarget(const ir::Object& description, const ir::Object* host,
                               Version version);

/// The dict that says what a command line of 0.23, such as `cuda -arch=sm_80`, does.
ir::Map ReadTargetCommandLine(std::string_view text);

}  // namespace tvmscript::dialect
