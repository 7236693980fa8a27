"""Checks of Rukhin's recursive Bayes rule and of Fabian and Špaček's learning from experience.

The public names are listed in `__init__.pyi`, and each is imported when it is first used.
"""

import lazy_loader

from proofs_check.results import result

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _presenter() -> result.Presenter:
    from proofs_check.render import presenter

    return presenter


result.Result.presenter = _presenter
