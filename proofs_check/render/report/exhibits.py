"""What the report shows beside the verdicts. A caption says what is drawn, not what is found."""

from collections.abc import Callable
from dataclasses import dataclass, field

from numeric.model.model import Model
from numeric.scalar.maps import Psi
from proofs_check.document import Command, model_arguments
from proofs_check.results.bounds import bounds
from proofs_check.results.derive import derive
from proofs_check.results.efficiency import efficiency
from proofs_check.results.envelopes import envelopes
from proofs_check.results.experience import experience
from proofs_check.results.iterate import iterate
from proofs_check.results.rates import rates
from proofs_check.results.result import Result


@dataclass(frozen=True)
class Exhibit:
    """A command's tables, or its figure if there is a `caption`, which is in LaTeX."""

    name: str
    call: Callable[..., Result]  # named as its command
    model: Model | Psi | None
    options: dict[str, str | int] = field(default_factory=dict)
    caption: str = ""
    kind: str | None = None

    @property
    def path(self) -> str:
        return f"figures/{self.name}.pdf" if self.caption else f"tables/{self.name}.tex"

    def compute(self) -> Result:
        return self.call(*[self.model] * (self.model is not None), **self.options)

    def command_line(self) -> Command:
        """The command that makes this exhibit alone."""
        words = [
            "proofs-check",
            self.call.__name__,
            *(model_arguments(self.model) if self.model else ()),
        ]
        words += [word for key, value in self.options.items() for word in (f"--{key}", str(value))]
        words += ["--plot", f"{self.name}.pdf"] if self.caption else ["--format", "latex"]
        return Command((*words, *(("--plot-kind", self.kind) if self.kind else ())))


_NORMAL = Model("normal(-1,1)", "normal(1,1)")
_BETA = Model("beta(1,2)", "beta(2,1)")
_COINS = Model("bernoulli(1/2)", "bernoulli(4/5)")
_FAR = "1e2,1e6,1e30,1e100,1e300,1e1000"
_PATH = (
    r"The model of Rukhin's Figure~{}: the chances $y_{{11}}$ and $y_{{22}}$ of a correct decision "
    r"at each $n$, and the stopping set $\mathcal{{Y}}$ of (3.10), in which no decision changes."
)

# section -> its exhibits
SECTIONS: dict[str, list[Exhibit]] = {
    "Derivations": [
        Exhibit("derivation", derive, None),
        Exhibit("derivation-normal", derive, _NORMAL),
        Exhibit("derivation-beta", derive, _BETA),
        Exhibit(
            "cobweb",
            iterate,
            _NORMAL,
            caption=r"The map $\psi$, and the first steps of the orbit $y_{n+1} = \psi(y_n)$.",
            kind="cobweb",
        ),
    ],
    "The risk, its envelopes and its rate": [
        Exhibit("iteration", iterate, _NORMAL, {"n": "1..5,10,100,1e6,1e100", "digits": 6}),
        Exhibit("envelopes", envelopes, _BETA, {"n": "1..5,10,100,1000", "digits": 8}),
        Exhibit(
            "envelopes",
            envelopes,
            _BETA,
            {"n": "1..300"},
            r"The error $y_n$ and the envelopes of Lemma~A.2. Below, each envelope relative to "
            r"$y_n$: a lower envelope must stay at or under 0.",
        ),
        Exhibit("rates", rates, _NORMAL, {"n": _FAR, "digits": 6}),
        Exhibit(
            "rates",
            rates,
            _NORMAL,
            {"n": "1e10,1e50,1e100,1e200,1e400,1e600,1e800,1e1000", "digits": 6},
            r"The error $y_n$ and its rate formula. Below, their ratio.",
        ),
    ],
    "Bounds and the stopping set": [
        Exhibit("bounds", bounds, _COINS, {"n": "1..4", "digits": 6}),
        Exhibit(
            "bounds",
            bounds,
            _COINS,
            {"n": "1..8"},
            r"The risk of the rule, and the bounds of Section~3 as lower bounds on the risk.",
        ),
        *(
            Exhibit(f"figure-{number}", iterate, Model(*pair), {"n": 30}, _PATH.format(number))
            for number, pair in enumerate(
                [("bernoulli(0.1)", "bernoulli(0.01)"), ("bernoulli(0.35)", "bernoulli(0.05)")], 1
            )
        ),
    ],
    "Efficiency and experience": [
        Exhibit("efficiency", efficiency, _NORMAL, {"n": "1,2,5,10,100,1e4", "digits": 6}),
        Exhibit(
            "efficiency",
            efficiency,
            _NORMAL,
            {"n": "1..25"},
            r"The recursive Bayes rule, which remembers one decision, and the rule of Section~4, "
            r"which remembers a real vector.",
        ),
        Exhibit("experience", experience, None, {"digits": 6}),
        Exhibit(
            "experience",
            experience,
            None,
            caption=r"Fabian and \v{S}pa\v{c}ek's process: the mean loss over the first $n$ "
            r"problems of one simulated run, and the Bayes loss.",
        ),
    ],
}
EXHIBITS = [exhibit for exhibits in SECTIONS.values() for exhibit in exhibits]
