"""One pair of clusterings in every format, and every refusal with its advice followed."""

import gzip
import json
import shlex
import sys
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest

from exact.files import Question, read_clusterings
from exact.files.records import Lines
from partlab.cli.compared_files import CompareCommand, named_clusterings
from partlab.cli.file_options import reading_options
from tests.partlab.cli.questions import offered, omega, outcomes, saved, score, workbook
from tests.support import run_partlab

NAMES = ["ann", "bob", "cy", "di", "ed", "flo", "gus"]
TRUTH, FOUND = [1, 1, 1, 2, 2, 3, 3], [5, 5, 6, 6, 6, 6, 7]
WORDS = ["T", "T", "T", "B", "B", "NK", "NK"]


RIGHT = omega(TRUTH, FOUND)


def rows(template, order=range(7), **columns):
    columns = {"name": NAMES, "t": TRUTH, "f": FOUND, "w": WORDS, "k": range(1, 8)} | columns
    return "".join(template.format(**{c: v[i] for c, v in columns.items()}) + "\n" for i in order)


SHUFFLED = [3, 0, 6, 2, 5, 1, 4]
BY_NAME, BY_NUMBER, BARE = "id,k\n" + rows("{name},{t}"), "id,k\n" + rows("{k},{t}"), rows("{t}")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(words, **files):
        for name, content in files.items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return run_partlab(capsys, *shlex.split(words))

    return run


def value(result):
    assert result.status == 0, result.err
    document = json.loads(result.out)
    measures = document["measures"]
    return document["n"], Fraction(
        measures.get("omega_index", measures.get("adjusted_rand"))["exact"]
    )


CD_HIT = """\
>Cluster 0
0\t310nt, >ann... *
1\t300nt, >bob... at 1:300:1:300/+/99.50%
>Cluster 1
0\t90aa, >di... at 97.00%
1\t95aa, >cy... *
2\t80aa, >ed... at 95.00%
3\t80aa, >flo... at 95.00%
>Cluster 2
0\t70aa, >gus... *
"""
UC = (
    rows("S\t{f}\t200\t*\t*\t*\t*\t*\t{name}\t*", [0, 2, 6])
    + rows("H\t{f}\t199\t99.5\t+\t0\t0\t199MI\t{name}\tx", [5, 1, 3, 4])
    + rows("C\t{f}\t2\t*\t*\t*\t*\t*\t{name}\t*", [0, 2, 6])
)
GROUPS = {"x": ["bob", "ann"], "y": ["cy", "di", "ed", "flo"], "z": ["gus"]}
FRAME = pd.DataFrame({"k": FOUND}, index=NAMES).iloc[SHUFFLED]
CLUSTERS = "cy\tdi\ted\tflo\nbob\tann\ngus\n"
NAMED = {
    "CD-HIT": CD_HIT,
    "USEARCH": "# uclust\n" + UC,
    "MMseqs2": rows("{r}\t{name}", r=["ann", "ann", "cy", "cy", "cy", "cy", "gus"]),
    "MMseqs2's": rows('"{r}"\t"{name}"', r=["ann", "ann", "cy", "cy", "cy", "cy", "gus"]),
    "'s groups": 'Orthogroup,fly,worm\nOG0000000,"cy, di","ed, flo"\nOG0000001,ann,bob\n'
    "OG0000002,,gus\n",
    "s groups; ": "OG0000000: cy di ed flo\nOG0000001: ann bob\nOG0000002: gus\n",
    "OrthoFinder": "Orthogroup\tfly\tworm\r\n"
    "OG0000000\tcy, di\ted, flo\r\nOG0000001\t\tann, bob\r\n"
    "OG0000002\tgus\t\r\n",
    "OrthoFinder's": "HOG\tOG\tGene Tree Parent Clade\tfly\nN0.HOG0\tOG0\tn1\tcy, di, ed, flo\n"
    "N0.HOG1\tOG0\tn4\tann, bob\nN0.HOG2\tOG1\t-\tgus\n",
    "CAMI": "#a binning\n@Version:0.9.0\n@SampleID:s\n\n@@SEQUENCEID\tTAXID\tBINID\n"
    + rows("{name}\t562\t562.{b}", SHUFFLED, b=[1, 1, 10, 10, 10, 10, 2]),
    "a CAMI": "@@SequenceID\tTAXID\n" + rows("{name}\t{f}"),
    "one named": "circle0\tann\tbob\ncircle1\tcy\tdi\ted\tflo\ncircle2\tgus\n",
    "JSON object": json.dumps({NAMES[i]: FOUND[i] for i in SHUFFLED}),
    "JSON lists": json.dumps(GROUPS, indent=1),
    "lists of items": json.dumps(list(GROUPS.values())),
    "JSON object; labels": FRAME.to_json(),
    "JSON list; labels": FRAME.rename_axis("id")
    .reset_index()
    .to_json(orient="records", lines=True),
    "Parquet": saved(FRAME.astype("category").to_parquet),
    "sheet 'run'": workbook(run=[["May's run"], [], ["id", "k"], *zip(NAMES, FOUND, strict=True)]),
    "utf-16": ("id\tk\r\n" + rows("{name}\t{f}", SHUFFLED)).encode("utf-16"),
    "windows-1252": ("id;k\n" + rows("{name};é{f}€", SHUFFLED)).encode("cp1252"),
}
INFOMAP = "# v2.16.1\n# ./Infomap a.net .\n# module level 1\n"
NUMBERED = {
    "Infomap": INFOMAP + "# node_id module flow\n" + rows("{k} {f} 0.14", SHUFFLED),
    "Infomap's": INFOMAP
    + "# state_id module flow node_id layer_id\n"
    + rows("1{k} {f} 0.1 {k} 1", SHUFFLED)
    + "99 7 0.1 7 2\n",
    "modules": "# 'a.net' partitioned in 0s\n# node cluster flow:\n"
    + rows("{k} {f} 0.1", SHUFFLED),
    "Pajek": "% 5 = left, 6 = right\r\n*Vertices      7\r\n" + rows("   {f}\r"),
    "its clusters": rows("{k}\t{f} "),
    "JSON list": json.dumps(FOUND, indent=2),
    "numpy": gzip.compress(saved(lambda stream: np.save(stream, np.array(FOUND, float)))),
    "one label": "# k = 3, seed 1\n#\n"
    + rows("{f}", range(3))
    + "# more\n"
    + rows("{f}", range(3, 7)),
}


@pytest.mark.parametrize(
    ("truth", "options", "form"),
    [(BY_NAME, "--id id --id auto", form) for form in NAMED]
    + [(BARE, "", form) for form in NUMBERED]
    + [("id,k\n" + rows("{k},{t}", SHUFFLED), "--id id", form) for form in NUMBERED],
    ids=lambda text: text[:12],
)
def test_each_format_is_recognised_and_named(run, truth, options, form):
    result = run(f"compare a b --json --measure ari {options}", a=truth, b=(NAMED | NUMBERED)[form])
    assert value(result) == RIGHT
    assert form in json.loads(result.out)["read"][1]


OVERLAPPING = [{5}, {5}, {5, 6}, {6}, {6}, {6}, {7}]
COVER = omega(TRUTH, OVERLAPPING)
LISTS = ["5", "5", "5 6", "6", "6", "6", "7"]
GAP = rows("{f}", f=[5, 5, 6, "NA", 6, "NA", 7])
SHARED = omega([1, 1, 1, 2, 3], [5, 5, 6, 6, 7])
ALONE = omega(TRUTH, [5, 5, 6, 8, 6, 9, 7])
NUMBERS = "3 4 5 6\n1 2\n7\n"
OMEGA = "--measure omega_index"

# The files, the options, and the right value.
ADVICE = {
    "R's write": ("1 1 1 2 2\n3 3\n", "5 5 6 6 6\n6 7\n", "", RIGHT),
    "one row": (BARE, "5,5,6,6,6,6,7\n", "", RIGHT),
    "not clusters": ("1 1 1 2 2\n3 3\n", "5 5 6 6 6\n6 7\n", "--format clusters", RIGHT),
    "MCL": (BY_NAME, CLUSTERS, "", RIGHT),
    "SNAP": ("1\t2\t3\n4\t5\n6\t7\n", NUMBERS, "", RIGHT),
    "Python's lists": (BARE, "[3, 4, 5, 6]\n[1, 2]\n[7]\n", "", RIGHT),
    "clusters of two": ("1\t2\n3\t4\n", "1\t3\n2\t4\n", "", omega("aabb", "abab")),
    "pairs of words": ("p\tq\nr\ts\n", "p\tr\nq\ts\n", "", omega("aabb", "abab")),
    "a cluster and a rest": ("p q r\ns\nt\n", "p q\nr s t\n", "", omega("aaabc", "aabbb")),
    "singletons": ("1 2\n3\n", "3\n1\n2\n", "", (3, 0)),
    "named singletons": (
        "p q\nr\n",
        "r\np\nq\n",
        "--format clusters --format auto --no-header",
        (3, 0),
    ),
    "names and colons": (BY_NAME, "# a, b\nG 1: ann bob\nG 2: cy di ed flo\nG 3: gus\n", "", RIGHT),
    "names": (
        "c1 1 2 3\nc2 4 5\nc3 6 7\n",
        "c1 1 2\nc2 3 4 5 6\nc3 7\n",
        "--format clusters",
        RIGHT,
    ),
    "plain names": (
        "red ann bob cy\ngreen di ed\nblue flo gus\n",
        "red ann bob\ngreen cy di ed flo\nblue gus\n",
        "--format clusters",
        RIGHT,
    ),
    "names in one": (
        "red ann bob cy\ngreen di ed\nblue flo gus\n",
        CLUSTERS,
        "--format clusters --unclustered",
        RIGHT,
    ),
    "numbers as names": (
        "0 11 12 13\n1 14 15\n2 16 17\n",
        "0 13 14 15 16\n1 11 12\n2 17\n",
        "--format clusters",
        RIGHT,
    ),
    "names before a tab or a colon": (
        "red\tann,bob,cy\ngreen\tdi,ed\nblue\tflo,gus\n",
        "x:ann,bob\ny:cy,di,ed,flo\nz:gus\n",
        "--format clusters",
        RIGHT,
    ),
    "names with colons": (
        "GO:01 ann bob cy\nGO:02 di ed\nGO:03 flo gus\n",
        CLUSTERS,
        "--format clusters",
        RIGHT,
    ),
    "Series of floats": (
        "0\n" + rows("{t}.0", t=[0, 0, 0, 1, 1, 2, 2]),
        "0\n" + rows("{f}.0", f=[0, 0, 1, 1, 1, 1, 2]),
        "",
        RIGHT,
    ),
    "a Series beside nodes": (
        "0\n" + rows("{t}", t=[0, 0, 0, 1, 1, 2, 2]),
        "# node_id module flow\n" + rows("{k} {f} 0.1", k=range(7)),
        "--shared",
        RIGHT,
    ),
    "a title, and a header in both": (
        "truth\n" + rows("{w}"),
        "Results\nrun\n" + rows("x{f}"),
        "",
        RIGHT,
    ),
    "a gap near the end": (BARE, rows("{f}", f=[5, 5, 6, "", 6, "", 7]), "", SHARED),
    "two rows": ("1,1,1,2,2,3,3\n5,5,6,6,6,6,7\n", None, "", RIGHT),
    "a row of words": ("T,T,T,B,B,NK,NK\n5,5,6,6,6,6,7\n", None, "--transpose", RIGHT),
    "an unnamed last column": (
        "key,u,v,\n" + rows("{name},{t},{f},ok"),
        None,
        "--columns u v",
        RIGHT,
    ),
    "no class in Pajek": (BARE, "*Vertices 7\n" + GAP.replace("NA", "9999998"), "", SHARED),
    "no names": ("c1 p\nc2 q\n", "c1 q\nc2 p\n", "--format clusters", omega("abab", "abba")),
    "comment": ("#one\n1 2 3\n4 5\n6 7\n", "#two\n" + NUMBERS, "--format clusters", RIGHT),
    "no comment": ("#a b\nc d\n", "#a c\nb d\n", "--format clusters", omega("aabb", "abab")),
    "spaces in one": (BY_NAME, "id k\n" + rows("{name} {f}"), "", RIGHT),
    "spaces": (rows("{k} {t}"), rows("{k} {f}"), "", RIGHT),
    "two words": (BARE, rows("{f} {x}", f="AABBBBC", x="ppqqqqr"), "", RIGHT),
    "commas": (BARE, rows("{f}", f=["a", "a", *["b"] * 4, "c, d"]), "", RIGHT),
    "two delimiters": (BARE, rows("{k};{f},5"), "", RIGHT),
    "a header in one": (BARE, "type\n" + rows("x{f}y"), "", RIGHT),
    "a header in both": ("a\n" + rows("{w}"), "b\n" + rows("x{f}"), "", RIGHT),
    "a lone word": (rows("{w}", range(6, -1, -1)), rows("x{f}", range(6, -1, -1)), "", RIGHT),
    "a word among numbers": (
        rows("{t}", range(6, -1, -1)),
        "odd\n" + rows("{f}", range(5, -1, -1)),
        "",
        RIGHT,
    ),
    "two Series": ("0\n" + BARE, "0\n" + rows("{f}"), "", RIGHT),
    "one Series": (BARE, "0\n" + rows("{f}"), "", RIGHT),
    "pandas' names": ("0,1\n0,1\n" + rows("{t},{f}"), None, "", omega([0, *TRUTH], [1, *FOUND])),
    "an item 0,1": ("0,1\n" + rows("{t},{f}"), None, "", omega([0, *TRUTH], [1, *FOUND])),
    "falling names": ("1,0.5\n" + rows("{t},{f}"), None, "", RIGHT),
    "two rows of names": ("true,found\nx,y\n" + rows("{t},{f}"), None, "", RIGHT),
    "a first item of words": (
        "x,y\nu,v\n" + rows("{t},{f}"),
        None,
        "",
        omega([0, *TRUTH], [0, *FOUND]),
    ),
    "a title": (BARE, "Results\n\ntype\n" + rows("x{f}"), "", RIGHT),
    "a bare title": (
        "Results\n" + rows("{t},{f},{f}", f=[1, 1, 6, 6, 6, 6, 7]),
        None,
        "--columns 1 2",
        RIGHT,
    ),
    "dashes": ("x,y\n-,-\n" + rows("{t},{f}"), None, "", omega([0, *TRUTH], [0, *FOUND])),
    "width and stops": (BARE, rows("{f}", f=["T", "T", "NK", "ＮＫ", "NK.", "NK", "B"]), "", RIGHT),
    "a word #": (
        "w t f\n" + rows("{name} {t} {f}", name="ab#cdef"),
        None,
        "--delimiter space --columns t f",
        RIGHT,
    ),
    "clusters of three": (
        "p\tq\tr\ns\tt\tu\n",
        "p\tq\ts\nr\tt\tu\n",
        "",
        omega("aaabbb", "aababb"),
    ),
    "one real cluster": ("% 4 items\np,q\nr\ns\n", "p,r\nq\ns\n", "", omega("aabc", "abac")),
    "bare long form": (BARE, rows("{k},{f}") + "3,5\n", "--no-header", COVER),
    "R's print": ("[1] 1 1 1 2 2\n[6] 3 3\n", "[1] 5 5 6 6 6\n[6] 6 7\n", "", RIGHT),
    "a printed list": ("#seed=1\n#made in May\n" + BARE, str(list("aabbbbc")), "", RIGHT),
    "a table of groups": (
        BY_NAME,
        pd.DataFrame(GROUPS.items(), columns=["id", "members"]).to_csv(index=False),
        "",
        RIGHT,
    ),
    "long forms": (*["protein,k\n" + rows("{name},{f}") + "cy,5\n"] * 2, "--columns k k", (7, 1)),
    "bare long forms": (*[rows("{k},{f}") + "3,5\n"] * 2, "--columns 2 2 --no-header", (7, 1)),
    "ids": ("cell,a,b\n" + rows("{name},{t},{f}"), None, "", RIGHT),
    "ids last": ("a,b,key\n" + rows("{t},{f},{name}"), None, "", RIGHT),
    "no ids": ("id,b\n" + rows("{k},{f}"), None, "", (7, 0)),
    "several columns": (BARE, "id,u,v\n" + rows("{name},{w},{f}"), "", RIGHT),
    "fractions": (BARE, rows("0.{k}"), "", (7, 0)),
    "another order": (
        "k,my cell\n" + rows("{w},{name}"),
        "j,key\n" + rows("{f},{name}", SHUFFLED),
        "--columns k j",
        RIGHT,
    ),
    "other names": (BY_NAME, "id,k\n" + rows("{name}-1,{f}"), "", RIGHT),
    "numbered lines": (BARE, "id,k\n" + rows("{k},{f}", SHUFFLED), "", RIGHT),
    "shuffled alike": (rows("{t}", SHUFFLED), ",k\n" + rows("{k},{f}", SHUFFLED), "", RIGHT),
    "fewer rows": (BY_NAME + "hal,1\n", "id,k\n" + rows("{name},{f}"), "", RIGHT),
    "fewer items": (BY_NAME + "hal,1\n", CD_HIT, "", RIGHT),
    "unbinned": (BY_NAME, CD_HIT.partition(">Cluster 2")[0], "", RIGHT),
    "no hit": (BY_NAME + "hal,1\n", UC + "N\t*\t9\t*\t*\t*\t*\t*\thal\t*\n", "", RIGHT),
    "NA left out": (BARE, GAP, "", SHARED),
    "NaN alone": (BARE, GAP.replace("NA", "NaN"), "", ALONE),
    "#N/A kept": (BARE, GAP.replace("NA", "#N/A"), "", omega(TRUTH, "aabcbcd")),
    "NA on top": (BARE, "NA\n" + rows("{f}", range(1, 7)), "", omega(TRUTH[1:], FOUND[1:])),
    "null": (BARE, "[5, 5, 6, null, 6, NaN, 7]", "", SHARED),
    "null in Parquet": (
        BARE,
        saved(pd.DataFrame({"k": [5, 5, 6, None, 6, None, 7]}).to_parquet),
        "",
        SHARED,
    ),
    "one number": (BARE, "5\n5.0\n06\n6\n6e0\n6\n7\n", "", RIGHT),
    "two numbers": (BARE, rows("1.{f}", f=[1, 1, 10, 10, 10, 10, 2]), "", RIGHT),
    "case": (BARE, rows("{f} cell", f="TTbBBBx"), "", RIGHT),
    "noise": (BARE, GAP.replace("NA", "-1.0"), "--noise -1", ALONE),
    "ignore": (GAP.replace("NA", "0.0"), BARE, "--ignore 0", SHARED),
    "no mark": (BARE, rows("{f}").encode("utf-16-le"), "", RIGHT),
    "sheets": (BARE, workbook(notes=[["x"]], run=[[f] for f in FOUND]), "", RIGHT),
    "LFR": (BARE, rows("{k}\t{f} ", f=LISTS), "", COVER),
    "overlaps": (BARE, "1 2 3\n3 4 5 6\n7\n", "", COVER),
    "tabs": (
        BARE,
        rows("{k}\t{f}", f=[x.replace(" ", "\t") for x in LISTS], k=range(7)),
        "",
        COVER,
    ),
    "lists": (BY_NAME, "id,k\n" + rows("{name},{f}", f=LISTS), "", COVER),
    "no lists": (BY_NAME, "id,k\n" + rows("{name},{f}", f=LISTS), "", omega(TRUTH, LISTS)),
    "long form": (BY_NAME, "id,k\n" + rows("{name},{f}") + "cy,5\n", "", COVER),
    "JSON cover": (BARE, "[[1, 2, 3], [3, 4, 5, 6], [7]]", "", COVER),
    "JSON memberships": (BARE, json.dumps(list(map(list, OVERLAPPING))), "", COVER),
    "JSON rows": (json.dumps(list(zip(TRUTH, FOUND, strict=True))), None, "", RIGHT),
    "uncovered": (BARE, "[[1, 2], [3, 4, 5, 7]]", OMEGA, omega(TRUTH, [5, 5, 6, 6, 6, set(), 6])),
}


@pytest.mark.parametrize(("a", "b", "options", "right"), ADVICE.values(), ids=ADVICE)
def test_the_answer_or_an_offered_command_is_right(run, capsys, a, b, options, right):
    words = f"compare a {options}" if b is None else f"compare a b {options}"
    first = run(words, a=a, b=b or "")
    assert right in map(score, outcomes(capsys, words)), first.err + first.out


@pytest.mark.parametrize(
    ("b", "message"),
    [
        (CD_HIT.replace("bob", "ann"), "-d 0"),
        (CD_HIT + "1\t70aa, >ha", "b, line 11: this is not"),
        (UC + "H\t1\t20", "b, line 11: this is not"),
        ("*Vertices 8\n" + BARE, "announces 8 vertices and has 7"),
        ('*Vertices 2\n1 "a"\n2 "b"\n', "b, line 2: this is not"),
        (NAMED["CAMI"] * 2, "a second sample"),
        ("Orthogroup\tfly\tTotal\nOG0000000\t3\t3\n", "only counts genes"),
        ("Orthogroup\tfly\tworm\nOG0000000\t3\t1\nOG0000001\t1\t2\n", "only counts genes"),
        ('{"ann": 1, "ann": 2}', "'ann' is repeated"),
        ('{"ann": 1,\n"bob": ', "b, line 2: not JSON"),
        ('{"labels": [1, 2], "seed": 1}', "save just the labels"),
        ("[" * 100_000, "too deeply"),
        (NAMED["Parquet"][:-9], "damaged Parquet"),
        (NAMED["sheet 'run'"][:99], "no workbook"),
        (CD_HIT.replace("gus", "Gus"), "'gus' and 'Gus'"),
        (NAMED["a CAMI"] + "ed\t6\n", "b, line 9: item 'ed' is repeated from line 6; delete"),
        (BY_NAME + ",2\n", "b, line 9: the item has no id"),
        (BY_NAME.upper().replace("A", "Z").replace("\n", "\nx")[:-1], "share no item"),
        ("id,k\n" + rows("{name},NA"), "no item is left"),
        (">ann\n" + "MKV" * 9, "holds sequences"),
        ("(mclheader\nmcltype matrix\n", "mcl --abc"),
        (INFOMAP + '# path flow name node_id\n1:1 1 "a" 1\n', "--clu"),
        (BARE, "does not name its items"),
    ],
    ids=lambda text: str(text)[:12],
)
def test_a_damaged_file_is_refused_even_with_shared(run, b, message):
    result = run("compare a b --id id --id auto --shared", a=BY_NAME, b=b)
    assert result.status == 2 and message in result.err


def test_items_numbered_from_0_and_from_1_are_not_matched(run):
    a = ",k\n" + rows("{k},{t}", k=range(7))
    assert "from 0 and from 1" in run("compare a b --shared", a=a, b=NUMBERED["Infomap"]).err


@pytest.mark.parametrize(
    ("module", "form"), [("pyarrow.parquet", "Parquet"), ("python_calamine", "sheet 'run'")]
)
def test_a_missing_extra_is_named(run, monkeypatch, module, form):
    monkeypatch.setitem(sys.modules, module, None)
    assert ".[tables]" in run("compare a b", a=BY_NAME, b=NAMED[form]).err


def test_quotation_marks_and_hash_signs_between_tabs_are_words(run):
    words = ['"', "#", "he", '"', "5'6\"", '"so', "sat"]
    table = "word\tgold\tfound\n" + rows("{name}\t{w}\t{f}", name=words)
    assert value(run("compare t --columns gold found --json", t=table)) == RIGHT


@pytest.mark.parametrize("options", ["--columns u v", "--header"])
def test_a_comment_may_name_the_columns(run, options):
    table = "# saved in May\n# u v\n" + rows("{t}.0e+00 {f}.0e+00")
    assert value(run(f"compare t --delimiter space --json {options}", t=table)) == RIGHT


def test_ignore_looks_at_the_first_clustering_alone(run):
    table = "u,v\n0,NA\nNA,1\n" + rows("{t},{f}", f=[0, 0, 6, 6, 6, 6, 7])
    result = run("compare t --ignore 0 --ignore NA --json", t=table)
    assert value(result) == RIGHT and "ignored 2 of 9" in result.err
    result = run(
        "compare t --ignore 0 --all-pairs --measure ari --json", t=table.replace("NA", "0")
    )
    values = [
        Fraction(p["measures"]["adjusted_rand"]["exact"]) for p in json.loads(result.out)["pairs"]
    ]
    assert values == [RIGHT[1], omega([1, *FOUND[2:]], [0, *TRUTH[2:]])[1]]


def test_measures_of_covers_beside_others_and_with_options(run):
    words = "compare a b --json --measure ari --measure omega --measure overlapping_element_centric"
    words += " --measure element_centric --option alpha=1/2"
    measures = json.loads(run(words, a=BARE, b=rows("{f}")).out)["measures"]
    assert measures["omega_index"] == measures["adjusted_rand"]
    assert measures["overlapping_element_centric"] == measures["element_centric"]
    assert "a cover" in run(words, b=rows("{k}\t{f} ", f=LISTS)).err
    assert "clusters: 3 in a, 3 in b" in run("compare a b --measure onmi").out


@pytest.mark.parametrize(
    "words", ["compare t", "compare t --csv", "compare t --all-pairs", "consensus t"]
)
@pytest.mark.parametrize("json_option", ["", "--json"])
def test_every_output_says_how_the_input_was_read(run, words, json_option):
    result = run(
        f"{words.replace('--csv', json_option or '--csv')} {json_option}",
        t="u;v\n" + rows("{t};{f}"),
    )
    assert "read t as a table split at each semicolon, with a header" in result.out + result.err


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("depth", [910, 722, 803, 655, 990, 541, 722]),
        ("mito", [1.5, 2.25, 1.75, 3.5, 1.25, 4.5, 1.5]),
        ("p", [0.5, 1, 1, 1, 0.5, 1, 1]),
        ("batch", [1, 2, 1, 2, 1, 2, 1]),
        ("organ", ["gut", "lung", "gut", "lung", "gut", "lung", "gut"]),
        ("Total", [1, 1, 1, 1, 2, 2, 2]),
        ("all", [2 * t + f for t, f in zip(TRUTH, FOUND, strict=True)]),
    ],
)
def test_a_measurement_is_no_member(run, name, column):
    table = f",u,v,w,{name}\n" + rows("{name},{t},{f},{t},{x}", x=column)
    result = run("consensus t --json", t=table)
    assert result.status == 2 and f"column {name!r}" in result.err
    assert offered(result) == [
        f"partlab consensus t --json {o}" for o in ("--columns u v w", "--no-id")
    ]
    document = json.loads(run("consensus t --json --columns u v w").out)
    assert (document["labels"], document["ids"]) == ([0, 0, 0, 1, 1, 2, 2], NAMES)
    assert len(json.loads(run("consensus t --json --no-id").out)["members"]) == 4
    assert len(json.loads(run("compare t --json --all-pairs --columns u v w").out)["pairs"]) == 3


def test_a_sum_under_any_name_is_no_member(run):
    result = run("consensus t", t="u,v,w\n" + "0,0,0\n0,1,1\n1,1,2\n" * 3)
    assert "'w' is the sum of the others" in result.err and "t --columns u v\n" in result.err


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "u,v,w\n" + rows("{t},{f},{t}") + "13,41,13\n",
            "line 9: the last row seems to be a total",
        ),
        (",u,v\n" + rows("{name},{t},{f}") + "mean,1.9,5.9\n", "line 9: the last row seems"),
        ("u,v,w\n" + "1,0,0\n0,1,0\n0,0,1\n" * 2, "each row has a single 1"),
        ("u,v,\n" + rows("{name},{t},{f}"), "one column to the right"),
    ],
)
def test_a_table_that_holds_more_or_less_than_members(run, table, message):
    assert message in run("consensus t", t=table).err


@pytest.mark.parametrize(
    ("top", "starts", "options", "members", "ids"),
    [
        ("", ["", "", ""], "", ["1", "2", "3"], list("1234567")),
        ("", ["x,", "y,", "z,"], "--id 1 --no-header", ["x", "y", "z"], list("2345678")),
        (f",{','.join(NAMES)}\n", ["0,", "1,", "2,"], "", ["0", "1", "2"], NAMES),
    ],
)
def test_members_saved_as_rows(run, top, starts, options, members, ids):
    runs = zip(starts, [TRUTH, FOUND, TRUTH], strict=True)
    table = top + "".join(f"{start}{','.join(map(str, row))}\n" for start, row in runs)
    asked = offered(run(f"consensus t {options}", t=table))
    assert {line.split()[-1] for line in asked} == {"--transpose", "--no-transpose"}
    document = json.loads(run(f"consensus t --transpose --json {options}").out)
    assert (document["members"], document["ids"]) == (members, ids)
    assert document["labels"] == [0, 0, 0, 1, 1, 2, 2]
    assert len(json.loads(run(f"consensus t --no-id --json {options}").out)["members"]) == 7


def test_ordinary_files_that_resemble_those_are_read(run):
    wide = ",".join(f"run{k}" for k in range(9)) + "\n" + "1,2,1,1,1,1,1,1,1\n" * 3
    assert len(json.loads(run("consensus t --json", t=wide).out)["members"]) == 9
    noisy = "u,v,w,x\n" + rows("{t},{t},{t},{f}", f=[5, 5, 6, 6, 6, "noise", "noise"])
    assert len(json.loads(run("consensus t --json", t=noisy).out)["members"]) == 4
    mixed = "batch,u,v\n" + rows("{w},{t},{f}")
    assert len(json.loads(run("compare t --all-pairs --json", t=mixed).out)["pairs"]) == 3
    for a, b in ("a b e\nc d\n", "b a\ne c d\n"), ("1 3 5\n2 4\n", "1 3\n2 4 5\n"):
        result = run("compare a b --format clusters --json", a=a, b=b)
        assert value(result) == omega("aabba", "aabbb")


def test_one_file_for_each_member(run):
    document = json.loads(run("consensus a b c --json", a=BY_NAME, b=CD_HIT, c=UC).out)
    assert (document["members"], document["ids"]) == (["a", "b", "c"], NAMES)
    assert document["labels"] == [0, 0, 1, 1, 1, 1, 2]
    wide = "id,u,k\n" + rows("{name},{t},{f}", SHUFFLED)
    document = json.loads(run("consensus a d a --columns k --json", d=wide).out)
    assert document["labels"] == [0, 0, 0, 1, 1, 2, 2]
    assert "is an input" in run("consensus a b c --out c --force").err
    assert "only partitions" in run("consensus a e", e="OG0000000: ann\nOG0000001: ann\n").err


ODD_IDS = ["=1+1", "-x", "@y", "# z", "a,b", "NA", 'q"r']


@pytest.mark.parametrize(
    ("table", "options", "matching", "n"),
    [
        ("u\tv\t=id\n" + rows("{t}\t{t}\t{name}", name=ODD_IDS), "--id =id", "--id =id", 7),
        (",u,v\n" + rows("{name},{t},{t}"), "", "--id item", 7),
        ("u,v\n1,NA\n" + rows("{t},{t}"), "--shared", "--id item --id auto --shared", 7),
    ],
)
def test_compare_matches_by_id_what_consensus_wrote(run, table, options, matching, n):
    assert run(f"consensus t --out out {options}", t=table).status == 0
    assert value(run(f"compare out t --columns consensus u --json {matching}")) == (n, 1)


TIDY = "item,run,label\n" + rows("{k},truth,{t}") + rows("{k},km,{f}", SHUFFLED)
NODES = "node,seed0,seed1\n" + rows("{k},{t},{f}")
RUNS = "id,good,poor\n" + rows("{name},{f},{x}", SHUFFLED, x=[1, 2, 1, 2, 1, 2, 1])
FOUND_BY_NAME = "id,k\n" + rows("{name},{f}", SHUFFLED)


@pytest.mark.parametrize(
    ("words", "a", "b"),
    [
        ("a", TIDY, ""),
        ("a --reference truth", TIDY, ""),
        ("a", NODES, ""),
        ("a", saved(lambda file: np.savetxt(file, np.transpose([TRUTH, FOUND]))), ""),
        ("a", saved(lambda file: np.savez(file, u=TRUTH, v=FOUND)), ""),
        ("a", "A title\nu,v,Remarks\n" + rows("{t},{f},seen"), ""),
        ("a b", rows("{k} {t}"), rows("{k}\t{f}", SHUFFLED)),
        ("a b", BY_NAME, saved(FRAME.rename_axis("id").reset_index().to_feather)),
        ("a b --columns auto km", BY_NUMBER, TIDY),
        ("a b", BY_NAME, '"x"\n' + rows('"{name}" {f}', SHUFFLED)),
    ],
    ids=lambda text: str(text)[:12],
)
def test_ordinary_files_are_read_at_once(run, words, a, b):
    assert score(json.loads(run(f"compare {words} --json", a=a, b=b).out)) == RIGHT


@pytest.mark.parametrize(
    ("files", "reference", "columns", "names"),
    [
        (["runs"], "truth", [], ("truth", "good", "poor")),
        (["truth", "runs"], "truth", ["poor", "good"], ("truth", "poor", "good")),
        (["runs", "truth"], "k", [], ("truth", "good", "poor")),
        (["one", "runs"], "truth", [], ("truth", "one", "good", "poor")),
    ],
)
def test_the_truth_in_one_file_and_the_runs_in_others(run, files, reference, columns, names):
    @click.command(cls=CompareCommand)
    @reading_options
    def command(reading):
        return named_clusterings(files, columns, reading, reference=reference)

    run("--help", truth=BY_NAME, runs=RUNS, one=FOUND_BY_NAME)
    found = command.main([], standalone_mode=False)
    assert found.names == names
    assert omega(found.labels[0], found.labels[names.index("good")]) == RIGHT


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"\x89HDF\r\n\x1a\n\0\0", "obs.to_csv"),
        (gzip.compress(b"X\n\0\0\0\3"), "write.csv"),
        ("% iris\n@RELATION iris\n@data\n1,a\n", "ARFF; save"),
        ("#begin document (x); part 000\nx 0 He (1)\n", "CoNLL; save"),
        ('#path flow name\n1:1 0.1 "a" 1\n', "Infomap's tree"),
        ("1\n1\0\n2\n", "line 2: text has no NUL"),
        (b"\x81\x8d\xe1\n", "--encoding"),
    ],
    ids=lambda text: str(text)[:12],
)
def test_what_is_not_read_is_named(run, content, named):
    result = run("compare a a", a=content)
    assert named in result.err and not offered(result)


def test_encodings_that_would_split_a_label_or_lose_an_item(run, capsys):
    labels = rows("é{f}", range(3)).encode() + rows("é{f}", range(3, 7)).encode("cp1252")
    assert run("compare a b", a=BARE, b=labels).status == 2
    assert list(map(score, outcomes(capsys, "compare a b"))) == [RIGHT]
    towns = ["Łódź", "Toruń", *NAMES[2:]]
    a, b = ("id,k\n" + rows(f"{{name}},{{{c}}}", name=towns) for c in "tf")
    assert "--encoding" in run("compare a b --id id --shared", a=a, b=b.encode("iso8859-2")).err
    assert list(map(score, outcomes(capsys, "compare a b --id id --shared"))) == [RIGHT]


def test_na_among_words_is_missing_where_gaps_are_provided_for(run, capsys):
    words = ["p", "p", "q", "NA", "q", "NA", "r"]
    table = "u,v\n" + rows("{t},{x}", x=words)
    assert value(run("compare t --shared --json", t=table)) == SHARED
    run("--help", a=BY_NAME + "hal,1\n", b="id,k\n" + rows("{name},{x}", x=words))
    assert list(map(score, outcomes(capsys, "compare a b --shared"))) == [
        SHARED,
        omega(TRUTH, words),
    ]


def test_the_order_of_the_files_does_not_count(run):
    files = {"a": rows("{name}\t{t}", range(3)), "b": rows("{name}\t{t}", range(3, 7))}
    for order in permutations("abc"):
        words = f"consensus {' '.join(order)} --id 1 --no-header --partial --json"
        assert json.loads(run(words, c=rows("{name}\t{t}"), **files).out)["cost"] == 0


def test_what_consensus_writes_is_read_back(run):
    table = "id,u,v\n" + rows("{name},{f},{f}", name=["\x1b[2J", *NAMES[1:]])
    document = run("consensus t --firmness --out out --json", t=table).out
    assert "\x1b" not in Path("out").read_text()
    for words in "out t --columns auto u --id id", "out bare", "json bare":
        assert value(run(f"compare {words} --json", json=document, bare=rows("{f}"))) == (7, 1)


def test_noise_in_a_consensus(run):
    table = "u,v\n" + "1,1\n1,1\n-1,-1\n-1,-1\n"
    assert json.loads(run("consensus t --noise -1 --json", t=table).out)["labels"] == [0, 0, 1, 2]


def test_python_gets_the_keywords_of_each_reading(run):
    run("--help", t="0,1,1,1\n0,0,1,1\n0,0,0,1\n")
    with pytest.raises(Question, match="pass transpose=True") as asked:
        read_clusterings("t")
    assert [read_clusterings("t", **keywords).n for _, keywords in asked.value.choices] == [3, 4]


@pytest.fixture
def split_lengths(monkeypatch):
    """How many lines each text had that was split. Here 40 lines are long, and 12 a first part."""
    lengths, split = [], Lines.split_at
    monkeypatch.setattr("exact.files.source.LONG", 40)
    monkeypatch.setattr("exact.files.source.FIRST_PART", 12)
    monkeypatch.setattr(Lines, "split_at", lambda s, d: lengths.append(len(s.texts)) or split(s, d))
    return lengths


def test_a_question_on_long_files_needs_only_their_first_parts(run, capsys, split_lengths):
    result = run("compare a b", a="truth\n" + rows("{w}") * 9, b="run\n" + rows("x{f}") * 9)
    assert len(offered(result)) == 2 and max(split_lengths) == 12
    assert omega(TRUTH * 9, FOUND * 9) in map(score, outcomes(capsys, "compare a b"))


def test_an_answer_rests_on_the_whole_of_long_files(run, split_lengths):
    assert "line 64: missing label" in run("compare a a", a=BARE * 9 + "NA\n").err
    a, b = [k % 3 for k in range(60)], [k % 4 for k in range(60)]
    pairs = [[f"c{k} {label}\n" for k, label in enumerate(x)] for x in (a, b)]
    assert value(
        run("compare a b --json", a="".join(pairs[0]), b="".join(pairs[1][::-1]))
    ) == omega(a, b)
    tidy = "".join(f"{k},{name},{x[k]}\n" for name, x in [("u", a), ("v", b)] for k in range(60))
    found = run("consensus t --json", t="item,run,label\n" + tidy)
    assert json.loads(found.out)["members"] == ["u", "v"]


def test_runs_in_rows_beside_a_reference(run, capsys):
    matrix = saved(lambda file: np.save(file, [FOUND, [1, 2] * 3 + [1]]))
    assert run("compare m --reference t", m=matrix, t=BARE).status == 2
    assert list(map(score, outcomes(capsys, "compare m --reference t"))) == [RIGHT]


def test_partial_is_not_offered_for_an_item_that_no_member_has(run, capsys):
    result = run("consensus t", t="id,u,v\n" + rows("{name},{t},{f}") + "hal,,\n")
    assert "--partial" not in result.err and outcomes(capsys, "consensus t")
