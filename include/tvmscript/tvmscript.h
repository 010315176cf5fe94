#pragma once

/// The whole object API. docs/cpp.md describes it.

#include "tvmscript/ir/layout.h"
#include "tvmscript/ir/module.h"
#include "tvmscript/ir/relax.h"
#include "tvmscript/ir/runtime.h"
#include "tvmscript/ir/stmt.h"
#include "tvmscript/ir/tirx.h"
#include "tvmscript/library/analysis.h"
#include "tvmscript/library/convert.h"
#include "tvmscript/library/edit.h"
#include "tvmscript/library/function.h"
#include "tvmscript/library/node.h"
#include "tvmscript/library/scripts.h"
#include "tvmscript/library/text.h"
#include "tvmscript/library/traverse.h"
