"""A well-typed call of each Relax operator, as a template.

`<f a b 3>` is a tensor: its dtype, then its extents. The dtype is `f` (the call's float), `i` (its
integer), `n` (either) or a name. A letter is an extent, the same throughout the call; lower-case
ones may be symbolic. `*` is up to two leading extents. `{x|y}` is one of its choices, and `$a` is
the extent `a`.
"""

from __future__ import annotations

AXIS = "{0|1|-1|-2}"
DTYPE = '{"float32"|"float16"|"int32"}'
MAYBE_DTYPE = '{|, dtype="float16"|, dtype="int64"}'
OUT_DTYPE = '{|, out_dtype="float32"}'
KEEPDIMS = "{|, keepdims=True}"
PAIR = "{<# * a b>, <# * a b>|<# * a b>, <# b>|<# a 1>, <# 1 b>|<#>, <# a>}"
WINDOW = "{|, strides=2}{|, padding=1}{|, dilation=2}"
POOL = "pool_size={1|2|3}" + WINDOW + "{|, ceil_mode=True}"
QUANTIZE = '{<float32 b>, <int8 b>|<float32>, <int8>}, axis={1|-1}, out_dtype="#"'
ATTENTION = "<f a s H D>, <f a t H D>, <f a t H e>"
LOSS = '<f a C>, <int64 a>{|, <f C>}, reduction={"mean"|"sum"|"none"}'
RESULT = 'R.Tensor((2, 3), "float32")'
SPREAD = 'R.DTensor((8, 6), "float32", "mesh[0]", "R")'

ARGUMENTS = {
    "abs negative sign square ceil floor round trunc isfinite isinf isnan nn.relu flatten "
    "nonzero shape_of size ccl.broadcast_from_worker0 builtin.stop_lift_params grad.no_grad "
    "memory.ensure_zero_offset": "<n * a>",
    "acos acosh asin asinh atan atanh cos cosh erf exp log rsqrt sigmoid sin sinh sqrt tan tanh "
    "nn.gelu nn.gelu_tanh nn.selu nn.silu": "<f * a>",
    "add subtract multiply divide floor_divide mod floor_mod power maximum minimum equal "
    "not_equal less less_equal greater greater_equal": PAIR.replace("#", "n"),
    "atan2 log_add_exp": PAIR.replace("#", "f"),
    "bitwise_and bitwise_or bitwise_xor left_shift right_shift": PAIR.replace("#", "i"),
    "logical_and logical_or logical_xor": PAIR.replace("#", "bool"),
    "bitwise_not": "<i * a>",
    "logical_not": "<bool * a>",
    "where": "<bool a 1>, " + PAIR.replace("#", "n"),
    "ewise_fma": "<n a b>, <n a b>, <n a b>",
    "clip": "<n * a>, {0|-1.5}, 6",
    "astype": f"<n * a>, {DTYPE}",
    "wrap_param": f"R.const(1.5), {DTYPE}",
    # Reductions and searches.
    "sum prod max min mean std variance": "<n * a b>{|, axis=0|, axis=[-1]|, axis=[0, 1]}"
    + KEEPDIMS,
    "argmax argmin median": "<n * a b>{|, axis=0|, axis=-1}" + KEEPDIMS,
    "cumsum cumprod": "<n * a b>{|, axis=0|, axis=-1}" + MAYBE_DTYPE + "{|, exclusive=True}",
    "sort argsort": f"<n * a b>, axis={AXIS}" + "{|, descending=True}",
    "topk": f"<n * a B>, k={{1|2}}, axis={AXIS}" + ', ret_type={"both"|"values"|"indices"}',
    "unique": "<n a b>{|, return_index=True}{|, return_inverse=True}"
    "{|, return_counts=True}{|, axis=1}",
    "bucketize": "<f * a>, <f b>{|, out_int32=True}{|, right=True}",
    # Creation.
    "ones zeros": f"($a, $b), {DTYPE}",
    "ones_like zeros_like": "<n * a>" + MAYBE_DTYPE,
    "full": "($a, 2), <n>" + MAYBE_DTYPE,
    "full_like": "<n * a>, <n>" + MAYBE_DTYPE,
    "arange": '{10|1, 10, 2|0, $a|0.5, 4.0, 0.5}{|, dtype="float32"}',
    "eye": "$a{|, $b}{|, k=1}",
    "eye_like": "<n a b>{|, k=1}" + MAYBE_DTYPE,
    "hamming_window": '$A, {True|False}, 0.54, 0.46, "float32"',
    "tril triu": "<n * a b>{|, k=1|, k=-1}",
    "one_hot": "<i * a>, R.prim_value(1), R.prim_value(0), $B{|, axis=0}",
    # Shapes and indices.
    "reshape": "<n a b 4>, {($a, $b * 4)|(-1, 2)|($a * $b, 2, 2)|(0, -1)}",
    "permute_dims": "<n a b c>{|, [1, 0, 2]|, [-1, 0, 1]}",
    "expand_dims": "<n * a>, {0|-1|[0, 2]}",
    "squeeze": "<n a 1 b 1>{|, 1|, [1, -1]}",
    "broadcast_to": "<n {a|1} b>, {($a, $b)|(2, $a, $b)}",
    "concat": "(<n a b>, <n c b>{|, <n 1 b>}), axis={0|-2}",
    "stack": "(<n a b>, <n a b>), axis={0|2|-1}",
    "split": "<n a b>, {2|3|[1]|[1, 3]}, axis=" + AXIS,
    "flip": "<n a b>, " + AXIS,
    "repeat": "<n a b>, {1|3}{|, axis=0|, axis=-1}",
    "tile": "<n a b>, {2|[2, 3]|[2, 1, 3]}",
    "meshgrid": '(<n a>, <n b>), {"ij"|"xy"}',
    "collapse_sum_like": "<f a b>, <f {b|a 1}>",
    "collapse_sum_to": "<f a b>, {($b,)|($a, 1)}",
    "layout_transform": "<n a 8>, {lambda i, j: (j, i)|lambda i, j: (i, j // 4, j % 4)}",
    "reverse_sequence": "<n a b>, <i a>",
    "take": "<n a b>, <i * c>, axis=" + AXIS + '{|, mode="clip"}',
    "strided_slice": "<n a b>, {[0], [0], [2]|[1], [-1], [0], [-1]|"
    "[0, 1], [1, 0], [$a, 99], [1, 2]}{|, assume_inbound=True}",
    "dynamic_strided_slice": "<n a b>, <int64 2>, <int64 2>, <int64 2>",
    "gather_elements": "<n a b>, <i a c>, axis={1|-1}",
    "gather_nd": "<n a b c>, <int64 {d 1|d 2|d e 3}>",
    "index_tensor": "<n a b c>, {(<i d>,)|(<i d 1>, <i e>)}",
    "index_put": "<n a b>, (<i c>, <i c>), <n c>{|, accumulate=True}",
    "scatter_elements": '<n a b>, <i c d>, <n c d>{|, axis=1}{|, reduction="add"}',
    "scatter_nd": '<n a b>, <i c 1>, <n c b>{|, reduction="add"}',
    "slice_scatter": "<n a 8>, <n a 3>, 0, 6, 2, axis=1",
    "shape_to_tensor": "R.shape([$a, 2])",
    "tensor_to_shape": "<int64 3>",
    # Linear algebra and networks.
    "matmul": "{<n * a b>, <n b c>|<n b>, <n * b c>|<n a b>, <n b>|<n d 1 a b>, <n e b c>}"
    + OUT_DTYPE,
    "outer": "<n a>, <n b>",
    "einsum": '{(<f a b>, <f b c>), "ij,jk->ik"|(<f a a>,), "ii"|(<f * a>, <f a>), "...i,i->..."}',
    "nn.softmax nn.log_softmax": "<f * a b>, axis=" + AXIS,
    "nn.leakyrelu": "<f * a>{|, alpha=0.2}",
    "nn.softplus": "<f * a>{|, beta=2.0}",
    "nn.prelu": "<f a b>, <f b>",
    "nn.dropout": "<f * a>{|, rate=0.1}",
    "nn.batch_flatten": "<n * a b>",
    "nn.pad": '<f a b>, {[0, 0, 1, 1]|[1, 2, 3, 4]}{|, pad_mode="reflect"|, pad_value=1.0}',
    "nn.pixel_shuffle": "<f a 8 h w>, 2",
    "nn.batch_norm": "<f a c h>, <f c>, <f c>, <f c>, <f c>, axis={1|-2}{|, training=False}",
    "nn.layer_norm": "<f a b c>, {<f c>, <f c>, axes=-1|<f b c>, <f b c>, axes=[1, 2]}",
    "nn.rms_norm": "<f * a b>, <f b>{|, epsilon=1e-06}",
    "nn.group_norm": "<f a 4 h>, <f 4>, <f 4>, num_groups=2, channel_axis=1, axes=[2]",
    "nn.instance_norm": "<f a c h w>, <f c>, <f c>, channel_axis=1, axes=[2, 3]",
    "nn.conv1d": "<f a c w>, <f o c 3>" + WINDOW + OUT_DTYPE,
    "nn.conv2d": "{<f a c h w>, <f o c 3 3>|<f a 4 h w>, <f 8 2 1 3>, groups=2|"
    '<f a h w c>, <f 3 3 c o>, data_layout="NHWC", kernel_layout="HWIO"}' + WINDOW + OUT_DTYPE,
    "nn.conv3d": "<f a c d h w>, <f o c 3 1 3>" + WINDOW,
    "nn.conv1d_transpose": "<f a c w>, <f c o 3>" + WINDOW,
    "nn.conv2d_transpose": "<f a c h w>, <f c o 3 3>{|, strides=2, output_padding=1}{|, padding=1}",
    "nn.conv3d_transpose": "<f a c d h w>, <f c o 3 3 3>" + WINDOW,
    "nn.max_pool1d nn.avg_pool1d": "<f a c w>, " + POOL,
    "nn.max_pool2d nn.avg_pool2d": "<f a c h w>, " + POOL + '{|, layout="NHWC"}',
    "nn.max_pool3d nn.avg_pool3d": "<f a c d h w>, " + POOL,
    "nn.adaptive_avg_pool1d": "<f a c w>{|, 2}",
    "nn.adaptive_avg_pool2d": '<f a c h w>{|, 1|, (2, 3)}{|, out_layout="NHWC"}',
    "nn.adaptive_avg_pool3d": "<f a c d h w>{|, 2}",
    "nn.attention": ATTENTION + '{|, <f a H s t>}{|, causal_mask="TopLeft"}',
    "nn.attention_bias": ATTENTION + ", <f a H s t>",
    "nn.attention_var_len": "<f 1 s H D>, <f 1 t H D>, <f 1 t H e>, <int32 b>, <int32>",
    "nn.cross_entropy_with_logits": "{<f a b>, <f a b>|<f a>, <f a>}",
    "nn.nll_loss": LOSS,
    "quantize": "<float32 a b>, " + QUANTIZE.replace("#", "int8"),
    "dequantize": "<int8 a b>, " + QUANTIZE.replace("#", "float32"),
    "multinomial_from_uniform": "<f a b>, <f c 1>, <i c 1>",
    "grad.max_pool2d_backward grad.avg_pool2d_backward": "<f a c h w>, <f a c h w>",
    "grad.nll_loss_backward": "<f>, " + LOSS,
    "grad.take_backward": "<f a c>, <f a b>, <i c>, axis=1",
    "grad.start_checkpoint grad.end_checkpoint": "<f * a>",
    # Images.
    "image.resize2d": '<f a c h w>, {8|(4, $b)}{|, layout="NHWC"}{|, method="cubic"}' + OUT_DTYPE,
    "image.resize3d": "<f a c d h w>, (2, 4, $b)",
    "image.grid_sample": "<f a c h w>, <f a d e 2>",
    "image.affine_grid": "<f a 2 3>, (4, $b)",
    "vision.roi_align vision.roi_pool": "<f a c h w>, <f b 5>, (2, 3), 0.5",
    "vision.get_valid_counts": "<f a b 6>, 0.5",
    "vision.non_max_suppression": "<f a b 6>, <int32 a>, <int32 a b>{|, return_indices=False}",
    "vision.all_class_non_max_suppression": "<f a b 4>, <f a c b>, <int64>, <f>, <f>",
    "vision.multibox_transform_loc": "<f a c 5>, <f a 20>, <f 1 5 4>",
    # Workers, memory and foreign calls.
    "ccl.allreduce": '<n * a>{|, "max"}',
    "ccl.allgather": "<n a b>, 2",
    "ccl.scatter_from_worker0": "<n 8 b>, 2",
    "memory.view": '<float32 4 6>{|, shape=[24]|, dtype="int32"|, [2, 6], relative_byte_offset=48}',
    "builtin.alloc_tensor": f"R.shape([$a, 2]), {DTYPE}, 0",
    "memory.alloc_storage": f'R.shape([$a]), 0, "global", {DTYPE}',
    "memory.alloc_tensor vm.alloc_tensor": f"R.null_value(), 0, R.shape([$a, 2]), {DTYPE}",
    "vm.alloc_storage": f"R.shape([$a]), 0, {DTYPE}",
    "memory.kill_tensor memory.kill_storage vm.kill_object print": "<n a>",
    "assert_op": '<bool>{|, format="failed"}',
    "call_dps_packed": f'"extern", (<n a>, <n b>), {{{RESULT}|[{RESULT}, {RESULT}]}}',
    "call_packed call_pure_packed": f'"extern", <n a>, ty_args={{{RESULT}|R.Any}}',
    "call_inplace_packed": f'"extern", <float32 2 3>, inplace_indices=0, ty_args={RESULT}',
    "call_builtin_with_ctx": f'"extern", (<n a>,), ty_args={RESULT}',
    "invoke_closure invoke_pure_closure": f"R.null_value(), (<n a>,), ty_args={RESULT}",
    "make_closure": "Module.same, (<float32 a b>,)",
    "call_py_func": f'"helper", <n a>, out_ty={RESULT}',
    "call_tir": f"Module.copy, (<float32 2 3>,), {RESULT}",
    "call_tir_with_grad": f'Module.copy, (<float32 2 3>,), {RESULT}, te_grad_name="slope"',
    "call_tir_inplace": f"Module.copy, (<float32 2 3>, <float32 2 3>), [{{0|1}}], {RESULT}",
    "vm.call_tir_dyn": "Module.copy, (<float32 2 3>, <float32 2 3>, R.shape([$a]))",
    # These have no function of their own.
    "emit_with_ty": '{"relax.inspect.tensor_ndim"|"relax.inspect.tensor_dtype_code"|'
    '"relax.inspect.tensor_dtype_bits"|"relax.inspect.tensor_dtype_lanes"|'
    '"relax.inspect.tensor_byte_offset"|"relax.inspect.tensor_elem_offset"}, (<n * a>,)',
    "emit_with_type": '{"relax.inspect.tensor_shape_i"|"relax.inspect.tensor_stride_i"}, '
    "(<n a b>, R.prim_value({0|1}))",
    # Devices. `spread` is a distributed tensor.
    "to_vdevice": '<n * a>, {"cuda"|"cuda:0"}',
    "hint_on_device": "<n * a>, R.device({1|2}, 0)",
    "dist.annotate_sharding": '<n a b>, "mesh[0]", {"R"|"S[0]"|"S[1]"}',
    "dist.redistribute": 'spread, "mesh[0]", {"R"|"S[0]"|"S[1]"}',
    "dist.redistribute_replica_to_shard": "{<n 8 b>|spread}, 2, 0",
    "dist.call_tir dist.call_tir_local_view": f"Module.fill, (spread,), {SPREAD}",
}

IMPURE = {"print", "assert_op", "call_packed", "call_builtin_with_ctx", "invoke_closure"}
IMPURE |= {"memory.kill_tensor", "memory.kill_storage", "vm.kill_object", "vm.call_tir_dyn"}

OPERATORS = [(name, call) for names, call in ARGUMENTS.items() for name in names.split()]
