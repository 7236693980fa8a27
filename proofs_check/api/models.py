"""The types of `numeric` that the public calls take and return."""

from numeric.errors import InputError
from numeric.model import Model
from numeric.model_file import read_model
from numeric.symmetric.maps import Psi
from numeric.value import Accuracy, Value

__all__ = ["Accuracy", "InputError", "Model", "Psi", "Value", "read_model"]
