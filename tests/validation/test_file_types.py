"""Workbooks and arrays, written by their usual libraries."""

import numpy as np
import openpyxl
import pandas
import pytest
from scipy.io import savemat

from numeric.core.errors import InputError
from proofs_check.results.validate import validate
from tests.validation.support import A, matrix, risks

NS = np.arange(1, 6)
MATRICES = np.array([matrix(A, n) for n in NS])


def workbook(path, *sheets, shown_as=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"] if shown_as else ():
            cell.number_format = shown_as
    book.save(path)


def rows(r, header="risk"):
    return [("n", header), *enumerate(r.tolist(), 1)]


# A file's name, what writes the risks r there, and the names of its columns if it has none.
WRITERS = [
    ("pandas.xlsx", lambda p, r: pandas.DataFrame({"n": NS, "risk": r}).to_excel(p), None),
    ("title.XLSX", lambda p, r: workbook(p, [["Notes"]], [["A run"], [], *rows(r)]), None),
    ("rounded.xlsx", lambda p, r: workbook(p, rows(r.round(6))), None),
    ("percent.xlsx", lambda p, r: workbook(p, rows(r, "Risk (%)"), shown_as="0.0%"), None),
    ("bare.xlsx", lambda p, r: workbook(p, rows(r)[1:]), "n,risk"),
    ("table.npy", lambda p, r: np.save(p, np.column_stack([NS, r])), "n,risk"),
    ("vector.npy", lambda p, r: np.save(p, r), "risk"),
    ("fields.npy", lambda p, r: np.save(p, np.rec.fromarrays([NS, r], names="n,risk")), None),
    ("named.npz", lambda p, r: np.savez(p, n=NS, risk=r, Y=MATRICES, priors=[0.3, 0.7]), None),
    ("workspace.mat", lambda p, r: savemat(p, {"n": NS, "risk": r[:, None], "sd": 1}), None),
    ("pages.mat", lambda p, r: savemat(p, {"n": NS, "risk": r, "Y": np.dstack(MATRICES)}), None),
    ("struct.mat", lambda p, r: savemat(p, {"out": {"n": NS, "risk": r}}), None),
    ("table.mat", lambda p, r: savemat(p, {"results": np.column_stack([NS, r])}), "n,risk"),
]


@pytest.mark.parametrize(("name", "write", "columns"), WRITERS, ids=[w[0] for w in WRITERS])
def test_right_values_pass_and_a_wrong_one_is_found(tmp_path, name, write, columns):
    values = np.array(risks(A, NS))
    write(tmp_path / name, values)
    result = validate(tmp_path / name, A, columns=columns)
    assert (result.passed, result.compared) == (True, 25 if name[:5] in ("named", "pages") else 5)
    write(tmp_path / name, values + 1e-5 * (NS == 4))
    assert validate(tmp_path / name, A, columns=columns).first_bad_n == 4


def test_a_stack_of_matrices(tmp_path):
    np.save(tmp_path / "y.npy", MATRICES.transpose(0, 2, 1))
    assert validate(tmp_path / "y.npy", A, columns="matrix").mistake == "transposed"


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.xlsx", lambda p: p.write_text("n,risk\n1,0.253"), "not a workbook"),
        ("a.xlsx", lambda p: workbook(p, rows(NS), rows(NS)), "Sheet1, Sheet2 all hold results"),
        ("a.xlsx", lambda p: workbook(p, rows(NS, "value")), "no header"),
        ("a.xls", lambda p: p.write_bytes(b"\xd0\xcf\x11\xe0"), "or as .xlsx"),
        ("a.npy", lambda p: np.save(p, np.array([{"n": 1}])), "no Python objects"),
        ("a.npy", lambda p: np.save(p, np.ones((3, 2))), "`columns` n,risk"),
        ("a.npy", lambda p: np.save(p, np.ones(3)), "`columns` risk"),
        ("a.mat", lambda p: p.write_text("# Created by Octave\n" * 9), "save -v7"),
    ],
)
def test_unusable_files_say_how_to_save_them(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=cause):
        validate(tmp_path / name, A)
