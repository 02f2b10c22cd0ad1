from notifications.models.deliveries import Delivery, Medium, State, Stream
from notifications.models.notices import Campaign, Kind, Notice, WaitingCount
from notifications.models.receivers import Endpoint, Robot, RobotKind

__all__ = [
    "Campaign",
    "Delivery",
    "Endpoint",
    "Kind",
    "Medium",
    "Notice",
    "Robot",
    "RobotKind",
    "State",
    "Stream",
    "WaitingCount",
]
