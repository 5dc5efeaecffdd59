"""A report as one HTML file that needs nothing else."""

from __future__ import annotations

from pathlib import Path

from rulelang import extras
from rulelang.diagnostics import printable
from rulelang.lab.reports.charts import svg
from rulelang.lab.reports.layout import Document


def page(document: Document) -> str:
    jinja = extras.require("jinja2", "report", "writing a report")
    environment = jinja.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return printable(template.render(document=document, svg=svg))
