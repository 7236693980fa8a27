from numeric.model.supports import common_intervals, share_support

__all__ = ["common_intervals", "share_support"]
