"""Writes small games that are mostly valid, and that use the language's features in combinations that nobody would."""

TABLE = """\
game "Generated":
    players {players}
enum Suit: sun, moon, star
die d4: 0, 1, 2, 3
tally = 0
alarms = 0
favourite: Card
kind Card:
    power = 1
    suit: Suit
    marks = 0
    noted = 0
    home = deck
    zone load of Card, seen by {load}
    rule resolve(this, who: Player): who.coins += power
    works in {works}
Relic is a kind of Card
zone deck of Card, seen by nobody, refills from discard
zone discard of Card, seen by all
zone pile of Card, shows top
player:
    coins = 2
    private bid = 0
    zone hand of Card, seen by owner
    zone camp of Card, seen by all
rule pay(who: Player, amount: Number):
    require enough: who.coins >= amount
    who.coins -= amount
value score(who: Player) = who.coins + alarms + total might of who.camp
value might(card: Card) = card.power + card.marks
value price(who: Player, n: Number) = n + who.seat
display Player:
    "Hand": total might of it.hand
"""
RULES = ("alpha", "beta", "gamma")
"""Each takes a player and a number, gives a number, and calls only those after it."""
ACTIONS = ("plain", "single", "several")


class Scope:
    """What a statement may use."""

    def __init__(self, players, numbers=(), cards=(), *, rules=RULES, pure=False, extra=(), ends=()):
        self.players, self.numbers, self.cards = tuple(players), tuple(numbers), tuple(cards)
        self.rules, self.pure, self.extra, self.ends = rules, pure, tuple(extra), tuple(ends)

    def plus(self, **more):
        scope = Scope(())
        vars(scope).update({key: value + more[key] if key in more else value for key, value in vars(self).items()})
        return scope

    def reading(self):
        return Scope(self.players, self.numbers, self.cards, rules=(), pure=True)


def indented(lines):
    return [f"    {line}" for line in lines]


class Writer:
    def __init__(self, rng):
        self.rng, self.count = rng, 0
        self.during = rng.random() < 0.3
        """Most games do without, since a `whenever` that uses it turns off one of the engine's shortcuts."""

    def one(self, *options):
        """One of the options, called if it is a function."""
        found = self.rng.choice(options)
        return found() if callable(found) else found

    def maybe(self, chance, text):
        return self.one(text) if self.rng.random() < chance else ""

    def name(self):
        self.count += 1
        return f"x{self.count}"

    def player(self, s):
        who = self.one(*s.players)
        return self.one(who, who, who, f"next_player({who})", "current_player")

    def zone(self, s):
        who = self.player(s)
        return self.one("deck", "discard", "pile", f"{who}.hand", f"{who}.hand", f"{who}.camp", f"{who}.camp")

    def cards(self, s):
        zone = self.zone(s)
        test = self.one("power > 1", "suit is sun", "might(it) < 3", "it is a Relic", "marks is 0")
        return self.one(
            zone,
            zone,
            f"({zone} where {test})",
            f"({zone} {self.one('with most', 'with least', 'sorted by')} {self.one('power', 'might')})",
            f"(top 2 of {zone})" if zone != "deck" else zone,
            lambda: f"distinct({zone} + {self.zone(s)})",
        )

    def number(self, s, depth=1):
        simple = [str(self.rng.randrange(4)), "tally", f"{self.player(s)}.coins", *s.numbers, *s.numbers]
        simple += [self.one(f"{card}.marks", f"might({card})") for card in s.cards]
        if depth <= 0 or self.rng.random() < 0.5:
            return self.one(*simple)

        def inner():
            return self.number(s, depth - 1)

        options = [
            lambda: f"({inner()} {self.one('+', '-')} {inner()})",
            lambda: f"{self.one('min', 'max')}({inner()}, {inner()})",
            lambda: f"(count of {self.cards(s)})",
            lambda: f"({self.one('total', 'highest', 'lowest')} might of {self.cards(s)})",
            lambda: f"price({self.player(s)}, {inner()})" if s.rules or not s.pure else inner(),
            lambda: f"(if {self.flag(s, depth - 1)} then {inner()} otherwise {inner()})",
            lambda: f"{self.player(s)}.bid",
        ]
        if not s.pure:
            options += ["(roll d4)", "(random of [1, 2, 3])", *[lambda: self.call(s, depth - 1)] * (2 * bool(s.rules))]
        return self.one(*options)

    def call(self, s, depth=1):
        return f"{self.one(*s.rules)}({self.player(s)}, {self.number(s, depth)})"

    def flag(self, s, depth=1):
        options = [
            lambda: f"{self.number(s, depth)} {self.one('<', '>', '>=', 'is', 'is not')} {self.number(s, 0)}",
            lambda: f"{self.number(s, depth)} {self.one('<', '>=')} {self.rng.randrange(5)}",
            lambda: f"({self.one('any', 'none')} of {self.cards(s)})",
            lambda: f"{self.player(s)} is not current_player",
            *[lambda: f"(during {self.one(*RULES)}(_, _))"] * self.during,
            *(f"{card} {self.one('is a Relic', 'has Knack', 'in discard')}" for card in s.cards),
        ]
        if depth > 0:
            options.append(lambda: f"({self.flag(s, 0)} {self.one('and', 'or', 'and not')} {self.flag(s, 0)})")
        if not s.pure:
            options.append(lambda: f"(can pay({self.player(s)}, {self.number(s, 0)}))")
        return self.one(*options)

    def small(self, s):
        return f"min({self.number(s)}, 3)"

    def simple(self, s):
        who = self.player(s)
        options = [
            lambda: f"{who}.coins {self.one('+=', '+=', '-=', '=')} {self.small(s)}",
            lambda: f"tally = remainder(tally * 3 + {self.number(s, 2)}, 17)",
            lambda: f"move top {self.one(1, 2)} of deck to {self.zone(s)}",
            lambda: f"move {self.cards(s)} {self.one('to', 'to top of')} {self.zone(s)}",
            lambda: f"shuffle {self.zone(s)}",
            lambda: f"reveal {self.cards(s)}{self.maybe(0.5, f' to {who}')}",
            lambda: f'say "{{{who}}} has {{{self.cards(s)}}}"',
            lambda: f"pay({who}, {self.small(s)})",
            lambda: f"{who} chooses {who}.bid from 0 to {self.one(2, 2, 60)}",
            lambda: self.one(
                f"extra_turn({who})",
                f"skip_turn({who})",
                f"if count of players > 2: eliminate({who})",
                f"conceal({self.cards(s)})",
                f"send_home({self.cards(s)})",
                f"favourite = top of {self.zone(s)}",
                "if favourite is not none: favourite.marks += 1",
            ),
            lambda: f"end {self.one('turn', 'main', 'day', *s.ends, *s.ends)}{self.maybe(0.3, ' after action')}",
            *s.extra,
            *[lambda: self.call(s)] * (3 * bool(s.rules)),
        ]
        for card in s.cards:
            options += [
                f"move {card} to {self.zone(s)}",
                self.one(f"{card}.marks += 1", f"flip({card})", f"{card}.owner = {who}", f"reveal {card}"),
                self.one(f"move top of deck to {card}.load", f"until end of turn: {card} gains Knack 1"),
                *[f"resolve({card}, {who})"] * (s.rules == RULES),
            ]
        return self.one(*options)

    def block(self, head, s, depth, otherwise=0):
        lines = [f"{head}:", *indented(self.body(s, depth - 1))]
        return lines + (self.block("otherwise", s, depth) if self.rng.random() < otherwise else [])

    def set_test(self, x):
        return self.one(
            f"total power of {x} {self.one('>', '<', 'is')} {self.rng.randrange(6)}",
            f"total might of {x} >= 3",
            f"count of {x} {self.one('< 3', 'is 2')}",
            f"({self.one('any', 'none')} of {x} where suit is sun)",
            f"count of distinct(each suit of {x}) is count of {x}",
        )

    def set_of(self, s):
        return f"{self.one('some of', 'some or none of', 'exactly 2 of', 'up to 2 of')} {self.zone(s)}"

    def choice(self, s, depth):
        who, x = self.player(s), self.name()
        asker = self.one(f"{who} chooses", f"{who} may choose")

        def cost():
            return self.maybe(0.3, lambda: f" costs pay({who}, {self.number(s.reading(), 0)})")

        def menu():
            heads = [f'"way {n}"{cost()}{self.maybe(0.3, f" if {self.flag(s.reading())}")}' for n in range(2)]
            return [f"{asker} one:", *indented([line for head in heads for line in self.block(head, s, depth)])]

        def several():
            head = f"{asker} {x} from {self.set_of(s)}{self.maybe(0.5, f' such that {self.set_test(x)}')}"
            return self.block(head, s.plus(numbers=(f"(count of {x})",), extra=(f"move {x} to {self.zone(s)}",)), depth)

        lines = self.one(
            lambda: self.block(f"{asker} {x} from {self.cards(s)}", s.plus(cards=(x,)), depth),
            lambda: self.block(f"{asker} {x} from others({who})", s.plus(players=(x,)), depth),
            lambda: self.block(f"{asker} {x} from 0 to {self.small(s.reading())}", s.plus(numbers=(x,)), depth),
            lambda: self.block(f'{who} may "try {{{self.number(s.reading(), 0)}}}"{cost()}', s, depth),
            menu,
            several,
        )
        return lines + self.one(["otherwise: nothing"], lambda: self.block("otherwise", s, 1))

    def statement(self, s, depth):
        if depth <= 0 or self.rng.random() < 0.45:
            return [self.simple(s)]
        x = self.name()
        leaving = s.plus(extra=("if tally > 8: stop repeating",))
        lasting = Scope(s.players, s.numbers, s.cards, rules=s.rules)
        until = self.one(
            "end of turn", "end of day", f"next turn of {self.player(s)}", *(f"end of {e}" for e in s.ends)
        )
        return self.one(
            lambda: self.block(f"if {self.flag(s)}", s, depth, 0.4),
            lambda: self.block(f"for {x} in {self.cards(s)}", leaving.plus(cards=(x,)), depth),
            lambda: self.block(f"for {x} in players_from({self.player(s)})", leaving.plus(players=(x,)), depth),
            lambda: self.block(f"repeat min({self.number(s)}, 2) times", leaving, depth),
            lambda: self.block("as one step", s, depth),
            lambda: [f"let {x} = {self.number(s)}", *self.body(s.plus(numbers=(x,), extra=(f"{x} += 1",)), depth - 1)],
            lambda: [f"until {until}:", *indented(self.hook(lasting, 0))],
            *[lambda: self.choice(s, depth)] * 4,
        )

    def body(self, s, depth):
        lines = []
        for _ in range(self.one(1, 1, 2, 3)):
            lines += self.statement(s, depth)
            if lines[-1].startswith(("end ", "as usual")):
                break
        return lines

    def hook(self, s, depth):
        """A hook on a rule calls only later rules, so that most games come to rest."""
        who, n, card = self.name(), self.name(), self.name()
        at = self.rng.randrange(len(RULES))
        rule, later = RULES[at], Scope(s.players, s.numbers, s.cards, rules=RULES[at + 1 :], ends=RULES[at : at + 1])
        inside, last = later.plus(players=(who,), numbers=(n,)), Scope(s.players, s.numbers, s.cards, rules=())
        moment, limit = self.one("before", "after"), self.maybe(0.4, f", once each {self.one('turn', 'day', 'game')}")

        def when(scope, chance=0.4):
            return self.maybe(chance, lambda: f" if {self.flag(scope.reading())}")

        def trigger(head, scope, limit=limit):
            head += when(scope) + limit
            if self.rng.random() < 0.25 and not head.startswith("instead"):
                return [f"{head}:", *indented(self.block('may "use it"', scope, depth))]
            return self.block(head, scope, depth + 1)

        usual = ("as usual", "as usual", f"as usual({who}, {n} + 1)", f"stop with {n}")
        change = f"{self.one('+', '-', '*', 'to', 'at least', 'at most')} {self.one(1, 2, 'tally', *s.numbers)}"
        return self.one(
            lambda: trigger(f"{moment} {rule}({who}, {n})", inside),
            lambda: trigger(f"after {rule}({who}, {n})", inside.plus(numbers=("result",), extra=("result += 1",) * 4)),
            lambda: trigger(f"instead of {rule}({who}, {n})", inside.plus(extra=usual * 3)),
            lambda: trigger(f"{moment} {self.one('turn', 'main', *ACTIONS)} by {who}", later.plus(players=(who,))),
            lambda: trigger(f"{moment} single({self.one(card, *s.cards)})", later),
            lambda: trigger(f"{moment} pay({who}, {n})", last.plus(players=(who,), numbers=(n,)), ", once each turn"),
            lambda: trigger(f"{moment} move({card})", last.plus(cards=(card,)), ", once each turn"),
            lambda: self.block(f"whenever {self.flag(s.reading())}, once each turn", later, depth + 1),
            lambda: [f"cannot {rule}({who}, {n}){when(inside, 1)}"],
            lambda: [f"cannot {self.one(*ACTIONS)} by {who}{when(later.plus(players=(who,)), 1)}"],
            lambda: [f"modify might({self.one('_', *s.cards)}) {change}{self.maybe(0.3, ' if tally > 3')}"],
            lambda: [f"modify price({who}, _) {change}{self.maybe(0.5, f' if {who} is {self.one(*s.players)}')}"],
        )

    def watched(self, s):
        """A number that something other than an assignment may change."""
        who, zone = self.one("P1", "(last of Player)", "current_player"), self.zone(s)
        return self.one(
            *[lambda: self.number(s.reading(), 2)] * 3,
            f"total might of {self.one(zone, 'Card')}",
            f"price({who}, 0)",
            f"position(top of {zone}, Card)",
            f"count of (Card where {self.one('owner is ' + who, 'host is ' + who, 'place is ' + zone)})",
            f"count of (Card where {self.one('it has Knack', f'sees({who}, it)', 'it is favourite', 'any of load')})",
            f"count of {self.one('Relic', 'players', f'others({who})', '(Player where playing)')}",
            f"count of (players where can {self.one('pay', *RULES)}(it, 2))",
            self.one("turn_number", "round_number", "current_player.seat", f"next_player({who}).seat"),
            f"(if {self.one('in_extra_turn', *['during main', 'during day'] * self.during)} then 1 otherwise 0)",
        )

    def alarm(self, s, memory):
        """Goes off at each change of something, so that a test of it that is skipped shows in the scores."""
        watched = self.watched(s)
        return [f"whenever ({watched}) is not {memory}:", f"    {memory} = {watched}", "    alarms += 1"]

    def header(self, s):
        lines = [
            self.maybe(0.3, f"once each {self.one('turn', 'day')}"),
            self.maybe(0.3, lambda: f"require {self.flag(s.reading())}"),
            self.maybe(0.3, lambda: f"costs pay({s.players[0]}, {self.number(s.reading(), 0)})"),
        ]
        return [line for line in lines if line]

    def action(self, head, s, *requirements):
        return [f"action {head}:", *indented([*self.header(s), *requirements, *self.body(s, 2)])]

    def card(self, name):
        s = Scope(["me"], cards=["this"])
        lines = [f"power: {self.rng.randrange(4)}", f"suit: {self.one('sun', 'moon', 'star')}"]
        lines += [f"copies: {self.one(1, 2, 3)}", *[f"Knack {self.one(1, 2)}"] * (self.rng.random() < 0.3)]
        lines += self.one([], [], [], ["works in hand"], ["home: hand"], ['back: "Odd"'], [f'side Relic "{name} side"'])
        for _ in range(self.one(0, 1, 1, 2)):
            lines += self.hook(s, 1)
        if self.rng.random() < 0.1:
            lines += self.alarm(s, "noted")
        if self.rng.random() < 0.25:
            lines += self.action(f"use_{name.lower()} in main", s)
        if self.rng.random() < 0.25:
            lines += self.block("rule resolve(this, who)", Scope(["who"], cards=["this"], rules=RULES[1:]), 2)
        return [f'{self.one("Card", "Relic")} "{name}":', *indented(lines)]

    def game(self):
        table = TABLE.format(
            players=self.one("2 to 3", "3 to 4", '1 to 2\n    automatic "Robot" if player_count is 1'),
            load=self.one("all", "owner", "nobody"),
            works=self.one("camp", "camp or hand", "camp while marks < 2"),
        )
        lines, me, turn = [table], Scope(["me"]), Scope(["current_player"])
        for at, rule in enumerate(RULES):
            s = Scope(["who"], ["n"], rules=RULES[at + 1 :], ends=RULES[: at + 1])
            body = [
                *self.one([], [], lambda s=s: self.header(s)),
                *self.body(s.plus(extra=("if n > 2: stop with 1",)), 2),
            ]
            lines += [f"rule {rule}(who: Player, n: Number) gives Number:", *indented([*body, "stop with n"])]
        lines += [
            'ability Knack(k) of Card: "A knack of {k}."',
            *indented(self.hook(Scope(["me"], ["k"], ["this"]), 1)),
        ]
        for name in "ABCDE"[: self.one(2, 3, 5)]:
            lines += self.card(name)
        for _ in range(self.one(0, 1, 2, 3)):
            lines += self.hook(turn, 1)
        for at in range(self.one(0, 1, 1, 2)):
            lines += [f"memory{at} = 0", *self.alarm(turn, f"memory{at}")]
        lines += self.action("plain", me)
        lines += self.action(f"single(card from {self.cards(me)})", me.plus(cards=("card",)))
        squad = me.plus(extra=("move squad to me.camp",) * 5)
        lines += self.action(f"several(squad from {self.set_of(me)})", squad, f"require {self.set_test('squad')}")
        offer = f"{self.one('may do one of', 'may do any of', 'do one of')} {', '.join(ACTIONS)}, lay"
        turns = self.one("one turn each from first of players", "turns from last of players until turn_number > 9")
        lines += [
            "action lay(card from me.hand): move card to me.camp",
            "phase game:",
            "    shuffle deck",
            "    for who in players:",
            "        move top of deck to who.camp",
            "        move top 2 of deck to who.hand",
            "    repeat 4 times: day()",
            "phase day:",
            f"    {turns}:",
            *indented(indented(["step main:", f"    {offer}", *["    otherwise: nothing"] * offer.startswith("do")])),
            *indented(indented(self.block("step upkeep", turn, 2))),
            self.maybe(0.3, "ending rich: any of players where coins > 11"),
            self.maybe(0.3, lambda: f"ending odd: ({self.watched(turn)}) is {self.one(4, 5, 7)}"),
        ]
        return "\n".join(lines) + "\n"
