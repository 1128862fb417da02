"""`--anchor` and `--free`."""

from argparse import Namespace
from dataclasses import replace

from assessment.formats import Reading
from assessment.ratings import Criterion
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.wording import gettext as _
from scoring.engine.anchoring.files import CALIBRATION_FILE, read_calibration
from scoring.engine.anchoring.values import Anchor
from scoring.engine.options import DEFAULT_MODEL


def read_anchor(arguments: Namespace) -> Anchor | None:
    """`--anchor` may name the file, or the folder of results that holds it."""
    if not arguments.anchor:
        if arguments.free:
            raise InputError(_("--free needs --anchor."))
        return None
    path = arguments.anchor / CALIBRATION_FILE if arguments.anchor.is_dir() else arguments.anchor
    if path.resolve() == (arguments.out / CALIBRATION_FILE).resolve():
        raise InputError(
            _("--out would replace the run that --anchor names. Choose another folder.")
        )
    calibration = read_calibration(Source.from_path(path))
    own = (calibration["sitting"]["model"], len(calibration["curves"]["loadings"][0]))
    if arguments.model not in (DEFAULT_MODEL, own[0]) or arguments.dimensions not in (None, own[1]):
        raise InputError(_("With --anchor, the model and the dimensions are those of the anchor."))
    if arguments.save_draws:
        raise InputError(
            _("An anchored fit makes no draws, so --save-draws cannot go with --anchor.")
        )
    return Anchor(calibration, str(arguments.anchor), tuple(arguments.free))


def with_anchors_rubric(reading: Reading, anchor: Anchor) -> Reading:
    """For marks that came with no rubric: an abler year may never use the lowest level.

    A criterion takes the anchor's scale if its marks fit that and span more than half of it.
    """
    ratings, earlier = reading.ratings, anchor.calibration["rubric"]
    criteria, tasks = ({e["name"]: e for e in earlier[part]} for part in ("criteria", "tasks"))

    def adopted(index: int, own: Criterion) -> Criterion:
        if own.name not in criteria:
            return own
        known = Criterion(**criteria[own.name] | {"levels": tuple(criteria[own.name]["levels"])})
        fits = not known.disallows(ratings.score[ratings.criterion == index]).any()
        span, whole = own.maximum - own.minimum, known.maximum - known.minimum
        return known if fits and 2 * span > whole else own

    rubric = replace(
        ratings.rubric,
        criteria=tuple(adopted(*each) for each in enumerate(ratings.rubric.criteria)),
        tasks=tuple(
            replace(own, weight=known["weight"], optional=known["optional"])
            if (known := tasks.get(own.name))
            else own
            for own in ratings.rubric.tasks
        ),
    )
    if rubric == ratings.rubric:
        return reading
    note = _("No rubric was given, so the scales and weights are taken to be the anchor's.")
    return replace(reading, ratings=replace(ratings, rubric=rubric), notes=(*reading.notes, note))
