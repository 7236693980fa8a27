"""The erratum's content: what falls and what stands, each error in full, and the appendices."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofs_check.claims.framework.claim import Verdict
from proofs_check.claims.framework.judgement import Judgement
from proofs_check.claims.framework.proofs import ProofRecord, WrittenProof
from proofs_check.claims.framework.trial import Trial
from proofs_check.document import Cell, Column, Fact, Table, Text, model_name, prose
from proofs_check.document.cells import listed
from proofs_check.logic.printing import Wording
from proofs_check.render.catalogue_page import DEFINITIONS
from proofs_check.results.explain import proof_tables
from proofs_check.results.verify import Verification

_MOST_SERIOUS_FIRST = ("Theorem", "Lemma", "(")  # then what is said in passing
_OFTEN = 8  # statements, for a hypothesis of theirs to be written out only once
_UNPROVED = {
    Verdict.PROVED: None,
    Verdict.SUPPORTED: "Not proved",
    Verdict.REFUTED: "This too is false",
    Verdict.UNDECIDED: "Not settled",
}


class Erratum:
    """`errors` and `slips` are the refuted claims, each in the order of its section."""

    def __init__(self, verification: Verification) -> None:
        self.judged = {judgement.id: judgement for judgement in verification}
        refuted = [j for j in verification if j.verdict is Verdict.REFUTED]
        self.errors = sorted((j for j in refuted if j.claim.fault != "slip"), key=_seriousness)
        self.slips = [j for j in refuted if j.claim.fault == "slip"]
        self.corrections = [found for j in refuted if (found := self._correction(j))]
        written = (x for j in verification if j.finding.proof for x in j.finding.proof.written)
        wordings = {proof.name: proof.wording for proof in written}
        counts = Counter(x for wording in wordings.values() for x in wording.hypotheses)
        # Under one name, the commonest wording wins.
        common = [x for x, count in counts.most_common()[::-1] if count >= _OFTEN]
        self.shared = [x for x in counts if dict(common).get(x[0]) == x[1]]

    def _correction(self, judgement: Judgement) -> Judgement | None:
        return self.judged.get(judgement.claim.correction or "")

    def overview(self) -> list[Table]:
        """The first page."""
        heads = ("no.", "where", "false as printed", "what holds instead")
        rows = []
        for number, error in enumerate(self.errors, 1):
            found = self._correction(error)
            instead = prose(found.claim.summary, _caveat(found)) if found else ""
            rows.append((f"E{number}", _place(error), error.claim.summary, instead))
        slips = [(f"S{k}", _place(x), x.claim.summary) for k, x in enumerate(self.slips, 1)]
        numbered = sum(_seriousness(error) < len(_MOST_SERIOUS_FIRST) for error in self.errors)
        columns = [Column(head, head) for head in heads]
        remarks = [*columns[:2], Column("remark", "remarks that are false as printed")]
        return [
            Table("", facts=_facts(self._standing())),
            Table("", columns, rows[:numbered]),
            Table("", remarks, [row[:3] for row in rows[numbered:]]),
            Table("", [*columns[:2], Column("slip", "slips, which may be the scanner's")], slips),
        ]

    def _standing(self) -> dict[str, Cell]:
        """The numbered items, each under the weakest verdict on what it says."""
        weakest: dict[str, Judgement] = {}
        for verdict in (Verdict.PROVED, Verdict.SUPPORTED, Verdict.UNDECIDED, Verdict.REFUTED):
            for j in self.judged.values():
                if j.verdict is verdict and j not in self.corrections:
                    whose = " of Fabian and Špaček" * j.claim.place.startswith("Fabian")
                    weakest |= {
                        item + whose: j for item in j.claim.covers if item not in DEFINITIONS
                    }
        headings = {
            Verdict.PROVED: "What stands, and is proved under the hypotheses in the catalogue",
            Verdict.SUPPORTED: "What held in every case tried, but is not proved",
            Verdict.UNDECIDED: "What is not settled",
        }
        items = [(j.verdict, prose(item, _limitation(j))) for item, j in weakest.items()]
        return {
            heading: listed([item for found, item in items if found is verdict], ", ")
            for verdict, heading in headings.items()
        }

    def setting(self) -> list[Table]:
        return [Table("", facts=_facts({f"({name})": shown for name, shown in self.shared}))]

    def _statement(self, judgement: Judgement, lead: str) -> dict[str, Cell]:
        claim, proof = judgement.claim, judgement.finding.proof
        if proof and proof.written:
            return self._worded(proof.written[0].wording)
        return {"Given": claim.hypotheses, lead: claim.statement}

    def _worded(self, wording: Wording) -> dict[str, Cell]:
        """A line to each hypothesis, but the standing ones go by their names."""
        names = [f"({name})" for name, shown in wording.hypotheses if (name, shown) in self.shared]
        own = (x for x in wording.hypotheses if x not in self.shared)
        return {
            "Given the standing hypotheses": ", ".join(names),
            **{f"Given ({name})": shown for name, shown in own},
            "Where": listed(wording.notation),
            "Then": wording.conclusion,
        }

    def entry(self, judgement: Judgement) -> list[Table]:
        """The statement, where it fails, the smallest counterexample, and the correction."""
        smallest, *others = judgement.finding.counterexamples
        said = {**self._statement(judgement, "As printed"), "Where it fails": judgement.claim.note}
        title = prose(f"Counterexample, in {smallest.accuracy} numbers: ", _instance(smallest))
        also = listed([prose(f"({k}) ", _instance(x), ".") for k, x in enumerate(others, 2)], " ")
        tables = [
            Table("", facts=_facts(said)),
            Table(title, [Column("line", "")], [(line,) for line in smallest.lines]),
            Table("", facts=_facts({"Further counterexamples": also})),
        ]
        if correction := self._correction(judgement):
            said = {**self._statement(correction, "Then"), "Remark": correction.claim.note}
            if doubt := _UNPROVED[correction.verdict]:
                said[doubt] = correction.evidence
            heading = prose(
                "What holds instead: ", correction.claim.summary, _limitation(correction)
            )
            tables.append(Table(heading, facts=_facts(said)))
            tables += _headed(proof_tables(correction.finding.proof)[:1])
        return tables

    def catalogue(self) -> Iterator[Table]:
        """The statements that the body does not give."""
        for j in self.judged.values():
            if j.verdict is not Verdict.REFUTED and j not in self.corrections:
                said = {
                    **self._statement(j, "Then"),
                    "Evidence" if j.verdict is Verdict.PROVED else j.verdict.title(): j.evidence,
                    "Remark": j.claim.note,
                }
                title = prose(f"{j.id} ({_place(j)}): ", j.claim.summary)
                yield Table(title, facts=_facts(said))

    def lemmas(self) -> Iterator[Table]:
        """All that the corrections' proofs rest on, once each: lemmas, and textbook facts."""
        records = [j.finding.proof for j in self.corrections if j.finding.proof]
        shown = {_identity(proof) for record in records for proof in record.written[:1]}
        for lemma in (lemma for record in records for lemma in record.written[1:]):
            if _identity(lemma) not in shown:
                shown.add(_identity(lemma))
                yield Table(f"Lemma: {lemma.name}", facts=_facts(self._worded(lemma.wording)))
                yield replace(proof_tables(ProofRecord(written=(lemma,)))[0], title="")
        if facts := sorted({fact for record in records for fact in record.facts}, key=str.lower):
            written = next(record.written for record in records if record.written)
            yield from _headed(proof_tables(ProofRecord("", tuple(facts), (), written))[-1:])


def _limitation(judgement: Judgement) -> Text:
    limit = judgement.verdict is Verdict.PROVED and judgement.claim.limited_to
    return prose(" [proved for ", limit, "]") if limit else ""


def _caveat(judgement: Judgement) -> Text:
    doubt = _UNPROVED[judgement.verdict]
    return f" [{doubt.lower()}]" if doubt else _limitation(judgement)


def _identity(proof: WrittenProof) -> tuple[str, str, str]:
    return proof.name, str(proof.wording.setting), str(proof.wording.conclusion)


def _instance(trial: Trial) -> Text:
    return model_name(trial.model) if trial.model else trial.instance


def _seriousness(judgement: Judgement) -> int:
    items = judgement.claim.covers
    ranks = (k for k, kind in enumerate(_MOST_SERIOUS_FIRST) for x in items if x.startswith(kind))
    return next(ranks, len(_MOST_SERIOUS_FIRST))


def _place(judgement: Judgement) -> str:
    return judgement.claim.place.removeprefix("Rukhin, ")


def _facts(cells: Mapping[str, Cell]) -> list[Fact]:
    return [Fact(Column(name, name), cell) for name, cell in cells.items() if str(cell)]


def _headed(tables: list[Table]) -> list[Table]:
    """Under a heading, in place of a numbered caption."""
    return [part for table in tables for part in (Table(table.title), replace(table, title=""))]
