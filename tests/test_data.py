"""Data files as people hold them, and the scenario that `new --from` writes for one."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import savings
from networks import CSV, DATA
from screens import flat

from backprop_tutor import TutorError, load

CASES = Path(__file__).parent / "cases" / "data"
READ = {
    "doubletab": ([[1, 2], [3, 4]], [0, 1], []),
    "labels24": ([[1], [2]], [0, 1], ["2", "4"]),
    "noheader": ([[21, 3], [16, 4], [24, 2]], [40, 33, 37], []),
    "plusminus": ([[1], [2]], [1, 0], ["-", "+"]),
    "spaces": ([[1, 2], [3, 4]], [0, 1], []),
    "spam": ([[1, 2], [3, 4], [3, 5]], [1, 0, 1], ["ham", "spam"]),
}
REFUSED = {"noheader2": "Give the column by number", "thousands": "'1.200' could be 1200 or 1.200"}


@pytest.mark.parametrize("case", sorted(path.stem for path in CASES.glob("*.yaml")))
def test_each_case_gives_the_result_in_its_first_line(case):
    if case in REFUSED:
        with pytest.raises(TutorError, match=REFUSED[case]):
            load(CASES / case)
    else:
        examples = load(CASES / case).session.scenario.examples
        assert (examples.x.tolist(), examples.y.ravel().tolist(), examples.classes) == READ[case]


@pytest.fixture
def read(lesson, write):
    """The rows of a file as a regression reads them, with the target last."""

    def read(content, inputs=2, **data):
        write("d.csv", content)
        layers, data = [{"units": 1, "activation": "linear"}], {"file": "d.csv", "target": inputs + 1, **data}
        read.lesson = lesson({"inputs": inputs, "layers": layers, "loss": "squared_error", "data": data})
        return np.hstack(read.lesson.session.scenario.examples[:2]).tolist()

    return read


ROWS = [[5, 1.5, 7], [2, 0.25, 9], [4, 3, 1]]


@pytest.mark.parametrize(
    ("content", "data"),
    [
        ("5,1.5,7\n2,.25,9\n4,3,1\x1a", {}),
        ("  5   1.5  7\n  2  0.25\t9 \n  4   3.0  1\n", {}),
        ("5\t\t1.5\t7\n2\t0.25\t\t9\n4\t3\t1\n", {}),
        ("5;1,5;7;\n2;0,25;9;\n4;3;1;\n", {}),
        ("Survey\n\n5,1.5,7\n2,0.25,9\n4,3,1\n", {}),
        ("# a b y\n5 1.5 7\n2 0.25 9\n4 3 1\n", {"features": ["a", "b"]}),
        ('"a" "b" "y"\n"1" 5 1.5 7\n"2" 2 0.25 9\n"3" 4 3 1\n', {"target": "y"}),
        ("% by us, 1990\n@attribute y {1,7,9}\n@data\n5,1.5,7\n2,0.25,9\n4,3,1\n%\n%\n", {}),
        ("a\t\tb\ty\n5\t1.5\t7\n2\t0.25\t9\n4\t3\t1\n", {"target": "y"}),
        ("0,1,2\n5,1.5,7\n2,0.25,9\n4,3,1\n", {"target": 2}),
        (",0,1,2\n0,5,1.5,7\n1,2,0.25,9\n2,4,3,1\n", {"target": 2, "features": [0, 1]}),
        ("1990,2000,2010\n5,1.5,7\n2,0.25,9\n4,3,1\n", {"target": 2010}),
        ("3,8,6\n5,1.5,7\n2,0.25,9\n4,3,1\n", {"header": True, "target": "column 3"}),
        ("a,b,y\nkg,m,-\n5,1.5,7\n2,0.25,9\n4,3,1\n", {"features": ["a", 2]}),
        ("| a | b | y |\n|---|---|---|\n| 5 | 1.5 | 7 |\n| 2 | .25 | 9 |\n| 4 | 3 | 1 |", {"target": 4}),
        ("a,b,y,,,\n5,1.5,7,,,\n2,0.25,9,,mean,3.7\n4,3,1,,,\n", {}),
        ("0,1,y\n5,1.5,7\n2,0.25,9\n4,3,1\n", {}),
        ("a,a,y\n5,1.5,7\n2,0.25,9\n4,3,1\n", {"features": [1, 2]}),
        ("?,?,3\n5,1.5,7\n2,0.25,9\nNA,1,1\n4,3,1\n1,1\n", {"missing": "drop"}),
    ],
)
def test_ways_of_saving_one_table(read, content, data):
    assert read(content, **data) == ROWS
    read.lesson.train().save("saved.yaml")
    assert np.hstack(load("saved.yaml").session.scenario.examples[:2]).tolist() == ROWS


@pytest.mark.parametrize(
    ("content", "data", "cause"),
    [
        ("0,1,2\n5,1.5,7\n2,0.25,9", {}, "could be a header or an example.*data.header"),
        ("21,3,40\n16,4,33", {"target": 40}, "could be a header"),
        ("5,1.x,7\n2,0.25,9\n4,3,1", {}, "could be a header"),
        ("unknown,unknown,a\n5,1.5,a\n2,1,b", {}, "could be a header"),
        ("unknown,unknown,a\n5,1.5,a\n2,1,b", {"header": False}, "row 1, column 1: 'unknown' is not"),
        ("5,1.5\n2,0.25,9\n4,3,1", {}, "row 1, column 3: the cell is empty.*data.missing: drop"),
        ("5,1.5,7\n2,0,25,9\n4,3,1", {}, "row 2: there are more cells"),
        ("5 1.5 7\n2     9\n4 3 1", {"missing": "drop"}, "row 2: there are fewer cells"),
        ("a,b,y\n# to be filled in", {"target": "y"}, "no rows under its header"),
        ("5,1.5,7\n2,0.25,9", {"target": 4}, "no column 4"),
        ("5,?,7\n2,1,?\n?,3,1", {"missing": "drop"}, "every row has a missing value"),
        (
            "n,a,b,y\nA,5,1,7\nB,2,1,9\nTotal,7,2,16",
            {"target": "y", "features": ["a", "b"]},
            "row 4: .* sums",
        ),
        ("A,5,1,7\nB,2,1,9\nMean,3.5,1,8\nSD,2,0,1", {"target": 4, "features": [2, 3]}, "row 3: .* sums"),
        ('"a,b,y"\n"5,1,7"', {}, "each row is one cell"),
        ("5,1,7\n" * 12 + "60,12,84", {}, "row 13: .* sums"),
        ("a,b,y\n1.200,1,7\n950,2,9", {}, "could be 1200 or 1.200"),
        ("a;b;y\n1,200;1;7\n950;2;9", {}, "could be 1200 or 1.200"),
        ("а,б,цена\n5,1,7".encode("cp1251"), {"target": "цена"}, "read as Windows-1252.*UTF-8"),
        (b"MATLAB 5.0 MAT-file\0\1", {}, "MATLAB.*csvwrite"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "workbook.*save it as CSV"),
        (b"\x1f\x8b\x08\0", {}, "compressed"),
        ("<!DOCTYPE html>\n<p>1,2,3", {}, "web page"),
        ("a,b,y\n5,1,7".encode("utf-16-le"), {}, "not plain text"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(read, content, data, cause):
    with pytest.raises(TutorError, match=cause):
        read(content, **data)


def test_the_keys_settle_a_doubt(read):
    assert read("0,1,2\n5,1.5,7", header=False) == [[0, 1, 2], [5, 1.5, 7]]
    assert read("1.200;0\n950;1", 1, decimal="comma") == [[1200, 0], [950, 1]]
    assert read("1.200;0\n950;1", 1, decimal="point") == [[1.2, 0], [950, 1]]
    assert read("1,200\t0\n950\t1", 1, decimal="point") == [[1200, 0], [950, 1]]


@pytest.mark.parametrize("sign", [";", "\t", " ", "|"])
@pytest.mark.parametrize("header", ["", '"a, cm"@"b, kg"\n'])
def test_two_columns_of_decimal_commas(read, sign, header):
    assert read(f"{header}1,5@2,5\n2,5@4,1".replace("@", sign), 1) == [[1.5, 2.5], [2.5, 4.1]]


def test_new_keeps_measurements_that_only_sound_like_ids(tutor, write):
    def row(k, random):
        return [k % 3, *random.integers(1, 9999, 2), round(random.random(), 2), f"{120 + k}/80", k % 2]

    tutor("new", "net.yaml", "--from", write("d.csv", table("CO,NO,customerid,ID,bp,y", row, 20)))
    assert load("net.yaml").session.scenario.examples.features == ["CO", "NO", "ID"]
    assert "'120/80' is read as a fraction" in flat(
        tutor("gradcheck", "net.yaml", "--set", "data.features=[1,2,bp]")
    )


def test_small_tables_that_only_look_odd(read):
    assert read("1,2\n2,4\n3,6", 1) == [[1, 2], [2, 4], [3, 6]]
    assert read("1,2,3\n4,5,6") == [[1, 2, 3], [4, 5, 6]]
    assert read("x,y\n2,1.414\n3,1.732\n4,2", 1) == [[2, 1.414], [3, 1.732], [4, 2]]


@pytest.mark.parametrize(
    ("late", "row"),
    [("2.5,1,7", [2.5, 1, 7]), ("1e-1,1,7", [0.1, 1, 7]), ("9999999999,−1,7", [9999999999, -1, 7])],
)
def test_a_late_row_may_differ_from_the_first_ones(read, late, row):
    assert read("5,1,7\n" * 6000 + late) == [[5, 1, 7]] * 6000 + [row]


@pytest.mark.parametrize(
    ("late", "cause"),
    [
        ("5,1,7,a,8", "more cells"),
        ("nan,1,7,a", "missing"),
        ('5,1,7,"a\n5,1,7,a\n5,1,7,a"', "unclosed quote"),
    ],
)
def test_a_late_fault_is_found(read, late, cause):
    with pytest.raises(TutorError, match=f"row 6001.*{cause}"):
        read("5,1,7,a\n" * 6000 + late, features=[1, 2])


def test_what_was_assumed_or_left_out_is_said(read):
    read("Café\n5,1.5,7\n2,?,9\n4,3,1\n1,1,".encode("cp1252"), missing="drop")
    for result in (read.lesson.run(), read.lesson.train(), read.lesson.gradcheck()):
        said = ["read as Windows-1252", "Row 1 of d.csv is read as a title", "has no header"]
        said.append("Dropped 2 rows of the 4 in d.csv for a missing value. The first is row 3.")
        assert [words for words in said if words not in flat(result)] == []
    assert read.lesson.train().dropped_rows == 2


def test_a_roster_that_is_not_unicode_says_so(tutor, write, process):
    write("class.csv", "name\nИван\n".encode("cp1251"))
    done = process("quiz", "one-neuron", "--roster", "class.csv", "-o", "out", "--format", "markdown")
    assert b"read as Windows-1252" in done.stderr
    assert "CSV UTF-8" in flat(tutor("check", "out", "one-neuron", "--roster", "class.csv", status=1))


@pytest.mark.parametrize("labels", [("-1", "1"), ("1", "2"), ("0", "255"), ("−", "+")])
def test_any_two_labels_are_classes_under_a_cross_entropy(lesson, write, labels):
    write("d.csv", f"a,b,kind\n1,1,{labels[1]}\n2,2,{labels[0]}\n")
    assert lesson(DATA).session.scenario.examples.y.ravel().tolist() == [1, 0]


def test_two_probabilities_are_no_labels(lesson, write):
    write("d.csv", "a,b,kind\n1,1,0.9\n2,2,0.1\n")
    assert lesson(DATA).session.scenario.examples.y.ravel().tolist() == [0.9, 0.1]


def test_no_way_of_saving_is_misread():
    outcomes = Counter(map(savings.by_scenario, [*range(400), 1_000_602]))
    assert (outcomes["misread"], outcomes["right"] > 340) == (0, True)


def test_new_misreads_no_way_of_saving():
    outcomes = Counter(map(savings.by_new, [*range(25), 1_000_602, 1_000_958]))
    assert (outcomes["misread"], outcomes["right"] > 15) == (0, True)


def table(header, make, rows=120):
    random = np.random.default_rng(1)
    lines = (",".join(map(str, make(k, random))) for k in range(rows))
    return "\n".join([header, *lines]).lstrip()


def patient(k, random):
    size, shape = random.uniform(1, 10, 2).round(1)
    return [1_000_025 + 977 * k, size, "?" if k % 40 == 7 else 1000 * shape, 4 if size + shape > 11 else 2]


def house(k, random):
    area = random.integers(800, 4000)
    return [k + 1, area, random.choice(["brick", "wood"]), "" if k % 4 else 3, 50_000 + 130 * area]


def pupil(k, random):
    score = random.integers(0, 90)
    return [["low", "mid", "top"][score // 30], f"s{k}", random.integers(1, 500), score, 2]


@pytest.mark.parametrize(
    ("content", "features", "loss", "dropped"),
    [
        (table("", patient), ["column 2", "column 3"], "binary_cross_entropy", 3),
        (table("flat,area,wall,pool,price", house), ["area"], "half_squared_error", 0),
        (table("Label,name,SchoolId,score,year", pupil), ["score", "year"], "cross_entropy", 0),
        ("0 0 0\n0 1 1\n1 0 1\n1 1 0", ["column 1", "column 2"], "binary_cross_entropy", 0),
        (table("y,x", lambda k, random: [k * k, k], 30), ["x"], "half_squared_error", 0),
    ],
    ids=["patients", "houses", "pupils", "xor", "squares"],
)
def test_two_commands_lead_from_a_file_to_a_network_that_learns(
    tutor, write, content, features, loss, dropped
):
    data = write("my data/set.data", content)
    assert "tutor new network.yaml --from 'my data/set.data'" in tutor("run", data, status=2)
    write("nets/keep", "")
    tutor("new", "nets/net.yaml", "--from", data)
    scenario, report = load("nets/net.yaml").session.scenario, tutor.json("train", "nets/net.yaml")
    assert (scenario.examples.features, scenario.network.loss.name) == (features, loss)
    assert report["dropped_rows"] == dropped
    assert report["loss"] < 0.1 * report["curve"]["loss"][0]
    assert (report["test_loss"] or 0) < 0.3 * report["curve"]["loss"][0]


def test_new_explains_its_choices_and_keeps_titles_as_text(tutor, write, folder):
    write("d.csv", table('flat,"area: [m2] #1",wall,pool,null', house))
    tutor("new", "net.yaml", "--from", "d.csv")
    comments = flat(" ".join(re.findall("# (.*)", (folder / "net.yaml").read_text())))
    said = ["'flat' looks like an id", "'wall' holds text", "'pool' is missing in 90 rows", "the last column"]
    assert [words for words in said if words not in comments] == []
    assert load("net.yaml").session.scenario.examples.features == ["area: [m2] #1"]
    tutor("new", "net.yaml", "--from", "d.csv", "--target", "wall", "--set", "data.features=[1,2]")
    examples = load("net.yaml").session.scenario.examples
    assert (examples.features, examples.classes) == (["flat", "area: [m2] #1"], ["brick", "wood"])


def test_a_standardised_target_can_be_traced(read):
    assert read("1,10\n5,30", 1, standardize_target=True) == [[1, -1], [5, 1]]
    assert "y is the given value less 20, over 10." in flat(read.lesson.train())


def workbook():
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    return raw.getvalue()


@pytest.mark.parametrize(
    ("content", "words", "cause"),
    [
        (workbook(), [], "workbook"),
        ("a,b\nlow,no\nhigh,yes", [], "write each word as one"),
        ("id,y\n1,0\n2,1\n3,0", [], "no column that can be an input: 'id' is an id"),
        (table("a,name", lambda k, random: [k % 7, f"n{k}"]), [], "120 different texts.*--target"),
        ("a,y\n1,0\n2,0", [], "never varies"),
        ("a,y\n1,$250\n2,$310", [], "row 2.*has a sign"),
        ("a,y\n1,cat\n2,Cat\n3,dog\n4,dog", [], "row 3.*also spelt"),
        (table("400,410,425,kind", lambda k, random: [k, 1, 2, "ab"[k % 2]]), [], "data.header"),
        (CSV, ["--target", "weight"], "Did you mean height"),
        (CSV, ["--set", "training.epochs=3"], "--set takes data.header"),
        (CSV, ["--variant", "A"], "does not go with a data file"),
    ],
    ids=range(11),
)
def test_new_refuses_with_the_cause_and_the_fix(tutor, write, folder, content, words, cause):
    assert re.search(cause, tutor("new", "net.yaml", "--from", write("d.csv", content), *words, status=2))
    assert not (folder / "net.yaml").exists()


@pytest.mark.parametrize(
    "saved",
    [
        CSV,
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t").encode("utf-16"),
        ("Každý kind\n\n" + CSV.replace("\n", "\r\n,,\r\n")).encode("utf-8-sig"),
        ("Café, 2024\n" + CSV).encode("cp1252"),
        "sep=;\n" + CSV.replace(",", " ; ").replace("kind", "KIND"),
        CSV.replace("1.5", '"1,5"').replace("cat", '"cat"').replace("-3", "−3"),
        "".join(f"{k or ''},{line}\n" for k, line in enumerate(CSV.splitlines())),
        CSV.replace("\n", "\r"),
    ],
)
def test_csv_as_spreadsheets_save_it(lesson, write, saved):
    write("d.csv", saved)
    examples = lesson(DATA).session.scenario.examples
    assert examples.x.tolist() == [[1.5, 60.25], [1.25, -3], [2, 100], [0.125, 7.5]]
    assert (examples.y.ravel().tolist(), examples.classes) == ([0, 1, 0, 1], ["cat", "dog"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-3", "", r"row 3, column 2 \('mass'\): the cell is empty"),
        ("-3", "n/a", "row 3, column 2 .* not a number"),
        ("-3", "NaN", "row 3, column 2"),
        ("-3,dog", "-3,", "row 3, column 3 .* missing"),
        ("-3,dog", "-3,Dog", "3 classes"),
        ("1.25", "1,25", "row 3: there are more cells"),
        ("kind", "type", "no header row with the column 'kind'"),
        ("mass", "kind", "2 columns named"),
        ("height,", "id,height,", "3 features"),
        (CSV, 'a,b,kind\n1,2,"cat\n3,4,dog\n5,6,cat"\n7,8,dog', "row 2: .* unclosed quote"),
        (CSV, 'a,b,kind,\n1,2,cat,"\n3,4,dog,"\n7,8,dog,', "row 2: .* unclosed quote"),
        (CSV, "a;b;kind\n1,234;2.5;cat\n1;2;dog", "could be 1234 or 1.234"),
        (CSV, f"1,2,cat\n{CSV}", "row 1: these numbers stand above the header"),
        (CSV, 'a,b,kind\n"1,234",2,cat\n1,2,dog', "could be 1234 or 1.234"),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(lesson, write, old, new, cause):
    write("d.csv", CSV.replace(old, new))
    with pytest.raises(TutorError, match=cause):
        lesson(DATA)


def test_numbered_classes_become_one_output_each(lesson, write):
    write("d.csv", "a,b,kind\n0,0,10\n0,1,2\n1,0,1\n")
    examples = lesson(
        DATA | {"layers": [{"units": 3, "activation": "softmax"}], "loss": "cross_entropy"}
    ).session.scenario.examples
    assert (examples.classes, examples.y.argmax(axis=1).tolist()) == (["1", "2", "10"], [2, 1, 0])


def test_a_class_may_be_named_by_a_word_among_numbers_and_a_note_may_have_two_lines(lesson, write):
    write("d.csv", 'a,b,kind,note\n0,0,2,"tall,\nand thin, too"\n0,1,4,\n1,0,more,\n')
    data = DATA["data"] | {"features": ["a", "b"]}
    examples = lesson(DATA | {"layers": [{"units": 3}], "data": data}).session.scenario.examples
    assert examples.classes == ["2", "4", "more"]


def test_standardising_is_fitted_on_the_training_part():
    scaled, raw = (
        load("iris", set={"data.standardize": flag}).session.scenario.examples for flag in (True, False)
    )
    assert scaled.test[0] == pytest.approx((raw.test[0] - raw.x.mean(axis=0)) / raw.x.std(axis=0))
    assert scaled.x.std(axis=0) == pytest.approx(1)


def test_the_screens_say_which_column_is_which_input(lesson, write):
    write("d.csv", CSV)
    for result in (lesson(DATA).run(), lesson(DATA).train()):
        assert "The inputs, in order, are height, mass. The classes, in order, are cat, dog." in str(result)
