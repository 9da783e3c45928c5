"""index.html."""

from html import escape

from .summary import Summary
from .words import verdict


def render(summary: Summary) -> str:
    return f"<!doctype html><title>doubletake</title><h1>{escape(verdict(summary))}</h1>\n"
