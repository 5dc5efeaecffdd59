"""Distances and routes. A Graph never changes, so states share it and its answers are kept."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rulelang.model import slots
from rulelang.model.operations import Fault
from rulelang.model.table import Thing

NO_WAY = 1_000_000
Spaces = tuple[Thing, ...]
_MOST_KEPT, _MOST_WAYS = 5_000, 50_000


class Graph:
    def __init__(self, paths: Iterable[tuple[Thing, Thing]]) -> None:
        self.paths = tuple(dict.fromkeys((a, b) if a.id < b.id else (b, a) for a, b in paths if a is not b))
        around: dict[Thing, list[Thing]] = {}
        for a, b in self.paths:
            around.setdefault(a, []).append(b)
            around.setdefault(b, []).append(a)
        self._around = {space: tuple(sorted(near, key=lambda s: s.id)) for space, near in around.items()}
        self._searches: dict[tuple[Thing, Spaces], dict[Thing, tuple[int, Thing]]] = {}
        self._distances: dict[Thing, dict[Thing, int]] = {}
        self._routes: dict[tuple[Thing, Thing], Spaces] = {}
        self._reaches: dict[tuple[Thing, int, Spaces], Spaces] = {}

    def neighbours(self, space: Thing) -> Spaces:
        return self._around.get(_there(space), ())

    def _search(self, start: Thing, stops: Spaces) -> dict[Thing, tuple[int, Thing]]:
        """Each space's distance and the space before it, nearest first."""
        found = self._searches.get((start, stops))
        if found is None:
            found = {_there(start): (0, start)}
            queue = [start]
            for space in queue:
                if space is start or space not in stops:
                    step = (found[space][0] + 1, space)
                    for near in self._around.get(space, ()):
                        if near not in found:
                            found[near] = step
                            queue.append(near)
            if len(self._searches) * len(self._around) > _MOST_KEPT * 50:
                self._searches.clear()
                self._distances.clear()
                self._reaches.clear()
                self._routes.clear()
            self._searches[start, stops] = found
        return found

    def distance(self, start: Thing, goal: Thing) -> int:
        try:
            return self._distances[start][goal]
        except KeyError:
            return self._distances_from(start).get(_there(goal), NO_WAY)

    def _distances_from(self, start: Thing) -> dict[Thing, int]:
        if start not in self._distances:
            self._distances[start] = {space: far for space, (far, _) in self._search(start, ()).items()}
        return self._distances[start]

    def reach(self, start: Thing, steps: int, stops: Spaces) -> Spaces:
        if stops:  # only those on the way matter, which leaves few cases to keep
            far = self._distances_from(start)
            stops = tuple([stop for stop in stops if 0 < far.get(stop, 0) < steps])
        found = self._reaches.get((start, steps, stops))
        if found is None:
            found = tuple([space for space, (away, _) in self._search(start, stops).items() if away <= steps])
            self._reaches[start, min(steps, len(self._around)), stops] = found
        return found

    def route(self, start: Thing, goal: Thing, stops: Spaces) -> Spaces:
        way = self._routes.get((start, goal))
        if way is None:
            way = self._routes[start, goal] = self._route(start, goal, ())
        for space in way[:-1]:
            if space in stops:
                return self._route(start, goal, stops)
        return way

    def _route(self, start: Thing, goal: Thing, stops: Spaces) -> Spaces:
        found = self._search(start, stops)
        way = []
        while _there(goal) in found and goal is not start:
            way.append(goal)
            goal = found[goal][1]
        return tuple(way[::-1])

    def routes(self, start: Thing, goal: Thing, steps: int, stops: Spaces, notable: Spaces) -> tuple[Spaces, ...]:
        if start is goal:
            return ((),)
        left = self._search(goal, stops)
        ways: dict[Spaces, Spaces] = {}
        seen = {(start, ())}  # type: set[tuple[Thing, Spaces]]
        queue: list[tuple[Thing, Spaces, Spaces]] = [(_there(start), (), ())]
        for space, way, met in queue:
            for near in self._around.get(space, ()):
                if near is start or near in way or near not in left or len(way) + 1 + left[near][0] > steps:
                    continue
                if near is goal:
                    ways.setdefault(met, (*way, near))
                elif near not in stops and (key := (near, (*met, near) if near in notable else met)) not in seen:
                    seen.add(key)
                    queue.append((near, (*way, near), key[1]))
            if len(queue) > _MOST_WAYS:
                raise Fault(f"there are more than {_MOST_WAYS:,} ways to compare", "name fewer notable spaces")
        return tuple(ways.values())


def _there(space: Thing | None) -> Thing:
    if space is None:
        raise Fault("this needs a space, and was given none", "test `is not none` first")
    return space


def connect(v: list[Any], a: Thing, b: Thing, joined: bool) -> None:
    paths = [path for path in v[slots.GRAPH].paths if path not in ((a, b), (b, a))]
    v[slots.GRAPH] = Graph([*paths, (_there(a), _there(b))] if joined else paths)
