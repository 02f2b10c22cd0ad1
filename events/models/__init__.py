from events.models.deliveries import Delivery, Medium, State, Stream
from events.models.receivers import Endpoint, Robot, RobotKind
from events.models.reminders import Campaign, Reminder

__all__ = ["Campaign", "Delivery", "Endpoint", "Medium", "Reminder", "Robot", "RobotKind", "State", "Stream"]
