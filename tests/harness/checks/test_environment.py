"""What the environment check sets must reach every runtime."""

import zoneinfo

from doubletake.checks.environment import ZONES


def test_zones_go_by_name_since_node_ignores_posix_rules():
    assert {*ZONES} <= zoneinfo.available_timezones()
