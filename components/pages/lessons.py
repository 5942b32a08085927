"""The list of lessons, and the banner that stays above the pages while one is open."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from cuelab.components.lessons import LESSONS
from cuelab.components.markup import paragraph
from cuelab.components.pages.page import Page
from cuelab.components.widgets.layout import button, card, grid, html, on_change, row, select
from cuelab.components.widgets.status import Status


class LessonsPage(Page):
    def __init__(self, status: Status, show_view: Callable[[dict[str, str]], None]) -> None:
        super().__init__(status)
        cards = [
            card(
                html(f"<h2>{number}. {escape(lesson.title)}</h2>{paragraph(lesson.question, 'large')}"),
                button(f"Open lesson {number}", partial(show_view, {"lesson": name, **lesson.view})),
            )
            for number, (name, lesson) in enumerate(LESSONS.items(), 1)
        ]
        self.sidebar, self.plots, self.body = [], {}, [grid(*cards)]

    def job(self) -> Callable[[], Any]:
        return dict


class Banner:
    def __init__(self) -> None:
        self.lesson, self._text = select("Lesson", ["", *LESSONS]), html()
        self._text.css_classes = ["long"]
        self.card = card(
            row(self._text, button("End the lesson", lambda: self.lesson.param.update(value=""))), visible=False
        )
        on_change([self.lesson], self._show)

    def _show(self) -> None:
        self.card.visible = bool(self.lesson.value)
        if lesson := LESSONS.get(self.lesson.value):
            self._text.object = (
                f"<h2>{escape(lesson.question)}</h2>{paragraph(lesson.attempt)}"
                f"<details><summary>The answer</summary>{paragraph(lesson.answer)}</details>"
            )
