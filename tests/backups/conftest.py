from tests.privacy.conftest import form

__all__ = ["form"]
