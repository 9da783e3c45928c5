"""Finds where on a searched route something new happened. Checks aim their events there."""

from ..model.case import News
from ..search.corpus import Corpus
from ..search.routes import Route


def news_on(route: Route, corpus: Corpus) -> News:
    """Returns where it came to a level, to a stage of one, and to new code or a new screen.

    The three are kept apart, so that a few levels weigh as much as many screens.
    """
    way = {*route.ancestry()}
    levels, stages = set(), set()
    for area in corpus.areas.values():
        entries = (stage.places.values() for stage in area.stages())
        depths = ([entry.route.depth for entry in own if entry.route in way] for own in entries)
        if starts := {min(own) for own in depths if own}:
            stages |= starts
            levels.add(min(starts))
            # A transition may lie between the last place of one level and the first of the next.
            if area.way_in and (last := area.way_in[0].route).parent in way:
                levels.add(last.depth + 1)
    novel = {own.depth for own in way if own.parent and own.news > own.parent.news}
    kinds = levels, stages - levels, novel - stages
    return tuple(filter(None, (tuple(sorted(kind - {0})) for kind in kinds)))
