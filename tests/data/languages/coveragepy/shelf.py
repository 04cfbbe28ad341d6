"""Runs as a script."""


class Shelf:
    """Holds items."""

    def first(self, items):
        for item in items:  # pragma: no branch
            return item

    def show(self, loud):
        if loud:  # pragma: no cover
            print("shelf")
        if loud:
            return 1
        return 0


Shelf().first([1])
Shelf().show(True)
