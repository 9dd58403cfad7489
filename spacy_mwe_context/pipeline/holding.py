"""The model that a component holds, with the user's choices."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..model.finding import Finder
from ..model.model import Model
from ..model.saving import (
    SavedModel,
    check_model_language,
    find_model,
    has_packaged_model,
    is_model_folder,
)
from .choices import Choices


class HeldModel:
    """It may have no model at first.

    When spaCy loads or trains a pipeline, it makes the component as `add_pipe` does, and only
    then gives it a model. The folder that the config names may be long gone by then. So a model
    that isn't there is an error only once it is needed.
    """

    def __init__(self, lang: str, folder: AnyPath | None, choices: Choices, is_saved: bool) -> None:
        """For a pipeline that `is_saved`, that folder may also hold anything else by now."""
        self.lang, self.folder, self.choices = lang, folder, choices
        self._held: tuple[SavedModel, Finder] | None = None
        with suppress(MweError, OSError) if is_saved else nullcontext():
            if has_packaged_model(str(folder or lang)) or (
                folder and is_model_folder(Path(folder))
            ):
                self.require()

    @property
    def is_loaded(self) -> bool:
        return self._held is not None

    @property
    def saved(self) -> SavedModel:
        return self.require()[0]

    @property
    def finder(self) -> Finder:
        return self.require()[1]

    def use(self, saved: SavedModel) -> None:
        if not self._held or saved != replace(self._held[0], source=saved.source):
            self._hold(saved, self._loaded(saved))

    def choose(self, choices: Choices) -> None:
        self.choices = choices
        self._hold(self.saved, self.finder.model)

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process gets the model's bytes, and makes its own caches."""
        return vars(self) | {"_held": self._held and self._held[0]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _held=None)
        if state["_held"]:
            self.use(state["_held"])

    def require(self) -> tuple[SavedModel, Finder]:
        if not self._held:
            self.use(self._read())
        assert self._held
        return self._held

    def _read(self) -> SavedModel:
        return SavedModel.read(find_model(self.folder, self.lang))

    def _loaded(self, saved: SavedModel) -> Model:
        model = saved.load()
        check_model_language(model, self.lang)
        return model

    def _hold(self, saved: SavedModel, model: Model) -> None:
        self._held = saved, Finder(model, self.choices.preferences_for(model))
