from notifications.channels.mail import EmailChannel
from notifications.channels.notices import NoticeChannel

NOTICE_CHANNELS: list[type[NoticeChannel]] = [EmailChannel]
"""Each notice goes on by every one of these in which its person has an address."""
