from notifications.models.deliveries import Delivery, Medium, State, Stream
from notifications.models.receivers import Endpoint, Robot, RobotKind
from notifications.models.reminders import Campaign, Reminder

__all__ = ["Campaign", "Delivery", "Endpoint", "Medium", "Reminder", "Robot", "RobotKind", "State", "Stream"]
