from numeric.model.statistic import statistic

__all__ = ["statistic"]
