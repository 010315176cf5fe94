#pragma once

#include <string>
#include <string_view>

#include "tvmscript/ir/value.h"

/// Binary data as text. The decoders throw `Error` for bad input.
namespace tvmscript::json {

std::string EncodeBase64(std::string_view bytes);
std::string DecodeBase64(std::string_view text);

/// TVM's file format for one tensor, in Base64.
std::string EncodeTensor(const ir::Tensor& tensor);
ir::Ref<ir::Tensor> DecodeTensor(std::string_view text);

}  // namespace tvmscript::json
