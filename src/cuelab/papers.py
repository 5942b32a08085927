"""The analyses of Friedman et al. (1995) and of Cohen & Schneidman (2013), for any suitable trials."""

from cuelab.modelcore.papers.asymptotic import asymptotic_fits
from cuelab.modelcore.papers.cohen import (
    cohen_analysis,
    compare_orders,
    mixture_agreement,
    mixture_priors,
    predict_second_half,
)
from cuelab.modelcore.papers.conditions import benchmark_rmsd
from cuelab.modelcore.papers.friedman import (
    friedman_analysis,
    likelihood_ratio_tests,
    parameter_stability,
    trial_by_trial_fits,
)
from cuelab.modelcore.papers.kinds import kinds_of_learner
from cuelab.modelcore.papers.ratios import ratio_test

__all__ = [
    "asymptotic_fits",
    "benchmark_rmsd",
    "cohen_analysis",
    "compare_orders",
    "friedman_analysis",
    "kinds_of_learner",
    "likelihood_ratio_tests",
    "mixture_agreement",
    "mixture_priors",
    "parameter_stability",
    "predict_second_half",
    "ratio_test",
    "trial_by_trial_fits",
]
