"""Inputs that tests/fuzz.py found, cut down to what matters."""

import pytest

from documents import refusal
from seamline.readers import files


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (rb"{\rtf1\ansi\ansicpg1 caf\'e9}", "unknown encoding: cp1"),
        (rb"{\rtf1\ansi {\v one}", "cut short"),
        (rb"{\rtg1\ansi one}", "does not begin as Rich Text Format does"),
    ],
)
def test_damaged_rich_text_is_refused_with_its_cause(tmp_path, data, cause):
    (path := tmp_path / "essay.rtf").write_bytes(data)
    assert cause in refusal(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (rb"\begin{document}One. \iffalse Two.\end{document}", r"\iffalse is not closed"),
        (rb"\newcommand{\x}{a \begin{document}One.\end{document}", "preamble is not closed"),
    ],
)
def test_damaged_latex_is_refused_with_its_cause(tmp_path, data, cause):
    (path := tmp_path / "essay.tex").write_bytes(data)
    assert cause in refusal(path)


def test_a_latex_command_without_its_arguments_loses_no_words(tmp_path):
    (path := tmp_path / "essay.tex").write_bytes(
        rb"One {\textcolor} two\textsuperscript\sqrt three."
    )
    (contents,) = files.read(path)
    assert all(word in contents.text for word in ("One", "two", "three"))
