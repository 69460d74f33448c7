"""Clusterings in files, as people and their programs save them. Every label is text."""

from exact.files.clusterings import read_clusterings, read_columns, read_files, read_pair
from exact.files.gathering import Clusterings
from exact.files.reading import Items, Layout
from exact.files.search import Question
from exact.files.writing import csv_document, csv_text

__all__ = [
    "Clusterings",
    "Items",
    "Layout",
    "Question",
    "csv_document",
    "csv_text",
    "read_clusterings",
    "read_columns",
    "read_files",
    "read_pair",
]
