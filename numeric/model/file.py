from numeric.model_file import read_model

__all__ = ["read_model"]
