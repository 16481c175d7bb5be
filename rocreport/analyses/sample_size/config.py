"""The `sample_size` key, which `rocreport plan` also uses for its options."""

from collections.abc import Iterable, Iterator

from rocreport.common.diagnostics import Diagnostic, KeyPath
from rocreport.config.consistency import check_has_reference_standard
from rocreport.config.fields import ExpectedAuc, Number, Power, Prevalence, Proportion, Prose, Section, define_key
from rocreport.config.source import ConfigSource
from rocreport.config.study import BaseStudy

# Smaller values give sample sizes far above any feasible study.
MIN_HALF_WIDTH = 0.0001
MIN_AUC_DIFFERENCE = 0.0001


class SampleSizeConfig(Section):
    shorthand = "rationale"
    rationale: Prose | None = define_key("The intended sample size and the reasoning, in the author's words.", None)
    prevalence: Prevalence | None = define_key("The expected proportion of cases among those recruited.", None)
    auc: ExpectedAuc | None = define_key("The expected AUC.", None)
    sensitivity: Proportion | None = define_key("The expected sensitivity.", None)
    specificity: Proportion | None = define_key("The expected specificity.", None)
    half_width: Proportion | None = define_key("The target half-width of each interval, such as 0.05.", None)
    other_auc: ExpectedAuc | None = define_key("The expected AUC of a second test, to compare with the first.", None)
    power: Power = define_key("The target power of that comparison.", 0.8)
    correlation: Number = define_key("The correlation of the two AUCs: 0 for independent samples.", 0.0)


def is_enabled(config: SampleSizeConfig, study: BaseStudy) -> bool:
    return bool(config.model_fields_set)


def validate_config(config: SampleSizeConfig, study: BaseStudy) -> Iterable[Diagnostic]:
    if config.model_fields_set <= {"rationale"}:
        return ()
    if study.has_comparator:
        keys = sorted(config.model_fields_set - {"rationale"})
        return [item for key in keys for item in check_has_reference_standard(study, "sample_size", key)]
    return validate_plan(config, study.source, ("sample_size",))


def validate_plan(config: SampleSizeConfig, source: ConfigSource, key_path: KeyPath) -> Iterator[Diagnostic]:
    """Check that `config` defines a calculation. The messages suit config keys and command-line options alike."""

    def create_diagnostic(code: str, key: str, message: str, hint: str) -> Diagnostic:
        return source.create_diagnostic(code, (*key_path, key), message, hint)

    has_proportion = bool(config.sensitivity or config.specificity)
    if config.auc is None and config.other_auc is not None:
        message = "a comparison requires the expected AUC of the first test."
        yield create_diagnostic("missing-key", "auc", message, "Give a value such as 0.9.")
    elif config.auc is None and not has_proportion:
        hint = "Give the expected AUC, sensitivity or specificity, such as 0.9."
        yield create_diagnostic("missing-key", "auc", "the calculation requires an expected accuracy.", hint)
    if config.prevalence is None:
        message = "the calculation requires the expected prevalence."
        yield create_diagnostic("missing-key", "prevalence", message, "Give a value such as 0.15.")
    if config.half_width is None and (config.other_auc is None or has_proportion):
        message = "the calculation requires the target half-width of the interval."
        yield create_diagnostic("missing-key", "half_width", message, "Give a value such as 0.05.")
    if config.half_width is not None and not MIN_HALF_WIDTH <= config.half_width < 0.5:
        message = f"{config.half_width:g} is out of range: a half-width must be from {MIN_HALF_WIDTH} to below 0.5."
        hint = "Give the distance from the estimate to one confidence limit, such as 0.05."
        yield create_diagnostic("invalid-value", "half_width", message, hint)
    if config.auc and config.other_auc and abs(config.auc - config.other_auc) < MIN_AUC_DIFFERENCE:
        message = f"the two expected AUCs differ by less than {MIN_AUC_DIFFERENCE}."
        yield create_diagnostic("conflicting-keys", "other_auc", message, "Give two different values.")
    if not 0 <= config.correlation < 1:
        message = f"{config.correlation:g} is out of range: the correlation must be from 0 to below 1."
        yield create_diagnostic("invalid-value", "correlation", message, "Give a value such as 0.5.")
