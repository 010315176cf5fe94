# Three mistakes, which one run reports: tvmscript check examples/mistakes.py
from tvm.script import ir as I
from tvm.script import relax as R
from tvm.script import tirx as T


@I.ir_module
class Net:
    @T.prim_func
    def double(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
        for i in range(8):
            B[i] = A[j] * T.float32(2)

    @R.function
    def main(x: R.Tensor((8,), "float32")):
        cls = Net
        y = R.call_tir(cls.doubel, (x,), out_ty=R.Tensor((8,), "float32"))
        z = R.call_tir(double, (y,), out_ty=R.Tensor((8,), "float32"))
        return z
