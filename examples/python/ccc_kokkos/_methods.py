"""What a job did, as a paragraph for a methods section. It is plain text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _core

_SOURCES = {
    "Pividori": "Pividori M, Ritchie MD, Milone DH, Greene CS (2024). An efficient, not-only-linear correlation "
    "coefficient based on clustering. Cell Systems 15(9), 854-868. doi:10.1016/j.cels.2024.08.005",
    "Kallenberg": "Kallenberg WCM, Ledwina T (1999). Data-driven rank tests for independence. Journal of the American "
    "Statistical Association 94(445), 285-301.",
    "Savage": "Savage IR (1956). Contributions to the theory of rank order statistics: the two-sample case. Annals of "
    "Mathematical Statistics 27(3), 590-615.",
    "Besag": "Besag J, Clifford P (1991). Sequential Monte Carlo p-values. Biometrika 78(2), 301-304.",
    "Cochran": "Cochran WG (1954). The combination of estimates from different experiments. Biometrics 10(1), 101-129.",
    "Benjamini": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing. Journal of the Royal Statistical Society B 57(1), 289-300.",
}
_USUAL = {name: usual for name, _, usual, _, _ in _core.options()}
_TOLD_ELSEWHERE = {"by", "by_total", "bins", "combine", "fdr", "units", "with", "memory", "label", "ranks", "seed"}
_OF_THE_TEST = {"permutations", "exceedances", "max_permutations", "test"}


def _listed(items: Any) -> str:
    words = [str(item).replace("\t", " = ") for item in (items if isinstance(items, list) else [items])]
    if len(words) > 8:
        return f"{', '.join(words[:5])} and {len(words) - 5} more"
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _adjustment(adjustment: Mapping[str, Any], options: Mapping[str, Any]) -> list[str]:
    lines = ["The counts were recovered from their normalised values."] if adjustment.get("recovered_counts") else []
    if "groups" in adjustment:
        lines.append(
            f"The objects were split into {adjustment['groups']} groups by {_listed(adjustment['grouped_by'])}, and a "
            f"pair's value is the {options.get('combine', 'mean')} of its coefficients within them."
        )
    if "covariates" not in adjustment:
        return [*lines, "No further covariate was adjusted for." if lines else "No covariate was adjusted for."]
    ways = {
        "ranks": "by taking each feature's scaled residuals from a regression of its normal scores",
        "tables": "by subtracting from each contingency table what the covariates predict of it",
    }
    how = ways.get(adjustment["method"], f"{ways['ranks']} where both had few ties, and otherwise {ways['tables']}")
    lines.append(f"Coefficients were adjusted for {_listed(adjustment['covariates'])}, {how}.")
    if "depth_error" in adjustment:
        lines.append(
            f"Depth was measured on all features, and {adjustment['depth_error']:.1%} of its variance was error. Each "
            "pair's null was widened by what that leaves in it."
        )
    return lines


def _test(provenance: Mapping[str, Mapping[str, Any]], is_drawn: bool) -> str:
    adjustment, options, test = provenance["adjustment"], provenance["options"], provenance["used"].get("test")
    if "shuffles" in adjustment:
        units = f", by the units {adjustment['units']!r}" if "units" in adjustment else ""
        return (
            "Differences between the groups were scored with Cochran's Q of the transformed coefficients, and tested "
            f"against the pooled scores of all pairs in {adjustment['shuffles']} shuffles of the group labels{units}."
        )
    if options.get("permutations", "auto") != "auto":
        return f"P-values are from {options['permutations']} permutations."
    if is_drawn:
        return (
            f"P-values are from sequential permutation tests (Besag and Clifford, 1991) of up to "
            f"{options['max_permutations']} draws."
        )
    coefficient = "a closed-form approximation of the coefficient's permutation test"
    if test == "ccc":
        return f"P-values are from {coefficient}."
    shapes = (
        "P-values are weighted Bonferroni bounds over tests of shapes, which are products of rank scores (Savage, "
        "1956; Kallenberg and Ledwina, 1999) with tails from their first three moments"
    )
    if "units" in adjustment:
        return f"{shapes}. Each was raised to that of Student's test among the units {adjustment['units']!r}."
    return f"{shapes}, and {coefficient}." if test == "joint" else f"{shapes}."


def sources_of(text: str) -> list[str]:
    return [source for author, source in _SOURCES.items() if author in text]


def methods(provenance: Mapping[str, Mapping[str, Any]], is_drawn: bool) -> str:
    used, options, adjustment = provenance["used"], provenance["options"], provenance["adjustment"]
    read = [
        f"{title} {provenance[role]['features']:,} features of {provenance[role]['objects']:,} objects"
        for role, title in (("data", "The data had"), ("against", "a second table had"))
        if role in provenance
    ]
    lines = [
        f"{_listed(read)}, of which {used['features']:,} features and {used['objects']:,} objects were used.",
        f"The Clustermatch Correlation Coefficient (CCC; Pividori et al., 2024) was computed for {used['pairs']:,} "
        f"pairs with ccc {provenance['program']['version']}.",
        *_adjustment(adjustment, options),
        _test(provenance, is_drawn),
        f"The false discovery rate was held at {options['fdr']:g} by the Benjamini-Hochberg procedure."
        if "fdr" in options
        else "Q-values are from the Benjamini-Hochberg procedure.",
        "A pair that the selection left out counts as a test with p = 1.",
    ]
    changed = [name for name in options if str(options[name]) != _USUAL[name]]
    others = [f"{name} = {_listed(options[name])}" for name in changed if name not in _TOLD_ELSEWHERE | _OF_THE_TEST]
    return " ".join([*lines, f"Further settings: {'; '.join([*others, 'seed = ' + str(options['seed'])])}."])
