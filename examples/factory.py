# A kernel whose size and dtype come from the function around it.
#
#   tvmscript check examples/factory.py
#   tvmscript print examples/factory.py -D n=128 -D dtype=float16
from tvm.script import tirx as T


def make_row_sum(n, dtype):
    @T.prim_func(s_tir=True)
    def row_sum(A: T.Buffer((n, n), dtype), total: T.Buffer((n,), dtype)):
        for i, k in T.grid(n, n):
            with T.sblock("sum"):
                vi, vk = T.axis.remap("SR", [i, k])
                with T.init():
                    total[vi] = T.cast(0, dtype)
                total[vi] += A[vi, vk]

    return row_sum
