"""cvc5's answer to an SMT-LIB script."""

import cvc5

_WORK = (20_000, 300_000, 3_000_000)
_SETTINGS = ({}, {"nl-cov": "true", "nl-ext": "none"}, {"nl-cov": "true"})


def cvc5_answer(script):
    """The first answer that is not `unknown`, under a few settings for nonlinear arithmetic."""
    answers = (_answer(script, work, settings) for work in _WORK for settings in _SETTINGS)
    return next((answer for answer in answers if answer in ("sat", "unsat")), "unknown")


def _answer(script, work, settings):
    solver = cvc5.Solver(cvc5.TermManager())
    for name, value in {"rlimit-per": str(work), "tlimit-per": "10000", **settings}.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "step")
    printed = ""
    while not (command := parser.nextCommand()).isNull():
        printed += command.invoke(solver, parser.getSymbolManager())
    return printed.strip()
