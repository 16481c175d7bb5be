"""`rocreport plan`: compute a sample size, and print a protocol paragraph and the matching config keys."""

import textwrap
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace

from rocreport.analyses.sample_size.compute import compute_plan
from rocreport.analyses.sample_size.config import SampleSizeConfig, validate_plan
from rocreport.analyses.sample_size.result import SampleSizeResult
from rocreport.common.diagnostics import InputError, raise_diagnostics
from rocreport.common.html_tree import get_text, parse_fragment
from rocreport.config.fields import Section
from rocreport.config.source import ConfigSource
from rocreport.config.study import IntervalsConfig
from rocreport.config.validation import validate_section
from rocreport.document.bibliography import load_works
from rocreport.document.citations import resolve_citations
from rocreport.document.environment import Templates
from rocreport.document.marks import TemplateMarks
from rocreport.document.number_formatter import NumberFormatter
from rocreport.document.template_formatter import TemplateFormatter

SOURCE_NAME = "rocreport plan"
LINE_WIDTH = 100
INTERVAL_OPTIONS = frozendict(level="level", auc="auc_interval", proportion="proportion_interval")  # by config key
TARGET_LABELS = {
    "auc": "Precision of the area",
    "sensitivity": "Precision of sensitivity",
    "specificity": "Precision of specificity",
    "difference": "Comparing two areas",
}


def run_command(options: Namespace) -> None:
    values = {
        key: value for key, value in vars(options).items() if key in SampleSizeConfig.model_fields and value is not None
    }
    interval_values = {
        key: value for key, option in INTERVAL_OPTIONS.items() if (value := getattr(options, option)) is not None
    }
    config = _validate_options(SampleSizeConfig, values, {})
    intervals = _validate_options(IntervalsConfig, interval_values, INTERVAL_OPTIONS)
    plan = compute_plan(config, intervals)
    assert plan is not None  # validate_plan requires the prevalence

    print(f"{'':<26}{'Cases':>9}{'Controls':>10}{'Total':>9}")
    for target in plan.targets:
        print(f"{TARGET_LABELS[target.measure]:<26}{target.cases:>9,}{target.controls:>10,}{target.total:>9,}")
    print("\nFor the protocol:")
    for paragraph in _render_protocol_paragraphs(plan, config, intervals.level):
        print(f"\n{textwrap.fill(paragraph, LINE_WIDTH, break_on_hyphens=False)}")
    print("\nFor the study's config:\n\nsample_size:")
    for key in values:
        print(f"  {key}: {getattr(config, key):g}")
    if interval_values:
        print("intervals:")
    for key in interval_values:
        print(f"  {key}: {getattr(intervals, key)}")


def _validate_options[T: Section](model: type[T], values: Mapping[str, object], option_names: Mapping[str, str]) -> T:
    """Validate `values` as config keys, and report each error under its entry in `option_names` or its own name."""
    source = ConfigSource(name=SOURCE_NAME, values=values)
    try:
        section = validate_section(model, source)
        if isinstance(section, SampleSizeConfig):
            raise_diagnostics(validate_plan(section, source, ()))
        return section
    except InputError as error:
        keys = (str(diagnostic.key_path[0]) for diagnostic in error.diagnostics)
        diagnostics = (
            replace(diagnostic, key_path=(f"--{option_names.get(key, key)}".replace("_", "-"),))
            for key, diagnostic in zip(keys, error.diagnostics, strict=True)
        )
        raise InputError(*diagnostics) from None


def _render_protocol_paragraphs(plan: SampleSizeResult, config: SampleSizeConfig, level: float) -> list[str]:
    """Return the Method paragraph, followed by its references."""
    templates = Templates()
    works = load_works(templates.read_source("references.json"), None)
    formatter = NumberFormatter(level=level)
    variables = {
        "plan": plan,
        "inputs": config,
        "f": TemplateFormatter(formatter),
        "cite": TemplateMarks(work_keys=works).cite,
    }
    paragraph = parse_fragment(templates.render("sections/method/sample-size.html", variables))
    entries = resolve_citations(paragraph, works, formatter.style)
    references = parse_fragment(templates.render("references.html", {"entries": entries, "style": formatter.style}))
    return [get_text(element) for element in (paragraph, *references)]
