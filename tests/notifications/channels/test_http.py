import pytest

from notifications.channels.http import DeliverySession


@pytest.mark.parametrize(
    ("saved", "sent"),
    [
        ("/hook?token=a%2Bb%3D&x=%E5%A5%BD", "/hook?token=a%2Bb%3D&x=%E5%A5%BD"),
        ("/hook?share=100%&token=a%2Bb", "/hook?share=100%25&token=a%2Bb"),
        ("/50%off/hook?token=a%2Bb%", "/50%25off/hook?token=a%2Bb%25"),
    ],
)
def test_an_escape_in_an_address_is_not_escaped_again(receiver, saved, sent):
    with DeliverySession() as session:
        session.deliver(receiver.url + saved, b"{}", {})

    assert [post.target for post in receiver.posts] == [sent]
