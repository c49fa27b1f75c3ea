"""An independent check that a scene is clean: no text touches text or a line, and nothing is clipped."""

from collections import defaultdict
from itertools import combinations, pairwise

from probtree.figure.scene import Line, Shape, Text

CELL = 80


def collisions(scene):
    """A description of each fault. Text may stand inside a box, but not on its border."""
    faults = []
    texts, segments = defaultdict(list), defaultdict(list)
    for item in scene.items:
        box = item.box
        if box.left < 0 or box.top < 0 or box.right > scene.width or box.bottom > scene.height:
            faults.append(f"clipped: {item}")
        if isinstance(item, Text):
            for cell in cells(box):
                texts[cell].append((item.string, box))
        for start, end, width in strokes(item):
            xs, ys = sorted((start[0], end[0])), sorted((start[1], end[1]))
            for cell in cells((xs[0] - width, ys[0] - width, xs[1] + width, ys[1] + width)):
                segments[cell].append((start, end, width))
    for cell, found in texts.items():
        for (one, a), (other, b) in combinations(found, 2):
            if a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom:
                faults.append(f"'{one}' touches '{other}'")
        for string, box in found:
            if any(crosses(start, end, box.grown(width / 2)) for start, end, width in segments[cell]):
                faults.append(f"'{string}' touches a line")
    return sorted(set(faults))


def cells(box):
    left, top, right, bottom = (int(edge // CELL) for edge in box)
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


def strokes(item):
    points = ()
    if isinstance(item, Line):
        points = item.points
    elif isinstance(item, Shape) and item.stroke:
        corners = item.points or item.box.corners
        points = (*corners, corners[0])
    return [(start, end, item.width) for start, end in pairwise(points)]


def crosses(start, end, box):
    """Whether any of the segment is left after clipping it to the box."""
    first, last = 0.0, 1.0
    for axis, (low, high) in enumerate([(box.left, box.right), (box.top, box.bottom)]):
        change = end[axis] - start[axis]
        if change:
            enters, leaves = sorted(((low - start[axis]) / change, (high - start[axis]) / change))
            first, last = max(first, enters), min(last, leaves)
        elif not low < start[axis] < high:
            return False
    return first < last
