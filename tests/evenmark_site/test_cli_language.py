"""With `--language ja`, the commands that work on files say nothing in English."""

import io
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from evenmark.commands.console import ProgressLine
from evenmark.errors import InputError
from evenmark.wording import gettext
from itembank.commands import assemble, convert, organize

BANK = """\
$CATEGORY: 地理

日本の首都はどこか。{=東京 ~大阪}

日本で最も高い山はどれか。{=富士山 ~北岳}

日本で最も大きい湖はどれか。{=琵琶湖 ~霞ヶ浦}

日本で最も長い川はどれか。{=信濃川 ~利根川}
"""
MARKS = "examinee,rater,criterion,score\n" + "".join(
    f"{student},{rater},{criterion},{1 + student % 4 + (student * step + shift) % 3 // 2}\n"
    for student in range(20)
    for step, rater in enumerate(["佐藤", "鈴木"], 1)
    for shift, criterion in enumerate(["構成", "表現"])
)
# Commands, options, files and formats keep their names.
NAMES = re.compile(r"evenmark \w+|--[\w-]+|[\w/]+\.\w+|Evenmark|GIFT", re.ASCII)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENMARK_MODEL_DIR", str(tmp_path))
    Path("bank.gift").write_text(BANK, encoding="utf-8")
    Path("broken.gift").write_text(BANK + "\n壊れた問題 {=あ\n", encoding="utf-8")


def english_in(text):
    return re.findall(r"[A-Za-z]{3,}", NAMES.sub("", text))


def in_japanese(command_line):
    """In a process of its own, since these commands give Django its settings."""
    command = [sys.executable, "-Xutf8", "-m", "evenmark_site.cli", *command_line.split()]
    done = subprocess.run([*command, "--language", "ja"], capture_output=True, encoding="utf-8")
    return done.returncode, done.stderr + done.stdout


@pytest.mark.parametrize(
    ("command", "options", "status", "line"),
    [
        (organize, "bank.gift --out 1", 0, "4問を読み込みました。"),
        (organize, "broken.gift --out 1", 2, "これらを修正するか、--skip-brokenを付けて"),
        (organize, "bank.gift --out bank.gift", 2, "フォルダー"),
        (convert, "broken.gift new.gift", 2, "5問中4問をnew.gift（GIFT）に書き出しました。"),
        (assemble, "bank.gift --out 1 --forms 2 --length 1 --format gift", 0, "（1問×2セット）"),
        (assemble, "bank.gift --out 1 --forms 1 --length 9", 2, "1セットに9問が必要ですが"),
        (assemble, "bank.gift --out 1 --forms 1 --length 1 --quota 歴史=1", 2, "ください：地理"),
    ],
)
def test_bank_commands_speak_japanese(command, options, status, line, capsys):
    assert command.run([*options.split(), "--language", "ja"]) == status
    said = "".join(capsys.readouterr())
    assert line in said
    assert english_in(said) == []
    assert gettext("Grouping") == "Grouping"


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), InputError("誤り")])
def test_stopped_run_says_in_japanese_that_the_results_are_older(stop, monkeypatch, capsys):
    def read_questions(arguments):
        raise stop

    options = ["bank.gift", "--out", "1", "--language", "ja"]
    assert organize.run(options) == 0
    capsys.readouterr()
    monkeypatch.setattr(organize, "read_questions", read_questions)
    assert organize.run(options) != 0
    said = capsys.readouterr().err
    assert (len(said.splitlines()), english_in(said)) == (2, [])


def test_score_and_compare_speak_japanese():
    Path("marks.csv").write_text(MARKS, encoding="utf-8")
    status, said = in_japanese("score marks.csv --out 1 --dimensions 1")
    assert (status, english_in(said)) == (0, [])
    assert said.startswith("評点80件を読み込みました（受験者20人、評価者2人、")
    assert "サンプリングしています" in said
    status, said = in_japanese("compare 1 1 --out 2")
    assert (status, english_in(said)) == (0, [])
    assert said.endswith("比較の詳細は、2/report.htmlを開いて確認してください。\n")


def test_progress_line_clears_both_columns_of_a_wide_letter(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    line = ProgressLine({})
    line.show(SimpleNamespace(stage="推定", fraction=1.0))
    line.close()
    assert terminal.getvalue() == f"\r[{'#' * 24}] 100% 推定\r\r{' ' * 36}\r"
