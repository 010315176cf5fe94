"""Notebooks and Markdown pages, as `check`, `format` and `migrate` take them."""

import json
import textwrap

from program import BAD, GOOD, KERNEL, ROOT, ProgramTest, main

IMPORT = "from tvm.script import tirx as T\n"
UNTIDY = KERNEL.format("f", "1+2")
TIDY = KERNEL.format("f", "1 + 2")
OLD = '@T.prim_func\ndef f():\n    with T.block("b"):\n        T.evaluate(n)\n'
NEW = '@T.prim_func(s_tir=True)\ndef f():\n    with T.sblock("b"):\n        T.evaluate(n)\n'
MODULE = """\
@I.ir_module
class Net:
    @R.function
    def one(x: R.Tensor((4,), "float32")):
        return x

    @R.function
    def main(x: R.Tensor((4,), "float32")):
        return cls.one(x)
"""
FIXED = MODULE.replace("        return cls", "        cls = Net\n        return cls")


def notebook(*sources: str) -> str:
    """Cell 1 is text."""
    outputs = [{"output_type": "stream", "text": [UNTIDY, "é"]}]
    cells = [{"source": [BAD], "cell_type": "markdown"}] + [
        {"cell_type": "code", "outputs": outputs, "source": source.splitlines(True)}
        for source in sources
    ]
    return json.dumps({"nbformat": 4, "cells": cells, "z": 0.5}, indent=3).replace("0.5", "5e-1")


def page(*sources: str, info: str = "python", margin: str = "") -> str:
    text = "".join(f"Text.\n```{info}\n{source}```\n" for source in sources)
    return textwrap.indent(text, margin, lambda _: True).replace(" \n", "\n")


class Notebooks(ProgramTest):
    def places(self) -> list[tuple[int, int, str]]:
        found = json.loads(self.call("check", "--output-format=json").out)
        return [(f["cell"], f["location"]["row"], f["code"]) for f in found]

    def test_cells_share_names_and_places_count_in_cells(self) -> None:
        self.write("a.ipynb", notebook(IMPORT + "%matplotlib\nn = 9", KERNEL.format("f", "A[n]")))
        self.assertEqual(self.places(), [(3, 3, "out-of-bounds")])
        self.assertIn("a.ipynb:cell 3:3:14: warning", self.call("check").out)
        self.assertIn("A[0] = A[9]", self.printed("a.ipynb"))

    def test_a_broken_cell_hides_no_other_and_causes_no_false_error(self) -> None:
        self.write("a.ipynb", notebook(IMPORT + "n = (", KERNEL.format("f", "n"), BAD))
        self.assertEqual(
            self.places(), [(2, 2, "syntax-error"), (3, 3, "unsupported"), (4, 3, "undefined-name")]
        )

    def test_magics_may_bind_names(self) -> None:
        for magic in ("n = !nproc", "%run sizes.py", "%%bash --out n\necho ("):
            self.write("a.ipynb", notebook(IMPORT, magic, KERNEL.format("f", "n")))
            status, out, _ = self.call("check")
            self.assertEqual(status, 0, out)
            self.assertIn("checked only in part", out)
            self.assertIn("set them with `-D n=...`", self.call("print", "a.ipynb").err)
            self.assertIn("A[0] = 7", self.call("print", "-Dn=7", "a.ipynb").out)

    def test_a_skipped_definition_is_counted(self) -> None:
        self.write("a.ipynb", notebook(GOOD, "%%writefile -a a.py\n" + BAD))
        self.assertIn("nothing found; 1 definition not checked", self.call("check").out)

    def test_format_changes_only_the_lines_of_definitions(self) -> None:
        before = notebook("x=1 # fmt: off\n# fmt: off", "!ls\n" + UNTIDY + "y=2", "(", UNTIDY[:-1])
        after = notebook("x=1 # fmt: off\n# fmt: off", "!ls\n" + TIDY + "y=2", "(", TIDY[:-1])
        for end in ("\n", "\r\n"):
            self.write("a.ipynb", before.replace("\n", end))
            status, _, err = self.call("format")
            self.assertEqual((status, self.read("a.ipynb")), (1, after.replace("\n", end)))
            self.assertIn("a.ipynb:cell 4:1:1: error[syntax-error]", err)

    def test_migrate_reads_the_imports_of_another_cell(self) -> None:
        text = notebook(IMPORT.replace("tirx", "tir"), "n = 1\n%time f()", OLD)
        status, out, err = self.call("migrate", "-", "--stdin-filename=a.ipynb", stdin=text)
        self.assertEqual((status, out, err), (0, notebook(IMPORT, "n = 1\n%time f()", NEW), ""))

    def test_migrate_takes_the_code_that_magics_run_or_write(self) -> None:
        def cells(module: str) -> str:
            return notebook(
                f"from tvm import {module}\n%time {module}.Schedule(m)",
                f"took = %timeit -o {module}.Schedule(m)",
                f"%%writefile a.py\nimport tvm\ntvm.{module}.Schedule(m)",
                "%%bash\npip install apache-tvm",
            )

        self.write("a.ipynb", cells("tir"))
        self.assertEqual(self.call("migrate", "-q"), (0, "", ""))
        self.assertEqual(self.read("a.ipynb"), cells("s_tir"))

    def test_migrate_names_the_code_that_it_cannot_read(self) -> None:
        for code in ("%time tvm.tir.f(\\\n1)", "%%python\ntvm.tir.f()", ">>> tvm.tir.f()"):
            self.write("a.ipynb", notebook("import tvm", code))
            self.assertIn("cell 3:1:1: note[unsupported]", self.call("migrate").err)

    def test_a_broken_cell_keeps_the_import_that_it_needs(self) -> None:
        text = notebook("from tvm import tir", "tir.Schedule(m", "tir.Var('a', 'int32')")
        self.write("a.ipynb", text)
        self.assertIn("left alone because of errors", self.call("migrate").err)
        self.assertEqual(self.read("a.ipynb"), text)

    def test_a_written_file_is_a_script_by_itself(self) -> None:
        written = "%%writefile a.py\n" + IMPORT + KERNEL.format("f", "n")
        self.write("a.ipynb", notebook(IMPORT + "n = 1", written))
        self.assertEqual(self.places(), [(3, 5, "undefined-name")])

    def test_fixes_are_made(self) -> None:
        self.write("a.ipynb", notebook(MODULE, MODULE))
        (result, _) = json.loads(self.call("check", "--output-format=sarif").out)["runs"][0][
            "results"
        ]
        self.assertEqual((result["properties"], "fixes" in result), ({"cell": 2}, False))
        self.assertIn("2 findings fixed", self.call("check", "--fix").out)
        self.assertEqual(self.read("a.ipynb"), notebook(FIXED, FIXED))

    def test_a_damaged_notebook_is_reported_and_left_alone(self) -> None:
        text = notebook(UNTIDY)[:-9]
        self.write("a.ipynb", text)
        self.assertIn("ends before its JSON does", self.call("check").out)
        self.assertIn("ends before its JSON does", self.refused(2, "format"))
        self.assertEqual(self.read("a.ipynb"), text)


class Pages(ProgramTest):
    def test_places_are_the_files_own(self) -> None:
        self.write("a.md", page(IMPORT, BAD, margin="> "))
        self.assertIn("a.md:9:14: error[undefined-name]", self.call("check").out)

    def test_a_page_that_is_not_whole_gets_no_false_error(self) -> None:
        printed = "# " + IMPORT + "\n" + KERNEL.format("f", "g(1)")
        for sources in (
            ("import numpy\n", BAD),
            (IMPORT, "missing = <your value>\n", BAD),
            (IMPORT, "@R.function\ndef f(x):\n    ...\n", BAD),
            (IMPORT, "@T.prim_func\ndef f(...):\n", "@T.prim_func\n", ">>> f(1)\n2\n"),
            (IMPORT, 'with T.sblock("b"):\n    A[i] = 0\n', GOOD),
            (IMPORT, printed),
        ):
            self.write("a.md", page(*sources))
            status, out, _ = self.call("check")
            self.assertEqual(status, 0, out)
            self.assertEqual("all clean" in out, printed in sources, out)

    def test_real_mistakes_are_found_also_in_sketches(self) -> None:
        self.write("a.md", page(OLD + "        ...\n", KERNEL.format("f", "1 +")))
        self.assertEqual(
            self.found("--tvm-version=0.27", "--ignore=unsupported"),
            ["a.md:5 undefined-member", "a.md:13 syntax-error"],
        )

    def test_a_page_whose_code_is_not_utf8_is_left_alone(self) -> None:
        data = page(UNTIDY, GOOD + "# é\n").encode("latin-1")
        (self.folder / "a.md").write_bytes(data)
        self.assertIn("1 file left alone", self.refused(2, "format"))
        self.assertEqual((self.folder / "a.md").read_bytes(), data)

    def test_format_keeps_margins_and_honours_comments(self) -> None:
        off = "<!-- fmt:off -->\n" + page(UNTIDY) + "<!-- fmt:on -->\n"
        self.write("a.md", off + page(UNTIDY, margin="> ") + page(UNTIDY, info="text"))
        self.assertEqual(self.call("format").status, 0)
        self.assertEqual(
            self.read("a.md"), off + page(TIDY, margin="> ") + page(UNTIDY, info="text")
        )

    def test_migrate_takes_fragments_and_names_that_the_prose_gives(self) -> None:
        fragment = 'with T.block("b"):\n    pass\n'
        self.write("a.md", page("import numpy\n", OLD, fragment))
        status, _, err = self.call("migrate")
        self.assertEqual(status, 0, err)
        self.assertEqual(
            self.read("a.md"), page("import numpy\n", NEW, fragment.replace("block", "sblock"))
        )

    def test_a_fix_has_the_margin_in_the_report_and_in_the_file(self) -> None:
        self.write("a.md", page(MODULE, margin="> "))
        (finding,) = json.loads(self.call("check", "--output-format=json").out)
        self.assertEqual(finding["location"], {"row": 11, "column": 18})
        self.assertEqual(finding["fix"]["edits"][0]["content"], ">         cls = Net\n")
        self.assertEqual(self.call("check", "--fix").status, 0)
        self.assertEqual(self.read("a.md"), page(FIXED, margin="> "))

    def test_a_definition_in_a_plain_fence_is_not_passed_over_in_silence(self) -> None:
        self.write("a.qmd", page(GOOD, info="{python}") + page(OLD, "ls\n", info=""))
        self.assertIn("nothing found; 1 definition not checked", self.call("check").out)
        for command in ("print", "migrate"):
            self.assertIn("a.qmd:9:1: note[unsupported]", self.call(command, "a.qmd").err)

    def test_print_finds_a_dump_by_its_name_or_says_that_it_is_left_out(self) -> None:
        self.write("a.md", page(IMPORT + GOOD, "# " + IMPORT + KERNEL.format("shown", 7)))
        self.assertIn("A[0] = 7", self.printed("a.md", "--name=shown"))
        self.assertIn("a.md:10:1: note[unsupported]", self.call("print", "a.md").err)

    def test_diff_never_calls_pages_equal_after_leaving_a_dump_out(self) -> None:
        for name, value in (("a.md", 7), ("b.md", 8)):
            self.write(name, page(IMPORT + GOOD, "# " + IMPORT + KERNEL.format("shown", value)))
        for name, status in (("", 2), ("::shown", 1), ("::good", 0)):
            self.assertEqual(self.call("diff", "a.md" + name, "b.md" + name).status, status)

    def test_tilelang_in_the_prose_hides_only_what_may_be_tilelangs(self) -> None:
        self.write("a.md", "Unlike TileLang.\n" + page("import tvm\ntvm.tir.Schedule(m)\n"))
        self.write("b.md", "In TileLang.\n" + page(OLD))
        self.assertIn("1 file migrated, 1 file unchanged", self.call("migrate").err)
        self.assertIn("1 definition not checked", self.call("check").out)

    def test_our_own_pages_have_no_findings(self) -> None:
        self.assertEqual(self.found("docs", "README.md", cwd=ROOT), [])

    def test_a_baseline_holds_its_findings(self) -> None:
        self.write("a.md", page(IMPORT, BAD))
        self.call("check", "--baseline=b.json", "--write-baseline")
        self.assertEqual(self.found("--baseline=b.json"), [])


if __name__ == "__main__":
    main()
