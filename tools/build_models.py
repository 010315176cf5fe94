"""Build models with TVM 0.27, and write their text at several stages of compilation.

They are input for tools/benchmark.py. Run this with the Python that has TVM.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any, Callable

import tvm
from tvm import relax
from tvm.relax import op, transform
from tvm.s_tir import dlight


class Network:
    """One function under construction, whose weights become parameters as they are asked for."""

    def __init__(self) -> None:
        self.builder = relax.BlockBuilder()
        self.parameters: list[Any] = []

    def tensor(self, *shape: Any) -> Any:
        name = f"p{len(self.parameters)}"
        self.parameters.append(relax.Var(name, relax.TensorType(shape, "float32")))
        return self.parameters[-1]

    def dense(self, x: Any, inputs: int, outputs: int) -> Any:
        return op.add(op.matmul(x, self.tensor(inputs, outputs)), self.tensor(outputs))

    def convolution(self, x: Any, inputs: int, outputs: int, size: int, stride: int = 1) -> Any:
        weight = self.tensor(outputs, inputs, size, size)
        y = op.nn.conv2d(x, weight, strides=stride, padding=size // 2)
        return op.add(op.multiply(y, self.tensor(outputs, 1, 1)), self.tensor(outputs, 1, 1))

    def build(self, forward: Callable[[Network, int], Any], layers: int) -> Any:
        result = forward(self, layers)
        with self.builder.function("main", self.parameters):
            with self.builder.dataflow():
                output = self.builder.emit_output(result)
            self.builder.emit_func_output(output)
        return self.builder.get()


def perceptron(net: Network, layers: int) -> Any:
    """Its batch size is symbolic, and no two layers have the same width."""
    width = 256
    x = net.tensor(tvm.tirx.Var("batch", "int64"), width)
    for layer in range(layers):
        activation = (op.nn.gelu, op.nn.silu, op.tanh)[layer % 3]
        x = activation(net.dense(x, width, width + 32))
        width += 32
        x = op.nn.layer_norm(x, net.tensor(width), net.tensor(width), axes=[-1])
    return op.nn.softmax(net.dense(x, width, 10))


def residual_network(net: Network, layers: int) -> Any:
    channels = 16
    x = net.convolution(net.tensor(1, 3, 224, 224), 3, channels, size=7, stride=2)
    x = op.nn.max_pool2d(op.nn.relu(x), pool_size=3, strides=2, padding=1)
    for layer in range(layers):
        wider, stride = channels + 8, 2 if layer % 8 == 7 else 1
        y = op.nn.relu(net.convolution(x, channels, wider, size=3, stride=stride))
        y = net.convolution(y, wider, wider, size=3)
        x = op.nn.relu(op.add(y, net.convolution(x, channels, wider, size=1, stride=stride)))
        channels = wider
    return net.dense(op.mean(x, axis=[2, 3]), channels, 1000)


def stages() -> dict[str, list[Any]]:
    """The passes that lead from each stage to the next."""
    schedules = dlight.gpu.Matmul(), dlight.gpu.GeneralReduction(), dlight.gpu.Fallback()
    return {
        "graph": [],
        "legalized": [transform.LegalizeOps()],
        "fused": [transform.AnnotateTIROpPattern(), transform.FuseOps(), transform.FuseTIR()],
        "scheduled": [dlight.ApplyDefaultSchedule(*schedules)],
        "planned": [
            transform.ToNonDataflow(),
            transform.RemovePurityChecking(),
            transform.CallTIRRewrite(),
            transform.StaticPlanBlockMemory(),
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layers", type=int, default=32)
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    for forward in (perceptron, residual_network):
        module = Network().build(forward, options.layers)
        for number, (stage, passes) in enumerate(stages().items(), 1):
            with tvm.target.Target("nvidia/nvidia-a100"):
                module = tvm.transform.Sequential(passes)(module)
            path = options.folder / f"{forward.__name__}_{number}_{stage}.py"
            path.write_text(module.script() + "\n")
            print(f"{path}: {path.stat().st_size / 1e3:,.0f} KB", flush=True)


if __name__ == "__main__":
    main()
