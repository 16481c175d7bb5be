"""Detection of participants who are in two samples."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rocreport.cohort.model import Cohort
from rocreport.cohort.requests import SampleRequest
from rocreport.common.diagnostics import Diagnostic, InputError, KeyPath, format_key_path
from rocreport.common.messages import format_list, quote_value
from rocreport.readers.sheet import Column, locate_rows
from rocreport.stats.agreement import bound_frequency_agreement, bound_paired_agreement
from rocreport.stats.estimate import Array

# The probabilities below which agreement is not attributed to chance. Complete agreement is a single outcome, which
# independent samples of a realistic size do not produce, so it has the more lenient limit.
MAX_COMPLETE_AGREEMENT_PROBABILITY = 1e-3
MAX_PARTIAL_AGREEMENT_PROBABILITY = 1e-6
MAX_QUOTED_ID_COUNT = 3

HINT = (
    "Each sample is analyzed as independent, so keep each participant in one file only. For a part of the main "
    "sample, use `subgroups`; for another test on the same participants, add it to `tests`."
)
SELECTION_HINT = (
    "Set `select` under `data` for every sample, including the main one, so that no participant meets two conditions."
)


@dataclass(frozen=True, kw_only=True)
class _Records:
    """Integer codes, comparable between the two samples, with one element for each row or for each id."""

    diagnoses: Array
    results: Array  # the diagnosis together with the scores of the tests that both samples had

    def select(self, indices: Array | slice) -> Self:
        return type(self)(diagnoses=self.diagnoses[indices], results=self.results[indices])


@dataclass(frozen=True, kw_only=True)
class _Sample:
    name: str
    cohort: Cohort
    source: str | None  # the file's checksum, or None for the DataFrame
    id_column: Column | None  # data.id, or else the column with the name of the main sample's data.id
    test_keys: Sequence[int | str]  # equal for the same test in two samples
    is_declared_disjoint: bool = False

    @classmethod
    def from_request(cls, request: SampleRequest, cohort: Cohort, main: Self) -> Self:
        return cls(
            name=request.name,
            cohort=cohort,
            source=main.source if request.inherits_file else cohort.checksum,
            id_column=cohort.sheet.columns.get(cohort.data.id or main.cohort.data.id or ""),
            test_keys=[
                scores.test.column.casefold() if index is None else index
                for scores, index in zip(cohort.scores, request.main_test_indices, strict=True)
            ],
            is_declared_disjoint=request.is_declared_disjoint,
        )


def reject_overlaps(main_cohort: Cohort, further_samples: Sequence[tuple[SampleRequest, Cohort]]) -> None:
    """Compare every pair of samples."""
    main = _Sample(
        name="the main sample",
        cohort=main_cohort,
        source=None if main_cohort.sheet.layout.format == "frame" else main_cohort.checksum,
        id_column=main_cohort.sheet.columns.get(main_cohort.data.id or ""),
        test_keys=range(len(main_cohort.scores)),
    )
    samples = [main]
    for request, cohort in further_samples:
        sample = _Sample.from_request(request, cohort, main)
        for earlier_sample in samples:
            _reject_overlap(earlier_sample, sample, request.key_path)
        samples.append(sample)


def _reject_overlap(first: _Sample, second: _Sample, key_path: KeyPath) -> None:
    first_sheet, sheet = first.cohort.sheet, second.cohort.sheet
    is_same_table = _is_same_table(first, second)
    is_selection = is_same_table and bool(first.cohort.data.select or second.cohort.data.select)
    location, hint = sheet.location, SELECTION_HINT if is_selection else HINT
    evidence: str | None
    if is_same_table and len(rows := np.intersect1d(first_sheet.row_numbers, sheet.row_numbers)):
        evidence = f"both are read from the same table, and share {len(rows):,} of its rows"
        location = locate_rows(location, rows)
    elif first.is_declared_disjoint or second.is_declared_disjoint:
        return
    else:
        evidence = (_find_shared_ids(first, second) if is_same_table else None) or _find_evidence(first, second)
        hint += f" If the samples share no participant, set `disjoint: true` under `{format_key_path(key_path)}`."
    if evidence:
        raise InputError(
            Diagnostic(
                code="overlapping-samples",
                message=f"this sample contains some of the same participants as {first.name}: {evidence}.",
                hint=hint,
                key_path=(*key_path, "data", "select" if is_selection else "file"),
                location=location,
            )
        )


def _is_same_table(first: _Sample, second: _Sample) -> bool:
    """Two ranges of one sheet are different tables if no column is in both."""
    if first.source != second.source or first.cohort.sheet.layout.sheet != second.cohort.sheet.layout.sheet:
        return False
    first_cells, second_cells = first.cohort.data.cells, second.cohort.data.cells
    return not (
        first_cells and second_cells and set(first_cells.column_indices).isdisjoint(second_cells.column_indices)
    )


def _find_shared_ids(first: _Sample, second: _Sample) -> str | None:
    """Within one table, an id or a cluster in two rows denotes the same participant."""
    for key in ("id", "cluster"):
        if name := getattr(first.cohort.data, key):
            columns = [sample.cohort.sheet.columns.get(name) for sample in (first, second)]
            first_ids, second_ids = (set(_list_ids(column)) if column else set() for column in columns)
            if shared_ids := sorted((first_ids & second_ids) - {""}):
                examples = format_list(map(quote_value, shared_ids[:MAX_QUOTED_ID_COUNT]))
                return f"both have {len(shared_ids):,} of the values of data.{key}, such as {examples}"
    return None


def _find_evidence(first_sample: _Sample, second_sample: _Sample) -> str | None:
    main, further = first_sample.cohort, second_sample.cohort
    main_scores = dict(zip(first_sample.test_keys, main.scores, strict=True))
    score_columns = [
        np.concatenate([main_scores[key].values, scores.values])
        for key, scores in zip(second_sample.test_keys, further.scores, strict=True)
        if key in main_scores
    ]
    diagnoses = np.concatenate([cohort.design.is_case + 2 * cohort.design.is_control for cohort in (main, further)])
    records = _Records(diagnoses=diagnoses, results=_encode_rows([diagnoses, *score_columns]))
    main_row_count = len(main.design.counts)
    # The rows of a frequency table are categories, which two samples share by construction.
    if not any(cohort.data.count or cohort.data.case_count for cohort in (main, further)):
        for main_ids, further_ids in _iter_id_candidates(first_sample, second_sample):
            if evidence := _compare_by_id(records, main_ids, further_ids):
                return evidence
        row_count = min(main_row_count, len(further.design.counts))
        first, second = (records.select(slice(start, start + row_count)) for start in (0, main_row_count))
        if subject := _describe_complete_agreement(first, second, records.select(slice(main_row_count))):
            return f"the first {row_count:,} rows of both files have the same {subject}"
    counts = np.concatenate([main.design.counts, further.design.counts])
    return _compare_frequencies(records, counts, main_row_count)


def _encode_rows(columns: Iterable[Array]) -> Array:
    """Return a code for each row that is equal where all `columns` are. NaN equals NaN."""
    codes: Array = np.zeros(1, np.int64)
    for column in columns:
        distinct_values, indices = np.unique(column, return_inverse=True)
        _, codes = np.unique(codes * len(distinct_values) + indices, return_inverse=True)
    return codes


def _iter_id_candidates(first_sample: _Sample, second_sample: _Sample) -> Iterator[tuple[list[str], ...]]:
    main, further = first_sample.cohort, second_sample.cohort
    if first_sample.id_column and second_sample.id_column:
        yield _list_ids(first_sample.id_column), _list_ids(second_sample.id_column)
        return
    if main.data.cluster and further.data.cluster:
        yield _list_ids(main.sheet.columns[main.data.cluster]), _list_ids(further.sheet.columns[further.data.cluster])
    first, second = main.sheet.first_column, further.sheet.first_column
    if first and second and first.name.casefold() == second.name.casefold():
        if any(first.name == scores.heading for scores in main.scores):
            return
        # An undeclared column may be a measurement that determines the score. Such values are not mostly shared
        # between two files while being unique in each.
        main_ids, further_ids = _list_ids(first), _list_ids(second)
        main_set, further_set = set(main_ids), set(further_ids)
        is_unique = len(main_set) == len(main_ids) and len(further_set) == len(further_ids)
        if is_unique and 2 * len(main_set & further_set) >= min(len(main_set), len(further_set)):
            yield main_ids, further_ids


def _list_ids(column: Column) -> list[str]:
    return [text.strip() for text in column.list_texts()]


def _compare_by_id(records: _Records, main_ids: Sequence[str], further_ids: Sequence[str]) -> str | None:
    ids = [*main_ids, *further_ids]
    index_by_key = {"": 0}  # a blank id is not compared
    # A workbook drops the leading zeros that a text file keeps.
    keys = (text.casefold().lstrip("0") or text[:1] for text in ids)
    id_indices = np.fromiter((index_by_key.setdefault(key, len(index_by_key)) for key in keys), np.intp, len(ids))
    id_count, is_further = len(index_by_key), np.arange(len(ids)) >= len(main_ids)
    shared_indices = np.setdiff1d(np.intersect1d(id_indices[~is_further], id_indices[is_further]), [0])
    if not len(shared_indices):
        return None
    groups = id_indices + is_further * id_count
    id_records = _Records(
        diagnoses=_encode_groups(records.diagnoses, groups, 2 * id_count),
        results=_encode_groups(records.results, groups, 2 * id_count),
    )
    first, second = id_records.select(shared_indices), id_records.select(shared_indices + id_count)
    is_match = first.results == second.results
    main_records = id_records.select(np.unique(id_indices[~is_further]))
    if not (subject := _describe_complete_agreement(first, second, main_records)):
        # Diagnoses can agree by design, as when both sites number their cases first.
        indices = np.flatnonzero(first.diagnoses == second.diagnoses)
        indices = indices[np.argsort(first.diagnoses[indices], kind="stable")]
        probability = bound_paired_agreement(first.results[indices], second.results[indices], first.diagnoses[indices])
        if probability >= MAX_PARTIAL_AGREEMENT_PROBABILITY:
            return None
        subject = "diagnosis and scores"
    matched_indices = shared_indices if subject == "diagnosis" else shared_indices[is_match]
    rows = (np.argmax(id_indices == index) for index in matched_indices[:MAX_QUOTED_ID_COUNT])
    return (
        f"{len(matched_indices):,} of the {len(shared_indices):,} ids that are in both files have the same {subject} "
        f"in each, such as {format_list(quote_value(ids[row]) for row in rows)}"
    )


def _encode_groups(codes: Array, groups: Array, group_count: int) -> Array:
    """Return a code for the multiset of `codes` in each group, as a sum of random 64-bit hashes."""
    hashes = np.random.default_rng(0).integers(2**64, size=codes.max() + 1, dtype=np.uint64)
    sums = np.zeros(group_count, np.uint64)
    np.add.at(sums, groups, hashes[codes])
    return _encode_rows([sums])


def _describe_complete_agreement(first: _Records, second: _Records, population: _Records) -> str | None:
    """Return what is equal in every pair of records, if chance does not explain it."""
    has_scores = len(np.unique(first.results)) > len(np.unique(first.diagnoses))
    for subject, first_codes, second_codes, all_codes in (
        ("diagnosis and scores" if has_scores else "diagnosis", first.results, second.results, population.results),
        ("diagnosis", first.diagnoses, second.diagnoses, population.diagnoses),
    ):
        if (first_codes == second_codes).all() and (
            bound_paired_agreement(first_codes, second_codes, population=all_codes) < MAX_COMPLETE_AGREEMENT_PROBABILITY
        ):
            return subject
    return None


def _compare_frequencies(records: _Records, counts: Array, main_row_count: int) -> str | None:
    record_count = records.results.max() + 1
    main_frequencies, further_frequencies = (
        np.bincount(records.results[rows], counts[rows], record_count).astype(np.int64)
        for rows in (slice(main_row_count), slice(main_row_count, None))
    )
    strata = np.zeros(record_count, int)
    strata[records.results] = records.diagnoses
    if bound_frequency_agreement(main_frequencies, further_frequencies, strata) >= MAX_PARTIAL_AGREEMENT_PROBABILITY:
        return None
    return (
        f"{np.minimum(main_frequencies, further_frequencies).sum():,} of its {further_frequencies.sum():,} "
        "combinations of diagnosis and scores are also in that sample, far more than chance explains"
    )
