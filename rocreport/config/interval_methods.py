"""The names of the AUC interval methods. This module is separate so that `rocreport.auc` does not import pydantic."""

from typing import Literal, get_args

AucMethod = Literal["auto", "delong", "conservative", "logit", "newcombe", "hanley-mcneil", "bootstrap"]
ComparisonMethod = Literal["auto", "delong", "bootstrap", "hanley-mcneil"]

AUC_METHODS: tuple[AucMethod, ...] = get_args(AucMethod)
