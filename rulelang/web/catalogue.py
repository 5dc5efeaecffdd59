"""What is printed in the box: every card and die. It is the same for all seats and at all times."""

from __future__ import annotations

import hashlib
import json

from rulelang import files, limits, records
from rulelang.cards.card import Card, Picture
from rulelang.cards.collect import collect
from rulelang.cards.pictures import TYPES, Watch
from rulelang.cards.styling import Styler
from rulelang.diagnostics import RulelangError
from rulelang.engine import Game, views
from rulelang.forms.program import Program
from rulelang.loading import origin_of
from rulelang.model.table import Field
from rulelang.model.types import PIECE, Kind
from rulelang.web.messages import Box, Icon, Lettering
from rulelang.wording import spell


def _meaning(program: Program, kind: Kind, field: Field) -> str:
    """Kinds that have nothing to do with each other may share a field's name, and then not its description."""
    span = field.span
    is_own = span and any(other.span and other.span.holds(span) and kind.is_a(other) for other in program.fields)
    return program.description(span).text if span and is_own else ""


class Catalogue:
    def __init__(self, game: Game, watch: Watch | None = None) -> None:
        self.game, program = game, game.program
        self._folders = {path.parent for path in origin_of(game).paths.values()}
        self.pictures: dict[str, Picture] = {}
        self.styler = Styler(origin_of(game), watch=watch)
        faces = [face for face in program.faces.values() if face.kind.is_a(PIECE)]
        fronts = collect(game, faces, strict=False, styler=self.styler)
        self.cards = [card for front in fronts for card in (front, front.reverse) if card]
        self._blank = game.lay_out(None, 0)
        self.box = Box(
            about=program.about,
            cards=[self._card(card) for card in self.cards],
            lettering=self._lettering(),
            headings=self.styler.headings,
            called={
                f"{kind.name}.{name}": program.label(name, kind)
                for kind, fields in program.fields.items()
                for name in fields
                if program.has_label(name, kind)
            },
            meanings={
                f"{kind.name}.{name}": text
                for kind, fields in program.fields.items()
                for name, field in fields.items()
                if (text := _meaning(program, kind, field))
            },
            steps=any(routine.sort == "step" for routine in program.routines.values()),
            faces=sorted({spell(f) for die in program.dice.values() for f in die.faces if not isinstance(f, int)}),
        )
        self.version = hashlib.sha256(json.dumps(records.to_data(self.box)).encode()).hexdigest()[:12]

    def _card(self, card: Card) -> records.Data:
        face = self.game.program.faces[card.name]
        corners = [(name, self.styler.in_corner(face, name)) for name in self.styler.corners(face)]
        drawn = {"hints": {"colour": card.colour}, "picture": self._picture(card.picture), "corners": corners}
        emblem = card.lettered.symbol if face.picture and not card.picture and not card.lacks else ()
        return views.printed(self._blank, face) | drawn | {"emblem": emblem}

    def _lettering(self) -> Lettering:
        styler, program = self.styler, self.game.program
        markup, faces = styler.markup, list(program.faces.values()) if styler.markup else []
        values = (value for face in faces for value in face.values.values() if isinstance(value, str))
        fields = (name for own in program.fields.values() for name in own)
        return Lettering(
            icons={name: Icon(i.sign, self._picture(i.picture)) for name, i in styler.icons.items()},
            texts={face.name: markup.paragraphs(face) for face in faces if face.text},
            values={value: markup.runs(value) for value in values if markup.words(value) != value},
            labels={name: icon for name in fields if (icon := styler.icon_for(name))},
        )

    def _picture(self, picture: Picture | None) -> str | None:
        """Only images, and only beside rule files that were read from disk: a replay's packed rules name no folder."""
        if not picture or picture.path.suffix.lower() not in TYPES:
            return None
        if not any(picture.path.is_relative_to(folder) for folder in self._folders):
            return None
        self.pictures[picture.digest] = picture
        return picture.digest

    def picture(self, digest: str) -> tuple[bytes, str] | None:
        """Its content and type, if it is still the file that the rules were loaded with."""
        if not (picture := self.pictures.get(digest)):
            return None
        if picture.svg:
            return picture.svg.encode(), TYPES[".svg"]
        try:
            data = files.read_bytes(picture.path, limits.PICTURE_BYTES)
        except RulelangError:
            return None
        same = hashlib.sha256(data).hexdigest() == digest
        return (data, TYPES[picture.path.suffix.lower()]) if same else None
