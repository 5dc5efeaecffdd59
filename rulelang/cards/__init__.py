"""A game's cards for people: as a list, as a spreadsheet and on paper."""
