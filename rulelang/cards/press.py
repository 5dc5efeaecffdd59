"""Runs Typst over planned pages, and tells what did not come out well."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, define

from rulelang.cards.card import Card
from rulelang.cards.layout import Look, Page
from rulelang.diagnostics import Diagnostic, RulelangError
from rulelang.extras import require
from rulelang.files import read_bytes, write_whole

READABLE = 6.0
"""The smallest size of text, in points, that is printed without a warning."""
FONTS = ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono")
"""Those that come with Typst, so that a card looks the same on every machine."""
_HERE = Path(__file__).parent
_GLYPH_PROBE = b"#for sign in json(bytes(sys.inputs.signs)) { par(sign) }"
_MOST_PROBES = 400
BATCH = 400
_CACHE_AGE = 11
"""Typst lets go of what it has not used for this many runs."""


def _typst() -> Any:
    return require("typst", "cards", "printing cards")


def _cards_on(pages: Iterable[Page]) -> list[Card]:
    return list({id(spot.card): spot.card for page in pages for spot in page.spots}.values())


def _batches(pages: Sequence[Page]) -> Iterator[Sequence[Page]]:
    """Typst holds about a megabyte for each design until it is done, so a large set is printed in parts."""
    first, designs, spots = 0, set(), 0
    for at, page in enumerate(pages):
        designs |= {id(spot.card) for spot in page.spots}
        spots += len(page.spots)
        if len(designs) >= BATCH or spots >= 5 * BATCH or at == len(pages) - 1:
            yield pages[first : at + 1]
            first, designs, spots = at + 1, set(), 0


def _wording(card: Card) -> str:
    labelled = (f"{label} {value}" for label, value in (*card.numbers, *card.facts))
    return " ".join((card.name, card.kind, card.text, card.back, card.symbol, *card.tags, *labelled))


@define
class Press:
    title: str
    look: Look = Factory(Look)
    template: Path | None = None
    system_fonts: bool = True
    """Whether the machine's fonts may supply what Typst's own lack."""
    warnings: dict[str, Diagnostic] = Factory(dict)

    def pdf(self, pages: Sequence[Page], record: str | None = None) -> bytes:
        """`record` is attached to the file."""
        batches = list(_batches(pages))
        parts: list[bytes] = self._run(batches, record if len(batches) == 1 else None, format="pdf", pdf_tags=False)
        if len(parts) == 1:
            return parts[0]
        job = {"title": self.title, "record": record, "parts": [len(batch) for batch in batches]}
        with tempfile.TemporaryDirectory() as folder:
            for number, part in enumerate(parts):
                write_whole(Path(folder, f"{number}.pdf"), part)
            source, inputs = (_HERE / "join.typ").read_bytes(), {"job": json.dumps(job)}
            return bytes(
                _typst().compile(source, root=folder, sys_inputs=inputs, ignore_system_fonts=True, pdf_tags=False)
            )

    def pngs(self, pages: Sequence[Page], ppi: float) -> list[bytes]:
        parts = self._run(list(_batches(pages)), None, format="png", ppi=ppi)
        return [image for part in parts for image in (part if isinstance(part, list) else [part])]

    def _warn(self, message: str, hint: str = "") -> None:
        self.warnings.setdefault(message, Diagnostic(message, hint=hint, severity="warning"))

    def _run(self, batches: Sequence[Sequence[Page]], record: str | None, **how: Any) -> list[Any]:
        typst = _typst()
        if self.template:
            read_bytes(self.template)
        fonts = self._find_fonts(typst, _cards_on(page for batch in batches for page in batch))
        parts: list[Any] = []
        for batch in batches:
            for _ in range(_CACHE_AGE if parts else 0):
                typst.compile(b"", root=_HERE, font_paths=fonts, format="svg")
            parts.append(self._compile(typst, fonts, batch, record, how))
        return parts

    def _compile(self, typst: Any, fonts: Any, pages: Sequence[Page], record: str | None, how: dict[str, Any]) -> Any:
        cards = _cards_on(pages)
        root = self._root(cards)
        source = b"\n".join((_HERE / name).read_bytes() for name in ("design.typ", "pages.typ"))
        job = self._job(pages, record, root)
        try:
            compiler = typst.Compiler(source, root=root, font_paths=fonts, sys_inputs={"job": json.dumps(job)})
            result, complaints = compiler.compile_with_warnings(**how)
        except RuntimeError as error:
            raise self._fault(typst, cards, error) from None
        for complaint in complaints:
            if small := re.search(r"too small (\d+) ([\d.]+)", complaint.message):
                side, card = job["faces"][int(small[1])]
                what = f'the text of "{card["name"]}"' if side == "front" else f'the back "{card["back"]}"'
                hint = f"shorten it, or choose a larger --size, until it fits at {READABLE:g}"
                self._warn(f"{what} only fits at {small[2]} points, which is hard to read", hint)
            else:
                self._warn(f"{self.template or 'Typst'}: {complaint.message}")
        return result

    def _root(self, cards: Iterable[Card]) -> Path:
        """Typst reads only inside one folder."""
        files = [card.picture.path for card in cards if card.picture] + [self.template] * bool(self.template)
        try:
            return Path(os.path.commonpath([file.resolve().parent for file in files if file] or [_HERE]))
        except ValueError:
            raise RulelangError("the template and the pictures must be on one drive") from None

    def _job(self, pages: Sequence[Page], record: str | None, root: Path) -> dict[str, Any]:
        def inside(path: Path) -> str:
            return "/" + path.resolve().relative_to(root).as_posix()

        numbers: dict[object, int] = {}
        faces: list[tuple[str, dict[str, Any]]] = []

        def face(card: Card, side: str) -> int:
            plain_back = side == "back" and not self.template
            key = (card.back, card.back_colour) if plain_back else (id(card), side)
            if key not in numbers:
                numbers[key] = len(faces)
                data = {name: getattr(card, name.replace("-", "_")) for name in _CARD_KEYS}
                faces.append((side, data | {"game": self.title, "picture": card.picture and inside(card.picture.path)}))
            return numbers[key]

        sheets = [
            {
                "size": page.size,
                "first": page is pages[0],
                "marks": page.marks,
                "spots": [(face(spot.card, spot.side), spot.x, spot.y, spot.angle) for spot in page.spots],
            }
            for page in pages
        ]
        return {
            "title": self.title,
            "width": self.look.size[0],
            "height": self.look.size[1],
            "bleed": self.look.bleed,
            "low-ink": self.look.low_ink,
            "readable": READABLE,
            "fonts": FONTS,
            "template": self.template and inside(self.template),
            "record": record,
            "faces": faces,
            "pages": sheets,
        }

    def _find_fonts(self, typst: Any, cards: Sequence[Card]) -> Any:
        """Typst's own fonts if they have every sign, since looking through a machine's takes time."""
        signs = {sign for text in (self.title, *map(_wording, cards)) for sign in text if not sign.isascii()}
        signs = {sign for sign in signs if not sign.isspace()}
        fonts = typst.Fonts(include_system_fonts=False)
        if self.template or (signs and not _can_print(typst, fonts, sorted(signs))):
            beside = [self.template.parent / "fonts"] if self.template else []
            fonts = typst.Fonts(self.system_fonts, True, [folder for folder in beside if folder.is_dir()])
            missing = _missing(typst, fonts, sorted(signs))
            for name, text in ((self.title, self.title), *((card.name, _wording(card)) for card in cards)):
                if lacking := sorted(missing.intersection(text)):
                    listed = ", ".join(f"{sign} (U+{ord(sign):04X})" for sign in lacking[:5])
                    self._warn(f'no font has {listed}, on "{name}"', "install a font that has it, or use another sign")
        return fonts

    def _fault(self, typst: Any, cards: Iterable[Card], error: RuntimeError) -> RulelangError:
        if broken := list(_broken_pictures(typst, cards)):
            return RulelangError(*broken)
        if not self.template:
            return RulelangError(f"the cards cannot be printed: {error}")
        told = getattr(error, "diagnostic", "").strip().split("\n\n")[0].split("\n")[1:]
        where = told if any(self.template.name in line for line in told) else []
        return RulelangError(Diagnostic(f"the template {self.template} fails: {error}", notes=tuple(where)))


_CARD_KEYS = (
    "name", "kind", "copies", "text", "paragraphs", "tags", "numbers", "facts", "fields", "colour", "back",
    "back-colour", "front", "symbol",
)  # fmt: skip


def _can_print(typst: Any, fonts: Any, signs: Sequence[str]) -> bool:
    """Typst prints a box for a missing glyph and says nothing, except when it writes for an archive."""
    try:
        inputs = {"signs": json.dumps(signs)}
        typst.compile(_GLYPH_PROBE, font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0, root=_HERE)
    except RuntimeError as error:
        return not re.search("could not be displayed|with any font", str(error))
    return True


def _missing(typst: Any, fonts: Any, signs: list[str]) -> set[str]:
    """By halving. A whole script that is missing is not taken apart to the last sign."""
    missing: set[str] = set()
    todo, probes = [signs] * bool(signs), 0
    while todo:
        some = todo.pop(0)
        probes += 1
        if _can_print(typst, fonts, some):
            continue
        if len(some) == 1 or probes + len(todo) > _MOST_PROBES:
            missing.update(some)
        else:
            todo += [some[: len(some) // 2], some[len(some) // 2 :]]
    return missing


def _broken_pictures(typst: Any, cards: Iterable[Card]) -> Iterable[Diagnostic]:
    source = b"#image(read(sys.inputs.file, encoding: none), width: 1cm)"
    fonts = typst.Fonts(include_system_fonts=False)
    for card in cards:
        if picture := card.picture:
            path = picture.path.resolve()
            try:
                typst.compile(source, root=path.parent, font_paths=fonts, sys_inputs={"file": "/" + path.name})
            except RuntimeError:
                message = f'the picture of "{card.name}" is damaged, or is not a picture'
                yield Diagnostic(message, picture.span, f"save {path.name} as PNG, JPEG, GIF, WebP or SVG")
