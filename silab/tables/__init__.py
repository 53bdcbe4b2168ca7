"""The one reader of tables, in every format that users bring, and the one writer of CSV."""

from silab.tables.formats import read_table
from silab.tables.table import DataTable, Row
from silab.tables.writing import safe_cell, spreadsheet_text, write_csv, write_rows

__all__ = ["DataTable", "Row", "read_table", "safe_cell", "spreadsheet_text", "write_csv", "write_rows"]
