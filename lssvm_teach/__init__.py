"""Least-squares support vector machines for scikit-learn.

Read `kernels.py`, `system.py` and `estimators.py` first: they hold the whole method.
"""

from lssvm_teach.estimators import LSSVMClassifier, LSSVMRegression
from lssvm_teach.fixed_size import FixedSizeLSSVMClassifier, FixedSizeLSSVMRegression
from lssvm_teach.online import OnlineLSSVMClassifier, OnlineLSSVMRegression
from lssvm_teach.pruning import prune
from lssvm_teach.robust import RobustLSSVMRegression
from lssvm_teach.tuned import LSSVMClassifierCV, LSSVMRegressionCV

__all__ = [
    "FixedSizeLSSVMClassifier",
    "FixedSizeLSSVMRegression",
    "LSSVMClassifier",
    "LSSVMClassifierCV",
    "LSSVMRegression",
    "LSSVMRegressionCV",
    "OnlineLSSVMClassifier",
    "OnlineLSSVMRegression",
    "RobustLSSVMRegression",
    "prune",
]
