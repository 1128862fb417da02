"""What each criterion charges for a further dimension."""

import math

import numpy as np
import pytest

from scoring.engine.dimensions import candidate
from scoring.engine.kernels.totals import Answers
from scoring.engine.marks import Marks
from scoring.engine.models import model_for
from scoring.engine.problem import Problem
from scoring.engine.scales import Scales
from tests.scoring.engine.simulate import exam


@pytest.mark.parametrize(("examinees", "penalty"), [(30, 2.0), (1000, 5.06988)])
def test_a_second_dimension_is_charged_for_its_parameters(examinees, penalty):
    marks = Marks.of(exam(1, examinees, criteria=6)[1])
    inputs = marks, Scales.of(marks, shared=True), model_for("yagi-uto", marks)
    equal_fit = Answers(*[np.zeros(examinees)] * 5)
    one, two = (candidate(Problem.of(*inputs, dimensions), equal_fit) for dimensions in (1, 2))
    # Six loadings, less a rotation. The paper counts the abilities too.
    assert two.criterion - one.criterion == pytest.approx(5 * penalty)
    assert two.aic - one.aic == pytest.approx((6 + examinees) * 2)
    assert two.bic - one.bic == pytest.approx((6 + examinees) * math.log(examinees))
