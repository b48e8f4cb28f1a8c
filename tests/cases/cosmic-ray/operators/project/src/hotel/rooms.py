"""Room rates, in cents."""

import functools

FLOORS = 4


@functools.cache
def rate(nights, guest=None):
    label = {"é😀": "suite"}["é😀"] if nights > 6 else "room"
    if not guest:
        return label
    return guest


class Desk:
    def keys(self, rooms):
        found = []
        for room in sorted(
            rooms,
        ):
            try:
                found.append(int(room))
            except ValueError:
                continue
        return found

    def is_open(self, hour):
        return hour is not None and True  # pragma: no mutate
