"""Saves, menus and interruptions often come just after something new on a searched route."""

from random import Random

import pytest
from harness.pocket import judge_of
from harness.pocket_game import Pocket

from doubletake.checks import CHECKS
from doubletake.checks.played_case import PlayedCase
from doubletake.model.step import presses
from doubletake.model.trial import Trial
from doubletake.runs.news import news_on
from doubletake.search.corpus import Area, Corpus, Entry, Stage
from doubletake.search.routes import Route


def test_levels_stages_and_other_news_are_told_apart():
    routes = [Route()]
    for news in (0, 1, 1, 2, 3):
        routes.append(Route(routes[-1], presses(("Up",) * 10), news))
    elsewhere = Route(routes[1], presses(("Down",)))
    level = Area()
    level.add(Stage(places={1: Entry(routes[4]), 2: Entry(routes[3]), 3: Entry(elsewhere)}))
    level.add(Stage("keys", places={1: Entry(routes[5])}))
    corpus = Corpus(1, False)
    corpus.areas[(("level", 2),)] = level
    assert news_on(routes[-1], corpus) == ((30,), (50,), (20, 40))


@pytest.mark.parametrize("check", ["save-load", "ui-keys", "interruptions"])
def test_events_come_just_after_the_news(tmp_path, check):
    game, trial = judge_of(Pocket, tmp_path, "ui-keys").game, Trial(
        1, False, presses(("Up",) * 400)
    )

    def hits(news):
        case = PlayedCase(game, 1, trial, tuple(range(401)), news=news)
        settings = (CHECKS[check].vary(case, Random(seed)) for seed in range(100))
        return sum(200 in setting.events for setting in settings)

    assert hits(()) < 10 and hits(((200,),)) > 12
