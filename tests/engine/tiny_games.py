"""Loads a few lines of rules as a game, on a table that all the engine's tests share."""

import re

from rulelang.loading import Bundle, build

TABLE = """
## What has run, in order.
trail: list of Number
rule note(n: Number): trail += n
rule bell(): nothing
kind Card:
    power = 0
    spent = false
    works in field
zone deck of Card, seen by nobody, refills from discard
zone discard, common of Card, seen by all
player:
    coins = 0
    zone hand of Card, seen by owner
    zone field of Card, seen by all
    private bid = 0
rule pay(who: Player, amount: Number):
    require enough: who.coins >= amount, "you need {amount} coins"
    who.coins -= amount
action wait: nothing
"""
DEFAULTS = {
    r"^game ": 'game "Tiny": players 2 to 4\n',
    r"^phase game": "phase game: turns from first of players: do wait\n",
}


def tiny(text, name="tiny.rules", variants=(), settings=None):
    """The lines keep their numbers, since the table is added after them."""
    text += TABLE + "".join(line for pattern, line in DEFAULTS.items() if not re.search(pattern, text, re.MULTILINE))
    texts = {f"v{at}.rules": f'variant "V{at}" of "{name}"\n{lines}\n' for at, lines in enumerate(variants, 1)}
    bundle = Bundle(name, tuple(texts), texts={name: text, **texts}, bases=dict.fromkeys(texts, name), scenarios={})
    return build(bundle, settings)


def started(text, *moves, players=2, seed=1, log=True, **options):
    state = tiny(text).start(players, seed, log=log, **options)
    for move in moves:
        state.apply(move)
    return state


def field(state, name):
    return state.view(None)["table"]["fields"][name]


def names_in(state, zone):
    view = state.view(None)
    zones = [zone for holder in (view["table"], *view["players"]) for zone in holder["zones"]]
    return [piece["name"] for found in zones if found["name"] == zone for piece in found["pieces"]]
