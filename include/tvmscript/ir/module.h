#pragma once

#include <string>
#include <string_view>

#include "tvmscript/ir/expr.h"
#include "tvmscript/ir/value.h"

/// A module, and the devices that it describes.
namespace tvmscript::ir {

/// `T.target({"kind": "cuda", ...})`, with every default filled in.
struct Target : Object {
  static constexpr KindRange kKinds{Kind::kTarget};
  /// Plain data, as it prints; `host` is a nested map.
  Ref<Map> config;
  static void Fields(auto& list) { list.Field("config", &Target::config); }
  [[nodiscard]] const std::string& kind_name() const { return config->Get<String>("kind")->value; }
};

/// `I.vdevice("cuda", 0, "global")`
struct VDevice : Object {
  static constexpr KindRange kKinds{Kind::kVDevice};
  Ref<Target> target;  ///< May be null.
  int64_t vdevice_id = 0;
  std::string memory_scope;
  static void Fields(auto& list) {
    list.Field("target", &VDevice::target)
        .Field("vdevice_id", &VDevice::vdevice_id)
        .Field("memory_scope", &VDevice::memory_scope);
  }
};

/// `R.device_mesh((2, 2), I.Range(0, 4))`
struct DeviceMesh : Object {
  static constexpr KindRange kKinds{Kind::kDeviceMesh};
  std::vector<int64_t> shape;
  std::vector<int64_t> device_ids;
  Ref<Range> device_range;  ///< Null if the ids were listed.
  static void Fields(auto& list) {
    list.Field("shape", &DeviceMesh::shape)
        .Field("device_ids", &DeviceMesh::device_ids)
        .Field("device_range", &DeviceMesh::device_range);
  }
};

/// `"S[0], R"`: for each dimension of a mesh, the tensor axis that it shards, or `kReplica`.
struct Placement : Object {
  static constexpr KindRange kKinds{Kind::kPlacement};
  static constexpr int64_t kReplica = -1;
  std::vector<int64_t> dim_specs;
  static void Fields(auto& list) { list.Field("dim_specs", &Placement::dim_specs); }
};

/// `I.dummy_global_info()`
struct DummyGlobalInfo : Object {
  static constexpr KindRange kKinds{Kind::kDummyGlobalInfo};
};

/// `@I.ir_module`. `globals[i]` names `functions[i]`, and both are sorted by name.
struct IRModule : Object {
  static constexpr KindRange kKinds{Kind::kIRModule};
  List<GlobalVar> globals;
  List<BaseFunc> functions;
  Ref<Map> attrs;         ///< Null if there are none.
  Ref<Map> global_infos;  ///< Likewise; each value is an `Array`.
  static void Fields(auto& list) {
    list.Field("globals", &IRModule::globals)
        .Field("functions", &IRModule::functions)
        .Field("attrs", &IRModule::attrs)
        .Field("global_infos", &IRModule::global_infos);
  }

  /// Null if the module has no such function.
  [[nodiscard]] const BaseFunc* Find(std::string_view name) const;
};

}  // namespace tvmscript::ir
