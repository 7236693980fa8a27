"""Verdicts as JUnit XML, for continuous integration."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from proofs_check.claims.framework.judgement import Judgement
from proofs_check.document import printable


def render_junit(
    judged: Sequence[Judgement], skipped: Sequence[Judgement], properties: Mapping[str, str]
) -> str:
    """An unexpected verdict is a failure, and a crash or timeout an error."""
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="proofs-check verify")
    listed = SubElement(suite, "properties")
    for name, value in properties.items():
        SubElement(listed, "property", name=name, value=printable(value))
    for judgement in judged:
        case = _case(suite, judgement)
        if not judgement.passed:
            tag = "error" if judgement.finding.error else "failure"
            SubElement(
                case, tag, type=str(judgement.verdict), message=printable(judgement.surprise)
            )
        SubElement(
            case, "system-out"
        ).text = f"{judgement.verdict}: {printable(judgement.evidence)}"
    ids = {judgement.id for judgement in judged}
    for judgement in skipped:
        if judgement.id not in ids:
            SubElement(
                _case(suite, judgement), "skipped", message=printable(judgement.inapplicable)
            )
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, suite):
        element.attrib |= {key: str(len(suite.findall(f".//{tag}"))) for key, tag in tags.items()}
    indent(root)
    xml: bytes = tostring(root, encoding="us-ascii", xml_declaration=True)
    return xml.decode("ascii") + "\n"


def _case(suite: Element, judgement: Judgement) -> Element:
    paper = judgement.claim.place.partition(",")[0] or "claims"
    return SubElement(suite, "testcase", classname=printable(paper), name=printable(judgement.id))
