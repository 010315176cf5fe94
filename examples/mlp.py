# Printing fills in every type, for any batch size: tvmscript print examples/mlp.py
from tvm.script import ir as I
from tvm.script import relax as R


@I.ir_module
class MLP:
    @R.function
    def main(
        x: R.Tensor(("batch", 784), "float32"),
        w1: R.Tensor((784, 128), "float32"),
        b1: R.Tensor((128,), "float32"),
        w2: R.Tensor((128, 10), "float32"),
    ):
        with R.dataflow():
            hidden = R.nn.relu(R.matmul(x, w1) + b1)
            scores = R.nn.softmax(R.matmul(hidden, w2))
            R.output(scores)
        return scores
