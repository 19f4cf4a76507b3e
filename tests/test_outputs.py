"""What a person wrote or edited is never replaced without --force."""

import os
import re

import pytest

from backprop_tutor import TutorError, load

WRITERS = {
    "out.md": ["run", "one-neuron", "-o"],
    "out.html": ["step", "one-neuron", "-o"],
    "out.json": ["gradcheck", "one-neuron", "-o"],
    "out.tex": ["explain", "sigmoid", "-o"],
    "out.txt": ["train", "one-neuron", "-o"],
    "list.md": ["list", "-o"],
    "sheet.md": ["quiz", "one-neuron", "-o"],
    "feedback.md": ["check", "in/ann.yaml", "one-step", "-o"],
    "marks.csv": ["check", "in", "one-step", "-o"],
    "net.yaml": ["train", "one-neuron", "--save"],
    "new.yaml": ["new"],
    "answers.yaml": ["new", "--answers"],
    "mine.py": ["new"],
}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("name", WRITERS)
def test_one_rule_for_every_output(tutor, write, folder, name):
    words, path = [*WRITERS[name], name], folder / name
    write("in/ann.yaml", {"a2": "0.5466"})
    write(name, "my own notes")
    assert re.search(f"{name} exists.*--force", tutor(*words, status=2))
    assert path.read_text() == "my own notes"

    tutor(*words, "--force")
    written = path.read_bytes()
    assert b"my own notes" not in written
    tutor(*words)

    edited = written.swapcase()  # of the same size
    write(name, edited)
    assert "--force" in tutor(*words, status=2)
    assert path.read_bytes() == edited


def test_a_refusal_lists_every_file_at_stake_and_writes_none(tutor, write, folder):
    write("sheet-key.html", "mine")
    assert "sheet-key.html exists" in tutor("quiz", "one-step", "-o", "sheet.html", status=2)
    assert contents(folder) == {"sheet-key.html": b"mine"}
    write("sheet.html", "mine")
    assert "    sheet.html\n    sheet-key.html\n" in tutor("quiz", "one-step", "-o", "sheet.html", status=2)
    both = ["-o", "sheet.html", "--save", "sheet-key.html", "--set", "training.epochs=1e9"]
    assert "    sheet.html\n    sheet-key.html\n" in tutor("train", "xor", *both, status=2)


def test_python_keeps_the_same_rule(write, folder):
    result = load("one-neuron").train()
    for method in (result.export, result.save):
        with pytest.raises(TutorError, match="--force"):
            method(write("notes.md", "mine"))
        method("notes.md", force=True)
        method("notes.md")
        method(write("empty.md", ""))
        assert (folder / "empty.md").read_text() == (folder / "notes.md").read_text() != "mine"


def test_without_a_place_for_receipts_nothing_is_replaced(tutor, write, folder, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / write("file", "")))
    tutor("new", "mine.yaml")
    assert "--force" in tutor("new", "mine.yaml", status=2)


HAND_OUT = ["quiz", "one-step", "--roster", "class.csv", "-o", "out", "--format", "markdown"]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_hand_out_is_extended_and_work_is_kept(tutor, write, folder, monkeypatch, elsewhere):
    write("class.csv", "name\nAnn\nBo\n")
    tutor(*HAND_OUT)
    write("out/Ann.yaml", "loss: 0.1"), write("out-keys/Bo.md", "a better key")
    write("class.csv", "name\nCy\nAnn\nBo\n")
    before = contents(folder)
    if elsewhere:  # on a machine that has no receipts
        monkeypatch.setenv("XDG_CONFIG_HOME", str(folder.parent / "another"))
    tutor(*HAND_OUT)
    after = contents(folder)
    assert after.items() >= before.items()
    assert after.keys() - before.keys() == {"out/Cy.md", "out/Cy.yaml", "out-keys/Cy.md"}
    with pytest.warns(UserWarning, match=r"(?s)Kept 2 files.*Ann\.yaml.*Bo\.md"):
        assert load("one-step").hand_out("class.csv", "out", "markdown") == (3, folder / "out-keys")
    tutor(*HAND_OUT, "--force")
    assert "loss: _" in (folder / "out/Ann.yaml").read_text()


def test_another_exercise_does_not_go_beside_answers_to_the_first(tutor, write, folder):
    write("class.csv", "name\nAnn\nBo\nCy\n")
    tutor(*HAND_OUT)
    tutor(*HAND_OUT, "--digits", 6)  # nobody has begun
    assert "6 decimals" in (folder / "out/Ann.md").read_text()
    write("out/Ann.yaml", "loss: 0.1"), write("out/Cy.yaml", "loss: 0.2")
    before = contents(folder)
    for words in (HAND_OUT, [*HAND_OUT[:-1], "latex"]):
        assert re.findall(r"changed|\w+\.yaml", tutor(*words, status=2)) == ["changed", "Ann.yaml", "Cy.yaml"]
    assert contents(folder) == before
    tutor(*HAND_OUT, "--digits", 6, "--set", "title=Due on Friday")
    assert "Due on Friday" in (folder / "out/Ann.md").read_text()
    assert (folder / "out/Ann.yaml").read_text() == "loss: 0.1"


@pytest.mark.skipif(os.name != "posix", reason="closes a stream as a POSIX shell does")
@pytest.mark.parametrize("stream", [0, 1, 2])
@pytest.mark.parametrize("command", ["quiz one-neuron", "step one-neuron", "train one-neuron -o out.md"])
def test_a_closed_stream_gives_no_traceback(process, stream, command):
    done = process(*command.split(), preexec_fn=lambda: os.close(stream))
    assert done.returncode == 0, done.stderr


def test_a_loop_of_links_gives_no_traceback(tutor, write, folder):
    write("in/ann.yaml", {"a2": "0.5466"})
    for name in ("in/loop.yaml", "in/loop.py", "loop"):
        (folder / name).symlink_to(folder / name)
    rows = tutor.json("check", "in", "one-step", "--code", status=1)["students"]
    assert [row["status"] for row in rows] == ["incomplete", "unreadable", "unreadable"]
    assert "folder loop" in tutor("new", "loop/a.yaml", "--answers", status=2)
    assert "same file" in tutor("train", "xor", "--save", "loop", "-o", "loop", status=2)
