"""A learner's own file is read as a clean one would be, or the message names the cause."""

import io
import re

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from lssvm_teach import LSSVMClassifierCV, LSSVMRegressionCV
from lssvm_teach.course import material, tables
from lssvm_teach.course.tables import read_table

rng = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "sample": np.arange(1001, 1041),
        "mass": rng.uniform(900, 3000, 40).round(2),
        "count": rng.integers(1000, 9000, 40),
        "site": ["Liège", "Köln, Nord", "ME2", "None"] * 10,
        "y": rng.normal(size=40).round(3),
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")


def written(table=CLEAN, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def grouped_digits(thousands, point, sep):
    marks = str.maketrans({",": thousands, ".": point})
    numbers = CLEAN.drop(columns="site").map(lambda number: f"{number:,}".translate(marks))
    return written(CLEAN.assign(**numbers), sep=sep)


def with_cell(column, value, row=3):
    table = CLEAN.astype(object)
    table.loc[row, column] = value
    return written(table)


def read(content, target="y", **options):
    return read_table(io.StringIO(content), target, **options)


SAME = {
    "clean": TEXT,
    "semicolons and decimal commas": written(sep=";", decimal=","),
    "semicolons and decimal points": written(sep=";"),
    "quoted decimal commas": written(decimal=","),
    "tabs": written(sep="\t"),
    "byte-order mark": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "padding": written(sep=";").replace(";", " \xa0;  "),
    "empty rows": TEXT.replace("\n", "\n\n,,,,\n  \n"),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "title": 'Results for y, "2024\ny,,,,\n\n' + TEXT,
    "footnote": TEXT + "\nMeasured in 2024\n",
    "saved index": written(CLEAN.set_axis([0, 1] * 20), index=True),
    "thousands commas": grouped_digits(",", ".", ","),
    "thousands points": grouped_digits(".", ",", ";"),
    "thousands spaces": grouped_digits("\u202f", ",", ";"),
    "typeset minus": TEXT.replace("-", "−"),
    "capital target": TEXT.replace(",y\n", ",Y\n"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form, tmp_path):
    path = tmp_path / "table.csv"
    path.write_bytes(SAME[form].encode())
    for table in (read_table(path, "y"), read(SAME[form])):
        assert (table.numbers, table.categories) == (["mass", "count"], ["site"])
        assert table.X.to_numpy().tolist() == CLEAN[["mass", "count", "site"]].to_numpy().tolist()
        assert table.y.tolist() == CLEAN["y"].tolist()
        assert not table.classify and table.X_new.empty


REFUSED = {
    "Row 5 of 'mass' holds 'broken'": with_cell("mass", "broken"),
    "Row 7 of 'mass' holds '<0.1'": "Title\n\n" + with_cell("mass", "<0.1"),
    "Row 5 of 'y' holds 'pending'": with_cell("y", "pending"),
    "holds '1e999'": with_cell("mass", "1e999"),
    "one decimal mark": with_cell("mass", "12,5"),
    "holds 'low'": written(CLEAN.assign(mass=["low"] * 39 + [3.5])),
    "holds '5 kg'.*units": written(CLEAN.assign(mass=["5 kg", "7 kg"] * 20)),
    "holds 'EUR 5'": written(CLEAN.assign(mass=["EUR 5", "EUR 7"] * 20)),
    "holds '2024-01-01'.*dates": written(CLEAN.assign(day=pd.date_range("2024", periods=40))),
    "Row 42 says 'Total'": TEXT + ",1,2,Total,3\n",
    "line 42.*quotes": TEXT + "1041,12,5,7,ME2,3\n",
    "Row 42 has fewer cells": TEXT + "1041,7,ME2,3\n",
    "unclosed quote": TEXT + '1041,1,7,"ME2,3\n',
    "Two columns are called 'mass'": TEXT.replace("count", "mass"),
    "No header names a column 'y'.*height": TEXT.replace(",y\n", ",height\n"),
    "The file begins": "",
    "Only 0 rows": written(CLEAN.head(0)),
    "same in every row": written(CLEAN.assign(y=1)),
    "too many to learn": written(CLEAN.assign(y=[f"S{i}" for i in range(40)])),
    "two classes of five rows": written(CLEAN.assign(y=["a"] * 39 + ["b"])),
    "No column is left.*'sample'": written(CLEAN[["sample", "y"]]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(message):
    with pytest.raises(ValueError, match=message):
        read(REFUSED[message])


def test_an_ambiguous_mark_is_not_guessed():
    text = "x;y\n" + "1,234;1\n2,500;2\n3,750;3\n" * 10
    with pytest.raises(ValueError, match="'1,234', which may be 1234 or 1.234"):
        read(text)
    assert read(text, decimal=",").X["x"].iloc[0] == 1.234
    assert read(text, decimal=".").X["x"].iloc[0] == 1234
    assert read(text.replace(",", ".").replace(";", ",")).X["x"].iloc[0] == 1.234


def test_a_missing_file_is_named_with_the_folder_that_was_searched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=f"{tmp_path.name}.mine.csv.*beside the notebook"):
        read_table("mine.csv", "y")


def test_rounded_numbers_of_everyday_sizes_have_no_exponent():
    numbers = [560612.3, 12345678, -46.391, 0.00123456, 0]
    assert [*map(tables.rounded, numbers)] == ["560600", "12350000", "-46.39", "0.001235", "0"]


def test_another_encoding_has_to_be_named(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(TEXT, "cp1252")
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read_table(path, "y")
    assert read_table(path, "y", encoding="cp1252").X["site"].iloc[0] == "Liège"


@pytest.mark.parametrize("marker", ["", " ", "NA", "n/a", "?", "-999"])
def test_missing_values_are_counted_and_rows_without_a_target_set_aside(marker):
    table = read(with_cell("mass", marker), missing=[-999])
    assert np.isnan(table.X.at[5, "mass"]) and "Missing values: mass (1)." in table.notes
    table = read(with_cell("y", marker), missing="-999")
    assert len(table.X) == len(table.y) == 39 and table.X_new.index.tolist() == [5]


def test_a_lone_feature_without_a_target_is_not_taken_for_a_remark():
    assert read(written(CLEAN[["mass", "y"]]) + "12.5,\n").X_new["mass"].tolist() == [12.5]


def test_ids_are_left_out_with_a_note_unless_kept():
    text = written(CLEAN.assign(code=[f"S-{i}" for i in range(40)], patientID=[7, 9] * 20))
    notes = "\n".join(read(text).notes)
    assert re.findall(r"Left out '(\w+)'", notes) == ["code", "patientID", "sample"]
    assert "group='patientID'" in notes
    assert "sample" in read(text, keep=["sample"]).numbers


def test_the_target_decides_the_task():
    grades = written(CLEAN.assign(y=[1, 2, 3, 4] * 10))
    assert not read(grades).classify and "text=['y']" in read(grades).notes[0]
    assert read(grades, text=["y"]).classify
    assert read(TEXT, "site").classify
    assert set(read(written(CLEAN.assign(y=[0.0, 1.0] * 20))).y) == {"0", "1"}


def test_a_long_table_is_sampled_with_its_groups():
    table = read(written(CLEAN.assign(batch=np.arange(40) // 4)), group="batch", most_rows=30)
    assert len(table.y) == 30 and "batch" not in table.X
    assert any("30 of 40 rows" in note for note in table.notes)
    assert table.groups.tolist() == pd.factorize((table.X.index - 2) // 4)[0].tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["weight"]}, "no column 'weight'"),
        ({"group": "y"}, "cannot also"),
        ({"group": "site"}, "five groups"),
        ({"decimal": ";"}, "decimal must"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        read(TEXT, **options)


@pytest.fixture
def template(capsys):
    """Runs lesson 18's five template cells alone, with another file and target. Returns scores."""
    cells = jupytext.read(material.root() / "notebooks/src/18_case_studies.py").cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    first = next(place for place, source in enumerate(code) if "SOURCE = " in source)
    program = re.sub(r"^(SOURCE|TARGET) = .*", "", "\n".join(code[first : first + 5]), flags=re.M)
    plt.switch_backend("agg")

    def run(source, target, then="", group=None):
        text = program.replace("(SOURCE, TARGET)", f"(SOURCE, TARGET, group={group!r})")
        exec(f"{text}\n{then}", {"SOURCE": source, "TARGET": target})
        scores = re.findall(r"^  (\S+) +([\d.]+)$", capsys.readouterr().out, re.M)
        return {name: float(score) for name, score in scores}

    yield run
    plt.close("all")


def test_the_lesson_describes_its_example_rightly(template):
    errors = template(tables.example(), "strength")
    assert errors["linear"] < 1.05 * min(errors.values()) < errors["guess"]
    assert errors["LS-SVM"] < 1.05 * errors["linear"]
    guess, *others = template(tables.example(), "blend").values()
    assert min(others) > 2 * guess and np.ptp(others) < 0.1


@pytest.mark.parametrize("group", [None, "batch"])
@pytest.mark.parametrize(
    ("target", "estimator"), [("y", LSSVMRegressionCV), ("site", LSSVMClassifierCV)]
)
def test_the_model_gets_groups_only_if_they_were_named(
    template, monkeypatch, target, estimator, group
):
    given, fit = [], estimator.fit

    def spy(self, X, y, groups=None):
        given.append(None if groups is None else (len(groups), len(set(groups))))
        return fit(self, X, y, groups=groups)

    monkeypatch.setattr(estimator, "fit", spy)
    template(io.StringIO(written(CLEAN.assign(batch=np.arange(40) // 4))), target, group=group)
    assert given == ([(32, 8)] * 5 + [(40, 10)] if group else [None] * 6)


def test_a_second_study_leaves_the_first_model_alone(template):
    second = """
before = final.predict(table.X)
study(tables.read_table(SOURCE, "mass"))
assert (final.predict(table.X) == before).all()
"""
    template(io.StringIO(TEXT), "y", then=second)


@pytest.mark.parametrize("columns", [["mass"], ["site"], ["sample", "mass", "site"]])
@pytest.mark.parametrize("classify", [False, True])
def test_the_template_learns_from_any_mixture_of_columns(template, columns, classify, tmp_path):
    y = CLEAN["mass"] / 100 if "mass" in columns else CLEAN["site"].str.len() + CLEAN["y"] / 10
    table = CLEAN[columns].assign(y=np.where(y > y.mean(), "high", "low") if classify else y)
    table = table.astype(object)
    table.loc[0, columns[-1]] = table.loc[1, "y"] = "NA"
    table.loc[2, "site" if "site" in columns else "mass"] = "Rare" if "site" in columns else ""
    table.to_csv(tmp_path / "mine.csv", index=False)
    scores = template(tmp_path / "mine.csv", "y")
    assert (scores["LS-SVM"] > scores["guess"]) == classify
