from tests.answers.reports.ratings.school import feedback, staff

__all__ = ["feedback", "staff"]
