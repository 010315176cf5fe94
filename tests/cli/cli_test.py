#!/usr/bin/env python3
"""Run the program as a user does. Usage: cli_test.py PROGRAM [unittest's arguments]"""

from __future__ import annotations

import json
import os
import pty
import re
import subprocess
import time

from program import (
    BAD,
    BETWEEN_RELEASES,
    COLOUR,
    GOOD,
    KERNEL,
    PROGRAM,
    UNSUPPORTED,
    ProgramTest,
    example,
    main,
)


class Usage(ProgramTest):
    def test_version_and_help(self) -> None:
        self.assertRegex(self.call("--version").out, r"^tvmscript \d+\.\d+\.\d+\n$")
        for arguments, word in [([], "check"), (["print"], "--no-sugar"), (["check"], "PATH")]:
            status, out, err = self.call(*arguments, "--help")
            self.assertEqual((status, err), (0, ""))
            self.assertIn(word, out)

    def test_misuse_names_the_argument(self) -> None:
        for arguments, word in [
            ("", "Usage"),
            ("prnt", "prnt; did you mean `print`?"),
            ("print", "FILE"),
            ("print a.py b.py", "b.py"),
            ("print - --tvm-version 0.9", "0.23 to 0.27"),
            ("print - -D n", "NAME=VALUE"),
            ("print - -D if=1", "NAME=VALUE"),
            ("print - --indent 0", "--indent"),
            ("print - --indent 0x2", "1 to 16"),
            ("print - --int-dtype integer", "integer"),
            ("print - --tir-prefix 1T", "1T"),
            ("check --output-format xml", "text|concise|json"),
            ("check --select undefined-nam", "did you mean `undefined-name`"),
            ("check --ignore syntax-error", "cannot be ignored"),
            ("check --exclude a[", "`a[` is not a valid pattern"),
            ("check --fix --diff", "excludes"),
            ("check --jobs 0", "--jobs"),
            ("check --write-baseline", "--baseline FILE"),
            ("rule bare-globl", "did you mean `bare-global`"),
        ]:
            with self.subTest(arguments):
                self.assertIn(word, self.refused(2, *arguments.split(), stdin=GOOD))


class UsersText(ProgramTest):
    NAME = "a\x1b[1m\n\u202e\u200f.py"

    def test_a_name_cannot_steer_the_terminal(self) -> None:
        self.write(self.NAME, BAD.replace(" = ", "="))
        for arguments in [
            ["check"],
            ["check", "--statistics"],
            ["check", "--show-files"],
            ["check", "--output-format=github"],
            ["check", "--output-format=json"],
            ["check", "--write-baseline", "--baseline", f"missing/{self.NAME}"],
            ["check", "--select", self.NAME],
            ["format", "--check"],
            ["format", "--diff"],
            ["print", "-", self.NAME],
            ["print", "-", "--print-as", self.NAME],
            ["rule", self.NAME],
        ]:
            with self.subTest(arguments):
                _, out, err = self.call(*arguments)
                self.assertRegex(out + err, "^[^\x1b\u202e\u200f]+$")

    def test_json_escapes_what_could_steer_the_terminal(self) -> None:
        text = "é\x7f\x9b\u202e"
        self.write("a.py", f'{GOOD}    T.func_attr({{"key": "{text}"}})\n')
        for form in ("tree", "tvm"):
            out = self.call("dump", f"--format={form}", "a.py").out
            self.assertIn(r'"é\u007f\u009b\u202e"', out)
        self.write("a.json", out)
        self.assertEqual(self.printed("a.json"), self.printed("a.py"))

    def test_a_list_quotes_a_name_as_git_does(self) -> None:
        for name in (self.NAME, "b \u00b5.py"):
            self.write(name, GOOD.replace(" = ", "="))
        listed = '"a\\033[1m\\012\\342\\200\\256\\342\\200\\217.py"\nb \u00b5.py\n'
        self.assertEqual(self.call("check", "--show-files").out, listed)
        self.assertEqual(self.call("format", "--check").out, listed)


class Print(ProgramTest):
    def test_first_example(self) -> None:
        text = self.printed(example("cross_function"))
        self.assertIn("        cls = Module\n", text)
        self.assertIn("R.call_tir(cls.tir_func, (x,), out_ty=", text)
        self.assertTrue(text.endswith("        return gv0\n"))
        self.assertEqual(self.printed("-", stdin=text), text)

    def test_version_decides_the_spelling(self) -> None:
        self.assertIn("out_sinfo=", self.printed("--tvm-version=0.23", example("cross_function")))

    def test_definitions_are_separated_by_a_blank_line(self) -> None:
        other = KERNEL.format("other", 2)
        first, second = (self.printed("-", stdin=text) for text in (GOOD, other))
        self.assertEqual(self.printed("-", stdin=GOOD + other), f"{first}\n{second}")
        self.assertEqual(self.printed("-", "--name", "other", stdin=GOOD + other), second)
        self.assertEqual(self.printed("-", "--name", "2", stdin=GOOD + other), first)

    def test_each_printer_option_reaches_the_printer(self) -> None:
        calls, mlp = [example("cross_function")], [example("mlp")]
        kernel = ["-D", "n=4", "-D", "dtype=float32", example("factory")]
        for arguments, text in [
            ([*calls, "--module-alias", "own"], "own.tir_func"),
            ([*calls, "--module-alias", ""], "Module.tir_func"),
            ([*calls, "--print-as", "Net"], "class Net:"),
            ([*calls, "--ir-prefix", "ir"], "@ir.ir_module"),
            ([*calls, "--tir-prefix", "tir"], "@tir.prim_func"),
            ([*calls, "--relax-prefix", "rx"], "@rx.function"),
            ([*calls, "--indent", "2"], "\n  def foo"),
            ([*calls, "--int-dtype", "int64"], "T.Buffer((128,)"),
            ([*calls, "--line-numbers"], " 1 # from tvm"),
            ([*calls, "--imports"], "\nfrom tvm.script import relax as R"),
            ([*kernel, "--float-dtype", "float32"], "total[vi] = 0.0"),
            ([*kernel, "--no-sugar"], "vk = T.axis.reduce(4, k)"),
            ([*mlp, "--no-inferred-types"], "hidden = R.nn.relu"),
            ([*mlp, "--type-params"], "def main[batch]"),
        ]:
            with self.subTest(arguments):
                self.assertIn(text, self.printed(*arguments))

    def test_gaps_are_listed_at_once(self) -> None:
        err = self.refused(1, "print", example("factory"))
        self.assertEqual(err.count("error["), 1)
        self.assertIn("`-D n=... -D dtype=...`", err)
        self.assertEqual(err.count("note:"), 2)

    def test_unsupported_code_is_not_blamed_on_the_file(self) -> None:
        err = self.refused(1, "print", "-", stdin=UNSUPPORTED)
        self.assertEqual(re.findall(r"\w+\[.*?\]", err), ["error[unsupported]"])

    def test_nothing_is_printed_for_a_file_with_errors(self) -> None:
        self.assertIn("<stdin>:6:12: error", self.refused(1, "print", "-", stdin=GOOD + BAD))

    def test_file_without_the_definition(self) -> None:
        self.assertIn("no-definition", self.refused(1, "print", "-", stdin="x = 1\n"))
        err = self.refused(1, "print", "-", "--name", "goo", stdin=GOOD)
        self.assertEqual(err.count("error["), 1)

    def test_unreadable_file(self) -> None:
        self.assertIn("No such file", self.refused(2, "print", "absent.py"))
        self.assertIn("folder", self.refused(2, "print", "."))

    def test_warning_goes_to_stderr_and_keeps_the_status(self) -> None:
        status, out, err = self.call("print", "-", stdin=BETWEEN_RELEASES)
        self.assertEqual(status, 0)
        self.assertIn('with T.block("b"):', out)
        self.assertIn("warning[mixed-versions]", err)


class Output(ProgramTest):
    def on_terminal(self, *arguments: str, **environment: str) -> str:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.call(*arguments, stdin=GOOD, stdout=theirs, env=environment)
        return os.read(ours, 4096).decode()

    def test_colour_only_on_a_terminal(self) -> None:
        self.assertRegex(self.on_terminal("print", "-"), COLOUR)
        self.assertNotRegex(self.on_terminal("print", "-", NO_COLOR="1"), COLOUR)
        self.assertNotRegex(self.on_terminal("print", "-", "--color=never"), COLOUR)
        forced = self.printed("-", "--color=always", stdin=GOOD)
        self.assertRegex(forced, COLOUR)
        self.assertEqual(COLOUR.sub("", forced), self.printed("-", stdin=GOOD))
        self.assertRegex(self.call("--color=always", "check", "-", stdin=BAD).out, COLOUR)

    def test_only_a_terminal_gets_a_diff_without_its_controls(self) -> None:
        self.write("a.py", GOOD.replace(" = 1", "=1  #\t\x1b[2J\u202e"))
        self.assertIn("=1  #\t\ufffd[2J\ufffd\r\n", self.on_terminal("format", "--diff"))
        self.assertIn("#\t\x1b[2J\u202e\n", self.call("format", "--diff").out)

    def test_closed_pipe_is_quiet_and_keeps_the_status(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command, text, status in [("print", GOOD, 0), ("check", BAD, 1)]:
            outcome = self.call(command, "-", stdin=text, stdout=writer)
            self.assertEqual((outcome.status, outcome.err), (status, ""))

    def test_pipes_that_do_not_block_lose_nothing(self) -> None:
        text = "".join(KERNEL.format(f"f{i}", i) for i in range(2000))
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        for end in (their_in, their_out):
            os.set_blocking(end, False)
        with subprocess.Popen([PROGRAM, "print", "-"], stdin=their_in, stdout=their_out) as program:
            os.close(their_in)
            os.close(their_out)
            # Each pause lets the program meet an empty pipe, or a full one.
            time.sleep(0.2)
            with os.fdopen(our_out, "w") as pipe:
                pipe.write(text)
            time.sleep(0.2)
            with os.fdopen(our_in) as pipe:
                out = pipe.read()
        self.assertEqual((program.returncode, out), (0, self.printed("-", stdin=text)))

    def test_a_number_is_decimal(self) -> None:
        self.assertIn("\n" + " " * 10 + "A[0]", self.printed("-", "--indent", "010", stdin=GOOD))

    def test_failed_write_is_an_error(self) -> None:
        self.write("read_only", "")
        for command in ["print", "check"]:
            with (self.folder / "read_only").open() as read_only:
                status, _, err = self.call(command, "-", stdin=GOOD, stdout=read_only)
            self.assertEqual(status, 2)
            self.assertIn("cannot write", err)


class Dump(ProgramTest):
    def test_writes_one_tree_for_each_definition(self) -> None:
        out = self.call("dump", "-", stdin=GOOD + KERNEL.format("other", 2)).out
        stores = [json.loads(line)["root"]["body"] for line in out.splitlines()]
        self.assertEqual([store["value"]["value"] for store in stores], [1, 2])
        self.assertEqual([store["span"] for store in stores], [[3, 5, 3, 13], [6, 5, 6, 13]])

    def test_a_graph_prints_as_its_script_does(self) -> None:
        for version in ["0.23", "0.27"]:
            graph = self.call("dump", "--format=tvm", "--tvm-version", version, "-", stdin=GOOD).out
            self.write("good.json", graph)
            text = self.printed("--tvm-version", version, "-", stdin=GOOD)
            self.assertEqual(self.printed("good.json"), text)
            self.assertEqual(self.printed("--name=good", "-", stdin=graph), text)
        self.assertIn("0.27", self.refused(1, "print", "--tvm-version=0.23", "good.json"))

    def test_a_graph_holds_one_definition(self) -> None:
        both = GOOD + KERNEL.format("other", 2)
        self.assertIn("--name other", self.refused(1, "dump", "--format=tvm", "-", stdin=both))

    def test_a_broken_graph_is_an_error(self) -> None:
        self.write("broken.json", '{"nodes": [')
        self.assertIn("invalid-graph", self.refused(1, "print", "broken.json"))
        self.write("foreign.json", '{"nodes": [{"type": "my.Node"}], "root_index": 0}')
        refusal = self.refused(1, "print", "foreign.json")
        self.assertIn("error[unsupported]", refusal)
        self.assertNotIn("no-definition", refusal)
        checked = self.call("check", "foreign.json").out
        self.assertRegex(checked, r"(?s)note\[unsupported\].* 1 definition not checked")

    def test_two_colons_select_a_definition(self) -> None:
        self.write("a.py", GOOD + KERNEL.format("other", 2))
        for command in ("print", "dump"):
            selected = self.call(command, "a.py::good")
            self.assertEqual(selected.status, 0)
            self.assertEqual(selected, self.call(command, "a.py", "--name=good"))


if __name__ == "__main__":
    main()
