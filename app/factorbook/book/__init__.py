"""Markdown to lessons.

A `Book` lists `Entry`s from their front matter. A lesson is then made in two passes: `outline`
parses it and gives everything its id and number, and `render` typesets it and builds its figures.
"""

from factorbook.book.book import Book
from factorbook.book.checking import check
from factorbook.book.entry import Entry
from factorbook.book.lesson import Lesson, PlacedFigure, PlacedQuestion

__all__ = ["Book", "Entry", "Lesson", "PlacedFigure", "PlacedQuestion", "check"]
