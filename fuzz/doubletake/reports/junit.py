"""Renders junit.xml, with a test case for each check and each distinct bug."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..support.text import plural, printable
from . import commands, facts, reach, screens, words
from .summary import Summary


def _add_case(
    suite: Element, group: str, name: str, tag: str, message: str, text: str = ""
) -> None:
    case = SubElement(suite, "testcase", classname=f"doubletake.{group}", name=printable(name))
    if tag == "system-out":
        SubElement(case, tag).text = printable(message)
    else:
        SubElement(case, tag, message=printable(message)).text = printable(text)


def render(summary: Summary) -> str:
    suite = Element("testsuite", name=printable(f"doubletake {summary.about['game']}"))
    properties = SubElement(suite, "properties")
    for name, value in summary.to_json().items():
        if name in ("seed", "commit", "dirty", "cases", "steps", "turns", "complete"):
            SubElement(properties, "property", name=name, value=str(value))
    unsure = summary.doubt or not (summary.complete or summary.rows)
    tag = "error" if unsure else "system-out"
    _add_case(suite, "campaign", "verdict", tag, words.verdict(summary))
    lines = *reach.lines(summary), *words.tested(summary)
    played = "\n".join(f"{label}: {text}" for label, text in lines)
    _add_case(suite, "campaign", "coverage", "system-out", played)
    masks = screens.masks_in(summary.about["target_text"])
    for row in summary.rows:
        bug = row.bug
        text = (
            f"{facts.as_text(bug, masks)}\n"
            f"From a copy of this file's folder: {commands.rerun(row).from_campaign}\n"
            f"{words.rerun(bug, summary.out / row.path)}"
        )
        message = f"{words.headline(bug)}, in {plural(row.count, 'case')}"
        tag, message = ("failure", message) if row.fails else ("skipped", f"known: {message}")
        _add_case(suite, "bugs", f"{bug.id} {bug.kind} ({bug.check})", tag, message, text)
    for name, status in summary.kept.items():
        _add_case(suite, "bugs", name, "system-out" if status == "fixed" else "skipped", status)
    for name, count in summary.checks.items():
        if not summary.found_by(name):
            _add_case(suite, "checks", name, "system-out", f"ran on {plural(count, 'case')}")
    for name, reason in summary.skipped.items():
        _add_case(suite, "checks", name, "skipped", reason)
    suite.set("tests", str(len(suite.findall("testcase"))))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    suite.set("time", f"{summary.seconds:.2f}")
    root = Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"
