"""The models. Each file in this folder that defines `MODELS` is found here, and so appears everywhere."""

import importlib
import pkgutil

from cuelab.modelcore.contract import Model
from cuelab.modelcore.errors import check_choice

MAIN = ("bayes", "flmp", "cmp", "exemplar", "alcove", "mixture")  # those that the two papers set against people


def _find() -> dict[str, Model]:
    modules = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    found = {model.name: model for module in modules for model in getattr(module, "MODELS", ())}
    return {name: found[name] for name in MAIN} | found


SHIPPED = _find()
_registered = dict(SHIPPED)


def names() -> list[str]:
    """The names of all the models, the main six first."""
    return list(_registered)


def get(model: str | Model) -> Model:
    if isinstance(model, Model):
        return model
    check_choice("model", model, _registered)
    return _registered[model]
