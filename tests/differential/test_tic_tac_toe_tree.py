"""Counts every game of tic-tac-toe."""

from collections import Counter

import rulelang


def test_the_whole_tree_has_the_known_number_of_wins_and_draws():
    counted = {}

    def results(state, marks):
        if state.is_over:
            return Counter([tuple(state.winners)])
        below = Counter()
        for move in state.moves():
            position = marks | {(state.actor, str(move))}
            if position not in counted:
                child = state.clone()
                child.apply(move)
                counted[position] = results(child, position)
            below += counted[position]
        return below

    games = results(rulelang.load("tic_tac_toe").start(players=2, seed=0), frozenset())
    assert games == {(0,): 131_184, (1,): 77_904, (0, 1): 46_080}
    assert games.total() == 255_168
    assert len(counted) + 1 == 5_478  # the positions that can arise, with the empty board
