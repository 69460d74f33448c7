import csv
import gzip
import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import exact
from partlab.cli import main

TRUTH, RUN = ["NA", "NA", "x", "x", "y", "y"], ["1.1", "1.1", "1.2", "1.2", "1.2", "3"]
ARI = str(exact.adjusted_rand(TRUTH, RUN))


def lines(template, start=0, order=range(6)):
    return "".join(template.format(i=i + start, a=TRUTH[i], b=RUN[i]) + "\n" for i in order)


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(arguments, **files):
        for name, content in files.items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with pytest.raises(SystemExit) as stop:
            main(["compare", *arguments.split()])
        return stop.value.code, *capsys.readouterr()

    return run


def ari(result):
    status, out, err = result
    assert status == 0, err
    document = json.loads(out)
    return document["n"], document["measures"]["adjusted_rand"]["exact"]


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


ONE_COLUMN = {
    "plain": lines("{b}"),
    "header": "cluster\n" + lines("{b}"),
    "title": "Run of 3 May\n\ncluster\n" + lines("{b}"),
    "comment": "# k-means\n" + lines("{b}"),
    "windows": "\ufeff\r\n" + lines("{b} \r") + "\r\n",
    "R": '"","x"\n' + lines('"{i}",{b}', 1),
    "pandas": ",0\n" + lines("{i},{b}"),
    "quoted": lines('"a,{b}"'),
    "gzip": gzip.compress(lines("{b}").encode()),
    "npy": npy(np.array(RUN)),
}


@pytest.mark.parametrize("content", ONE_COLUMN.values(), ids=ONE_COLUMN)
def test_forms_of_one_clustering(compare, content):
    assert ari(compare("a b --json --measure ari", a=lines("{a}"), b=content)) == (6, ARI)


TABLES = {
    "plain": "truth,run\n" + lines("{a},{b}"),
    "semicolons": "sep=;\nTruth;RUN\n" + lines("{a};{b}").replace(".", ","),
    "tabs": "truth\trun\t\n" + lines("{a}\t{b}\t"),
    "title": "Results, May\n\ntruth,run\n" + lines("{a},{b}"),
    "padded title": "Results,\n,\ntruth,run\n" + lines("{a},{b}") + ",\n",
    "blank lines": "truth,run\n\n" + lines("{a}, {b}\n"),
    "row names": ",truth,run\n" + lines("{i},{a},{b}"),
    "write.table": '"truth"\t"run"\n' + lines('"{i}"\t"{a}"\t{b}', 1),
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
@pytest.mark.parametrize("options", ["", "--columns truth run"])
def test_forms_of_a_table(compare, content, options):
    assert ari(compare(f"t --json --measure ari {options}", t=content)) == (6, ARI)


IDS = "id,k\n" + lines("c{i},{a}")
REVERSED = "id,k\n" + lines("c{i},{b}", order=range(5, -1, -1))


@pytest.mark.parametrize(
    ("a", "b", "message", "remedy"),
    [
        ("type\n" + lines("{a}"), "k\n" + lines("x{b}"), "a, line 1", "--header"),
        (
            lines("{a}"),
            "Results\nk\n" + lines("{b}"),
            "b, line 2",
            "--no-header --header --skip auto --skip 1",
        ),
        (IDS, "Results, May\nid,k\n" + lines("c{i},{b}"), "b, line 2", "--skip auto --skip 1"),
    ],
)
def test_a_question_names_the_line_and_the_command(compare, a, b, message, remedy):
    status, out, err = compare("a b", a=a, b=b)
    assert (status, out) == (2, "")
    assert message in err and f"\npartlab compare a b {remedy}\n" in err
    assert ari(compare(f"a b --json --measure ari {remedy}")) == (6, ARI)


@pytest.mark.parametrize(
    ("b", "options", "message"),
    [
        ("1\n1\n\n2\n2\n3\n", "", "b, line 3: missing label"),
        ("k,j\n,x\n" + "p,x\n" * 5, "--columns 2 1", "b, line 2: missing label"),
        ("1\n1\n", "", "unequal lengths"),
        ("", "", "no labels"),
        ("id,k\n1,1\n2,2\nid,k\n3,1\n", "--header", "b, line 4: the header comes again"),
        ("id,k\n1,1\n2,2\nid,k\n3,1\n", "", "b, line 4"),
        ("Title\n" + lines("{i},{b},x"), "--columns k 2", "--skip auto --skip 1"),
        (REVERSED + "c2,1\n", "--id id", "b, line 8: item 'c2' is repeated from line 5"),
        (REVERSED + "c9,1\n", "--id id", "item 'c9' is missing from a"),
        (REVERSED + "c9,1,2\n", "--id id", "b, line 8: fields: 3"),
        ('k,j\n1,"2\n3,4\n', "", "b, line 2: a quotation mark"),
        ('w,j\n",1\nb,2\n",1\nc,2\n', "", "b, line 2: a quotation mark"),
        (lines("{b}") + "Total\n", "", "b, line 7: the last row seems to be a total"),
        (b"caf\xe9\n", "--encoding utf-8", "b is not utf-8 text"),
        ("1\n", "--encoding rot13", "not an encoding"),
        (gzip.compress(b"1\n2\n")[:-5], "", "gzip"),
        (npy(np.array([1, "a"], object)), "", "never unpickled"),
        (lines("{b}"), "--measure rand --norm max", "norm"),
        (lines("{b}"), "--noise 3.0", "misses '3'"),
    ],
)
def test_bad_input_is_refused(compare, b, options, message):
    status, _, err = compare(f"a b {options}", a=IDS, b=b)
    assert status == 2 and message in err


def test_shared_items_and_how_many_are_left_out(compare):
    result = compare(
        "a b --id id --shared --keep NA --json", a=IDS + "c8,x\n", b=REVERSED + "c9,1\n"
    )
    assert ari(result) == (6, ARI) and "left out 2 of 8" in result[2]


def test_clusters_by_line_against_standard_input(compare, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(REVERSED.encode())))
    arguments = "a - --format clusters --format labels --id id --json"
    assert ari(compare(arguments, a="c0 c1\n\nc3  c2\nc4 c5\n")) == (6, ARI)


def test_options_reach_the_measures(compare):
    _, out, _ = compare("a b --json --norm min --base 2", a="0\n1\n2\n3\n", b="0\n0\n1\n1\n")
    measures = json.loads(out)["measures"]
    assert measures["mutual_information"] == {"exact": "1", "float": 1.0}
    assert list(measures["adjusted_mutual_information"]) == ["undefined"]
    noisy = compare("a b --json --noise -1", a="0\n0\n1\n1\n2\n2\n", b="0\n0\n1\n1\n-1\n-1\n")
    assert ari(noisy) == (6, "16/21")


def test_labels_stay_text_on_screen(compare):
    _, out, _ = compare("a b --cells", a="\x1b[2J\n\x1b[2J\nb\nb\n", b="0\n0\n1\n1\n")
    assert "\x1b" not in out and r"'\x1b[2J' × '0': items 2" in out
    assert "log(2) ≈ 0.693147 nats" in out


def test_all_pairs_as_csv(compare):
    _, out, _ = compare("t --all-pairs --measure wallace", t="=a,b\n" + lines("{a},{b}"))
    values = {(r["a"], r["b"]): Fraction(r["exact"]) for r in csv.DictReader(io.StringIO(out))}
    assert values == {("'=a", "b"): Fraction(2, 3), ("b", "'=a"): Fraction(1, 2)}


@pytest.fixture
def own_measures():
    before = dict(exact.MEASURES)
    yield "import exact\n@exact.measure\ndef Overlap(table, times=1):\n    return {}\n"
    exact.MEASURES.clear()
    exact.MEASURES.update(before)


def test_a_users_measure_from_a_file(compare, own_measures):
    files = {"Mine.py": own_measures.format("times * table.pairs.in_both / table.pairs.in_a")}
    arguments = "t --measure Mine.py --measure ARI --option times=2 --json"
    result = compare(arguments, t=TABLES["plain"], **files)
    assert ari(result) == (6, ARI)
    assert json.loads(result[1])["measures"]["Overlap"]["exact"] == "4/3"


def test_a_fault_in_a_users_measure_is_one_line(compare, own_measures):
    files = {"faulty.py": own_measures.format("table.missing"), "empty.py": ""}
    status, _, err = compare("t --measure faulty.py", t=TABLES["plain"], **files)
    assert (status, err.count("\n")) == (2, 1) and "Overlap: AttributeError" in err
    assert "defines no measure" in compare("t --measure empty.py")[2]


def test_all_pairs_has_one_order_for_symmetric_measures(compare):
    _, out, _ = compare("t --all-pairs --measure jaccard", t=TABLES["plain"])
    assert out.splitlines()[1:] == ["truth,run,jaccard,0.4,2/5,,"]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("2,3,4", "1,1,1\n2,3,3\n1,1,1\n1,2,4\n"),
        ("0.5,1.0", "0,0\n0,1\n1,1\n1,1\n"),
        ("0,1", "5,5\n5,5\n6,7\n6,7\n"),
    ],
)
def test_columns_named_by_numbers_are_not_taken_for_an_item(compare, header, rows):
    status, _, err = compare("t --all-pairs", t=f"{header}\n{rows}")
    assert status == 2 and "t, line 1" in err and "--header" in err
    assert json.loads(compare("t --all-pairs --json --header")[1])["n"] == 4


def test_a_lone_zero_on_top_is_an_item_and_says_so(compare):
    result = compare("a b --json", a="0\n5\n5\n6\n6\n", b="1\n1\n1\n2\n2\n")
    assert ari(result)[0] == 5 and "a as one label a line, without a header" in result[1]


def test_a_gap_in_the_first_item_is_no_header(compare):
    status, _, err = compare("t --all-pairs --no-id", t=",1,1\n2,1,1\n3,3,2\n4,3,2\n")
    assert status == 2 and "line 1: missing label" in err


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("index,id,k\n0,x,1\n1,y,1\n2,z,2\n", "index,id,k\n0,z,2\n1,y,1\n2,x,1\n"),
        ("k,j,who\n1,p,x\n1,q,y\n2,r,z\n", "k,Who\n2,z\n1,y\n1,x\n"),
        ("id,k\nx,1\ny,1\nz,2\ny,2\n", "id,k\nz,2\ny,1\nx,1\ny,2\n"),
    ],
)
def test_ids_in_another_order_are_noticed_wherever_they_stand(compare, a, b):
    status, _, err = compare("a b --columns k k", a=a, b=b)
    assert status == 2 and "lines disagree" in err and "--id" in err
    assert compare("a b --columns k k --by-position")[0] == 0


def test_row_names_are_not_compared_by_number(compare):
    status, _, err = compare("t --columns 1 2", t=TABLES["row names"])
    assert status == 2 and "column 1 holds the row names" in err
    assert ari(compare("t --columns 2 3 --json")) == (6, ARI)


def test_a_clustering_of_singletons_is_never_dropped_in_silence(compare):
    table = "finest,u,v\n" + "".join(f"{i},{i % 2},{i % 3}\n" for i in range(30))
    assert "--no-id" in compare("t --all-pairs", t=table)[2]
    assert json.loads(compare("t --all-pairs --no-id --json")[1])["names"] == ["finest", "u", "v"]
    result = compare("a b --json", a="finest,u\n" + lines("{i},{a}"), b=lines("{b}"))
    assert ari(result) == (6, ARI) and "read column 'finest' as ids" in result[2]


def test_both_spellings_of_an_accent_are_one_label(compare):
    assert ari(compare("a b --json", a="\u00e9\ne\u0301\nx\nx\n", b="1\n1\n2\n2\n")) == (4, "1")


def test_a_repeated_row_does_not_make_ids_a_clustering(compare):
    table = "id,k1,k2\na,1,1\na,1,1\nb,2,1\nc,2,2\n"
    status, _, err = compare("t --all-pairs", t=table)
    assert status == 2 and "'id' is named like ids" in err
    assert compare("t --all-pairs --no-id")[0] == 0


def test_a_no_break_space_is_a_space(compare):
    labels = "T cell\nT\u00a0cell\nB cell\nB cell\n"
    assert ari(compare("a b --json", a=labels, b="1\n1\n2\n2\n")) == (4, "1")
