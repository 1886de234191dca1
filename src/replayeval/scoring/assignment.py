"""Pairing rows with columns, one to one, so that the total gain is greatest.

Rows are what a case expects, and columns are what happened. `gains[row][column]` is a whole
number that says how well the two fit, and 0 means that they cannot be paired.

Letting each row take its best free column is not enough:

    gains = [[3, 2],
             [3, 0]]

Row 0 would take column 0 and leave row 1 with nothing, for a total of 3. `best_pairs` returns
`{0: 1, 1: 0}`, for a total of 5.
"""

from __future__ import annotations

from collections.abc import Sequence

Gains = Sequence[Sequence[int]]


def best_pairs(gains: Gains) -> dict[int, int]:
    """Return the column for each row that has one, so that the total gain is greatest."""
    if not gains or not gains[0]:
        return {}
    if (favourites := _favourites(gains)) is not None:
        return favourites
    if len(gains) > len(gains[0]):
        by_column = _hungarian(list(zip(*gains, strict=True)))
        pairs = {row: column for column, row in by_column.items()}
    else:
        pairs = _hungarian(gains)
    return {row: column for row, column in pairs.items() if gains[row][column]}


def _favourites(gains: Gains) -> dict[int, int] | None:
    """Give each row the first free one of its best columns, or return None if that fails.

    This shortcut usually works, and no pairing can beat one in which every row has its best
    gain.
    """
    seated: dict[int, int] = {}
    for row, line in enumerate(gains):
        if top := max(line):
            free = [
                column for column, gain in enumerate(line) if gain == top and column not in seated
            ]
            if not free:
                return None
            seated[free[0]] = row
    return {row: column for column, row in seated.items()}


def _hungarian(gains: Gains) -> dict[int, int]:
    """Return the best column for every row, by the Hungarian method. Needs rows <= columns.

    Rows are seated one at a time. A new row may take an occupied column, whose row then moves to
    another, and so on until a free column is reached. Dijkstra's search finds the cheapest such
    chain of moves. Costs are negated gains, and the prices keep those of seated rows from being
    negative. `slack` is the cost of the cheapest known way to each column.
    """
    width = len(gains[0])
    row_price, column_price = [0] * len(gains), [0] * (width + 1)
    seated: dict[int, int] = {}  # Column to row. Column `width` is where a new row waits.
    for new_row in range(len(gains)):
        column, seated[width] = width, new_row
        slack: dict[int, int] = {}
        came_from: dict[int, int] = {}
        visited, unvisited = [], list(range(width))
        while column in seated:
            visited.append(column)
            row = seated[column]
            for other in unvisited:
                cost = -gains[row][other] - row_price[row] - column_price[other]
                if other not in slack or cost < slack[other]:
                    slack[other], came_from[other] = cost, column
            column = min(unvisited, key=lambda other: (slack[other], other in seated))
            step = slack[column]
            for other in visited:
                row_price[seated[other]] += step
                column_price[other] -= step
            for other in unvisited:
                slack[other] -= step
            unvisited.remove(column)
        # A free column was reached. Walk the chain back, moving each row one seat along it.
        while column != width:
            seated[column] = seated[came_from[column]]
            column = came_from[column]
    return {row: column for column, row in seated.items() if column != width}


def best_ordered_pairs(gains: Gains) -> dict[int, int]:
    """Like `best_pairs`, among pairings in which later rows have later columns."""
    height, width = len(gains), len(gains[0]) if gains else 0
    # best[row][column] is the greatest total that the rows and columns from there on can give.
    best = [[0] * (width + 1) for _ in range(height + 1)]
    for row in reversed(range(height)):
        for column in reversed(range(width)):
            paired = gains[row][column] + best[row + 1][column + 1]
            best[row][column] = max(paired, best[row + 1][column], best[row][column + 1])
    # Follow the choices that gave best[0][0].
    pairs, row, column = {}, 0, 0
    while row < height and column < width:
        gain = gains[row][column]
        if gain and best[row][column] == gain + best[row + 1][column + 1]:
            pairs[row] = column
            row, column = row + 1, column + 1
        elif best[row][column] == best[row][column + 1]:
            column += 1
        else:
            row += 1
    return pairs
