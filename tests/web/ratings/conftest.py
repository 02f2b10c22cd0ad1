from tests.answers.ratings.school import feedback, staff

__all__ = ["feedback", "staff"]
