"""Workbooks. Each visible sheet is a table."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from search.errors import SearchError
from search.readers.archives import office_package
from search.readers.faults import Fault
from search.readers.fields import documents
from search.readers.reading import Item, Reading
from search.readers.tables import records


def read(stream: BinaryIO, reading: Reading) -> Iterator[Item]:
    workbook = CalamineWorkbook.from_filelike(office_package(stream))
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    for sheet in sheets:
        own = replace(reading, source=f"{reading.source}/{sheet.name}") if len(sheets) > 1 else reading
        if sheet.visible != SheetVisibleEnum.Visible:
            yield Fault(own.source, "a hidden sheet", effect="skipped")
            continue
        cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
        rows = ((line, list(map(_text, row))) for line, row in enumerate(cells, start=1))
        try:
            yield from documents(records(rows, own.source), own)
        except SearchError as error:
            yield Fault(own.source, str(error))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
