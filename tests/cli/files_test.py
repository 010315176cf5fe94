#!/usr/bin/env python3
"""Which files `check` takes, and with which settings. Usage: files_test.py PROGRAM"""

from __future__ import annotations

import itertools
import random
import re

from program import BAD, GOOD, ProgramTest, example, main

UNUSED = GOOD[:-1] + "  # tvmscript: ignore[undefined-name]\n"


class FilesTest(ProgramTest):
    def touch(self, names: str) -> None:
        for name in names.split():
            self.write(name, "")

    def listed(self, *arguments: str, within: str = ".") -> list[str]:
        status, out, err = self.call("check", "--show-files", *arguments, cwd=self.folder / within)
        self.assertEqual((status, err), (0, ""))
        return out.splitlines()

    def configure(self, text: str, folder: str = ".") -> None:
        self.write(f"{folder}/pyproject.toml", f"[tool.tvmscript]\n{text}\n")


class Search(FilesTest):
    def test_folders_and_named_files(self) -> None:
        self.touch("b.py a/k.py notes.txt .tox/k.py env/pyvenv.cfg env/k.py a/node_modules/k.py")
        (self.folder / "a/loop").symlink_to(self.folder)
        (self.folder / ".#b.py").symlink_to("nowhere")
        self.assertEqual(self.listed(), ["a/k.py", "b.py"])
        self.assertEqual(self.listed("b.py", ".", "./a/", "a/loop/b.py"), ["b.py", "a/k.py"])
        self.assertEqual(self.listed("notes.txt", ".tox"), ["notes.txt", ".tox/k.py"])
        self.assertEqual(self.listed("..", within="a"), ["../a/k.py", "../b.py"])

    def test_a_path_in_brackets_is_no_list(self) -> None:
        self.touch("[a,b]/k.py a/k.py")
        self.assertEqual(self.listed("[a,b]"), ["[a,b]/k.py"])
        self.assertEqual(self.listed("--extend-exclude", "[ab]"), ["[a,b]/k.py"])

    def test_link_out_of_the_project_is_read_only_if_named(self) -> None:
        self.write("outside.py", BAD)
        self.write("project/setup.py", "")
        self.write("project/inside.py", BAD)
        links = self.folder / "project/links"
        links.mkdir()
        (links / "near.py").symlink_to("../inside.py")
        (links / "far.py").symlink_to("../../outside.py")
        for command in ("check", "format", "migrate"):
            status, out, err = self.call(command, cwd=links)
            self.assertEqual(status, 2)
            self.assertIn("`far.py` is a link that leads outside the project", out + err)
        both = ["far.py:3 undefined-name", "near.py:3 undefined-name"]
        self.assertEqual(self.found(".", "far.py", cwd=links), both)

    def test_excludes(self) -> None:
        self.touch("a.py gen/b.py src/gen/c.py src/d.py venv/e.py")
        self.configure('extend-exclude = ["gen"]')
        self.assertEqual(self.listed(), ["a.py", "src/d.py"])
        self.assertEqual(self.listed("--exclude=a.py"), ["src/d.py", "venv/e.py"])
        self.assertEqual(self.listed("--extend-exclude=./src,!/gen"), ["a.py", "gen/b.py"])
        self.assertEqual(self.listed(f"--extend-exclude={self.folder}/src"), ["a.py"])
        self.assertEqual(self.listed("..", "--extend-exclude=../src", within="gen"), ["../a.py"])
        named = ["gen/b.py", "src/gen", "a.py"]
        self.assertEqual(self.listed(*named), ["gen/b.py", "src/gen/c.py", "a.py"])
        self.assertEqual(self.listed("--force-exclude", *named), ["a.py"])
        self.configure('exclude = ["gen"]\nforce-exclude = true')
        self.assertEqual(self.listed("-", "--stdin-filename=gen/new.py"), [])
        self.assertEqual(self.listed("--no-force-exclude", "gen/b.py"), ["gen/b.py"])


class Gitignore(FilesTest):
    def test_agrees_with_git(self) -> None:
        self.git("init", "--quiet")
        folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/", "a/b/b/", "c /", "a.py.d/"]
        names = ["a.py", "ab.py", "#.py", "!.py", "[a.py", "é.py", "x y.py"]
        files = ["".join(parts) for parts in itertools.product(folders, names)]
        for name in files:
            self.write(name, "")
        segments = ["a", "b", "a", "b", "*", "**", "**", "***", "*.py", "a.py", "a*", "?", "?.py"]
        segments += ["??.py", "[ab]", "[!a]*", "[a-c]b.py", "[[:alpha:]].py", "[a.py", r"\[a.py"]
        segments += [r"\#.py", "#.py", r"\!.py", r"c\ ", "x y.py", "é.py", "A", "a\\", "*b*", ""]
        chance = random.Random(1)

        def line() -> str:
            start = chance.choice(["", "", "!"]) + chance.choice(["", "", "/"])
            middle = "/".join(chance.choices(segments, k=chance.choice([1, 1, 2, 2, 3, 4])))
            return (
                start + middle + chance.choice(["", "", "/", " "]) + chance.choice(["\n", "\r\n"])
            )

        for _ in range(120):
            texts = {
                name: chance.choice(["", "\ufeff"]) + "".join(line() for _ in range(3))
                for name in [".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"]
            }
            for name, text in texts.items():
                self.write(name, text)
            ignored = self.git("check-ignore", "-z", "--stdin", stdin="\0".join(files)).split("\0")
            kept = set(files) - set(ignored)
            self.assertEqual(set(self.listed()), kept, texts)
            if inner := {name for name in kept if name.startswith("a/b/")}:
                self.assertEqual(set(self.listed("a/b")), inner, texts)

    def test_holds_only_in_its_own_repository(self) -> None:
        self.touch("a.py out/b.py inner/a.py")
        self.write(".gitignore", "a.py\nout/\n")
        self.write("inner/.git", "gitdir: ../.git/modules/inner\n")
        self.git("init", "--quiet")
        self.assertEqual(self.listed(), ["inner/a.py"])
        self.assertEqual(self.listed("a.py", "out"), ["a.py", "out/b.py"])
        self.assertEqual(self.listed("--no-respect-gitignore"), ["a.py", "inner/a.py", "out/b.py"])
        self.write(".git/modules/inner/info/exclude", "*.py\n")
        self.assertEqual(self.listed(), [])

    def test_linked_work_tree_shares_the_excludes(self) -> None:
        self.git("init", "--quiet")
        self.git("-c", "user.name=a", "-c", "user.email=a", "commit", "--allow-empty", "-ma")
        self.git("worktree", "add", "tree")
        self.touch("tree/a.py tree/b.py")
        self.write(".git/info/exclude", "/a.py\n")
        self.assertEqual(self.listed(within="tree"), ["b.py"])


class Settings(FilesTest):
    def test_nearest_table_wins(self) -> None:
        for name in ["a.py", "own/b.py", "other/c.py"]:
            self.write(name, BAD)
        self.configure('ignore = ["undefined-name"]')
        self.configure("", "own")
        self.write("other/pyproject.toml", "[project]\nname = {{ template }}\n")
        self.assertEqual(self.found(), ["own/b.py:3 undefined-name"])
        self.assertEqual(self.found(cwd=self.folder / "other"), [])
        self.assertEqual(len(self.found("--isolated")), 3)
        self.assertEqual(len(self.found("--config=own/pyproject.toml")), 3)
        self.write("mine.toml", 'exclude = ["o*"]')
        self.assertEqual(self.found("--config=mine.toml"), ["a.py:3 undefined-name"])

    def test_flags_outweigh_the_table(self) -> None:
        self.write("a.py", BAD + UNUSED)
        name, unused = "a.py:3 undefined-name", "a.py:6 unused-suppression"
        for table, flags, findings in [
            ("", "", [name]),
            ('extend-select = ["unused-suppression"]', "", [name, unused]),
            ('select = ["undefined-name"]\nignore = ["ALL"]', "", [name]),
            ('select = ["ALL"]\nignore = ["undefined-name"]', "", []),
            ('ignore = ["undefined-name"]', "--extend-select=undefined-name", [name]),
            ('select = ["ALL"]', "--select=undefined-name,ill-formed", [name]),
            ("", "--select ALL --ignore ill-formed --ignore unused-suppression a.py", [name]),
        ]:
            with self.subTest(table=table, flags=flags):
                self.configure(table)
                self.assertEqual(self.found(*flags.split()), findings)

    def test_per_file_ignores(self) -> None:
        for name in ["a.py", "tests/deep/b.py", "src/old_c.py"]:
            self.write(name, BAD)
        self.configure('per-file-ignores = { "tests/" = ["undefined-name"], "old_*" = ["ALL"] }')
        self.assertEqual(self.found(), ["a.py:3 undefined-name"])
        self.assertEqual(self.found("-", "--stdin-filename=tests/new.py", stdin=BAD), [])

    def test_version_reaches_every_command(self) -> None:
        self.write("old/m.py", self.read(example("cross_function")))
        self.configure('tvm-version = "0.23"', "old")
        self.assertIn("out_sinfo=", self.printed("old/m.py"))
        self.assertIn("out_ty=", self.printed("old/m.py", "--tvm-version=0.27"))
        self.assertIn("out_ty=", self.printed("old/m.py", "--isolated"))
        dump = ["dump", "--format=tvm", "old/m.py"]
        self.assertEqual(self.call(*dump), self.call(*dump, "--isolated", "--tvm-version=0.23"))
        self.write("old/m.py", GOOD + '    with T.sblock("b"):\n        A[1] = 0\n')
        self.assertEqual((self.found("--isolated"), len(self.found())), ([], 1))

    def test_every_mistake_is_located(self) -> None:
        self.write("a.py", GOOD)
        self.configure(
            'tvm-version = 0.23\nextend_select = []\nexclude = ["é", 1, "["]\nselect = "ALL"\n'
            'ignore = ["undefined-nam", "syntax-error"]\nforce-exclude = "yes"\nbaseline = 1\n'
            "per-file-ignores = []"
        )
        err = self.refused(2, "check", "--exit-zero")
        places = re.findall(r"pyproject.toml:(\d+:\d+): error\[invalid-settings\]", err)
        self.assertEqual(" ".join(places), "2:15 3:1 4:17 4:20 5:10 6:11 6:28 7:17 8:12 9:20")
        self.assertIn("did you mean `extend-select`?", err)
        self.assertIn("did you mean `undefined-name`?", err)
        self.assertEqual(self.refused(2, "print", "a.py"), err)

    def test_file_that_cannot_be_used(self) -> None:
        self.configure("select = [\n]]")
        self.assertIn("toml:3:2: error[invalid-settings] not valid TOML", self.refused(2, "check"))
        self.write("pyproject.toml", "```\n[tool.tvmscript]\n")
        self.assertIn("toml:1:1: error", self.refused(2, "check"))
        (self.folder / "pyproject.toml").write_bytes("[tool.tvmscript]".encode("utf-16"))
        self.assertIn("not UTF-8", self.refused(2, "check"))
        self.write("pyproject.toml", "[project]\n")
        self.assertIn("no `[tool.tvmscript]`", self.refused(2, "check", "--config=pyproject.toml"))
        self.assertIn("No such file", self.refused(2, "check", "--config=absent.toml"))

    def test_file_saved_on_windows(self) -> None:
        self.write("a.py", BAD)
        self.write("pyproject.toml", '\ufeff[tool.tvmscript]\r\nignore = ["undefined-name"]\r\n')
        self.assertEqual(self.found(), [])


if __name__ == "__main__":
    main()
