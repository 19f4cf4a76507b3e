"""The command line: choosing a scenario, selecting steps, JSON, and output on awkward streams."""

import itertools
import os
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from networks import ONE_STEP, wide_scenario

from backprop_tutor import TutorError, files, load
from backprop_tutor.scenario.locating import COURSE

NUMBER = r"\d+\.\d+(?:e-?\d+)?"


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["run xor.yaml", "step --layer 2", "gradcheck"]))
)
def test_the_three_commands_work_in_an_empty_folder(tutor, folder, order):
    assert all(tutor(*command.split()).startswith("Scenario: xor") for command in order)
    assert not list(folder.iterdir())


def test_the_scenario_is_remembered_for_each_folder(tutor, write, folder, monkeypatch):
    assert "the default" in tutor("gradcheck")
    tutor("run", write("mine.yaml", ONE_STEP), "--notation", "ng")
    assert tutor("step", "--layer", 2).startswith(
        "Scenario: mine.yaml (last named in this folder)\n\n── Forward · layer 2, the output layer"
    )
    monkeypatch.chdir(folder.parent)
    assert tutor("gradcheck").startswith("Scenario: xor (the default")
    monkeypatch.chdir(folder)
    (folder / "mine.yaml").unlink()
    assert "mine.yaml, last named in this folder, is gone" in tutor("gradcheck")


def test_a_file_in_the_folder_wins_and_a_missing_path_is_an_error(tutor, write):
    assert "One step" in tutor("run", write("xor.yaml", ONE_STEP))
    assert "no file week5/xor.yaml" in tutor("run", "week5/xor.yaml", status=2)
    assert "Did you mean mazur" in tutor("run", "mazure", status=2)


def test_a_home_that_cannot_be_written_is_no_obstacle(tutor, write, monkeypatch, folder):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / write("file", "")))
    assert "Passed" in tutor("gradcheck", "mazur")


def test_layers_count_as_the_notation_does(tutor):
    assert re.findall(
        r"── (\w+)[^·\n]*· layer 2, the hidden layer", tutor("step", "--layer", 2, "--notation", "ng")
    ) == [*("Forward", "Backward", "Gradients", "Batch", "Gradient", "Update")]
    assert "It has no δ" in tutor("step", "--layer", 1, "--notation", "ng")
    assert "the output is layer 2" in tutor("step", "--layer", 3, status=2)


def test_json_has_standard_names_and_a_row_for_each_example(tutor):
    values = tutor.json("run", "xor")["values"]
    assert (
        values
        == tutor.json("step", "xor", "--notation", "ng")["values"]
        == tutor.json("run", "xor", "--notation", "numbered")["values"]
    )
    assert values["z1"] == load("xor").values["z1"].tolist()
    assert [len(values[name]) for name in ("z1", "losses", "dW1", "dW1_example", "db2")] == [4, 4, 2, 2, 1]
    assert set(tutor.json("run", "--layer", 2, "--phase", "update")["values"]) == {"W2_new", "b2_new"}
    assert set(tutor.json("run", "--layer", 2, "--phase", "forward", "--notation", "ng")["values"]) == {
        "W1",
        "b1",
        "z1",
        "a1",
    }
    assert tutor.json("run", "--set", "b2=1000")["values"]["da2"][0] == [None]


def test_the_example_in_focus_leaves_the_batch_as_it_is(tutor):
    second, fourth = (tutor.json("run", "xor", "--example", n)["values"] for n in (2, 4))
    assert second["dW1"] == fourth["dW1"]
    assert second["dW1_example"] == [[0, delta] for delta in second["delta1"][1]]
    assert tutor("run", "--example", "all", "--phase", "forward").count("── Forward") == 8
    assert "from 1 to 4" in tutor("run", "--example", 5, status=2)


def test_gradcheck(tutor):
    report = tutor.json("gradcheck", "mazur", "--h", "10^-4")
    assert (report["passed"], report["h"], len(report["parameters"])) == (True, 1e-4, 8)
    assert [
        p["name"]
        for p in tutor.json("gradcheck", "xor", "--parameter", "Theta2[1,0]", "--notation", "ng")[
            "parameters"
        ]
    ] == ["b2[1]"]
    assert "no trained parameter" in tutor("gradcheck", "mazur", "--parameter", "b1", status=2)
    assert "Taylor" in tutor("gradcheck", "--sweep")
    assert "wrong" in {p["verdict"] for p in tutor.json("gradcheck", "hidden-bug", status=1)["parameters"]}


@pytest.mark.parametrize(("command", "status"), [("run", 0), ("step", 0), ("gradcheck", 1), ("train", 0)])
def test_a_planted_mistake_shows_under_a_banner(tutor, command, status):
    text = " ".join(tutor(command, "xor", "--bug", "z-for-a", status=status).replace("▌", "").split())
    assert "WRONG ON PURPOSE: z-for-a" in text
    assert "δ⁽ˡ⁾ z⁽ˡ⁻¹⁾ᵀ" in text
    assert "changes nothing" in tutor(command, "xor", "--bug", "tanh-slope-plus", status=2)


def test_a_printed_hint_repeats_the_options(tutor, write):
    text = tutor("run", write("my net.yaml", ONE_STEP), "--notation", "ng", "--set", "x=[1, 1]", "--after", 2)
    words = shlex.split(text[text.index("tutor explain") :].replace("\\\n", ""))
    assert words[2] == "D1[1,1]"
    assert tutor.json(*words[1:])["value"] == load("my net.yaml", set="x=[1,1]", after=2).values["dW1"][0, 0]


@pytest.mark.parametrize("name", COURSE)
def test_no_number_is_cut_at_any_width(tutor, name):
    def numbers(width):
        text = tutor("step", name, "--digits", 4 + 4 * (len(name) % 2), env={"COLUMNS": str(width)})
        assert max(map(len, text.splitlines())) <= width
        return set(re.findall(NUMBER, text))

    assert numbers(60) == numbers(80) == numbers(120)


def test_a_wide_network_is_a_few_screens(tutor, write):
    text = tutor("run", write("wide.yaml", wide_scenario()))
    assert "10,285 trained parameters" in text
    assert len(text.splitlines()) < 220
    assert re.search(r"(?m)^    J = \d", text)
    text = tutor("step", "wide.yaml")
    assert "J = ((the 3 largest E) + (17 more terms)) / m" in text
    assert max(len(step.splitlines()) for step in text.split("\n── ")) < 48


@pytest.mark.parametrize(
    "command",
    ["run regularization", "gradcheck --sweep", "train circles", "explain softmax", "run han-kamber"],
)
def test_a_narrow_encoding_gets_readable_ascii(process, command):
    done = process(*command.split(), env={"PYTHONIOENCODING": "cp1252"})
    text = done.stdout.decode("ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    assert not re.search(r"\\[ux]|\?\?|\x1b", text)
    assert max(map(len, text.splitlines())) <= 80


def test_a_users_text_stays_text_on_a_terminal(tutor, write):
    text = tutor("run", write("t.yaml", ONE_STEP.replace("One step", r'"[bold]W[i] $x$ `y` \e[2J"')))
    assert r"[bold]W[i] $x$ `y` \x1b[2J" in text


def test_colour_is_used_unless_refused(process):
    forced = {"FORCE_COLOR": "1", "TERM": "xterm-256color"}
    assert b"38;5;" in process("gradcheck", env=forced).stdout
    assert b"38;5;" not in process("gradcheck", env={**forced, "NO_COLOR": "1"}).stdout


@pytest.mark.parametrize("format", ["terminal", "json"])
def test_a_closed_pipe_ends_quietly(process, format):
    read, write = os.pipe()
    os.close(read)
    done = process("run", "--format", format, stdout=write)
    os.close(write)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error_message(process):
    with open("/dev/full", "w") as full:
        done = process("run", stdout=full)
    assert (done.returncode, done.stderr) == (2, b"Error: [Errno 28] No space left on device\n")


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "No space"), TutorError)]
)
def test_a_file_is_written_whole_or_not_at_all(folder, write, monkeypatch, failure, raised):
    def half(path, text, **options):
        path.write_bytes(text[:3].encode())
        raise failure

    write("out.md", "before")
    monkeypatch.setattr(files.Path, "write_text", half)
    with pytest.raises(raised):
        load("xor").run().export("out.md", force=True)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"out.md": "before"}


def test_nothing_is_overwritten_by_accident(tutor, folder):
    tutor("new", "mine.yaml")
    (folder / "mine.yaml").write_text((folder / "mine.yaml").read_text() + "# mine now\n")
    assert "--force" in tutor("new", "mine.yaml", "--from", "iris", status=2)
    assert "is an input" in tutor("run", "mine.yaml", "-o", "./mine.yaml", "--format", "json", status=2)
    assert "names no format" in tutor("run", "mine.yaml", "-o", "x.pdf", status=2)
    assert "My network" in tutor("run", "mine.yaml")
    tutor("new", "mine.yaml", "--from", "iris", "--force")
    assert tutor.json("run", "mine.yaml")["values"] == tutor.json("run", "iris")["values"]


def test_help_does_not_import_numpy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "backprop_tutor", "--help"], capture_output=True, text=True
    )
    assert "gradcheck" in done.stdout
    assert "numpy" not in done.stderr


def test_scenario_names_complete_in_the_shell(tutor, write):
    write("xylo.yaml", ONE_STEP)
    asked = {"_TUTOR_COMPLETE": "bash_complete", "COMP_WORDS": "tutor run x", "COMP_CWORD": "2"}
    assert tutor(env=asked).split() == ["plain,xylo.yaml", "plain,xor", "plain,xor-stuck"]


def test_a_result_is_false_where_the_command_would_fail():
    assert load("xor").gradcheck()
    assert not load("hidden-bug").gradcheck()
    assert not load("one-step").check({"a2": 0.9})


def test_python_takes_arguments_as_people_pass_them():
    assert load("xor", set={"training": {"learning_rate": 2}}).train().updates == 3000
    assert (
        load("xor", set=[("training.epochs", 7)]).train().updates == load("xor").train(epochs=7).updates == 7
    )
    lesson = load("one-step")
    assert lesson.gradcheck(h="1e-4").h == lesson.gradcheck(h=np.float32(1e-4)).h == 1e-4
    assert lesson.steps(layer="1").text("md") == lesson.steps(1).text("markdown")
    assert [run["value"] for run in lesson.compare("training.learning_rate", (0.1, 1)).runs] == [0.1, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: load("xor", learning_rate=1),
        lambda: load("xor", bug=True),
        lambda: load("xor").run().text("pdf"),
        lambda: load("xor").steps("backward"),
        lambda: load("xor").steps(layer=1.5),
        lambda: load("xor").explain(3),
    ],
)
def test_bad_arguments_in_python_get_the_tutors_own_error(call):
    with pytest.raises(TutorError):
        call()
