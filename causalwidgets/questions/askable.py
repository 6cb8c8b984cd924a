"""A graph's methods that ask about it. Each answer shows in a notebook as steps on the drawing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from causalwidgets.graph.diagram import Diagram
from causalwidgets.questions import arguments
from causalwidgets.questions.arguments import Names
from causalwidgets.syntax.cell import read_sources, read_terms

if TYPE_CHECKING:
    from causalwidgets.questions.adjustment import AdjustmentCheck, AdjustmentSets, OptimalSet
    from causalwidgets.questions.blocks import CFactorAnswer, Derived
    from causalwidgets.questions.front_doors import FrontDoorSets
    from causalwidgets.questions.implications import ImplicationCheck, Implications
    from causalwidgets.questions.instruments import Instruments
    from causalwidgets.questions.listing import Listing
    from causalwidgets.questions.separation import Separation


class Askable(Diagram):
    """The modules that answer load on first use."""

    def separated(self, x: Names, y: Names, given: Names = ()) -> Separation:
        """Whether `given` blocks every path between x and y. If not, the answer has an open path."""
        from causalwidgets.questions.separation import separated

        return separated(self, x, y, given)

    def adjustment_sets(
        self, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
    ) -> AdjustmentSets:
        """The minimal adjustment sets, found one at a time as you iterate."""
        from causalwidgets.questions.adjustment import adjustment_sets

        return adjustment_sets(self, treatment, outcome, require, exclude)

    def optimal_adjustment_set(
        self, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
    ) -> OptimalSet:
        """The adjustment set that gives the most precise estimate, where there is one."""
        from causalwidgets.questions.adjustment import optimal_adjustment_set

        return optimal_adjustment_set(self, treatment, outcome, require, exclude)

    def check_adjustment(self, treatment: Names, outcome: Names, adjusted: Names) -> AdjustmentCheck:
        """Whether your set is valid. If not, the answer has the path that it leaves or opens."""
        from causalwidgets.questions.adjustment import check_adjustment

        return check_adjustment(self, treatment, outcome, adjusted)

    def front_door_sets(
        self, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
    ) -> FrontDoorSets:
        """The minimal sets of mediators that meet the front-door criterion."""
        from causalwidgets.questions.front_doors import front_door_sets

        return front_door_sets(self, treatment, outcome, require, exclude)

    def instruments(self, treatment: Names, outcome: Names) -> Instruments:
        """The instruments, each with what it must be conditioned on."""
        from causalwidgets.questions.instruments import instruments

        return instruments(self, treatment, outcome)

    def implications(self) -> Implications:
        """The conditional independences and Verma constraints that data can test."""
        from causalwidgets.questions.implications import implications

        return implications(self)

    def check_implications(
        self, data: object, weights: str | None = None, missing: str = "raise", alpha: float = 0.05
    ) -> ImplicationCheck:
        """Test the conditional independences in data, corrected for their number."""
        from causalwidgets.questions.implications import check_implications

        return check_implications(self, data, weights, missing, alpha)

    def ancestors(self, of: Names) -> Listing[str]:
        """The variables and all their causes, direct or not."""
        from causalwidgets.questions.blocks import ancestors

        return ancestors(self, of)

    def descendants(self, of: Names) -> Listing[str]:
        """The variables and all their effects, direct or not."""
        from causalwidgets.questions.blocks import descendants

        return descendants(self, of)

    def c_components(self) -> Listing[tuple[str, ...]]:
        """The groups of variables that hidden causes tie together."""
        from causalwidgets.questions.blocks import c_components

        return c_components(self)

    def subgraph(self, keep: Names | None = None, cut_into: Names = (), cut_out_of: Names = ()) -> Derived:
        """The graph on some variables, without the edges into or out of others."""
        from causalwidgets.questions.blocks import subgraph

        return subgraph(self, keep, cut_into, cut_out_of)

    def projection(self, hide: Names = ()) -> Derived:
        """The graph of the measured variables, with those in `hide` unmeasured too."""
        from causalwidgets.questions.blocks import projection

        return projection(self, hide)

    def c_factor(self, of: Names, available: str = "observations") -> CFactorAnswer:
        """Q[of], the distribution of the variables when all others are set: its formula, or its hedge."""
        from causalwidgets.questions.blocks import c_factor

        return c_factor(self, of, read_sources(arguments.text("available=", available), self))

    def counterfactual_ancestors(self, terms: str) -> Listing[str]:
        """The responses that terms such as "Y[X=1], M" depend on."""
        from causalwidgets.questions.blocks import counterfactual_ancestors

        return counterfactual_ancestors(self, read_terms(arguments.text("The terms", terms), self))
