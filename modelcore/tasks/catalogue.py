"""The ready-made tasks, by the names that menus, links and the command use."""

from typing import Any

from cuelab.modelcore.errors import check_choice
from cuelab.modelcore.tasks.diagnosis import diagnosis
from cuelab.modelcore.tasks.fixed import RULES, SHEPARD_TYPES, rule, shepard, weather
from cuelab.modelcore.tasks.task import Task

TASKS = {
    "diagnosis": "Diagnosis",
    **{name: title for name, (title, _, _) in RULES.items()},
    "weather": "Weather",
    **{kind: f"Shepard type {kind}" for kind in SHEPARD_TYPES},
}


def named_task(name: str, **options: Any) -> Task:
    check_choice("task", name, TASKS)
    if name in RULES:
        return rule(name, **options)
    if name in SHEPARD_TYPES:
        return shepard(name, **options)
    return weather(**options) if name == "weather" else diagnosis(**options)
