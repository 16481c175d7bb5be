"""Reader for Parquet files, which needs the optional pyarrow package."""

from importlib.util import find_spec
from pathlib import Path

lazy from pyarrow import ArrowException, schema, string, types
lazy from pyarrow.parquet import ParquetFile

from rocreport.common.diagnostics import SourceLocation
from rocreport.common.text_files import create_file_error
from rocreport.readers.frames import read_frame
from rocreport.readers.headings import find_column_indices
from rocreport.readers.sheet import RequestedColumns, Sheet, format_cell
from rocreport.readers.size_checks import check_row_count


def read_parquet(path: Path, requested_columns: RequestedColumns) -> Sheet:
    if find_spec("pyarrow") is None:
        message = "reading Parquet needs the parquet extra."
        raise create_file_error(path, "missing-dependency", message, "Install it with `pip install pyarrow`.")
    location = SourceLocation(file=str(path))
    try:
        with ParquetFile(path) as file:
            check_row_count(location, file.metadata.num_rows)
            field_names = file.schema_arrow.names
            column_indices = find_column_indices(location, list(map(format_cell, field_names)), requested_columns)
            table = file.read([field_names[index] for index in set(column_indices.values())])
        # Python's date cannot hold a year after 9999, and its text is the same as Arrow's.
        fields = [field.with_type(string()) if types.is_date(field.type) else field for field in table.schema]
        frame = table.cast(schema(fields)).to_pandas(ignore_metadata=True)
    except (ArrowException, OSError) as error:
        message = f"the file cannot be read as Parquet ({error})."
        raise create_file_error(path, "invalid-file-format", message, "Save it again, or export it as CSV.") from None
    return read_frame(frame, requested_columns, str(path), "parquet")
