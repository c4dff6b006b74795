"""Turns any answer or output into JSON values, so that its content is compared and not its bytes."""

import csv
import json
import zipfile
from contextlib import suppress
from hashlib import sha256
from io import BytesIO, StringIO

from python_calamine import CalamineWorkbook


def parse(content):
    if content.startswith(b"PK\x03\x04"):
        return _parse_archive(content)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return {"sha256": sha256(content).hexdigest()}
    lines = text.removesuffix("\n").split("\n")
    with suppress(ValueError):
        return json.loads(text)
    with suppress(ValueError):
        return [json.loads(line) for line in lines]
    if "," in lines[0] and ", " not in lines[0]:
        return _by_heading([*csv.reader(StringIO(text))])
    return lines


def _parse_archive(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {name: archive.read(name).decode() for name in archive.namelist()}
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    return {
        name: _by_heading(workbook.get_sheet_by_name(name, load_merged_cells=False).to_python())
        for name in workbook.sheet_names
    }


def _by_heading(table):
    """Rows as objects, so that a new column counts as a new field."""
    header, *rows = table
    names = [
        f"{heading} ({position})" if header.count(heading) > 1 else str(heading)
        for position, heading in enumerate(header)
    ]
    return [dict(zip(names, map(_number_or_text, row), strict=False)) for row in rows]


def _number_or_text(cell):
    with suppress(ValueError):
        return json.loads(cell) if isinstance(cell, str) and cell[:1].isdigit() else cell
    return cell
