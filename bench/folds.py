"""Converting a page with the model that never saw its site."""

from unittest.mock import patch

import numpy as np

from bench.corpus import fold_of, site_of
from plainweb.extract.selection import model


def read_models(folder):
    """The models that `bench.train --folds` wrote, or without a folder the one that ships."""
    if folder is None:
        return [model.trained_model()]
    if not (paths := sorted(folder.glob("*.npz"), key=lambda path: int(path.stem))):
        raise SystemExit(f"{folder} holds no models: run bench.train with --folds")
    return [model.Model(dict(np.load(path))) for path in paths]


def blind_to(page, models):
    return patch.object(model, "trained_model", lambda: models[fold_of(site_of(page), len(models))])
