"""One large module on several threads: everything that is written is as on one."""

from __future__ import annotations

from typing import Any

from program import Outcome, ProgramTest, main

HEAD = """\
n = TypeVar("n")
m = TypeVar("m")
@I.ir_module
class Module:
    I.module_attrs({"name": "net"})
    outside = R.ExternFunc("outside")

"""
# The comment makes the module large enough for three threads, and costs no time.
KERNEL = (
    """\
    @T.prim_func(private=True, s_tir=True)
    def f{index:02}(A: T.Buffer(({size},), "float32"), B: T.Buffer(({size},), "float32")):
        for i in range({size}):
            with T.sblock("b"):
                v{index} = T.axis.spatial({size}, i)
                B[v{index}] = A[v{index}] + T.float32({index})
        {extra}
"""
    + f"        # {'é' * 4000}\n\n"
)
MAIN = """\
    @R.function
    def main(x: R.Tensor((n,), "float32")):
        cls = Module
        y = R.call_tir(cls.f37, (x,), out_ty=R.Tensor((n,), "float32"))
        kernels = (cls.f02, cls.f21)
        {extra}
        return y
"""


def module(extras: dict[Any, str] | None = None) -> str:
    """`extras` are further statements, for the kernels by number and for `main`."""
    extra = (extras or {}).get
    kernels = (
        KERNEL.format(index=i, size="m" if i == 25 else "n", extra=extra(i, "")) for i in range(40)
    )
    return HEAD + "".join(kernels) + MAIN.format(extra=extra("main", ""))


class Threads(ProgramTest):
    def same(self, text: str, *command: str) -> Outcome:
        self.write("module.py", text)
        alone, *shared = (
            self.call(*(command or ["print"]), f"--jobs={jobs}", "module.py") for jobs in (1, 2, 3)
        )
        for outcome in shared:
            self.assertTrue(outcome == alone, f"{outcome.err}\n{alone.err}")
        return alone

    def prints(self, text: str, *options: str) -> str:
        status, out, err = self.same(text, "print", *options)
        self.assertEqual((status, err), (0, ""))
        return out

    def test_text_and_json_are_the_same(self) -> None:
        self.assertEqual(self.prints(module()).count("@T.prim_func"), 40)
        self.prints(module(), "--line-numbers", "--type-params", "--imports")
        self.assertIn("T.float32(21.0)", self.prints(module(), "--name=f21"))
        for form in ("tree", "tvm"):
            self.assertEqual(self.same(module(), "dump", f"--format={form}").status, 0)

    def test_a_variable_gives_way_to_a_name_that_another_function_needs(self) -> None:
        extras = {
            1: 'T.func_attr({"most": float("inf")})',
            39: "for float in range(2): B[float] = 0",
        }
        self.assertIn("for float_1 in range(2)", self.prints(module(extras)))

    def test_line_ends_change_nothing(self) -> None:
        self.assertEqual(self.prints(module().replace("\n", "\r\n")), self.prints(module()))

    def test_a_string_may_look_like_the_start_of_a_function(self) -> None:
        decoy = '"""\n\n    @T.prim_func\n    def g(): pass\n' + " " * 400_000 + '"""'
        self.assertNotIn("def g", self.prints(module({39: decoy})))

    def test_code_may_follow_the_module(self) -> None:
        out = self.prints(module() + "@T.prim_func\ndef last():\n    T.evaluate(1)\n")
        self.assertIn("def last", out)

    def test_a_kernel_may_call_another(self) -> None:
        calls = {5: "Module.f30(A.data, B.data)", 30: "Module.f06(A.data, B.data)"}
        self.assertIn("Module.f30(", self.prints(module(calls)))

    def test_a_kernel_may_use_the_host(self) -> None:
        macro = '@T.inline\ndef clear(B):\n    with T.sblock("c"):\n        B[0] = 0.0\n'
        out = self.prints(macro + module({3: "clear(B)", 33: "clear(B)"}))
        self.assertIn('T.sblock("c_1")', out)

    def test_a_kernel_sees_what_the_class_binds(self) -> None:
        for old, new in (
            ("    outside =", "    (m := 9)\n    outside ="),
            ("(private=True,", "(private=(m := 9) > 0,"),
            ('"float32")):', '"float32")) -> [(m := 9), None][1]:'),
        ):
            self.assertIn("T.Buffer((9,)", self.prints(module().replace(old, new, 1)))

    def test_a_kernel_may_read_the_modules_attributes(self) -> None:
        out = self.prints(module({7: 'T.func_attr({"of": I.module_get_attr("name")})'}))
        self.assertIn('"of": "net"', out)

    def test_a_local_function_shows_what_the_kernels_import(self) -> None:
        local = "@R.function\n        def inner(z: R.Tensor):\n            return z"
        self.assertEqual(self.prints(module({"main": local})).count("import tirx as T"), 2)

    def test_missing_metadata_is_noted_once(self) -> None:
        use = 'T.call_extern("int32", metadata["ir.StringImm"][0])'
        status, _, err = self.same(module({9: use, 31: use}))
        self.assertEqual((status, err.count("note[missing-metadata]")), (0, 1))

    def test_constants_are_numbered_in_order(self) -> None:
        constants = {"main": "c = (R.const([1, 2]), R.const([3, 4]))"}
        self.assertIn("[1]", self.prints(module(constants), "--show-meta"))

    def test_mistakes_are_the_same(self) -> None:
        for extras, count in (
            ({4: "B[0] = missing", 36: "B[0, 0] = 1.0", "main": "z = cls.f99"}, 3),
            ({"main": "z = cls.f99"}, 1),
            ({4: "x = (", 36: "x = = 1"}, 2),
            ({36: "f02(A.data, B.data)"}, 1),
            ({36: "T.call_kernel()"}, 1),
        ):
            with self.subTest(extras):
                status, _, err = self.same(module(extras))
                self.assertEqual((status, err.count(": error[")), (1, count), err)

    def test_limits_are_met_at_the_same_place(self) -> None:
        def sum_of(terms: int) -> str:
            return "T.evaluate(0" + " + 0" * terms + ")"

        def nest(depth: int) -> str:
            return "".join(f"if True:\n{' ' * (9 + i)}" for i in range(depth)) + "pass"

        steps = 'T.evaluate(len("x" * 1_000_000) + len("y" * 1_000_000) + len("z" * 1_000_000))'
        for extras, status in (
            ({38: sum_of(3992)}, 0),
            ({38: sum_of(3993)}, 1),
            ({38: nest(198)}, 0),
            ({38: nest(199)}, 1),
            (dict.fromkeys(range(40), steps), 1),
        ):
            outcome = self.same(module(extras))
            self.assertEqual(outcome.status, status, outcome.err)
            self.assertEqual(outcome.err.count("limit-exceeded"), status)


if __name__ == "__main__":
    main()
