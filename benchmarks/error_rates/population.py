"""Score distributions and their true accuracy. Nothing here uses rocreport, so the true values are independent."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

CUTOFF = 2  # the prespecified cutoff of every test
MAX_RATING = 4
# Descending, so that the rates at these thresholds ascend from 0 to 1.
RATING_THRESHOLDS = np.array([np.inf, *range(MAX_RATING, 0, -1), -np.inf])
CONTINUOUS_THRESHOLDS = np.array([np.inf, *np.linspace(20, -16, 7201), -np.inf])


@dataclass(frozen=True, eq=False)
class RocCurve:
    false_positive_rates: np.ndarray
    sensitivities: np.ndarray

    @cached_property
    def auc(self):
        return np.trapezoid(self.sensitivities, self.false_positive_rates)

    def interpolate_sensitivity(self, false_positive_rate):
        return np.interp(false_positive_rate, self.false_positive_rates, self.sensitivities)

    def interpolate_specificity(self, sensitivity):
        return 1 - np.interp(sensitivity, self.sensitivities, self.false_positive_rates)

    def compute_partial_auc(self, focus, start):
        """Return the area where `focus`, which is "specificity" or "sensitivity", is from `start` to 1."""
        rates = np.linspace(start, 1, 2001)
        if focus == "specificity":
            return np.trapezoid(self.interpolate_sensitivity(1 - rates), rates)
        return np.trapezoid(self.interpolate_specificity(rates), rates)

    def compute_average_precision(self, prevalence):
        true_positives = prevalence * self.sensitivities[1:]
        positives = true_positives + (1 - prevalence) * self.false_positive_rates[1:]
        return np.diff(self.sensitivities) @ (true_positives / np.maximum(positives, 1e-300))


@dataclass(frozen=True)
class Population:
    """Binormal latent scores, with an SD of 1 in controls. A rating is the latent score's floor, from 0 to 4."""

    control_mean: float
    case_mean: float
    case_sd: float
    is_rating: bool

    def compute_rates(self, cutoff):
        """Return the false-positive rate and the sensitivity of `score >= cutoff`."""
        if self.is_rating:
            cutoff = np.where(cutoff <= 0, -np.inf, np.where(cutoff > MAX_RATING, np.inf, np.ceil(cutoff)))
        return ndtr(self.control_mean - cutoff), ndtr((self.case_mean - cutoff) / self.case_sd)

    @cached_property
    def curve(self):
        return RocCurve(*self.compute_rates(RATING_THRESHOLDS if self.is_rating else CONTINUOUS_THRESHOLDS))

    def compute_measures(self, cutoff, prevalence):
        """Return the true value of each measure at `cutoff`, by its name in results.json."""
        false_positive_rate, sensitivity = self.compute_rates(cutoff)
        tp, fn = prevalence * sensitivity, prevalence * (1 - sensitivity)
        fp, tn = (1 - prevalence) * false_positive_rate, (1 - prevalence) * (1 - false_positive_rate)
        with np.errstate(divide="ignore", invalid="ignore"):  # a selected cutoff can classify everyone as positive
            return {
                "sensitivity": sensitivity,
                "specificity": 1 - false_positive_rate,
                "ppv": tp / (tp + fp),
                "npv": tn / (tn + fn),
                "accuracy": tp + tn,
                "lr_positive": sensitivity / false_positive_rate,
                "lr_negative": (1 - sensitivity) / (1 - false_positive_rate),
                "dor": tp * tn / (fp * fn),
            }

    def transform_errors(self, errors, is_case):
        """Return the scores that correspond to standard normal `errors`."""
        scores = np.where(is_case, self.case_mean + self.case_sd * errors, self.control_mean + errors)
        return np.clip(np.floor(scores), 0, MAX_RATING) if self.is_rating else scores


@cache
def fit_population(auc, case_sd, is_rating, offset=0):
    """Return the population whose observed scores have `auc`. Sensitivity equals specificity at CUTOFF + `offset`."""

    def build_population(distance):
        return Population(CUTOFF + offset - distance, CUTOFF + offset + case_sd * distance, case_sd, is_rating)

    return build_population(brentq(lambda distance: build_population(distance).curve.auc - auc, -1, 5))


def mix_curves(populations, shares):
    """Return the ROC curve of the mixture in which `populations` have `shares` of both the cases and the controls."""
    return RocCurve(
        shares @ np.array([population.curve.false_positive_rates for population in populations]),
        shares @ np.array([population.curve.sensitivities for population in populations]),
    )
