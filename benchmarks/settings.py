"""The real settings, with a bare view to compare submits with."""

from formcenter.settings import *  # noqa: F403

# A few people stand in for a whole school. Their calls are still counted.
PERSON_RATE = APP_RATE = VISITOR_WRITE_RATE = 10**9
ROOT_URLCONF = "benchmarks.bare"
