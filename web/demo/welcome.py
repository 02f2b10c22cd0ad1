"""What a newcomer is told once the demo is up."""

from django.conf import settings

from forms_app.models import Form
from identity.models import Membership
from web.demo import people
from web.demo.school import APP_KEY, GRANTED_FORM

SIGNED_CALL = """\
target='/oapi/form/answers?schId={school_id}&form_uuid={form_uuid}&size=2'; now=$(date +%s)000
body=$(printf '' | openssl dgst -sha256 | sed 's/.* //')
signature=$(printf '%s\\n%s\\nGET\\n%s\\n%s' {key} $now "$target" $body |
  openssl dgst -sha256 -hmac {secret} | sed 's/.* //')
curl -sS -H 'X-App-Key: {key}' -H "X-Timestamp: $now" -H "X-Signature: $signature" "{url}$target"; echo
"""


def welcome(url: str, password: str, app_secret: str) -> str:
    """It must not fail, whatever has been renamed or deleted since the school was made."""
    form = Form.objects.filter(code=GRANTED_FORM).earliest("id")
    school_id = form.school_id
    names = dict(Membership.objects.filter(school=school_id).values_list("number", "person__username"))
    logins = [(names.get(login.record.number), login.about) for login in people.LOGINS]
    leader = Membership.objects.filter(number=people.BUREAU_LEADER.record.number).order_by("school")
    logins.append((leader.values_list("person__username", flat=True).first(), people.BUREAU_LEADER.about))
    logins.append((people.ROOT, "super admin of the platform"))
    call = SIGNED_CALL.format(
        url=url, school_id=school_id, form_uuid=form.uuid.hex, key=APP_KEY, secret=app_secret
    )
    return "\n".join(
        [
            f"\nThe demo school, {people.SCHOOL}. Its people are fictional.",
            f"Its data is in {settings.DATA_DIR}\n",
            f"  Fill forms  {url}/",
            f"  Console     {url}/admin/",
            f"  API         {url}/docs\n",
            f"Every login has the password {password}\n",
            *(f"  {name:12}{about}" for name, about in logins if name),
            f"\nThe app {APP_KEY} may read the repair requests. Paste this into another terminal:\n",
            call,
        ]
    )
